/*
 * Snakes & Ladders
 * Task 4: a game can be saved part way through and loaded later.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SAVE_FILE "savegame.dat"

struct game {
    int width, player_count, turn;
    int link[145];
    int position[5];
    char name[5][32];
};

static void read_line(char *buffer, int length) {
    fflush(stdout);
    if (!fgets(buffer, length, stdin)) exit(0);
    buffer[strcspn(buffer, "\r\n")] = '\0';
}

static char read_letter(void) {
    char line[64];
    read_line(line, sizeof line);
    return tolower((unsigned char)line[0]);
}

static int read_range(const char *label, int low, int high) {
    char line[64];
    for (;;) {
        printf("%s [%d to %d]\n> ", label, low, high);
        read_line(line, sizeof line);
        int value = atoi(line);
        if (value >= low && value <= high) return value;
        puts("That is out of range.");
    }
}

static int is_busy(const struct game *g, int square) {
    if (g->link[square]) return 1;
    for (int i = 1; i <= g->width * g->width; i++)
        if (g->link[i] == square) return 1;
    return 0;
}

static void add_link(struct game *g, int is_snake) {
    int last = g->width * g->width;
    for (;;) {
        int row_a = rand() % g->width, row_b = rand() % g->width;
        if (row_a == row_b) continue;
        int a = row_a * g->width + rand() % g->width + 1;
        int b = row_b * g->width + rand() % g->width + 1;
        int low = a < b ? a : b, high = a < b ? b : a;
        if (low == 1 || high == last || is_busy(g, low) || is_busy(g, high)) continue;
        if (is_snake) g->link[high] = low;
        else g->link[low] = high;
        return;
    }
}

static void setup(struct game *g) {
    char choice;
    memset(g, 0, sizeof *g);
    g->player_count = read_range("Number of players", 2, 5);
    for (int i = 0; i < g->player_count; i++) {
        printf("Name of player %d\n> ", i + 1);
        read_line(g->name[i], sizeof g->name[i]);
        g->position[i] = 1;
    }
    do {
        printf("Select the board\n  a) Small  (8x8)\n  b) Medium (10x10)\n  c) Large  (12x12)\n> ");
        choice = read_letter();
    } while (choice < 'a' || choice > 'c');
    g->width = 8 + (choice - 'a') * 2;
    int ladders = read_range("Number of ladders", 1, 10);
    int snakes = read_range("Number of snakes", 1, 10);
    for (int i = 0; i < ladders; i++) add_link(g, 0);
    for (int i = 0; i < snakes; i++) add_link(g, 1);
}

static void rule(int width, const char *left, const char *middle, const char *right) {
    printf("%s", left);
    for (int i = 0; i < width; i++) printf("───────%s", i == width - 1 ? right : middle);
    putchar('\n');
}

/* Each cell has three lines: number, snake or ladder, players */
static void cell_line(const struct game *g, int square, int line) {
    char text[20] = "";
    if (line == 0) {
        sprintf(text, "%d", square);
    } else if (line == 1 && g->link[square]) {
        sprintf(text, "%c>%d", g->link[square] < square ? 'S' : 'L', g->link[square]);
    } else if (line == 2) {
        int count = 0;
        for (int i = 0; i < g->player_count; i++)
            if (g->position[i] == square) text[count++] = 'A' + i;
    }
    printf(" %-5s │", text);
}

static void draw(const struct game *g) {
    rule(g->width, "┌", "┬", "┐");
    for (int row = g->width - 1; row >= 0; row--) {
        for (int line = 0; line < 3; line++) {
            printf("│");
            for (int col = 0; col < g->width; col++)
                cell_line(g, row * g->width + (row % 2 ? g->width - col : col + 1), line);
            putchar('\n');
        }
        if (row > 0) rule(g->width, "├", "┼", "┤");
    }
    rule(g->width, "└", "┴", "┘");
    for (int i = 0; i < g->player_count; i++) printf("%c = %s   ", 'A' + i, g->name[i]);
    putchar('\n');
}

static int roll_and_move(struct game *g) {
    int last = g->width * g->width, square = g->position[g->turn];
    int first = 1 + rand() % 6, second = 0;
    if (last - square > 6) {
        second = 1 + rand() % 6;
        printf("Dice: [%d] [%d]  Total: %d\n", first, second, first + second);
    } else {
        printf("Nearly there, one die only: [%d]\n", first);
    }
    square += first + second;
    if (square > last) {
        printf("Overshot by %d, bouncing back.\n", square - last);
        square = 2 * last - square;
    }
    int target = g->link[square];
    if (target > square)
        printf("Hooray! You have landed on a ladder and climbed from square %d up to square %d!\n", square, target);
    else if (target)
        printf("Oh no! You have landed on a snake and fallen back from square %d to square %d\n", square, target);
    g->position[g->turn] = target ? target : square;
    printf("%s is now at square %d.\n", g->name[g->turn], g->position[g->turn]);
    return first == 6 && second == 6;
}

static void save(const struct game *g) {
    FILE *file = fopen(SAVE_FILE, "wb");
    puts(file && fwrite(g, sizeof *g, 1, file) == 1 ? "Game saved." : "Could not save.");
    if (file) fclose(file);
}

static int load(struct game *g) {
    FILE *file = fopen(SAVE_FILE, "rb");
    int ok = file && fread(g, sizeof *g, 1, file) == 1;
    if (file) fclose(file);
    if (!ok) puts("No saved game found.");
    return ok;
}

static void run(struct game *g) {
    draw(g);
    for (;;) {
        printf("\n%s: (r)oll, (s)ave or (q)uit?\n> ", g->name[g->turn]);
        char key = read_letter();
        if (key == 'q') return;
        if (key == 's') save(g);
        if (key != 'r') continue;
        int bonus = roll_and_move(g);
        draw(g);
        if (g->position[g->turn] == g->width * g->width) break;
        if (bonus) puts("Two sixes - have another go!");
        else g->turn = (g->turn + 1) % g->player_count;
    }
    printf("*** %s is the winner! ***\n", g->name[g->turn]);
}

int main(void) {
    struct game g;
    srand((unsigned)time(NULL));
    for (;;) {
        printf("\nSNAKES & LADDERS\n  [N] New game\n  [L] Load game\n  [Q] Quit\n> ");
        switch (read_letter()) {
        case 'n': setup(&g); run(&g); break;
        case 'l': if (load(&g)) run(&g); break;
        case 'q': return 0;
        default: puts("Unknown option.");
        }
    }
}
