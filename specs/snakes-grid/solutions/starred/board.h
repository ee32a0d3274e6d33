#ifndef BOARD_H
#define BOARD_H

typedef struct {
    int size;
    int goTo[145];
    char tag[145][16];
} Board;

void initBoard(Board *board, int size, int snakes, int ladders);
void showBoard(const Board *board, const int location[], int people);

#endif
