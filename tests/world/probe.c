/* Prints what the world answers: `probe ACT`, and again after each line of input. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define ACT(name) if (!strcmp(act, name))

static void print_sources(const char *name) {
    unsigned long words[5];
    struct timeval day;
    struct timespec steady;
    getrandom(&words[0], sizeof *words, 0);
    getentropy(&words[1], sizeof *words);
    syscall(SYS_getrandom, &words[2], sizeof *words, 0);
    read(open("/dev/urandom", O_RDONLY), &words[3], sizeof *words);
    fread(&words[4], sizeof *words, 1, fopen("/dev/random", "rb"));
    gettimeofday(&day, 0);
    clock_gettime(CLOCK_MONOTONIC, &steady);
    for (int i = 0; i < 5; i++) printf("%lx ", words[i]);
    printf("%ld %ld %ld %ld %d ", time(0), day.tv_usec, steady.tv_nsec, clock(), getpid());
    printf("%s", name);
}

static void answer(const char *act, const char *name) {
    time_t start = time(0);
    ACT("sources") print_sources(name);
    ACT("dice") for (int i = 0; i < 3; i++) printf("%d", rand() % 6 + 1);
    ACT("reseeded") srand(start), printf("%d", rand());
    ACT("sequences") {
        unsigned seeds[] = {0, 1, 10, 0x7fffffff, 0x80000001, 0xffffffff};
        for (int i = 0; i < 6; i++) {
            unsigned sum = 0;
            srandom(seeds[i]);
            for (int draw = 0; draw < 500; draw++) sum = sum * 31 + rand() + random();
            printf("%x.", sum);
        }
    }
    ACT("first-draw") printf("%d", rand());
    ACT("time") printf("%ld", start);
    ACT("sleep") sleep(3600), printf("%ld", time(0) - start);
    ACT("busy-wait") while (time(0) < start + 5) continue;
    ACT("signal-self") kill(getpid(), SIGTERM);
}

int main(int count, char **arguments) {
    char line[100];
    if (count > 2) srand(atoi(arguments[2]));
    do answer(arguments[1], arguments[0]);
    while (fgets(line, sizeof line, stdin));
}
