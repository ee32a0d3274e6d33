/* Snakes & Ladders, the friendly edition. Extra: a hall of fame for the evening. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct { char name[32]; int square, turns; } Friend;
typedef struct { int side, last, count, goes[145], used[145]; Friend who[5]; } Game;

static void getLine(char *text, int room) {
    char line[256];
    if (!fgets(line, sizeof line, stdin)) {
        puts("\nLeaving already? See you soon!");
        exit(0);
    }
    line[strcspn(line, "\r\n")] = 0;
    snprintf(text, room, "%s", line);
}

static int askNumber(const char *question, int low, int high) {
    char text[32];
    int value;
    printf("%s\nAnything from %d to %d is fine: ", question, low, high);
    for (;;) {
        getLine(text, sizeof text);
        if (sscanf(text, "%d", &value) == 1 && value >= low && value <= high) return value;
        printf("Whoops, I can't work with that! Have another go: ");
    }
}

/* Rows first, then columns, like the hint says. */
static void scatter(Game *game, int howMany, int down) {
    while (howMany > 0) {
        int upper = 1 + rand() % (game->side - 1);
        int lower = rand() % upper;
        int top = upper * game->side + rand() % game->side + 1;
        int bottom = lower * game->side + rand() % game->side + 1;
        if (top == game->last || bottom == 1 || game->used[top] || game->used[bottom]) continue;
        game->used[top] = game->used[bottom] = 1;
        game->goes[down ? top : bottom] = down ? bottom : top;
        howMany--;
    }
}

static void drawCell(const Game *game, int square, int line) {
    char text[24] = "";
    if (line == 0) sprintf(text, "%d", square);
    if (line == 1 && game->goes[square])
        sprintf(text, "%c->%d", game->goes[square] < square ? 'S' : 'L', game->goes[square]);
    for (int i = 0; line == 2 && i < game->count; i++)
        if (game->who[i].square == square) sprintf(text + strlen(text), "%c", 'A' + i);
    printf("| %-7s", text);
}

static void draw(const Game *game) {
    for (int row = game->side - 1; row >= -1; row--) {
        for (int i = 0; i <= game->side * 9; i++) putchar('-');
        putchar('\n');
        for (int line = 0; row >= 0 && line < 3; line++) {
            for (int col = 0; col < game->side; col++)
                drawCell(game, row * game->side + (row % 2 ? game->side - col : col + 1), line);
            puts("|");
        }
    }
    for (int i = 0; i < game->count; i++) printf("%c = %s   ", 'A' + i, game->who[i].name);
    puts("\n");
}

static int takeTurn(Game *game, Friend *me) {
    char text[8];
    int first = rand() % 6 + 1, second = 0;
    printf("Over to you, %s! Hit Enter when you're feeling lucky. ", me->name);
    getLine(text, sizeof text);
    me->turns++;
    if (game->last - me->square <= 6) {
        printf("So close! Just one die now... and it's a %d!\n", first);
    } else {
        second = rand() % 6 + 1;
        printf("The dice tumble... a %d and a %d, which makes %d!\n", first, second, first + second);
    }
    me->square += first + second;
    if (me->square > game->last) {
        printf("Too far! You bounce back %d.\n", me->square - game->last);
        me->square = 2 * game->last - me->square;
    }
    printf("%s is now at square %d.\n", me->name, me->square);
    int to = game->goes[me->square];
    if (to) {
        if (to < me->square)
            printf("Oh no! You have landed on a snake and fallen back from square %d to square %d.\n", me->square, to);
        else
            printf("Hooray! You have landed on a ladder and climbed from square %d up to square %d!\n", me->square, to);
        me->square = to;
        printf("%s is now at square %d.\n", me->name, to);
    }
    return first == 6 && second == 6;
}

static Friend play(void) {
    Game game = {0};
    game.count = askNumber("Lovely! How many of you are playing today?", 2, 5);
    for (int i = 0; i < game.count; i++) {
        printf("What should I call you, player %d? ", i + 1);
        getLine(game.who[i].name, 32);
        if (!game.who[i].name[0]) sprintf(game.who[i].name, "Player %d", i + 1);
        game.who[i].square = 1;
    }
    game.side = 6 + 2 * askNumber("Now pick a board!\n  1) Cosy (8x8)\n  2) Classic (10x10)\n  3) Epic (12x12)", 1, 3);
    game.last = game.side * game.side;
    scatter(&game, askNumber("How many slithery snakes do you dare to face?", 1, game.side), 1);
    scatter(&game, askNumber("And how many ladders to make up for them?", 1, game.side), 0);
    draw(&game);
    for (int now = 0;;) {
        int again = takeTurn(&game, &game.who[now]);
        draw(&game);
        if (game.who[now].square == game.last) {
            printf("Congratulations %s, you are the winner!\n", game.who[now].name);
            return game.who[now];
        }
        if (again) puts("Wow, double sixes! Have another turn on the house.");
        else now = (now + 1) % game.count;
    }
}

int main(void) {
    Friend fame[50];
    int games = 0;
    srand((unsigned)time(NULL));
    puts("Hello there, and welcome to Snakes & Ladders!");
    for (;;) {
        int choice = askNumber("\nWhat would you like to do?\n  1) Read the rules\n  2) Jump into a game\n"
                               "  3) Visit the hall of fame\n  4) Say goodbye", 1, 4);
        if (choice == 4) break;
        if (choice == 1) puts("Race to the last square! Ladders go up, snakes go down, and a double six rolls again.");
        if (choice == 2) fame[games++ % 50] = play();
        if (choice == 3 && !games) puts("Nobody here yet. It could be you!");
        for (int i = 0; choice == 3 && i < games && i < 50; i++)
            printf("  %s won in %d turns\n", fame[i].name, fame[i].turns);
    }
    puts("Thanks for stopping by!");
    return 0;
}
