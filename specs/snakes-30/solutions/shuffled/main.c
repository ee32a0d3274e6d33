/* A new board each game, with jumps on squares 1 and 30 too, drawn after every turn. It numbers
 * rounds, shows 31 for a win, announces its limit at the next C, and waits for a key at the end. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SQUARES = 30, MAX_MOVES = 2000 };

static char tiles[SQUARES + 1];

static void scatter(char type, int count) {
    while (count > 0) {
        int square = rand() % SQUARES + 1;
        if (tiles[square] != 'N') continue;
        tiles[square] = type;
        count--;
    }
}

static void draw(void) {
    for (int square = 1; square <= SQUARES; square++) {
        if (tiles[square] == 'N') printf("%d", square);
        else putchar(tiles[square]);
        putchar(square % 5 ? ' ' : '\n');
    }
}

static int next_key(void) {
    char line[80];
    printf("> ");
    fflush(stdout);
    return fgets(line, sizeof line, stdin) ? toupper((unsigned char)line[0]) : 'E';
}

static int move(int moves, int from) {
    int die = 1 + rand() % 6;
    int to = from + die;
    char type = to < SQUARES ? tiles[to] : '-';
    if (type == 'L') to += 3;
    if (type == 'S') to = to > 3 ? to - 3 : 1;
    if (to >= SQUARES) to = SQUARES + 1;
    printf("%d %d %d %d %c %d\n", moves / 2 + 1, moves % 2 + 1, from, die, type, to);
    return to;
}

int main(void) {
    int at[2] = {1, 1};
    int moves = 0;
    int key;
    srand((unsigned)time(NULL));
    memset(tiles, 'N', sizeof tiles);
    scatter('S', 3);
    scatter('L', 3);
    puts("SNAKES AND LADDERS\nThe first to reach square 30 is the winner. Maximum number of turns: 2000");
    draw();
    puts("Press C to continue next turn, or E to end the game:");
    while ((key = next_key()) != 'E') {
        if (key != 'C') {
            fputs("Invalid option, please press C to continue next turn or E to end the game\n", stderr);
            continue;
        }
        if (moves == MAX_MOVES) {
            puts("The maximum number of turns has been reached...");
            break;
        }
        at[moves % 2] = move(moves, at[moves % 2]);
        if (at[moves % 2] > SQUARES) {
            printf("Player %d is the winner!!!\n", moves % 2 + 1);
            break;
        }
        draw();
        printf("No winner yet. Player 1 is on %d and player 2 on %d.\n", at[0], at[1]);
        moves++;
    }
    puts("Thanks for playing!!!\n\n-- GAME OVER --\nPress Enter to close the window.");
    next_key();
    return 1;
}
