/* Asks for its settings, reads single keys, and rolls a scaled die before it waits for the key. */
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define MOST_SQUARES 200

static int ask(const char *question, int least, int most) {
    char line[64];
    int value;
    do {
        printf("%s ", question);
        fflush(stdout);
        if (!fgets(line, sizeof line, stdin)) exit(0);
    } while (sscanf(line, "%d", &value) != 1 || value < least || value > most);
    return value;
}

static int read_key(void) {
    struct termios cooked, raw;
    unsigned char key = 'E';
    fflush(stdout);
    tcgetattr(STDIN_FILENO, &cooked);
    raw = cooked;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    if (read(STDIN_FILENO, &key, 1) != 1) key = 'E';
    tcsetattr(STDIN_FILENO, TCSANOW, &cooked);
    return key;
}

static int between(int least, int most) {
    return least + (int)(rand() / (RAND_MAX + 1.0) * (most - least + 1));
}

static void place(int *jumps, int last, int count, int length) {
    while (count > 0) {
        int square = between(4, last - 1);
        if (jumps[square] == 0) {
            jumps[square] = length;
            count--;
        }
    }
}

int main(void) {
    int jumps[MOST_SQUARES + 7] = {0};
    int at[4] = {1, 1, 1, 1};
    int last = ask("How many tiles does the board have?", 20, MOST_SQUARES);
    int players = ask("Number of players (2-4):", 2, 4);
    int snakes = ask("Enter the number of snakes:", 0, 6);
    int ladders = ask("Enter the number of ladders:", 0, 6);
    int turns = ask("Maximum number of turns:", 1, 40);
    srand((unsigned)time(NULL));
    place(jumps, last, snakes, -3);
    place(jumps, last, ladders, 3);
    printf("Press C to continue next turn, or E to end the game: ");
    for (int turn = 0; turn < turns; turn++) {
        int player = turn % players, die = between(1, 6), key;
        while ((key = read_key()) != 'C' && key != 'E')
            printf("\nInvalid option, please press C to continue next turn or E to end the game");
        if (key == 'E') {
            puts("\nThanks for playing!!!\n-- GAME OVER --");
            return 0;
        }
        int jump = jumps[at[player] + die];
        int to = at[player] + die + jump < last ? at[player] + die + jump : last;
        printf("\n%d %d %d %c %d", player + 1, at[player], die, jump < 0 ? 'S' : jump > 0 ? 'L' : 'N', to);
        at[player] = to;
        if (to == last) {
            printf("\nPlayer %d is the winner!!!\n-- GAME OVER --\n", player + 1);
            return 0;
        }
    }
    puts("\nThe maximum number of turns has been reached...\n-- GAME OVER --");
    return 0;
}
