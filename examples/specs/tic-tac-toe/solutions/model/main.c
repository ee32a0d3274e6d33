#include <stdio.h>

static int has_line(const char *board, char mark) {
    static const int lines[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                                    {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
    for (int i = 0; i < 8; i++) {
        if (board[lines[i][0]] == mark && board[lines[i][1]] == mark && board[lines[i][2]] == mark) return 1;
    }
    return 0;
}

int main(void) {
    char board[] = "         ";
    for (int moves = 0; moves < 9;) {
        char mark = moves % 2 == 0 ? 'X' : 'O';
        int square;
        printf("%c, your square: ", mark);
        if (scanf("%d", &square) != 1) return 0;
        if (square < 1 || square > 9 || board[square - 1] != ' ') {
            puts("That square is not free.");
            continue;
        }
        board[square - 1] = mark;
        moves++;
        for (int row = 0; row < 9; row += 3) printf("| %c | %c | %c |\n", board[row], board[row + 1], board[row + 2]);
        printf("%c takes square %d.\n", mark, square);
        if (has_line(board, mark)) {
            printf("%c wins!\n", mark);
            return 0;
        }
    }
    puts("It is a draw.");
    return 0;
}
