/* Snakes and ladders using a 2D array. Extra feature: dice histogram at the end. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct
{
    int number;
    int moveTo;
    char text[16];
} Box;

void clearBuffer()
{
    int ch;
    while ((ch = getchar()) != '\n')
        if (ch == EOF)
            exit(0);
}

void fillBoard(Box board[12][12], int n, int snakes, int ladders)
{
    memset(board, 0, sizeof(Box) * 144);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            board[i][j].number = n * n - i * n - j;
    for (int k = 0; k < snakes + ladders;)
    {
        int upperRow = rand() % n, lowerRow = rand() % n;
        Box *upper = &board[upperRow][rand() % n], *lower = &board[lowerRow][rand() % n];
        if (upperRow >= lowerRow || upper->text[0] || lower->text[0] || upper->number == n * n || lower->number == 1)
            continue;
        if (k < snakes)
        {
            upper->moveTo = lower->number;
            sprintf(upper->text, "S%dH", k + 1);
            sprintf(lower->text, "S%dT", k + 1);
        }
        else
        {
            lower->moveTo = upper->number;
            sprintf(lower->text, "L%dB", k - snakes + 1);
            sprintf(upper->text, "L%dT", k - snakes + 1);
        }
        k++;
    }
}

void displayBoard(Box board[12][12], int n, int pos[], int players)
{
    for (int i = 0; i < n; i++)
    {
        for (int j = 0; j < n; j++)
        {
            char text[24] = "";
            for (int p = 0; p < players; p++)
                if (pos[p] == board[i][j].number)
                    sprintf(text + strlen(text), text[0] ? "&%d" : "P%d", p + 1);
            if (!text[0])
                strcpy(text, board[i][j].text);
            if (!text[0])
                sprintf(text, "%d", board[i][j].number);
            printf("|%8s", text);
        }
        printf("|\n");
    }
    printf("(S=snake, H=head, T=tail; L=ladder, B=bottom, T=top)\n");
}

int landOn(Box board[12][12], int n, int square)
{
    int to = board[(n * n - square) / n][(n * n - square) % n].moveTo;
    if (to == 0)
        return square;
    if (to < square)
        printf("Oh no!  You have landed on a snake and fallen back from square %d to square %d\n", square, to);
    else
        printf("Hooray! You have landed on a ladder and climbed from square %d up to square %d!\n", square, to);
    return to;
}

void runGame(Box board[12][12], int n, int players)
{
    int pos[4] = {0}, faces[7] = {0}, p = 0;
    while (1)
    {
        displayBoard(board, n, pos, players);
        printf("Player %d turn, hit ENTER to roll: ", p + 1);
        clearBuffer();
        int dice1 = rand() % 6 + 1, dice2 = n * n - pos[p] > 6 ? rand() % 6 + 1 : 0;
        faces[dice1]++;
        faces[dice2]++;
        if (dice2)
            printf("Dice 1 = %d, Dice 2 = %d\n", dice1, dice2);
        else
            printf("Dice = %d\n", dice1);
        if (pos[p] + dice1 + dice2 <= n * n)
            pos[p] = landOn(board, n, pos[p] + dice1 + dice2);
        printf("Player %d is now at square %d.\n", p + 1, pos[p]);
        if (pos[p] == n * n)
            break;
        if (dice1 + dice2 == 12)
            printf("You got double six so you get one more chance!\n");
        else
            p = (p + 1) % players;
        printf("Hit ENTER to continue");
        clearBuffer();
        printf("\033[H\033[J");
    }
    displayBoard(board, n, pos, players);
    printf("Player %d won the match!!\n", p + 1);
    for (int face = 1; face <= 6; face++)
        printf("Face %d came %d times\n", face, faces[face]);
}

int main()
{
    Box board[12][12];
    int n = 0, players = 0, snakes = 0, ladders = 0;
    srand(time(0));
    while (players < 2 || players > 4)
    {
        printf("Kindly enter no. of players (2 to 4): ");
        scanf("%d", &players);
        clearBuffer();
    }
    while (n != 8 && n != 10 && n != 12)
    {
        printf("Kindly enter N for the NxN board (8/10/12): ");
        scanf("%d", &n);
        clearBuffer();
    }
    while (snakes < 1 || snakes > n || ladders < 1 || ladders > n)
    {
        printf("Kindly enter no. of ladders and no. of snakes separated by space (1 to %d each): ", n);
        scanf("%d %d", &ladders, &snakes);
        clearBuffer();
    }
    fillBoard(board, n, snakes, ladders);
    runGame(board, n, players);
    return 0;
}
