/* Snakes and Ladders. Task 4: the game can be saved and resumed. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    int size, players, current, round;
    int pos[4], warp[145];
} Game;

static int number(const char *label, int lo, int hi)
{
    char buf[64];
    int n;
    while (1) {
        printf("%s\n>> ", label);
        if (!fgets(buf, sizeof buf, stdin)) exit(0);
        if (sscanf(buf, "%d", &n) == 1 && n >= lo && n <= hi) return n;
        fprintf(stderr, "ERROR: expected %d to %d.\n", lo, hi);
    }
}

/* Shuffle the squares and deal them out in pairs, so none is used twice. */
static int deal(Game *g, int snakes, int ladders)
{
    int deck[144], n = g->size * g->size - 2;
    for (int i = 0; i < 145; i++) g->warp[i] = 0;
    for (int i = 0; i < n; i++) {
        int k = rand() % (i + 1);
        deck[i] = i + 2;
        int t = deck[k];
        deck[k] = deck[i];
        deck[i] = t;
    }
    for (int i = 0; i + 1 < n && snakes + ladders; i += 2) {
        int hi = deck[i] > deck[i + 1] ? deck[i] : deck[i + 1];
        int lo = deck[i] + deck[i + 1] - hi;
        if ((hi - 1) / g->size == (lo - 1) / g->size) continue;
        if (snakes) { g->warp[hi] = lo; snakes--; }
        else { g->warp[lo] = hi; ladders--; }
    }
    return snakes + ladders == 0;
}

static void render(const Game *g)
{
    for (int c = 0; c < g->size; c++) printf(" ________");
    puts("");
    for (int r = g->size - 1; r >= 0; r--) {
        for (int c = 0; c < g->size; c++) {
            int s = r * g->size + (r % 2 ? g->size - c : c + 1), w = g->warp[s];
            if (w) printf("|%-3d %c%-3d", s, w < s ? 'v' : '^', w);
            else printf("|%-8d", s);
        }
        puts("|");
        for (int c = 0; c < g->size; c++) {
            int s = r * g->size + (r % 2 ? g->size - c : c + 1);
            putchar('|');
            for (int p = 0; p < 4; p++) {
                if (p < g->players && g->pos[p] == s) printf("P%d", p + 1);
                else printf("__");
            }
        }
        puts("|");
    }
    puts("Key: vN snake down to N, ^N ladder up to N");
}

static int transfer(Game *g, int saving)
{
    FILE *f = fopen("save.dat", saving ? "wb" : "rb");
    if (!f) return 0;
    size_t done = saving ? fwrite(g, sizeof *g, 1, f) : fread(g, sizeof *g, 1, f);
    fclose(f);
    return done == 1;
}

static int advance(Game *g)
{
    int *pos = &g->pos[g->current], last = g->size * g->size;
    int d1 = rand() % 6 + 1, d2 = *pos >= last - 6 ? 0 : rand() % 6 + 1;
    if (d2) printf("Die 1: %d, Die 2: %d, Total: %d\n", d1, d2, d1 + d2);
    else printf("Die 1: %d, Total: %d\n", d1, d1);
    if (*pos + d1 + d2 <= last) *pos += d1 + d2;
    else puts("Exact roll required.");
    int w = g->warp[*pos];
    if (w > *pos) printf("Hooray! You have landed on a ladder and climbed from square %d up to square %d!\n", *pos, w);
    else if (w) printf("Oh no! You have landed on a snake and fallen back from square %d to square %d\n", *pos, w);
    if (w) *pos = w;
    render(g);
    for (int p = 0; p < g->players; p++)
        printf("Player %d is now at square %d.\n", p + 1, g->pos[p]);
    return d1 + d2;
}

static void run(Game *g)
{
    render(g);
    while (1) {
        printf("\n== Round %d ==\n", g->round);
        int action = number("1) Roll  2) Save game  3) Main menu", 1, 3);
        if (action == 3) return;
        if (action == 2) {
            puts(transfer(g, 1) ? "Saved." : "Could not save.");
            continue;
        }
        int total = advance(g);
        if (g->pos[g->current] == g->size * g->size) {
            printf("PLAYER %d WON after %d rounds.\n", g->current + 1, g->round);
            return;
        }
        if (total == 12) puts("Double six: extra turn.");
        else if (++g->current == g->players) {
            g->current = 0;
            g->round++;
        }
    }
}

int main(void)
{
    srand(time(NULL));
    while (1) {
        Game g = {.round = 1, .pos = {1, 1, 1, 1}};
        int choice = number("MAIN MENU\n1) Load saved game\n2) Start new game\n3) Exit", 1, 3);
        if (choice == 3) return 0;
        if (choice == 1) {
            if (transfer(&g, 0)) run(&g);
            else puts("No saved game.");
            continue;
        }
        g.size = 6 + 2 * number("BOARD SIZE\n1) Small - 64 squares (8x8)\n2) Medium - 100 squares (10x10)\n3) Large - 144 squares (12x12)", 1, 3);
        g.players = 1 + number("PLAYERS\n1) Two players\n2) Three players\n3) Four players", 1, 3);
        int snakes = number("NUMBER OF SNAKES (1-6)", 1, 6);
        int ladders = number("NUMBER OF LADDERS (1-6)", 1, 6);
        while (!deal(&g, snakes, ladders)) {}
        run(&g);
    }
}
