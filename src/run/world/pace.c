/* The time of a full-screen run. It passes only as far as the harness allows, and a thread that wants
   more comes to rest until the harness has moved the world on. See pace.rs for the other side. */

#include "world.h"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#define MICROSECOND 1000ull
/* No real sleep is shorter. */
#define SHORTEST_SLEEP (50 * MICROSECOND)

/* How a loop that never sleeps is given time. Its first rounds are free, so that a loop which does
   sleep keeps exact time. At the horizon it gets enough more to finish its frame. */
struct spinning {
    unsigned free_rounds, last_rounds;
    uint64_t step;
};
static const struct spinning LOOKING = {32, 16, MILLISECOND};
/* A loop that reads no clock cannot tell how long its rounds take. */
static const struct spinning LOOKING_BLINDLY = {32, 16, 20 * MILLISECOND};
static const struct spinning READING_CLOCK = {1000, 1000, MILLISECOND / 2};

struct rounds {
    unsigned made, at_horizon;
};
static __thread struct rounds looks, clock_reads;
static __thread unsigned looks_since_clock_read;

bool is_paced(void) {
    struct page *page = world();
    if (page->pace.is_on) page->pace.is_kept = 1;
    return page->pace.is_on;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

uint64_t deadline_in(uint64_t time) {
    uint64_t now = world()->pace.now;
    return time < NEVER - now ? now + time : NEVER;
}

static uint32_t epoch(void) { return __atomic_load_n(&world()->pace.epoch, __ATOMIC_ACQUIRE); }

/* Returns at the deadline, or sooner if the world has changed since `seen`. */
static void rest(uint64_t deadline, uint32_t seen) {
    struct page *page = world();
    struct pace *pace = &page->pace;
    if (!pace->has_company && deadline <= pace->horizon && deadline < pace->alarm_at) {
        if (deadline > pace->now) pace->now = deadline;
        return;
    }
    uint64_t next = pace->next_wake;
    while (deadline < next &&
           !__atomic_compare_exchange_n(&pace->next_wake, &next, deadline, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
    /* A listener hears of the first call at once. Without one, a survey finds the second. */
    if (page->has_listener) kernel(SYS_ppoll, 0, 0, (long)&(struct timespec){0, 0}, 0, seen, REST_MARK);
    while (epoch() == seen) kernel(SYS_futex, (long)&pace->epoch, FUTEX_WAIT, seen, 0, 0, REST_MARK);
}

static void start_counting_again(void) { looks = clock_reads = (struct rounds){0, 0}; }

static void spin(struct rounds *rounds, const struct spinning *how, uint32_t seen) {
    static __thread uint64_t keys_seen;
    struct pace *pace = &world()->pace;
    if (keys_seen != pace->keys_typed) start_counting_again();
    keys_seen = pace->keys_typed;
    if (rounds->made < how->free_rounds) {
        rounds->made++;
    } else if (pace->now < pace->horizon) {
        looks.at_horizon = clock_reads.at_horizon = 0;
        rest(least(pace->now + how->step, pace->horizon), seen);
    } else if (++rounds->at_horizon > how->last_rounds) {
        looks.at_horizon = clock_reads.at_horizon = 0;
        rest(pace->now + 1, seen);
    }
}

static void spin_on_look(uint32_t seen) {
    bool is_blind = ++looks_since_clock_read > LOOKING.free_rounds;
    spin(&looks, is_blind ? &LOOKING_BLINDLY : &LOOKING, seen);
}

/* Clocks run a hair ahead of the sleeps, as real ones do. Else 0.2 s of sleep could be measured as
   0.19999 s, and a frame would come a whole tick late. */
uint64_t paced_clock_read(void) {
    static __thread uint64_t last;
    looks_since_clock_read = 0;
    spin(&clock_reads, &READING_CLOCK, epoch());
    bool has_moved = last != world()->pace.now;
    last = world()->pace.now;
    return has_moved ? MICROSECOND / 2 : 10;
}

/* A timerfd is an eventfd, which is written to when its time has come. */
enum { MOST_TIMERS = 4 };
static struct timer {
    int fd;
    clockid_t clock;
    uint64_t at, every;
} timers[MOST_TIMERS];
static int timer_count;

static struct timer *timer_of(int fd) {
    for (int i = 0; i < timer_count; i++)
        if (timers[i].fd == fd) return &timers[i];
    return 0;
}

bool is_timer(int fd) { return timer_of(fd); }
bool has_timers(void) { return timer_count; }

/* Returns when the next is due. */
static uint64_t fire_timers(void) {
    uint64_t now = world()->pace.now, next = NEVER;
    for (struct timer *timer = timers; timer < timers + timer_count; timer++) {
        if (timer->at <= now) {
            uint64_t times = timer->every ? (now - timer->at) / timer->every + 1 : 1;
            timer->at = timer->every ? timer->at + times * timer->every : NEVER;
            kernel(SYS_write, timer->fd, (long)&times, sizeof times, 0, 0, 0);
        }
        next = least(next, timer->at);
    }
    return next;
}

int await(uint64_t time, int (*look)(void *), void *argument) {
    struct pace *pace = &world()->pace;
    uint64_t deadline = deadline_in(time && time < SHORTEST_SLEEP ? SHORTEST_SLEEP : time);
    uint64_t alarms = pace->alarms;
    if (time) start_counting_again();
    for (;;) {
        uint32_t seen = epoch();
        uint64_t next_timer = fire_timers();
        int found = look ? look(argument) : 0;
        if (!found && !time) spin_on_look(seen);
        if (found || !time || pace->now >= deadline) return found;
        if (pace->alarms != alarms) return errno = EINTR, -1;
        rest(least(deadline, next_timer), seen);
    }
}

EXPORT int timerfd_create(int clock, int flags) {
    if (!is_paced() || timer_count == MOST_TIMERS) return NEXT(timerfd_create)(clock, flags);
    int fd = eventfd(0, flags);
    if (fd >= 0) *(timer_of(fd) ?: &timers[timer_count++]) = (struct timer){fd, clock, NEVER, 0};
    return fd;
}

EXPORT int timerfd_settime(int fd, int flags, const struct itimerspec *wanted, struct itimerspec *old) {
    struct timer *timer = timer_of(fd);
    if (!timer) return NEXT(timerfd_settime)(fd, flags, wanted, old);
    uint64_t first = nanoseconds(&wanted->it_value);
    if (old) *old = (struct itimerspec){{0, 0}, {0, 0}};
    timer->at = !first ? NEVER : deadline_in(flags & TFD_TIMER_ABSTIME ? time_until(timer->clock, &wanted->it_value) : first);
    timer->every = nanoseconds(&wanted->it_interval);
    return 0;
}

/* The harness sends the signal, which ends any wait as a real one does. Returns the time that was left. */
static uint64_t set_alarm(uint64_t first, uint64_t every) {
    struct pace *pace = &world()->pace;
    uint64_t left = pace->alarm_at == NEVER ? 0 : pace->alarm_at - pace->now;
    pace->alarm_every = every;
    pace->alarm_at = first ? deadline_in(first) : NEVER;
    return left;
}

static struct timeval timeval_of(uint64_t time) { return (struct timeval){time / SECOND, time % SECOND / MICROSECOND}; }

uint64_t timeval_nanoseconds(const struct timeval *time) { return time->tv_sec * SECOND + time->tv_usec * MICROSECOND; }

EXPORT int setitimer(__itimer_which_t which, const struct itimerval *restrict wanted, struct itimerval *restrict old) {
    if (!is_paced() || which != ITIMER_REAL || !wanted) return NEXT(setitimer)(which, wanted, old);
    uint64_t every = world()->pace.alarm_every;
    uint64_t left = set_alarm(timeval_nanoseconds(&wanted->it_value), timeval_nanoseconds(&wanted->it_interval));
    if (old) *old = (struct itimerval){timeval_of(every), timeval_of(left)};
    return 0;
}

EXPORT unsigned alarm(unsigned seconds) {
    return is_paced() ? set_alarm(seconds * SECOND, 0) / SECOND : NEXT(alarm)(seconds);
}

EXPORT useconds_t ualarm(useconds_t first, useconds_t every) {
    if (!is_paced()) return NEXT(ualarm)(first, every);
    return set_alarm(first * MICROSECOND, every * MICROSECOND) / MICROSECOND;
}

EXPORT pid_t fork(void) {
    world()->pace.has_company = 1;
    return NEXT(fork)();
}
