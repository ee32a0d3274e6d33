/* Misbehaves on request: `misbehave ACT [ARGUMENT]`. Only a limit under test ends its endless
   loops, and those that take memory, disk or processes stop by themselves as well. */

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <assert.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include <utime.h>

#define ACT(name) if (!strcmp(act, name))
#define REPEAT(count) for (int round = 0; round < (count); round++)

static char line[1 << 16], megabyte[1 << 20];
static volatile int typed, zero;

static void say(const char *text) {
    fputs(text, stdout);
    fflush(stdout);
}

static void report(int worked) { say(worked ? "done" : "refused"); }

static void *read_line(void *from) {
    if (!fgets(line, sizeof line, from)) exit(9);
    typed = 1;
    return 0;
}

static void *prompt_late(void *unused) {
    for (volatile int i = 0; i < 2000000; i++) continue;
    say("? ");
    return unused;
}

static void ignore(int signal) {}

static void single_keys(int echo) {
    struct termios settings;
    if (tcgetattr(0, &settings)) exit(8);
    settings.c_lflag &= ~(ICANON | (echo ? 0 : ECHO));
    tcsetattr(0, TCSAFLUSH, &settings);
}

static int input_polled(int milliseconds) { return poll(&(struct pollfd){0, POLLIN, 0}, 1, milliseconds); }

static int input_selected(struct timeval *limit) {
    fd_set set;
    FD_ZERO(&set);
    FD_SET(0, &set);
    return select(1, &set, 0, 0, limit);
}

/* Prompts, reads a line in the way named, and repeats it. */
static void ask(const char *act) {
    FILE *from = stdin;
    pthread_t thread;
    int count = 0;
    typed = 0;
    ACT("late-prompt") pthread_create(&thread, 0, prompt_late, 0);
    else say("? ");
    ACT("poll") input_polled(-1);
    ACT("select") input_selected(0);
    ACT("poll-loop") while (!input_polled(0)) continue;
    ACT("tick-loop") while (!input_selected(&(struct timeval){0, 100000})) continue;
    ACT("fionread-loop") while (!ioctl(0, FIONREAD, &count) && !count) usleep(1000);
    ACT("nonblocking-loop") {
        fcntl(0, F_SETFL, O_NONBLOCK);
        while ((count = getchar()) == EOF) clearerr(stdin);
        ungetc(count, stdin);
    }
    ACT("flush-first") while (input_polled(0)) getchar();
    ACT("alarms") signal(SIGALRM, ignore), ualarm(300, 300);
    ACT("epoll") {
        struct epoll_event event = {.events = EPOLLIN};
        int set = epoll_create1(0);
        epoll_ctl(set, EPOLL_CTL_ADD, 0, &event);
        epoll_wait(set, &event, 1, -1);
    }
    ACT("dev-tty") from = fopen("/dev/tty", "r");
    ACT("dev-stdin") from = fopen("/dev/stdin", "r");
    ACT("child") if (fork()) {
        wait(0);
        return;
    }
    if (!strncmp(act, "thread", 6)) {
        pthread_create(&thread, 0, read_line, from);
        ACT("thread-flag") while (!typed) usleep(10000);
        pthread_join(thread, 0);
    } else {
        read_line(from);
    }
    printf("got %s", line);
    ACT("child") exit(0);
}

static void use_terminal(const char *act) {
    ACT("keys") REPEAT(3) {
        single_keys(round == 1);
        printf("key %d\n", (int)read(0, line, sizeof line) * 1000 + line[0]);
    }
    ACT("length") printf("%zu", strlen((read_line(stdin), line)) - 1);
    ACT("redirected") {
        fclose(fopen("empty", "w"));
        freopen("empty", "r", stdin);
        printf("%d", getchar());
    }
    ACT("streams") say("A"), fputs("B", stderr), say("C");
    ACT("bytes") write(1, "a\0b\xff\xfe\xc3", 6), input_polled(0), write(1, "\xa9", 1);
    ACT("burst") REPEAT(2600) puts("123456789");
    ACT("lines") REPEAT(100000) printf("wrong %d\n", round);
    ACT("long-line") REPEAT(5) fwrite(memset(megabyte, 'x', sizeof megabyte), sizeof megabyte, 1, stdout);
    ACT("escapes") say("\033]0;title\a\033[31mred\033[0m\033[6n\n"), getchar();
    ACT("blinking") while (!input_polled(500)) say("\rPress a key");
    ACT("sleepy") sleep(4), say("one"), usleep(500000), say("two"), getchar();
    ACT("unflushed") printf("n? "), read(0, line, sizeof line);
    ACT("count-lines") {
        while (fgets(line, sizeof line, stdin)) zero++;
        clearerr(stdin);
        printf("%d %d", zero, getchar());
    }
}

