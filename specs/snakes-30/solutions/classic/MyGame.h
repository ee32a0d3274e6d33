#ifndef MYGAME_H
#define MYGAME_H

// The layout that the handout asks for, with numbered turns and a limit of 15 of them.
class MyGame {
public:
    MyGame();
    void start();

private:
    static const int SQUARES = 30;
    static const int MAX_TURNS = 15;

    char board[SQUARES];
    int position[2];
    int turn;

    bool playTurn(int player);
};

#endif
