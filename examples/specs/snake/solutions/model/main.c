#include <ncurses.h>

enum { ROWS = 7, COLUMNS = 14 };
typedef struct { int row, column; } Cell;

static const Cell foods[] = {{3, 7}, {1, 9}, {5, 9}, {5, 3}, {1, 2}};
static Cell snake[ROWS * COLUMNS] = {{3, 4}, {3, 3}, {3, 2}}, heading = {0, 1}, wanted = {0, 1};
static int length = 3, eaten, is_over;

static int same(Cell a, Cell b) { return a.row == b.row && a.column == b.column; }
static int is_wall(Cell at) { return at.row % (ROWS - 1) == 0 || at.column % (COLUMNS - 1) == 0; }

static void steer(int rows, int columns) {
    if (rows != -heading.row || columns != -heading.column) wanted = (Cell){rows, columns};
}

static void advance(void) {
    heading = wanted;
    Cell head = {snake[0].row + heading.row, snake[0].column + heading.column};
    is_over = is_wall(head);
    for (int i = 0; i < length - 1; i++) is_over |= same(head, snake[i]);
    if (is_over) return;
    if (same(head, foods[eaten % 5])) eaten++, length++;
    for (int i = length - 1; i > 0; i--) snake[i] = snake[i - 1];
    snake[0] = head;
}

static void draw(void) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) mvaddch(row, column, is_wall((Cell){row, column}) ? '#' : ' ');
    mvaddch(foods[eaten % 5].row, foods[eaten % 5].column, '*');
    for (int i = 0; i < length; i++) mvaddch(snake[i].row, snake[i].column, i ? 'o' : '@');
    mvprintw(ROWS, 0, "Score: %d\n%s", eaten * 10, is_over ? "Game over" : "");
    refresh();
}

int main(void) {
    initscr(), cbreak(), noecho(), curs_set(0);
    keypad(stdscr, TRUE), nodelay(stdscr, TRUE);
    draw();
    for (int tick = 1, key; (key = getch()) != 'q'; tick++) {
        if (key == KEY_UP) steer(-1, 0);
        if (key == KEY_DOWN) steer(1, 0);
        if (key == KEY_LEFT) steer(0, -1);
        if (key == KEY_RIGHT) steer(0, 1);
        napms(10);
        if (tick % 20 == 0 && !is_over) advance(), draw();
    }
    endwin();
    return 0;
}