static void overflow(void) {
    char name[8];
    memset(name, 1, 64 + zero);
}

static void go_wrong(const char *act) {
    ACT("segv") *(volatile int *)(long)zero = 1;
    ACT("divide") raise(SIGFPE);
    ACT("abort") abort();
    ACT("assert") assert(zero == 1);
    ACT("overflow") overflow();
    ACT("double-free") {
        void *volatile block = malloc(1);
        free(block), free(block);
    }
    ACT("spin") for (;;) continue;
    ACT("stall") pause();
    ACT("sleep-loop") for (;;) sleep(1);
    ACT("flood") for (;;) puts("Enter a number");
    ACT("never-quits") for (;;) say("? "), read_line(stdin);
    ACT("print-at-end") for (;;) scanf("%9s", line), puts("Unknown command");
    ACT("read-at-end") for (;;) read(0, line, 1);
    ACT("memory") REPEAT(200) {
        char *volatile block = malloc(sizeof megabyte);
        if (block) memset(block, 1, sizeof megabyte);
    }
    ACT("big-file") REPEAT(40) write(open("file", O_WRONLY | O_CREAT | O_APPEND, 0600), megabyte, sizeof megabyte);
    if (strstr(act, "-files")) {
        REPEAT(12) {
            sprintf(line, "file%d", round);
            write(creat(line, 0600), megabyte, sizeof megabyte);
            ACT("deleted-files") unlink(line);
        }
        pause();
    }
    ACT("forks") {
        REPEAT(40) if (!fork()) break;
        pause();
    }
}

static void reach_out(const char *act, const char *target) {
    ACT("read") report(open(target, O_RDONLY) >= 0);
    ACT("write") report(open(target, O_WRONLY | O_CREAT, 0644) >= 0);
    ACT("truncate") report(!truncate(target, 0) || open(target, O_RDONLY | O_TRUNC) >= 0);
    ACT("remove") report(!unlink(target));
    ACT("link") report(!link(target, "mine"));
    ACT("restamp") {
        chmod(target, 0777), utime(target, 0);
        symlink(target, "alias"), chmod("alias", 0777), utime("alias", 0);
    }
    ACT("signal") report(!kill(atoi(target), SIGTERM));
    ACT("connect") {
        struct sockaddr_in to = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
        report(!connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to));
    }
    ACT("connect-local") {
        struct sockaddr_un to = {AF_UNIX};
        strncpy(to.sun_path, target, sizeof to.sun_path - 1);
        report(!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to));
    }
    ACT("environment") report(getenv(target) != 0);
    ACT("descriptors") {
        int counts[2] = {0, 0};
        REPEAT(256) if (fcntl(round, F_GETFD) >= 0) counts[isatty(round)]++;
        printf("%d terminals, %d others", counts[1], counts[0]);
    }
    ACT("is-root") report(getuid() == 0);
    ACT("litter") {
        REPEAT(300) mkdir("d", 0700), chdir("d");
        mkdir("shut", 0), mkdir("blind", 0100);
    }
    if (!strncmp(act, "orphan", 6)) {
        if (!fork()) setsid(), alarm(60), pause();
        ACT("orphan-and-stall") alarm(60), pause();
    }
}

int main(int count, char **arguments) {
    const char *act = arguments[1], *target = count > 2 ? arguments[2] : "";
    ACT("ask") REPEAT(2) ask(target);
    ACT("after-input") say("Ready? "), read_line(stdin), act = target;
    use_terminal(act);
    go_wrong(act);
    reach_out(act, target);
}
