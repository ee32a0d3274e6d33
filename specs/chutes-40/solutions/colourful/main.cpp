// As written under Visual Studio: colour, a cleared screen, and a key press before the window closes.
// It scales its die outside debug mode, asks for a power roll in its own words, and prints
// "Roll: N" afterwards.
#include <cstdlib>
#include <ctime>
#include <iostream>

#include "rules.h"

using std::cout;

static char read_key() {
    char line[80] = "";
    if (!(std::cin >> std::ws).getline(line, sizeof line)) std::exit(0);
    return line[0] >= 'a' && line[0] <= 'z' ? line[0] - 'a' + 'A' : line[0];
}

static char get_mode() {
    cout << "\033[1mChoose which mode to play in\033[0m\n";
    cout << "(D)ebug mode\n(P)ower mode\nAnything else will be regular mode\nEnter Mode: ";
    return read_key();
}

static char print_menu() {
    char key;
    while (cout << "(R)oll\n(Q)uit\n", key = read_key(), key != 'R' && key != 'Q') {
        std::cerr << "Invalid option\n";
    }
    return key;
}

static int get_roll(char mode) {
    int roll = 0;
    if (mode == 'P') {
        cout << "How far should the current player go (negative goes back)? ";
        std::cin >> roll;
        cout << "Roll: " << roll << '\n';
        return roll;
    }
    roll = mode == 'D' ? rand() % 6 + 1 : 1 + static_cast<int>(6.0 * rand() / (RAND_MAX + 1.0));
    cout << "Rolled a \033[1m" << roll << "\033[0m\n";
    return roll;
}

static void show(char grid[][8], const int *squares, int count) {
    system("cls");
    for (int square = 0; square <= LAST; square++) {
        char &cell = grid[square / 8][square % 8];
        cell = square_symbol(square);
        int colour = 37;
        for (int i = 0; i < count; i++) {
            if (squares[i] == square) cell = 'a' + i, colour = 31 + i;
        }
        cout << "| \033[" << colour << 'm' << cell << "\033[0m " << (square % 8 == 7 ? "| \n" : "");
    }
    cout << " \n";
}

int main() {
    char grid[5][8];
    int count = 0;
    cout << "\033[2J\033[H-----Chutes and ladders-----\n1,2 3 go up, and #, $, and % go down\n";
    cout << "Please, enter how many players: ";
    while (std::cin >> count && (count < 2 || count > 4)) cout << "Please enter 2 to 4 players: ";
    const char mode = get_mode();
    srand(mode == 'D' || mode == 'P' ? 10u : static_cast<unsigned>(time(nullptr)));
    int *players = new int[count];
    for (int i = 0; i < count; i++) players[i] = -1;

    for (int now = 0;; now = now + 1 == count ? 0 : now + 1) {
        show(grid, players, count);
        cout << "----Current player is \033[" << 31 + now << 'm' << char('a' + now) << "\033[0m----\n";
        if (print_menu() == 'Q') {
            cout << "Quitting...\n";
            break;
        }
        int square = players[now];
        move(square, get_roll(mode));
        for (int i = 0; i < count && square != players[now]; i++) {
            if (players[i] != square) continue;
            cout << "Bump!\nYou'd land on [" << char('a' + i) << "].\nThat costs a turn.\n";
            square = players[now];
        }
        players[now] = square;
        if (square == LAST) {
            cout << "Player " << char('a' + now) << " won.\n";
            show(grid, players, count);
            break;
        }
    }
    system("pause");
}
