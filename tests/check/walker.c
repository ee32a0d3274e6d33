/* A dot that walks right every 200 ms, and up or down at an arrow. The argument picks how it keeps time. */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static const char *way;
static volatile int row = 2, column = 1, climb, has_quit;

static int is(const char *name) { return !strcmp(way, name); }

static void draw(void) {
    printf("\033[2J\033[%d;%dH@", row, column);
    for (int i = 0; is("heavy") && i < 400; i++) printf("\033[9;9H\033[0m ");
    fflush(stdout);
}

static void step(void) { column++, row += climb, climb = 0, draw(); }
static void on_alarm(int signal) { (void)signal, step(); }

static void take(int key) {
    if (key == 'A' || key == 'B') climb = key == 'A' ? -1 : 1;
    if (key == 'q') has_quit = 1;
}

static void read_keys(void) {
    char keys[8];
    for (int length = read(0, keys, sizeof keys), i = 0; i < length; i++) take(keys[i]);
}

static void *keep_reading(void *unused) {
    while (!has_quit) take(getchar());
    return unused;
}

static int has_key(int milliseconds) { return poll(&(struct pollfd){0, POLLIN, 0}, 1, milliseconds) > 0; }

static double now(void) {
    struct timeval time;
    gettimeofday(&time, 0);
    return time.tv_sec + time.tv_usec / 1e6;
}

/* Waits a little, or until a key. */
static void idle(void) {
    int waiting = 0;
    fd_set keyboard;
    FD_ZERO(&keyboard);
    FD_SET(0, &keyboard);
    if (is("select") && select(1, &keyboard, 0, 0, &(struct timeval){0, 50000}) > 0) read_keys();
    if ((is("spin") || is("heavy")) && (draw(), has_key(0))) read_keys();
    if (is("fionread") && !usleep(1000) && !ioctl(0, FIONREAD, &waiting) && waiting) read_keys();
    if (is("drifts") && !usleep(16000) && has_key(0)) read_keys();
    if (is("vtime")) take(getchar()), clearerr(stdin);
}

int main(int argc, char **argv) {
    struct termios modes;
    pthread_t reader;
    way = argv[argc - 1];
    tcgetattr(0, &modes);
    modes.c_lflag &= ~(ICANON | (is("echoes") ? 0 : ECHO));
    if (is("vtime")) modes.c_cc[VMIN] = 0, modes.c_cc[VTIME] = 1;
    tcsetattr(0, TCSANOW, &modes);
    draw();

    int period = is("fast") ? 150 : is("slow") ? 250 : 200;
    if (is("sleep") || is("fast") || is("slow") || is("echoes")) {
        fcntl(0, F_SETFL, O_NONBLOCK);
        while (!has_quit) usleep(period * 1000), read_keys(), step();
    } else if (is("hurries")) {
        for (; !has_quit; step())
            if (has_key(200)) read_keys();
    } else if (is("thread")) {
        pthread_create(&reader, 0, keep_reading, 0);
        while (!has_quit) usleep(200000), step();
    } else if (is("alarm")) {
        signal(SIGALRM, on_alarm), ualarm(200000, 200000), keep_reading(0);
    } else if (is("timerfd")) {
        struct pollfd both[] = {{0, POLLIN, 0}, {timerfd_create(CLOCK_MONOTONIC, 0), POLLIN, 0}};
        timerfd_settime(both[1].fd, 0, &(struct itimerspec){{0, 200000000}, {0, 200000000}}, 0);
        for (uint64_t times; !has_quit && poll(both, 2, -1) > 0;) {
            if (both[0].revents) read_keys();
            if (both[1].revents && read(both[1].fd, &times, sizeof times) > 0) step();
        }
    } else if (is("busy")) {
        while (!has_quit) {
            for (clock_t end = clock() + CLOCKS_PER_SEC / 5; clock() < end;) continue;
            if (has_key(0)) read_keys();
            step();
        }
    }
    for (double last = now(); !has_quit; idle())
        if (now() - last >= 0.2) last = now(), step();
    return 0;
}
