/* The game that every driver plays: a small board and a prompt, as often as its argument says. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int turns = argc > 1 ? atoi(argv[1]) : 0;
    for (int turn = 0; turn < turns; turn++) {
        for (int square = 0; square < 40; square++) {
            printf("| %c %s", square == turn % 40 ? 'a' : ' ', square % 8 == 7 ? "|\n" : "");
        }
        printf("Your move: ");
        char key;
        if (scanf(" %c", &key) != 1) {
            return 1;
        }
        printf("Rolled a %d\n", rand() % 6 + 1);
    }
    puts("Game over");
    return 0;
}
