/* Single keys, and only the grid to go by: no dice and no position line. Marks sit above their numbers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define MOST_PLAYERS 3

typedef struct {
    int width, players;
    int piece[MOST_PLAYERS];
    int target[145];
    char label[145][8];
} Table;

static int get_key(void)
{
    struct termios cooked, raw;
    unsigned char key;
    fflush(stdout);
    tcgetattr(0, &cooked);
    raw = cooked;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(0, TCSANOW, &raw);
    ssize_t got = read(0, &key, 1);
    tcsetattr(0, TCSANOW, &cooked);
    if (got != 1)
        exit(0);
    putchar('\n');
    return key;
}

static int pick(const char *menu, const char *keys)
{
    for (;;) {
        printf("%s", menu);
        int key = get_key();
        if (key && strchr(keys, key))
            return key;
    }
}

static int below(int limit)
{
    return (int)(rand() / (RAND_MAX + 1.0) * limit);
}

static void lay(Table *table, int down, int number)
{
    int width = table->width, low, high;
    do {
        low = 2 + below(width * width - 2);
        high = 2 + below(width * width - 2);
    } while ((low - 1) / width >= (high - 1) / width || table->label[low][0] || table->label[high][0]);
    sprintf(table->label[high], "%s%c", down ? "SH" : "LT", 'a' + number);
    sprintf(table->label[low], "%s%c", down ? "ST" : "LB", 'a' + number);
    table->target[down ? high : low] = down ? low : high;
}

static void prepare(Table *table)
{
    char line[64];
    int snakes = 0, ladders = 0;
    memset(table, 0, sizeof *table);
    table->players = pick("Who is playing?\n (a) Two players\n (b) Three players\n", "ab") - 'a' + 2;
    table->width = 6 + 2 * (pick("Press 1 for 8x8, 2 for 10x10 or 3 for 12x12: ", "123") - '0');
    while (snakes < 1 || ladders < 1 || snakes > 12 || ladders > 12) {
        printf("Give the number of snakes and the number of ladders, up to 12 each: ");
        if (!fgets(line, sizeof line, stdin))
            exit(0);
        if (sscanf(line, "%d %d", &snakes, &ladders) != 2)
            snakes = 0;
    }
    for (int i = 0; i < snakes; i++)
        lay(table, 1, i);
    for (int i = 0; i < ladders; i++)
        lay(table, 0, i);
}

static void show(const Table *table)
{
    int width = table->width;
    for (int row = width - 1; row >= 0; row--) {
        for (int line = 0; line < 2; line++) {
            for (int column = 0; column < width; column++) {
                int square = row * width + (row % 2 ? column + 1 : width - column);
                char text[16] = "";
                sprintf(text, "%s", table->label[square]);
                for (int player = 0; player < table->players; player++) {
                    if (table->piece[player] == square)
                        strncat(text, &"XYZ"[player], 1);
                }
                if (line == 0)
                    printf("%s\t", text);
                else
                    printf("%d\t", square);
            }
            putchar('\n');
        }
    }
}

static int step(Table *table, int player)
{
    int goal = table->width * table->width, *piece = &table->piece[player];
    int roll = 1 + below(6);
    if (*piece + 6 < goal)
        roll += 1 + below(6);
    if (*piece + roll > goal)
        return roll;
    *piece += roll;
    int target = table->target[*piece];
    if (target > *piece)
        printf("Hooray! You have landed on a ladder and climbed from square %d up to square %d!\n", *piece, target);
    else if (target)
        printf("Oh no! You have landed on a snake and fallen back from square %d to square %d\n", *piece, target);
    if (target)
        *piece = target;
    return roll;
}

static void race(Table *table)
{
    show(table);
    for (int player = 0;;) {
        printf("Player %d: hit the space bar to roll", player + 1);
        pick("", " ");
        int roll = step(table, player);
        show(table);
        if (table->piece[player] == table->width * table->width) {
            printf("Player %d won.\n", player + 1);
            return;
        }
        if (roll < 12)
            player = (player + 1) % table->players;
    }
}

int main(void)
{
    Table table;
    srand((unsigned)time(NULL) ^ (unsigned)getpid());
    printf("Snakes and Ladders. Press any key to begin.");
    get_key();
    while (pick("(S)tart a game or (Q)uit? ", "sSqQ") % 32 == 'S' % 32) {
        prepare(&table);
        race(&table);
    }
    return 0;
}
