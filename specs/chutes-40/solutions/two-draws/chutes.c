/* Draws two random numbers for each message, reads whole lines, breaks the line after every prompt,
   seeds from the clock before every regular roll, and waits for Enter at the end without a word. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BLANK, UP, DOWN };
enum mode { REGULAR, DEBUG, POWER };

typedef struct {
    char letter;
    int at;
} Piece;

static const int LEADS_TO[40] = {[11] = 4, [27] = 6, [36] = 19, [3] = 17, [12] = 30, [26] = 35};
static const char PICTURE[] = "   #1 2    1$    # 3      %2  $    %3   ";

static const char *ask(const char *question) {
    static char line[64];
    puts(question);
    if (!fgets(line, sizeof line, stdin)) exit(EXIT_FAILURE);
    return line;
}

static char square_symbol(int at) { return PICTURE[at]; }

static int has_chute_or_ladder(int at, int *to) {
    *to = LEADS_TO[at] ? LEADS_TO[at] : at;
    return *to == at ? BLANK : *to < at ? UP : DOWN;
}

static void activate_ladder(void) {
    const char *how[] = {"slowly", "quickly"};
    int first = rand() % 2;
    printf("You climb %s. Story %d.\n", how[first], rand() % 2);
}

static void activate_chute(void) {
    int first = rand() % 2;
    printf("Chute story %d-%d\n", first, rand() % 2);
}

static int move(int at, int roll, int *to) {
    if (at + roll > 39) puts("Rolled past the end of the board. You need an exact roll.");
    if (at + roll > 39 || at + roll < 0) return 0;
    int kind = has_chute_or_ladder(at + roll, to);
    if (kind == UP) activate_ladder();
    if (kind == DOWN) activate_chute();
    return 1;
}

static enum mode get_mode(void) {
    char key = *ask("Choose which mode to play in\n(D)ebug mode\n(P)ower mode\n"
                    "Anything else will be regular mode\nEnter Mode:");
    return strchr("dD", key) ? DEBUG : strchr("pP", key) ? POWER : REGULAR;
}

static char print_menu(char letter) {
    printf("\n----Current player is %c----\n", letter);
    char key = *ask("(R)oll\n(Q)uit");
    while (!strchr("rRqQ", key)) key = *ask("\nInvalid option\n\n(R)oll\n(Q)uit");
    return key;
}

int main(void) {
    char board[40];
    Piece pieces[] = {{'a', -1}, {'b', -1}, {'c', -1}, {'d', -1}};
    for (int at = 0; at < 40; at++) board[at] = square_symbol(at);
    int count = atoi(ask("-----Chutes and ladders-----\n1,2,3 go up, and #, $, and ^ go down\n"
                         "Please, enter how many players:"));
    while (count < 2 || count > 4) count = atoi(ask("Please enter 2 to 4 players:"));
    enum mode mode = get_mode();
    if (mode != REGULAR) srand(10);

    for (Piece *piece = pieces;; piece = piece + 1 < pieces + count ? piece + 1 : pieces) {
        for (int at = 0; at < 40; at++) printf(at % 8 < 7 ? "| %c " : "| %c |\n", board[at]);
        if (strchr("qQ", print_menu(piece->letter))) {
            puts("Quitting...");
            break;
        }
        int roll, to;
        if (mode == POWER) {
            roll = atoi(ask("Roll:"));
        } else {
            if (mode == REGULAR) srand((unsigned)time(NULL));
            printf("Rolled a %d\n\n", roll = rand() % 6 + 1);
        }
        if (!move(piece->at, roll, &to)) continue;
        if (strchr("abcd", board[to])) {
            printf(rand() % 2 ? "Player %c blocks the way, so " : "%c got there first, so ", board[to]);
            printf("%c stays put.\n", piece->letter);
            continue;
        }
        if (piece->at >= 0) board[piece->at] = square_symbol(piece->at);
        board[piece->at = to] = piece->letter;
        if (to == 39) {
            printf("Player %c won.\n", piece->letter);
            break;
        }
    }
    getchar();
    return 0;
}
