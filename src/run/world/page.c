/* The page shared with the harness, and the process's identity. */

#include "world.h"

#include <linux/futex.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

long kernel(long number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
#else
#error "ttygrade runs on x86-64 and AArch64"
#endif
}

/* Mapped on first use, because a sanitizer asks the time before any constructor has run. A run that
   was started ahead of need waits here. */
struct page *world(void) {
    static struct page *page, unshared = {.has_begun = 1, .restart_rand = 1, .rand_seed = 1};
    if (!page) {
        long mapped =
            kernel(SYS_mmap, 0, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, PAGE_FD, 0);
        page = mapped < 0 ? &unshared : (struct page *)mapped;
        /* The call is always made, so that a run which has waited is in no way different. */
        do kernel(SYS_futex, (long)&page->has_begun, FUTEX_WAIT, 0, 0, 0, 0);
        while (!__atomic_load_n(&page->has_begun, __ATOMIC_ACQUIRE));
    }
    return page;
}

bool helps_with(enum habit habit) {
    if (world()->windows_console) __atomic_fetch_or(&world()->habits, 1u << habit, __ATOMIC_RELAXED);
    return world()->windows_console;
}

/* SplitMix64. */
uint64_t next_random(uint64_t *state) {
    uint64_t z = __atomic_add_fetch(state, 0x9e3779b97f4a7c15, __ATOMIC_RELAXED);
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

static pid_t real_pid, shown_pid;

EXPORT pid_t getpid(void) {
    pid_t pid = kernel(SYS_getpid, 0, 0, 0, 0, 0, 0);
    if (pid != real_pid) {
        shown_pid = __atomic_fetch_add(&world()->pid, 1, __ATOMIC_RELAXED);
        real_pid = pid;
    }
    return shown_pid;
}

/* A Rust panic prints its thread's id. */
EXPORT pid_t gettid(void) {
    static __thread pid_t shown_tid;
    pid_t pid = getpid();
    if (kernel(SYS_gettid, 0, 0, 0, 0, 0, 0) == real_pid) return pid;
    if (!shown_tid) shown_tid = __atomic_fetch_add(&world()->pid, 1, __ATOMIC_RELAXED);
    return shown_tid;
}

EXPORT int kill(pid_t pid, int signal) {
    return NEXT(kill)(pid == shown_pid ? real_pid : pid, signal);
}

/* Rust reaches the kernel's entropy and its timed waits this way. */
EXPORT long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);

    if (number == SYS_getrandom) return getrandom((void *)a[0], a[1], a[2]);
    if (number == SYS_tgkill && (pid_t)a[0] == shown_pid) a[0] = real_pid;
    int timed = number == SYS_futex && ((int)a[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET && a[3];
    long result = timed ? timed_futex_wait(a) : kernel(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    if (result >= 0 || result < -4095) return result;
    errno = -result;
    return -1;
}

/* A wrapper that closes every descriptor before it starts the program must leave it the world. */
EXPORT int close(int fd) {
    return fd == PAGE_FD || fd == LIBRARY_FD ? 0 : NEXT(close)(fd);
}

EXPORT int close_range(unsigned first, unsigned last, int flags) {
    long failed = 0;
    if (first < PAGE_FD)
        failed |= syscall(SYS_close_range, first, last < PAGE_FD ? last : PAGE_FD - 1, flags);
    if (last > LIBRARY_FD)
        failed |= syscall(SYS_close_range, first > LIBRARY_FD ? first : LIBRARY_FD + 1, last, flags);
    return failed;
}
