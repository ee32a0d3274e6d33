/* Clocks that move only when they are read, slept on, or moved by the harness. */

#include "world.h"

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

/* After this many reads or sleeps with no input, the program is taken to be waiting for time. */
enum { BUSY_WAIT = 2000 };

uint64_t nanoseconds(const struct timespec *time) {
    return time->tv_sec * SECOND + time->tv_nsec;
}

static struct timespec timespec_of(uint64_t time) {
    return (struct timespec){time / SECOND, time % SECOND};
}

void pass_time(uint64_t time) {
    __atomic_add_fetch(&world()->wall_clock, time, __ATOMIC_RELAXED);
    __atomic_add_fetch(&world()->steady_clock, time, __ATOMIC_RELAXED);
}

static uint64_t peek(clockid_t clock) {
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
        return world()->wall_clock + world()->pace.now;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
        /* Games time their frames by `clock`, which on Windows counts sleep too. */
        return world()->cpu_clock + world()->pace.now;
    default:
        return world()->steady_clock + world()->pace.now;
    }
}

static uint64_t now(clockid_t clock) {
    struct page *page = world();
    uint64_t step = 1000 + next_random(&page->jitter) % 8000;
    if (page->recent_clock_reads++ > BUSY_WAIT) step *= 10;
    if (is_paced()) step = paced_clock_read();
    page->clock_reads++;
    __atomic_add_fetch(&page->cpu_clock, step, __ATOMIC_RELAXED);
    pass_time(step);
    return peek(clock);
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *time) {
    *time = timespec_of(now(clock));
    return 0;
}

EXPORT int timespec_get(struct timespec *time, int base) {
    *time = timespec_of(now(CLOCK_REALTIME));
    return base;
}

EXPORT int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    struct timespec exact = timespec_of(now(CLOCK_REALTIME));
    /* The header promises a pointer, but the real function takes NULL too. */
    struct timeval *volatile wanted = time;
    if (wanted) *wanted = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    if (zone) *(struct timezone *)zone = (struct timezone){0, 0};
    return 0;
}

EXPORT time_t time(time_t *copy) {
    time_t seconds = now(CLOCK_REALTIME) / SECOND;
    if (copy) *copy = seconds;
    return seconds;
}

EXPORT int ftime(struct timeb *time) {
    uint64_t exact = now(CLOCK_REALTIME);
    *time = (struct timeb){.time = exact / SECOND, .millitm = exact % SECOND / MILLISECOND};
    return 0;
}

EXPORT clock_t clock(void) {
    uint64_t tick = world()->windows_clock ? MILLISECOND : SECOND / CLOCKS_PER_SEC;
    return now(CLOCK_PROCESS_CPUTIME_ID) / tick;
}

static int has_threads;

EXPORT int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes,
                          void *(*start)(void *), void *restrict argument) {
    has_threads = world()->pace.has_company = 1;
    return NEXT(pthread_create)(thread, attributes, start, argument);
}

static int doze(uint64_t time) {
    if (is_paced()) {
        int result = await(time, 0, 0);
        pthread_testcancel();
        return result;
    }
    pass_time(time);
    if (world()->windows_clock) __atomic_add_fetch(&world()->cpu_clock, time, __ATOMIC_RELAXED);
    /* A thread that sleeps in a loop until another is done must leave it the processor. */
    if (world()->recent_sleeps++ > BUSY_WAIT && has_threads) {
        struct timespec nap = {0, MILLISECOND / 5};
        kernel(SYS_nanosleep, (long)&nap, 0, 0, 0, 0, 0);
    }
    pthread_testcancel();
    return 0;
}

uint64_t time_until(clockid_t clock, const struct timespec *deadline) {
    uint64_t end = nanoseconds(deadline), start = peek(clock);
    return end > start ? end - start : 0;
}

EXPORT unsigned sleep(unsigned seconds) { return doze(seconds * SECOND) ? 1 : 0; }
EXPORT int usleep(useconds_t microseconds) { return doze(microseconds * 1000ull); }

