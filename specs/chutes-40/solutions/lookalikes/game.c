/* Its own prompt and messages look like a pause, a menu, a header, a border and a row of the board. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <ctype.h>

#define N 40

static const int ladder_from[3] = {11, 27, 36}, ladder_to[3] = {4, 6, 19};
static const int chute_from[3] = {3, 12, 26}, chute_to[3] = {17, 30, 35};

char square_symbol(int s)
{
    int i;
    for (i = 0; i < 3; i++) {
        if (s == ladder_from[i] || s == ladder_to[i]) return '1' + i;
        if (s == chute_from[i] || s == chute_to[i]) return "#$%"[i];
    }
    return ' ';
}

int has_chute_or_ladder(int s, int *to)
{
    int i;
    *to = s;
    for (i = 0; i < 3; i++) {
        if (s == ladder_from[i]) { *to = ladder_to[i]; return 'L'; }
        if (s == chute_from[i]) { *to = chute_to[i]; return 'C'; }
    }
    return 0;
}

void activate_ladder(void)
{
    puts(rand() % 2 ? "[5] [4] [3] [2] [1] up" : "----------");
}

void activate_chute(void)
{
    puts(rand() % 2 ? "--- Player slid: 1 ---" : "Don't quit, roll on: you may win");
}

int move(int from, int roll)
{
    int to, kind;
    if (from + roll >= N) {
        printf("Rolled past the end of the board. You need an exact roll.\n");
        return from;
    }
    if (from + roll < 0) return from;
    kind = has_chute_or_ladder(from + roll, &to);
    if (kind == 'L') activate_ladder();
    if (kind == 'C') activate_chute();
    return to;
}

char get_mode(void)
{
    char m;
    printf("Choose which mode to play in\n(D)ebug mode\n(P)ower mode\nAnything else will be regular mode\nEnter Mode: ");
    scanf(" %c", &m);
    return tolower(m);
}

char print_menu(char who)
{
    char c;
    printf("----Current player is %c----\n(R)oll\n(Q)uit\n", who);
    for (;;) {
        scanf(" %c", &c);
        c = tolower(c);
        if (c == 'r' || c == 'q') return c;
        printf("Invalid option\n(R)oll\n(Q)uit\n");
    }
}

int main(void)
{
    char board[N], letter[4] = {'a', 'b', 'c', 'd'}, mode;
    int pos[4] = {-1, -1, -1, -1}, n, t = 0, i, roll, to, hit;
    printf("-----Chutes and ladders-----\n1,2 3 go up, and #, $, and ^ go down\n");
    printf("Please, enter how many players: ");
    scanf("%d", &n);
    while (n < 2 || n > 4) {
        printf("Please enter 2 to 4 players: ");
        scanf("%d", &n);
    }
    mode = get_mode();
    if (mode == 'd' || mode == 'p') srand(10);
    else srand(time(NULL));
    for (;;) {
        for (i = 0; i < N; i++) board[i] = square_symbol(i);
        for (i = 0; i < n; i++) if (pos[i] >= 0) board[pos[i]] = letter[i];
        for (i = 0; i < N; i++) printf("| %c %s", board[i], i % 8 == 7 ? "|\n" : "");
        printf("\n");
        if (print_menu(letter[t]) == 'q') { printf("Quitting...\n"); return 0; }
        if (mode == 'p') {
            printf("Too late to quit! Type your roll and press Enter to move: ");
            scanf("%d", &roll);
            printf("Roll: %d\n", roll);
        } else {
            roll = rand() % 6 + 1;
            printf("Rolled a %d\n", roll);
        }
        to = move(pos[t], roll);
        hit = -1;
        for (i = 0; i < n; i++) if (i != t && to >= 0 && pos[i] == to) hit = i;
        if (hit >= 0) printf("%c is here.\nPlayer %c's turn is skipped.\n", letter[hit], letter[t]);
        else pos[t] = to;
        if (pos[t] == N - 1) { printf("Player %c won.\n", letter[t]); return 0; }
        t = (t + 1) % n;
    }
}
