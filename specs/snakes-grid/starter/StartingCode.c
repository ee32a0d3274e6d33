/* Snakes and Ladders: two players, one die and a fixed 10 by 10 board. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SIZE 10
#define LAST_SQUARE (SIZE * SIZE)
#define PLAYERS 2

int roll_die(void)
{
    return rand() % 6 + 1;
}

/* Where a piece that lands on this square ends up. */
int destination(int square)
{
    const int jumps[][2] = {
        {4, 25}, {13, 46}, {33, 49}, {51, 58}, {62, 81}, /* ladders */
        {27, 5}, {43, 18}, {54, 31}, {76, 58}, {81, 53}, /* snakes */
    };
    for (size_t i = 0; i < sizeof jumps / sizeof jumps[0]; i++) {
        if (jumps[i][0] == square)
            return jumps[i][1];
    }
    return square;
}

void print_border(void)
{
    for (int column = 0; column < SIZE; column++)
        printf("+------");
    printf("+\n");
}

void print_square(int square, const int positions[])
{
    for (int player = 0; player < PLAYERS; player++) {
        if (positions[player] == square) {
            printf("|%3d P%d", square, player + 1);
            return;
        }
    }
    printf("|%3d   ", square);
}

/* Square 1 is at the bottom left, and each row runs back over the one below. */
void print_board(const int positions[])
{
    for (int row = SIZE - 1; row >= 0; row--) {
        print_border();
        for (int column = 0; column < SIZE; column++) {
            int offset = row % 2 == 0 ? column : SIZE - 1 - column;
            print_square(row * SIZE + offset + 1, positions);
        }
        printf("|\n");
    }
    print_border();
}

/* Returns 0 when the input has ended. */
int wait_for_enter(void)
{
    int key = getchar();
    while (key != '\n' && key != EOF)
        key = getchar();
    return key != EOF;
}

/* A roll that would pass the last square is lost. */
int move(int position, int roll)
{
    if (position + roll > LAST_SQUARE)
        return position;
    return destination(position + roll);
}

int main(void)
{
    int positions[PLAYERS] = {0};

    srand((unsigned)time(NULL));
    printf("Welcome to Snakes and Ladders!\n");
    print_board(positions);
    for (int player = 0;; player = (player + 1) % PLAYERS) {
        printf("Player %d, press Enter to roll: ", player + 1);
        if (!wait_for_enter())
            return 0;
        int roll = roll_die();
        printf("Player %d rolled %d.\n", player + 1, roll);
        positions[player] = move(positions[player], roll);
        printf("Player %d is now at square %d.\n", player + 1, positions[player]);
        print_board(positions);
        if (positions[player] == LAST_SQUARE) {
            printf("Player %d wins!\n", player + 1);
            return 0;
        }
    }
}
