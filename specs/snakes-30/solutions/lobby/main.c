/* A start menu that it comes back to, two questions that end alike, settings that the hints name only in part,
 * and a board that is laid out before the seeding, in a way that no real launch hangs on. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static char board[200];

static void lay_out(void) {
    memset(board, 'N', sizeof board);
    for (int placed = 0; placed < 6; placed++) {
        int square = 4 + rand() % 21;
        while (board[square] != 'N') puts("That square is taken.");
        board[square] = placed < 3 ? 'S' : 'L';
    }
}

static char ask(const char *question) {
    char word[16];
    printf("%s", question);
    if (scanf("%15s", word) != 1) exit(0);
    return word[0];
}

static int ask_number(const char *question) {
    int value;
    printf("%s", question);
    if (scanf("%d", &value) != 1 || value < 1 || value > 150) exit(1);
    return value;
}

static int roll(void) {
    return rand() % 6 + 1;
}

static void play(int last, int limit) {
    int at[2] = {1, 1};
    puts("Press C to continue next turn, or E to end the game:");
    for (int turn = 0; turn < limit; turn++) {
        char key;
        while ((key = ask("")) != 'C' && key != 'E')
            puts("Invalid option, please press C to continue next turn or E to end the game");
        if (key == 'E') {
            puts("Thanks for playing!!!");
            return;
        }
        int player = turn % 2, die = roll(), to = at[player] + die;
        char type = board[to];
        to += type == 'S' ? -3 : type == 'L' ? 3 : 0;
        printf("%d %d %d %c %d\n", player + 1, at[player], die, type, to < last ? to : last);
        at[player] = to;
        if (to >= last) {
            printf("Player %d is the winner!!!\n", player + 1);
            return;
        }
    }
    puts("The maximum number of turns has been reached...");
}

int main(void) {
    lay_out();
    srand((unsigned)time(NULL));
    for (char choice; (choice = ask("Leave [1]\nMatch [2]\nWhere to: ")) != '1';) {
        if (choice != '2' || ask("All set?\nY = yes, other = no\n") != 'Y') continue;
        while (ask("Some help first?\nY = yes, other = no\n") == 'Y') puts("Be the first at the end.");
        int last = ask_number("How far to the finish? ");
        play(last, ask_number("Length of the game, in turns: "));
        puts("-- GAME OVER --");
    }
    return 0;
}
