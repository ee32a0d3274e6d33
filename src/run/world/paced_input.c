/* Waits for input with a time-out, in the time of a full-screen run. */

#include "world.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/epoll.h>
#include <termios.h>
#include <unistd.h>

/* The count of keys at which the terminal was last known to hold none. Most looks need no system call. */
static uint64_t keys_gone;

static bool may_have_key(void) { return keys_gone != world()->pace.keys_typed; }

/* Outside raw mode a key can lie unseen until Enter. */
static void note_no_key(uint64_t keys_typed) {
    struct termios modes;
    if (!tcgetattr(STDIN_FILENO, &modes) && !(modes.c_lflag & ICANON)) keys_gone = keys_typed;
}

struct polled {
    struct pollfd *fds;
    nfds_t count;
};

static int look_at_polled(void *argument) {
    struct polled *polled = argument;
    bool is_keyboard = polled->count == 1 && polled->fds->fd == STDIN_FILENO && !(polled->fds->events & POLLOUT);
    if (is_keyboard && !may_have_key()) return polled->fds->revents = 0;
    uint64_t keys_typed = world()->pace.keys_typed;
    int ready = polled->count ? NEXT(poll)(polled->fds, polled->count, 0) : 0;
    if (is_keyboard && !ready) note_no_key(keys_typed);
    return ready;
}

int paced_poll(struct pollfd *fds, nfds_t count, int milliseconds) {
    if (milliseconds < 0 && !has_timers()) return NEXT(poll)(fds, count, milliseconds);
    return await(milliseconds < 0 ? NEVER : milliseconds * MILLISECOND, look_at_polled, &(struct polled){fds, count});
}

EXPORT_AS(__poll_chk, int, (struct pollfd *fds, nfds_t count, int milliseconds, size_t room)) {
    (void)room;
    return poll(fds, count, milliseconds);
}

EXPORT int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *limit, const sigset_t *mask) {
    if (!is_paced() || !limit) return NEXT(ppoll)(fds, count, limit, mask);
    /* The header declares `fds` as written only, which is not so. */
    struct pollfd *volatile given = fds;
    return await(nanoseconds(limit), look_at_polled, &(struct polled){given, count});
}

struct selected {
    int count;
    fd_set *sets[3], wanted[3];
};

static int look_at_selected(void *argument) {
    struct selected *selected = argument;
    fd_set **sets = selected->sets;
    for (int i = 0; i < 3; i++)
        if (sets[i]) *sets[i] = selected->wanted[i];
    if (selected->count == 1 && sets[0] && !sets[1] && !sets[2] && FD_ISSET(STDIN_FILENO, sets[0])) {
        int ready = look_at_polled(&(struct polled){&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1});
        if (!ready) FD_ZERO(sets[0]);
        return ready;
    }
    return selected->count ? NEXT(select)(selected->count, sets[0], sets[1], sets[2], &(struct timeval){0, 0}) : 0;
}

int paced_select(int count, fd_set *in, fd_set *out, fd_set *errors, uint64_t time) {
    if (time == NEVER && !has_timers()) return NEXT(select)(count, in, out, errors, 0);
    struct selected selected = {.count = count, .sets = {in, out, errors}};
    for (int i = 0; i < 3; i++)
        if (selected.sets[i]) selected.wanted[i] = *selected.sets[i];
    return await(time, look_at_selected, &selected);
}

EXPORT int pselect(int count, fd_set *restrict in, fd_set *restrict out, fd_set *restrict errors,
                   const struct timespec *restrict limit, const sigset_t *restrict mask) {
    if (!is_paced() || !limit) return NEXT(pselect)(count, in, out, errors, limit, mask);
    return paced_select(count, in, out, errors, nanoseconds(limit));
}

EXPORT int epoll_wait(int fd, struct epoll_event *events, int most, int milliseconds) {
    if (!is_paced()) return NEXT(epoll_wait)(fd, events, most, milliseconds);
    int ready = paced_poll(&(struct pollfd){fd, POLLIN, 0}, 1, milliseconds < 0 && !has_timers() ? 0 : milliseconds);
    if (ready < 0 || (!ready && milliseconds >= 0)) return ready;
    return NEXT(epoll_wait)(fd, events, most, ready ? 0 : -1);
}

bool await_readable(int fd) {
    struct termios modes;
    if (fd != STDIN_FILENO && !is_timer(fd)) return true;
    int before = errno;
    bool is_nonblocking = fcntl(fd, F_GETFL) & O_NONBLOCK;
    bool gives_up = !is_timer(fd) && !tcgetattr(fd, &modes) && !(modes.c_lflag & ICANON) && !modes.c_cc[VMIN];
    errno = before;
    if (!is_nonblocking && !gives_up && !is_timer(fd)) return true;
    uint64_t time = is_nonblocking ? 0 : gives_up ? modes.c_cc[VTIME] * 100 * MILLISECOND : NEVER;
    int ready = await(time, look_at_polled, &(struct polled){&(struct pollfd){fd, POLLIN, 0}, 1});
    if (!ready) errno = is_nonblocking && !(gives_up && !modes.c_cc[VTIME]) ? EAGAIN : 0;
    return ready > 0;
}
