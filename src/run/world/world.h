/* The library that every run preloads. It stands in for time and chance: see docs/world.md. */

#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>

#define EXPORT __attribute__((visibility("default")))

/* The function that `name` would be without this library. */
#define NEXT(name)                                   \
    ({                                               \
        static __typeof__(&name) next;               \
        if (!next) next = dlsym(RTLD_NEXT, #name);   \
        next;                                        \
    })

#define SECOND 1000000000ull
#define MILLISECOND 1000000ull

/* From here to the end of `struct page`, everything is mirrored in mod.rs. */
enum { PAGE_FD = 200, LIBRARY_FD = 201, KEPT_SEEDS = 64, MOST_DRAWS = 4096, IDLE_ROUNDS = 200 };
enum flavour { GLIBC, MSVC, MACOS };

struct page {
    uint64_t flavour, windows_console, has_listener, pid;
    /* Nanoseconds: since 1970, since the machine started, and spent computing. */
    uint64_t wall_clock, steady_clock, cpu_clock;
    /* The states of two generators. */
    uint64_t entropy, jitter;
    /* Set by the harness: restart `rand` from `rand_seed` before its next use. */
    uint64_t restart_rand, rand_seed;
    uint64_t forced_count, forced_used;
    uint64_t seedings, draws, entropy_reads, clock_reads;
    /* Counted since the last input. */
    uint64_t recent_clock_reads, recent_sleeps, recent_idle_rounds;
    /* The addresses of the start and end pointers of the output that waits in each buffer. */
    uint64_t stdout_pointers, cout_pointers;
    uint64_t congruential, additive_at;
    uint32_t additive[32];
    uint32_t seeds[KEPT_SEEDS];
    uint32_t forced[MOST_DRAWS];
};

struct page *world(void);

/* A system call that neither this library nor a sanitizer intercepts. Fails with -errno. */
long kernel(long number, long a, long b, long c, long d, long e, long f);

uint64_t next_random(uint64_t *state);
void pass_time(uint64_t nanoseconds);
long timed_futex_wait(const long arguments[6]);
