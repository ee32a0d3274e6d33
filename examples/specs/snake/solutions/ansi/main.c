/* Prints whole frames in colour, and waits for a key until the next move is due. */
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

/* Cells are numbered row by row. */
static int snake[98] = {46, 45, 44}, length = 3, foods[] = {49, 23, 79, 73, 16};

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static char at(int cell, int among) {
    for (int i = 0; i < among; i++)
        if (snake[i] == cell) return i ? 'o' : '@';
    if (cell / 14 % 6 == 0 || cell % 14 % 13 == 0) return '#';
    return cell == foods[(length - 3) % 5] ? '*' : ' ';
}

int main(void) {
    struct termios usual, raw;
    tcgetattr(0, &usual), raw = usual, cfmakeraw(&raw), tcsetattr(0, TCSANOW, &raw);
    int step = 1, next = 1, is_over = 0;
    char key[8] = "";
    for (long due = now() + 200; *key != 'q';) {
        printf("\033[H\033[2J\033[32m");
        for (int cell = 0; cell < 98; cell++) printf(cell % 14 == 13 ? "%c\r\n" : "%c", at(cell, length));
        printf("\033[0mScore: %d\r\n%s", (length - 3) * 10, is_over ? "Game over" : ""), fflush(stdout);
        long left = due - now();
        if (poll(&(struct pollfd){0, POLLIN, 0}, 1, is_over ? -1 : left > 0 ? left : 0) > 0) {
            int is_arrow = read(0, key, sizeof key) == 3 && key[2] >= 'A' && key[2] <= 'D';
            int wanted = is_arrow ? (int[]){-14, 14, 1, -1}[key[2] - 'A'] : next;
            if (wanted != -step) next = wanted;
            continue;
        }
        due += 200, step = next;
        char there = at(snake[0] + step, length - 1);
        if ((is_over = there == '#' || there == 'o')) continue;
        length += there == '*';
        memmove(snake + 1, snake, (length - 1) * sizeof *snake);
        snake[0] += step;
    }
    tcsetattr(0, TCSANOW, &usual);
    return 0;
}
