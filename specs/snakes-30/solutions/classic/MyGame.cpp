#include "MyGame.h"

#include <cstdlib>
#include <ctime>
#include <iostream>

using namespace std;

MyGame::MyGame() : position{1, 1}, turn(0) {
    for (char &tile : board) tile = 'N';
    board[8] = board[15] = board[26] = 'S';
    board[4] = board[12] = board[19] = 'L';
    srand(time(nullptr));
}

bool MyGame::playTurn(int player) {
    int die = rand() % 6 + 1;
    int square = position[player] + die;
    if (square > SQUARES) square = SQUARES;
    char type = board[square - 1];
    if (type == 'S') square -= 3;
    else if (type == 'L') square += 3;
    cout << turn << " " << player + 1 << " " << position[player] << " " << die << " " << type << " " << square << endl;
    position[player] = square;
    return square == SQUARES;
}

void MyGame::start() {
    cout << "Press C to continue next turn, or E to end the game:" << endl;
    bool over = false;
    while (!over) {
        char key = 'E';
        cin >> key;
        if (key == 'E') {
            cout << "Thanks for playing!!!" << endl;
            over = true;
        } else if (key == 'C') {
            int player = turn++ % 2;
            if (playTurn(player)) {
                cout << "Player " << player + 1 << " is the winner!!!" << endl;
                over = true;
            }
            if (turn == MAX_TURNS) {
                cout << "The maximum number of turns has been reached..." << endl;
                over = true;
            }
        } else {
            cout << "Invalid option, please press C to continue next turn or E to end the game" << endl;
        }
    }
    cout << "-- GAME OVER --" << endl;
}
