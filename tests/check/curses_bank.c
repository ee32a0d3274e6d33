/* The bank of examples/specs/bank, with a menu that ncurses draws and the arrow keys work. */
#include <ncurses.h>
#include <stdlib.h>

enum { SHOW, PAY_IN, PAY_OUT, LIST, LEAVE, ENTRIES };
static const char *const LABELS[] = {"My money", "Pay in", "Pay out", "So far", "Leave"};
static double balance = 100, history[100];
static int count;

static const char *book(int sign) {
    char typed[20];
    mvaddstr(ENTRIES + 1, 0, "How much? ");
    echo(), getnstr(typed, sizeof typed - 1), noecho();
    double amount = atof(typed);
    if (amount <= 0 || (sign < 0 && amount > balance) || count == 100) return "That cannot be done.";
    balance += history[count++] = sign * amount;
    return "Booked.";
}

int main(void) {
    initscr(), cbreak(), noecho(), keypad(stdscr, TRUE);
    for (int at = 0;;) {
        for (int i = 0; i < ENTRIES; i++) {
            attrset(i == at ? A_REVERSE : A_NORMAL);
            mvaddstr(i, 2, LABELS[i]);
        }
        attrset(A_NORMAL);
        int key = getch();
        at = (at + ENTRIES + (key == KEY_DOWN) - (key == KEY_UP)) % ENTRIES;
        if (key != '\n') continue;
        if (at == LEAVE) break;
        move(ENTRIES + 1, 0), clrtobot();
        if (at == SHOW) printw("You have %.2f.", balance);
        if (at == PAY_IN || at == PAY_OUT) mvaddstr(ENTRIES + 2, 0, book(at == PAY_IN ? 1 : -1));
        for (int i = 0; at == LIST && i < count; i++) printw("%+-15.2f ", history[i]);
    }
    endwin();
    return 0;
}
