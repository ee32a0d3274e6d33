/* Always three players. No borders, marks in place of numbers, hidden dice, and a new seed for each roll. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PLAYERS = 3, MOST = 6, SQUARES = 145 };

struct board {
    int side;
    int leads_to[SQUARES];
    char mark[SQUARES];
};

static char read_key(void)
{
    char key;
    if (scanf(" %c", &key) != 1)
        exit(0);
    return key;
}

static int read_count(const char *what)
{
    int count = 0;
    printf("How many %s would you like?\n> ", what);
    if (scanf("%d", &count) != 1)
        exit(0);
    if (count > MOST) {
        printf("The maximum is %d, so that will have to do.\n", MOST);
        return MOST;
    }
    return count < 1 ? 1 : count;
}

static int read_side(void)
{
    for (;;) {
        puts("Pick a board:   a) Small (8 x 8)   b) Medium (10 x 10)   c) Large (12 x 12)");
        char key = read_key();
        if (key >= 'a' && key <= 'c')
            return 8 + 2 * (key - 'a');
    }
}

/* Snakes may share a tail, a tail may be on 1, and a ladder may reach the last square. */
static void add_jump(struct board *board, int snake)
{
    int side = board->side;
    for (;;) {
        int upper = 1 + rand() % (side - 1);
        int lower = rand() % upper;
        int high = upper * side + 1 + rand() % side;
        int low = lower * side + 1 + rand() % side;
        int start = snake ? high : low, end = snake ? low : high;
        if (start == 1 || start == side * side || board->mark[start])
            continue;
        if (board->mark[end] && !(snake && board->mark[end] == 'T'))
            continue;
        board->leads_to[start] = end;
        board->mark[start] = snake ? 'H' : 'L';
        board->mark[end] = snake ? 'T' : '^';
        return;
    }
}

static void draw(const struct board *board, const int *at)
{
    for (int square = 1; square <= board->side * board->side; square++) {
        char cell[12] = "";
        int length = 0;
        for (int player = 0; player < PLAYERS; player++) {
            if (at[player] == square)
                cell[length++] = (char)('A' + player);
        }
        if (length == 0 && board->mark[square])
            cell[0] = board->mark[square];
        else if (length == 0)
            sprintf(cell, "%d", square);
        printf("%5s%s", cell, square % board->side ? "" : "\n");
    }
    puts("H snake head, T its tail, L ladder, ^ its top");
}

static int throw_dice(int count)
{
    int total = 0;
    srand((unsigned)time(NULL));
    while (count--)
        total += 1 + rand() % 6;
    return total;
}

static int advance(const struct board *board, int player, int square)
{
    int last = board->side * board->side;
    if (square > last)
        square = last;
    printf("Player %d is now at square %d.\n", player + 1, square);
    int end = board->leads_to[square];
    if (end == 0)
        return square;
    if (board->mark[square] == 'H')
        printf("Oh no!  You have landed on a snake and fallen back from square %d to square %d.\n", square, end);
    else
        printf("Hooray!  You have landed on a ladder and climbed from square %d up to square %d!\n", square, end);
    return end;
}

int main(void)
{
    struct board board = {0};
    int at[PLAYERS] = {1, 1, 1};

    srand((unsigned)time(NULL));
    int ladders = read_count("ladders");
    int snakes = read_count("snakes");
    board.side = read_side();
    for (int i = 0; i < snakes + ladders; i++)
        add_jump(&board, i < snakes);

    int last = board.side * board.side;
    for (int player = 0;;) {
        draw(&board, at);
        do
            printf("Player %d (%c): type r to roll\n", player + 1, 'A' + player);
        while (read_key() != 'r');
        int total = throw_dice(last - at[player] > 6 ? 2 : 1);
        at[player] = advance(&board, player, at[player] + total);
        if (at[player] == last) {
            printf("The winner is Player %d.\n", player + 1);
            return 0;
        }
        if (total != 12)
            player = (player + 1) % PLAYERS;
    }
}
