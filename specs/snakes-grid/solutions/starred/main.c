// Snakes and Ladders. Task 4: before rolling it tells the risk to meet a snake.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include "board.h"

static void nextLine(char line[64]) {
    if (!fgets(line, 64, stdin))
        exit(0);
}

// A number outside the range is changed to the nearest one
static int clamped(const char *question, int min, int max) {
    char line[64];
    int value;
    do {
        printf("%s ", question);
        nextLine(line);
    } while (sscanf(line, "%d", &value) != 1);
    if (value < min || value > max) {
        value = value < min ? min : max;
        printf("Can't do that. I set it to %d for you.\n", value);
    }
    return value;
}

static int risk(const Board *board, int square) {
    int end = board->size * board->size, bad = 0;
    for (int pair = 0; pair < 36; pair++) {
        int next = square + pair % 6 + 1 + (end - square > 6 ? pair / 6 + 1 : 0);
        if (next < end && board->goTo[next] && board->goTo[next] < next)
            bad++;
    }
    return bad * 100 / 36;
}

static int walk(const Board *board, int *square) {
    int end = board->size * board->size;
    int steps = rand() % 6 + 1;
    if (end - *square > 6) {
        steps += rand() % 6 + 1;
        printf("Sum of two dices: %d\n", steps);
    } else {
        printf("One dice: %d\n", steps);
    }
    if (*square + steps > end) {
        printf("Exceed the board, stay in place.\n");
        return steps;
    }
    *square += steps;
    int to = board->goTo[*square];
    if (to == 0)
        return steps;
    if (to < *square)
        printf("Oh no! You have landed on a snake and fallen back from square %d to square %d\n", *square, to);
    else
        printf("Hooray! You have landed on a ladder and climbed from square %d up to square %d!\n", *square, to);
    *square = to;
    return steps;
}

int main(void) {
    Board board;
    char line[64], names[4][20];
    int location[4] = {0}, who = 0;
    srand(time(NULL));
    printf("Select mode\n  1: Small (8 x 8)\n  2: Middle (10 x 10)\n  3: Large (12 x 12)\n");
    int size = 6 + 2 * clamped("=>", 1, 3);
    int snakes = clamped("Snake number?", 1, size);
    int ladders = clamped("Ladder number?", 1, size);
    int people = clamped("Player number? (up to 4)", 2, 4);
    for (int i = 0; i < people; i++) {
        printf("No.%d player, what is your nickname? ", i + 1);
        nextLine(line);
        if (sscanf(line, "%19s", names[i]) != 1)
            sprintf(names[i], "Guest");
    }
    initBoard(&board, size, snakes, ladders);
    printf("S1H/S1T are head and tail of snake 1. L1B/L1T are bottom and top of ladder 1.\n");
    while (1) {
        showBoard(&board, location, people);
        printf("Snake risk of next roll: %d%%\n", risk(&board, location[who]));
        printf("%s, please press Enter to roll ", names[who]);
        nextLine(line);
        int steps = walk(&board, &location[who]);
        printf("Player %d (%s) is now at square %d.\n", who + 1, names[who], location[who]);
        if (location[who] == size * size)
            break;
        if (steps == 12)
            printf("It is double six so you can roll again.\n");
        else
            who = (who + 1) % people;
    }
    showBoard(&board, location, people);
    printf("The champion is %s!\n", names[who]);
    return 0;
}
