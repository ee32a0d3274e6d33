/* The plainest solution in C. Most of the known faults are patches on it. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define COLUMNS 8
#define SQUARES 40
#define JUMPS 6
#define OFF_BOARD -1

static const int STARTS[JUMPS] = {11, 27, 36, 3, 12, 26};
static const int ENDS[JUMPS] = {4, 6, 19, 17, 30, 35};
static const char SYMBOLS[JUMPS] = {'1', '2', '3', '#', '$', '%'};

char read_key(void)
{
    char key;
    if (scanf(" %c", &key) != 1)
        exit(0);
    return (char)toupper(key);
}

int read_number(void)
{
    int number;
    if (scanf("%d", &number) != 1)
        exit(0);
    return number;
}

int get_count(void)
{
    printf("Please, enter how many players: ");
    int count = read_number();
    while (count < 2 || count > 4) {
        printf("Please enter 2 to 4 players: ");
        count = read_number();
    }
    return count;
}

char get_mode(void)
{
    puts("Choose which mode to play in");
    puts("(D)ebug mode");
    puts("(P)ower mode");
    puts("Anything else will be regular mode");
    printf("Enter Mode: ");
    return read_key();
}

char print_menu(char letter)
{
    printf("----Current player is %c----\n", letter);
    for (;;) {
        puts("(R)oll");
        puts("(Q)uit");
        char option = read_key();
        if (option == 'R' || option == 'Q')
            return option;
        puts("Invalid option");
    }
}

int get_roll(char mode)
{
    if (mode == 'P') {
        printf("Roll: ");
        return read_number();
    }
    int roll = rand() % 6 + 1;
    printf("Rolled a %d\n", roll);
    return roll;
}

char square_symbol(int square)
{
    for (int i = 0; i < JUMPS; i++)
        if (square == STARTS[i] || square == ENDS[i])
            return SYMBOLS[i];
    return ' ';
}

void print_board(const char board[])
{
    for (int square = 0; square < SQUARES; square++) {
        printf("| %c ", board[square]);
        if (square % COLUMNS == COLUMNS - 1)
            puts("|");
    }
    puts("");
}

void activate_ladder(void)
{
    puts(rand() % 2 ? "Ladder: A gust blows you back up" : "Ladder: Climbing");
}

void activate_chute(void)
{
    puts(rand() % 2 ? "Chute: A banana peel" : "Chute: Slippery");
}

int has_chute_or_ladder(int square, int *end)
{
    for (int i = 0; i < JUMPS; i++) {
        if (square == STARTS[i]) {
            *end = ENDS[i];
            return 1;
        }
    }
    return 0;
}

int move(int from, int roll)
{
    int to = from + roll, end;
    if (to >= SQUARES) {
        puts("Rolled past the end of the board. You need an exact roll.");
        return from;
    }
    if (to < 0)
        return from;
    if (!has_chute_or_ladder(to, &end))
        return to;
    if (end < to)
        activate_ladder();
    else
        activate_chute();
    return end;
}

int main(void)
{
    char board[SQUARES];
    const char letters[4] = {'a', 'b', 'c', 'd'};
    int positions[4] = {OFF_BOARD, OFF_BOARD, OFF_BOARD, OFF_BOARD};
    for (int square = 0; square < SQUARES; square++)
        board[square] = square_symbol(square);

    puts("-----Chutes and ladders-----");
    puts("1,2 3 go up, and #, $, and ^ go down");
    int count = get_count();
    char mode = get_mode();
    if (mode == 'D' || mode == 'P')
        srand(10);
    else
        srand((unsigned)time(NULL));

    for (int turn = 0;; turn = (turn + 1) % count) {
        print_board(board);
        if (print_menu(letters[turn]) == 'Q') {
            puts("Quitting...");
            return 0;
        }
        int from = positions[turn];
        int to = move(from, get_roll(mode));
        if (to == from)
            continue;
        int other = 0;
        while (other < count && positions[other] != to)
            other++;
        if (other < count) {
            printf("Player %c is already there.\n", letters[other]);
            continue;
        }
        if (from != OFF_BOARD)
            board[from] = square_symbol(from);
        board[to] = letters[turn];
        positions[turn] = to;
        if (to == SQUARES - 1) {
            printf("Player %c won.\n", letters[turn]);
            return 0;
        }
    }
}
