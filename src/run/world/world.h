/* The library that every run preloads. It stands in for time and chance: see docs/world.md. */

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))

/* The function that `name` would be without this library. */
#define NEXT(name)                                   \
    ({                                               \
        static __typeof__(&name) next;               \
        if (!next) next = dlsym(RTLD_NEXT, #name);   \
        next;                                        \
    })

/* Starts the definition of a symbol that the headers declare in another way, or not at all. */
#define EXPORT_AS(symbol, type, parameters)                   \
    EXPORT type own_##symbol parameters __asm__(#symbol);     \
    type own_##symbol parameters

#define SECOND 1000000000ull
#define MILLISECOND 1000000ull

/* From here to the end of `struct page`, everything is mirrored in mod.rs. */
enum { PAGE_FD = 200, LIBRARY_FD = 201, KEPT_SEEDS = 64, MOST_DRAWS = 4096, IDLE_ROUNDS = 200 };
enum { MOST_STACKS = 256, DEEPEST_STACK = 48 };
enum habit { DISCARDED_INPUT, CONSOLE_COMMAND, TEXT_MODE, FILE_NAME, NAMED_LOCALE, WIDE_TEXT, OWN_PATH };
/* The time of the files that a run is given, until it changes them. */
enum { GIVEN_TIME = 1400000000 };
enum flavour { GLIBC, MSVC, MACOS };

#define NEVER UINT64_MAX
enum { REST_MARK = 0x74747972 };

/* Described in pace.rs. */
struct pace {
    volatile uint64_t is_on, is_kept, has_company, now, horizon;
    uint64_t next_wake;
    volatile uint64_t alarm_at, alarm_every, alarms, keys_typed;
    uint32_t epoch, padding;
};

struct page {
    struct pace pace;
    /* Until the harness sets this, nothing else here is set. */
    uint32_t has_begun, padding;
    uint64_t flavour, windows_console, windows_clock, has_listener, pid;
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
    /* A bit for each `enum habit` that the program has been helped with. */
    uint64_t habits;
    /* Where `gives_stacks` is set, SIGURG asks for `stacks_wanted`. A crash leaves one unasked. */
    uint64_t gives_stacks, stacks_wanted, stacks_taken, out_of_stack;
    uint64_t congruential, additive_at;
    uint32_t additive[32];
    uint32_t seeds[KEPT_SEEDS];
    uint32_t forced[MOST_DRAWS];
    /* Addresses within the program, from the innermost call outwards, up to a zero. */
    uint32_t stacks[MOST_STACKS][DEEPEST_STACK];
};

struct page *world(void);

/* A system call that neither this library nor a sanitizer intercepts. Fails with -errno. */
long kernel(long number, long a, long b, long c, long d, long e, long f);

/* Whether Windows habits are helped. If so, this one is noted for the report. */
bool helps_with(enum habit habit);

bool is_random_device(const char *path);
int open_random_device(void);
int move_file(int (*rename_file)(const char *, const char *), const char *from, const char *to);
uint64_t next_random(uint64_t *state);
void pass_time(uint64_t nanoseconds);
long timed_futex_wait(const long arguments[6]);
uint64_t nanoseconds(const struct timespec *time);
uint64_t timeval_nanoseconds(const struct timeval *time);
uint64_t time_until(clockid_t clock, const struct timespec *deadline);

/* Whether this is a full-screen run. The rest is only for those. */
bool is_paced(void);
/* Lets up to `time` pass, until `look` gives something other than 0, and returns that. An alarm ends
   it with EINTR. */
int await(uint64_t time, int (*look)(void *), void *argument);
uint64_t deadline_in(uint64_t time);
/* Returns by how much the clocks move at this read. */
uint64_t paced_clock_read(void);
bool is_timer(int fd);
bool has_timers(void);
/* Readies a read of the terminal. Returns whether to make it; if not, `errno` is 0 for no bytes. */
bool await_readable(int fd);
int paced_poll(struct pollfd *fds, nfds_t count, int milliseconds);
int paced_select(int count, fd_set *in, fd_set *out, fd_set *errors, uint64_t time);
