/* Extras that talk of snakes and dice without being moves: hints, coins, tallies, and play for second place. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MAX_SQUARES 144
#define MAX_PLAYERS 4

int roll_die(void) { return rand() % 6 + 1; }

int wait_for_enter(void)
{
    int key = getchar();
    while (key != '\n' && key != EOF)
        key = getchar();
    return key != EOF;
}

int ask(const char *question, int low, int high)
{
    int value;
    for (;;) {
        printf("%s", question);
        int got = scanf("%d", &value);
        if (!wait_for_enter())
            exit(0);
        if (got == 1 && value >= low && value <= high)
            return value;
        printf("That is not between %d and %d.\n", low, high);
    }
}

void place(int jump[], int used[], int size, int is_snake)
{
    for (;;) {
        int row_a = rand() % size, row_b = rand() % size;
        if (row_a >= row_b)
            continue;
        int low = row_a * size + rand() % size + 1;
        int high = row_b * size + rand() % size + 1;
        if (used[low] || used[high]) continue;
        if (low == 1 || high == size * size) continue;
        used[low] = used[high] = 1;
        if (is_snake) jump[high] = low;
        else jump[low] = high;
        return;
    }
}

void print_border(int size)
{
    for (int column = 0; column < size; column++)
        printf("+-----------");
    printf("+\n");
}

void print_square(int square, const int jump[], const int positions[], int players)
{
    char who[16] = "";
    int n = 0;
    for (int player = 0; player < players; player++) {
        if (positions[player] == square) {
            if (n == 0) who[n++] = 'P';
            who[n++] = '1' + player;
        }
    }
    char mark = ' ';
    if (jump[square]) mark = jump[square] < square ? 'S' : 'L';
    printf("|%3d%c %-6s", square, mark, who);
}

void print_board(int size, const int jump[], const int positions[], int players)
{
    for (int row = size - 1; row >= 0; row--) {
        print_border(size);
        for (int column = 0; column < size; column++) {
            int offset = row % 2 == 0 ? column : size - 1 - column;
            print_square(row * size + offset + 1, jump, positions, players);
        }
        printf("|\n");
    }
    print_border(size);
}

int move(int position, int roll, int last, const int jump[])
{
    if (position + roll > last)
        return position;
    position += roll;
    int to = jump[position];
    if (to == 0) return position;
    if (to < position)
        printf("Oh no! You have landed on a snake and fallen back from square %d to square %d\n", position, to);
    else
        printf("Hooray! You have landed on a ladder and climbed from square %d up to square %d!\n", position, to);
    return to;
}

void give_hint(int position, int last, const int jump[])
{
    for (int square = position + 2; square <= position + 6 && square < last; square++) {
        if (jump[square] > square)
            printf("Tip: roll %d to reach the ladder at square %d!\n", square - position, square);
        else if (jump[square])
            printf("Careful! There is a snake %d squares ahead of you, on square %d.\n", square - position, square);
    }
}

/* Returns whether the player rolls again. */
int take_turn(int player, int *position, int *bites, int last, const int jump[])
{
    printf("Player %d, press Enter to roll: ", player + 1);
    if (!wait_for_enter())
        exit(0);
    int first = roll_die(), second = 0, before = *position;
    if (last - before > 6) {
        second = roll_die();
        printf("dice1=%d dice2=%d\n", first, second);
    } else {
        printf("dice=%d\n", first);
    }
    *position = move(before, first + second, last, jump);
    *bites += before + first + second <= last && *position < before + first + second;
    printf("Player %d is now at square %d.\n", player + 1, *position);
    printf("Player %d gets %d coins.\n", player + 1, rand() % 5 + 1);
    printf("Player %d has hit %d snakes so far.\n", player + 1, *bites);
    give_hint(*position, last, jump);
    return first == 6 && second == 6;
}

void play(int size, int players, const int jump[])
{
    int positions[MAX_PLAYERS] = {0}, bites[MAX_PLAYERS] = {0};
    int last = size * size, finished = 0, player = 0;
    print_board(size, jump, positions, players);
    while (finished < players) {
        int again = 0;
        if (positions[player] < last) {
            again = take_turn(player, &positions[player], &bites[player], last, jump);
            print_board(size, jump, positions, players);
            if (positions[player] == last)
                printf("Player %d finishes in place %d!\n", player + 1, ++finished);
        }
        if (!again)
            player = (player + 1) % players;
    }
}

int main(void)
{
    int jump[MAX_SQUARES + 1] = {0}, used[MAX_SQUARES + 1] = {0};
    srand((unsigned)time(NULL));
    printf("Rolled 6 and 6? Go again. Land on a snake and you slide down!\nBe the first to land on 100.\n");
    int plain = ask("1. No ladders, for experts\n2. Original rules\nMode: ", 1, 2) == 2;
    int size = 6 + 2 * ask("Please choose the map:\n1.8*8\n2.10*10\n3.12*12\n", 1, 3);
    int snakes = ask("Please input the snakes you want: ", 1, size);
    int ladders = plain ? ask("Please input the ladders you want: ", 1, size) : 0;
    int players = ask("How many player will join (2~4): ", 2, MAX_PLAYERS);
    for (int i = 0; i < snakes + ladders; i++)
        place(jump, used, size, i < snakes);
    play(size, players, jump);
    return 0;
}
