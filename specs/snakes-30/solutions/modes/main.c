/* Sets up in Spanish, plays by itself unless it is told `manual`, and rolls before it waits for the key. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_SQUARES = 100, MAX_TURNS = 60 };

static int ask(const char *question, int least, int most) {
    int value;
    do {
        printf("%s", question);
        if (scanf("%d", &value) != 1) exit(1);
    } while (value < least || value > most);
    return value;
}

static int answers(const char *question, const char *wanted) {
    char word[16];
    printf("%s", question);
    return scanf("%15s", word) == 1 && strcmp(word, wanted) == 0;
}

static int wants_turn(void) {
    char key;
    while (scanf(" %c", &key) == 1 && key != 'E') {
        if (key == 'C') return 1;
        puts("Invalid option, please press C to continue next turn or E to end the game");
    }
    return 0;
}

int main(void) {
    int jumps[MOST_SQUARES + 7] = {0};
    int at[2] = {1, 1};
    if (!answers("¿Desea ver las reglas? (s/n) ", "n")) puts("Gana quien llega primero.");
    int manual = answers("¿Juego manual o automático?\n", "manual");
    int last = ask("Dame el número de casillas\n", 30, MOST_SQUARES);
    int snakes = ask("Número de casillas de serpiente: ", 0, 4);
    int ladders = ask("Escaleras (0-4) ", 0, 4);
    for (int index = 0; index < snakes; index++) jumps[7 + 7 * index] = -3;
    for (int index = 0; index < ladders; index++) jumps[5 + 7 * index] = 3;
    srand((unsigned)time(NULL));
    puts("Press C to continue next turn, or E to end the game:");
    for (int turn = 0; turn < MAX_TURNS; turn++) {
        int player = turn % 2, die = rand() % 6 + 1;
        if (manual && !wants_turn()) {
            puts("-- GAME OVER --\nThanks for playing!!!");
            return 0;
        }
        int jump = jumps[at[player] + die], to = at[player] + die + jump;
        char type = jump < 0 ? 'S' : jump > 0 ? 'L' : 'N';
        printf("%d %d %d %d %c %d\n", turn + 1, player + 1, at[player], die, type, to < last ? to : last);
        at[player] = to;
        if (to >= last) {
            printf("-- GAME OVER --\nPlayer %d is the winner!!!\n", player + 1);
            return 0;
        }
    }
    puts("-- GAME OVER --\nThe maximum number of turns has been reached...");
    return 0;
}
