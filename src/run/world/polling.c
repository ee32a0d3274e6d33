/* Programs that look for a key without waiting for one. */

#include "world.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <unistd.h>

/* A shorter time-out is the tick of a loop, and passes at once. A longer one is a wait. */
#define LONGEST_TICK SECOND

/* Counts a look at the terminal that found nothing. With no listener the harness can see only a
   process that sleeps, so after many such looks this one does. */
static void found_nothing(void) {
    struct page *page = world();
    if (is_paced()) {
        await(0, 0, 0);
        return;
    }
    if (page->has_listener || ++page->recent_idle_rounds < IDLE_ROUNDS) return;
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    kernel(SYS_ppoll, (long)&input, 1, 0, 0, 0, 0);
}

static void tick(uint64_t time, int watches_input) {
    if (time) usleep(time / 1000);
    if (watches_input) found_nothing();
}

EXPORT int poll(struct pollfd *fds, nfds_t count, int milliseconds) {
    if (is_paced()) return paced_poll(fds, count, milliseconds);
    /* The header declares `fds` as written only, which is not so. */
    struct pollfd *volatile given = fds;
    int watches_input = count == 1 && given->fd == STDIN_FILENO;
    uint64_t time = milliseconds * MILLISECOND;
    if (milliseconds < 0 || !(count == 0 || (watches_input && time < LONGEST_TICK)))
        return NEXT(poll)(fds, count, milliseconds);
    int ready = NEXT(poll)(fds, count, 0);
    if (!ready) tick(time, watches_input);
    return ready;
}

EXPORT int select(int count, fd_set *restrict in, fd_set *restrict out, fd_set *restrict errors,
                  struct timeval *restrict limit) {
    if (is_paced()) {
        uint64_t time = limit ? timeval_nanoseconds(limit) : NEVER, deadline = deadline_in(time);
        int ready = paced_select(count, in, out, errors, time);
        /* Linux leaves the time that was not used. */
        uint64_t now = world()->pace.now, left = deadline > now ? deadline - now : 0;
        if (limit) *limit = (struct timeval){left / SECOND, left % SECOND / 1000};
        return ready;
    }
    int watches_input = count == 1 && in && FD_ISSET(STDIN_FILENO, in);
    uint64_t time = limit ? limit->tv_sec * SECOND + limit->tv_usec * 1000 : 0;
    if (!limit || !(count == 0 || (watches_input && time < LONGEST_TICK)))
        return NEXT(select)(count, in, out, errors, limit);
    int ready = NEXT(select)(count, in, out, errors, &(struct timeval){0, 0});
    if (!ready) {
        *limit = (struct timeval){0, 0};
        tick(time, watches_input);
    }
    return ready;
}

EXPORT int ioctl(int fd, unsigned long request, ...) {
    va_list list;
    va_start(list, request);
    int *argument = va_arg(list, int *);
    va_end(list);
    int result = NEXT(ioctl)(fd, request, argument);
    if (fd == STDIN_FILENO && request == FIONREAD && !result && !*argument) found_nothing();
    return result;
}

EXPORT ssize_t read(int fd, void *buffer, size_t length) {
    if (is_paced() && length && !await_readable(fd)) return errno ? -1 : 0;
    ssize_t result = NEXT(read)(fd, buffer, length);
    if (fd == STDIN_FILENO && (result < 0 ? errno == EAGAIN : !result)) found_nothing();
    return result;
}

static int read_character(FILE *stream) {
    enum { IN_BACKUP = 0x100 };
    bool will_read = stream == stdin && stream->_IO_read_ptr >= stream->_IO_read_end && !(stream->_flags & IN_BACKUP);
    if (will_read && is_paced()) {
        /* The C library shows a finished line, or a prompt, before it reads. */
        if (__flbf(stdout)) fflush(stdout);
        if (!await_readable(STDIN_FILENO)) {
            stream->_flags |= errno ? _IO_ERR_SEEN : _IO_EOF_SEEN;
            return EOF;
        }
    }
    int character = NEXT(getc)(stream);
    if (character == EOF && stream == stdin && errno == EAGAIN) found_nothing();
    return character;
}

EXPORT int getc(FILE *stream) { return read_character(stream); }
EXPORT int fgetc(FILE *stream) { return read_character(stream); }
EXPORT int getchar(void) { return read_character(stdin); }
