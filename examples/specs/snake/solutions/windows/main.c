/* Draws single cells on the Windows console. Its frames come a little late, as Sleep(15) makes them. */
#include <conio.h>
#include <stdio.h>
#include <windows.h>

static char board[7][15] = {"##############", "#            #", "#            #", "# oo@  *     #",
                            "#            #", "#            #", "##############"};

static void go(int x, int y) { SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), (COORD){x, y}); }
static void put(COORD at, char c) { go(at.X, at.Y), putchar(board[at.Y][at.X] = c); }

int main(void) {
    COORD foods[] = {{7, 3}, {9, 1}, {9, 5}, {3, 5}, {2, 1}}, trail[128] = {{2, 3}, {3, 3}, {4, 3}};
    int tail = 0, head = 2, last = 77, next = 77, score = 0, alive = 1;
    system("cls");
    for (int y = 0; y < 7; y++) puts(board[y]);
    printf("Score: 0");
    for (DWORD moved = GetTickCount();; Sleep(15)) {
        int key = _kbhit() ? _getch() : 0;
        if (key == 'q') return 0;
        if (key == 224 && (key = _getch()) + last != 152) next = key;
        if (!alive || GetTickCount() - moved < 200) continue;
        moved = GetTickCount(), last = next;
        COORD to = {trail[head].X + (last == 77) - (last == 75), trail[head].Y + (last == 80) - (last == 72)};
        char there = board[to.Y][to.X];
        if (there == '#' || (there == 'o' && (to.X != trail[tail].X || to.Y != trail[tail].Y))) {
            alive = 0, go(0, 8), printf("Game over");
            continue;
        }
        if (there != '*') put(trail[tail], ' '), tail = (tail + 1) % 128;
        put(trail[head], 'o');
        put(trail[head = (head + 1) % 128] = to, '@');
        if (there == '*') score += 10, put(foods[score / 10 % 5], '*'), go(7, 7), printf("%d", score);
    }
}
