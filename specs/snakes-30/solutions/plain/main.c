/* A fixed board, five fields, and a limit that only steered dice reach. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define LAST 30
#define MAX_TURNS 100

static const char board[LAST + 1] = {
    [2] = 'S', [14] = 'S', [23] = 'S',
    [8] = 'L', [11] = 'L', [28] = 'L',
};

static char type_of(int square) {
    return square > 0 && square < LAST && board[square] ? board[square] : 'N';
}

static int roll(void) {
    return rand() % 6 + 1;
}

static int wants_turn(void) {
    char key;
    while (scanf(" %c", &key) == 1) {
        if (key == 'C') return 1;
        if (key == 'E') return 0;
        puts("Invalid option, please press C to continue next turn or E to end the game");
    }
    return 0;
}

static int play_turn(int player, int from) {
    int die = roll();
    int to = from + die;
    char type = type_of(to);
    if (type == 'S') to -= 3;
    if (type == 'L') to += 3;
    if (to < 1) to = 1;
    if (to > LAST) to = LAST;
    printf("%d %d %d %c %d\n", player + 1, from, die, type, to);
    return to;
}

static void game_over(void) {
    puts("-- GAME OVER --");
}

int main(void) {
    int squares[2] = {1, 1};
    int player = 0;
    srand((unsigned)time(NULL));
    puts("Press C to continue next turn, or E to end the game:");
    for (int turn = 1; turn <= MAX_TURNS; turn++) {
        if (!wants_turn()) {
            game_over();
            puts("Thanks for playing!!!");
            return 0;
        }
        squares[player] = play_turn(player, squares[player]);
        if (squares[player] >= LAST) {
            game_over();
            printf("Player %d is the winner!!!\n", player + 1);
            return 0;
        }
        player = 1 - player;
    }
    game_over();
    puts("The maximum number of turns has been reached...");
    return 0;
}