EXPORT int nanosleep(const struct timespec *time, struct timespec *left) {
    uint64_t deadline = deadline_in(nanoseconds(time));
    int result = doze(nanoseconds(time));
    if (result && left) *left = timespec_of(deadline - world()->pace.now);
    return result;
}

EXPORT int thrd_sleep(const struct timespec *time, struct timespec *left) {
    return nanosleep(time, left);
}

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                           struct timespec *left) {
    int failed = flags & TIMER_ABSTIME ? doze(time_until(clock, time)) : nanosleep(time, left);
    return failed ? EINTR : 0;
}

/* A wait for another thread takes real time, so its deadline is moved to the real steady clock. */
static struct timespec real_deadline(clockid_t clock, const struct timespec *deadline) {
    struct timespec real;
    kernel(SYS_clock_gettime, CLOCK_MONOTONIC, (long)&real, 0, 0, 0, 0);
    return timespec_of(nanoseconds(&real) + time_until(clock, deadline));
}

/* In a full-screen run such a wait is a short sleep and a spurious wake-up, which callers must allow
   for. Returns whether the deadline has come. */
static bool nap_towards(clockid_t clock, const struct timespec *deadline) {
    uint64_t left = time_until(clock, deadline), nap = 5 * MILLISECOND;
    if (left) await(left < nap ? left : nap, 0, 0);
    return !time_until(clock, deadline);
}

long timed_futex_wait(const long a[6]) {
    clockid_t clock = a[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    const struct timespec *deadline = (const struct timespec *)a[3];
    if (is_paced()) return nap_towards(clock, deadline) ? -ETIMEDOUT : 0;
    struct timespec real = real_deadline(clock, deadline);
    long operation = a[1] & ~FUTEX_CLOCK_REALTIME;
    long result = kernel(SYS_futex, a[0], operation, a[2], (long)&real, a[4], a[5]);
    if (result == -ETIMEDOUT) pass_time(time_until(clock, deadline));
    return result;
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *restrict condition,
                                  pthread_mutex_t *restrict mutex, clockid_t clock,
                                  const struct timespec *restrict deadline) {
    if (is_paced()) {
        pthread_mutex_unlock(mutex);
        bool is_over = nap_towards(clock, deadline);
        pthread_mutex_lock(mutex);
        return is_over ? ETIMEDOUT : 0;
    }
    struct timespec real = real_deadline(clock, deadline);
    int error = NEXT(pthread_cond_clockwait)(condition, mutex, CLOCK_MONOTONIC, &real);
    if (error == ETIMEDOUT) pass_time(time_until(clock, deadline));
    return error;
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *restrict condition,
                                  pthread_mutex_t *restrict mutex,
                                  const struct timespec *restrict deadline) {
    /* The condition's clock is private to it, but the deadline lies near one of the two. */
    uint64_t wall = peek(CLOCK_REALTIME), steady = peek(CLOCK_MONOTONIC);
    int is_late = nanoseconds(deadline) > wall / 2 + steady / 2;
    clockid_t clock = is_late == (wall > steady) ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    return pthread_cond_clockwait(condition, mutex, clock, deadline);
}

EXPORT int sem_clockwait(sem_t *restrict semaphore, clockid_t clock,
                         const struct timespec *restrict deadline) {
    while (is_paced()) {
        if (!sem_trywait(semaphore)) return 0;
        if (nap_towards(clock, deadline)) return errno = ETIMEDOUT, -1;
    }
    struct timespec real = real_deadline(clock, deadline);
    int result = NEXT(sem_clockwait)(semaphore, CLOCK_MONOTONIC, &real);
    if (result < 0 && errno == ETIMEDOUT) pass_time(time_until(clock, deadline));
    return result;
}

EXPORT int sem_timedwait(sem_t *restrict semaphore, const struct timespec *restrict deadline) {
    return sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}
