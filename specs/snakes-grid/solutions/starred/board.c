#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "board.h"

// Random square without tag in this row, 0 if the try is failed
static int tryRow(const Board *board, int row) {
    int square = row * board->size + rand() % board->size + 1;
    if (square == 1 || square == board->size * board->size || board->tag[square][0])
        return 0;
    return square;
}

void initBoard(Board *board, int size, int snakes, int ladders) {
    memset(board, 0, sizeof(Board));
    board->size = size;
    for (int made = 0; made < snakes + ladders;) {
        int upperRow = 1 + rand() % (size - 1);
        int upper = tryRow(board, upperRow);
        int lower = tryRow(board, rand() % upperRow);
        if (!upper || !lower)
            continue;
        made++;
        if (made <= snakes) {
            board->goTo[upper] = lower;
            sprintf(board->tag[upper], "S%dH", made);
            sprintf(board->tag[lower], "S%dT", made);
        } else {
            board->goTo[lower] = upper;
            sprintf(board->tag[lower], "L%dB", made - snakes);
            sprintf(board->tag[upper], "L%dT", made - snakes);
        }
    }
}

static void showPeople(const int location[], int people, int square) {
    char text[32] = "";
    for (int i = 0; i < people; i++)
        if (location[i] == square)
            sprintf(text + strlen(text), "%s%d", text[0] ? "," : "(", i + 1);
    if (text[0])
        strcat(text, ")");
    printf("%-9s*", text);
}

void showBoard(const Board *board, const int location[], int people) {
    int size = board->size;
    char stars[130] = "";
    memset(stars, '*', size * 10 + 1);
    puts(stars);
    for (int row = size - 1; row >= 0; row--) {
        putchar('*');
        for (int col = 1; col <= size; col++)
            showPeople(location, people, row * size + col);
        printf("\n*");
        for (int col = 1; col <= size; col++)
            printf("%-5s%4d*", board->tag[row * size + col], row * size + col);
        printf("\n%s\n", stars);
    }
}
