// Chutes and ladders for 2 to 4 players, on a board of 40 squares.
#include <cctype>
#include <cstdlib>
#include <ctime>
#include <iostream>

using std::cin;
using std::cout;

const int BOARD_SIZE = 40;
const int BOARD_WIDTH = 8;
const int NOBODY = -1;

// The first three are ladders and the rest are chutes.
const int JUMP_COUNT = 6;
const int JUMP_FROM[JUMP_COUNT] = {11, 27, 36, 3, 12, 26};
const int JUMP_TO[JUMP_COUNT] = {4, 6, 19, 17, 30, 35};
const char JUMP_SYMBOL[JUMP_COUNT + 1] = "123#$%";

struct Player {
    char letter;
    int position;  // -1 until the piece enters the board
};

// Reads one key as a capital. The end of input counts as Q.
char read_option() {
    char option;
    return cin >> option ? toupper(option) : 'Q';
}

int get_player_count() {
    int count = 0;
    cout << "Please, enter how many players: ";
    while (cin >> count && (count < 2 || count > 4)) {
        cout << "Please enter 2 to 4 players: ";
    }
    return cin ? count : 0;
}

char get_mode() {
    cout << "Choose which mode to play in\n";
    cout << "(D)ebug mode\n";
    cout << "(P)ower mode\n";
    cout << "Anything else will be regular mode\n";
    cout << "Enter Mode: ";
    return read_option();
}

char print_menu() {
    cout << "(R)oll\n(Q)uit\n";
    char option = read_option();
    while (option != 'R' && option != 'Q') {
        cout << "Invalid option\n(R)oll\n(Q)uit\n";
        option = read_option();
    }
    return option;
}

char square_symbol(int square) {
    char symbol = ' ';
    for (int jump = 0; jump < JUMP_COUNT; jump++) {
        if (JUMP_FROM[jump] == square || JUMP_TO[jump] == square) {
            symbol = JUMP_SYMBOL[jump];
        }
    }
    return symbol;
}

// True on the start of a chute or ladder, and then `destination` is its end.
bool has_chute_or_ladder(int square, int& destination) {
    for (int jump = 0; jump < JUMP_COUNT; jump++) {
        if (JUMP_FROM[jump] == square) {
            destination = JUMP_TO[jump];
            return true;
        }
    }
    return false;
}

void activate_ladder() {
    cout << "Ladder: " << (rand() % 2 == 0 ? "Climbing" : "One rung at a time") << '\n';
}

void activate_chute() {
    cout << "Chute: " << (rand() % 2 == 0 ? "Slippery" : "Hold on to your hat") << '\n';
}

// Where a roll leads, ignoring the other players.
int move(int position, int roll) {
    int square = position + roll;
    int destination = square;
    if (square >= BOARD_SIZE) {
        cout << "Rolled past the end of the board. You need an exact roll.\n";
        destination = position;
    } else if (square < 0) {
        destination = position;
    } else if (has_chute_or_ladder(square, destination)) {
        if (destination > square) {
            activate_chute();
        } else {
            activate_ladder();
        }
    }
    return destination;
}

// The index of the player on a square, or NOBODY.
int player_on(int square, const Player players[], int count) {
    for (int index = 0; index < count; index++) {
        if (players[index].position == square) {
            return index;
        }
    }
    return NOBODY;
}

void draw_board(char board[], const Player players[], int count) {
    for (int square = 0; square < BOARD_SIZE; square++) {
        int index = player_on(square, players, count);
        board[square] = index == NOBODY ? square_symbol(square) : players[index].letter;
        cout << "| " << board[square] << ((square + 1) % BOARD_WIDTH == 0 ? " |\n" : " ");
    }
}

int roll_die(char mode) {
    int roll = 0;
    if (mode == 'P') {
        cout << "Roll: ";
        cin >> roll;
    } else {
        roll = rand() % 6 + 1;
        cout << "Rolled a " << roll << '\n';
    }
    return roll;
}

int main() {
    char board[BOARD_SIZE];
    Player players[] = {{'a', -1}, {'b', -1}, {'c', -1}, {'d', -1}};

    cout << "-----Chutes and ladders-----\n";
    cout << "1, 2, 3 go up, and #, $, and % go down\n";
    int count = get_player_count();
    if (count == 0) {
        return 1;
    }
    char mode = get_mode();
    srand(mode == 'D' || mode == 'P' ? 10 : time(nullptr));

    for (int turn = 0;; turn = (turn + 1) % count) {
        Player& player = players[turn];
        draw_board(board, players, count);
        cout << "\n----Current player is " << player.letter << "----\n";
        if (print_menu() == 'Q') {
            cout << "Quitting...\n";
            return 0;
        }

        int destination = move(player.position, roll_die(mode));
        int other = player_on(destination, players, count);
        if (other == NOBODY) {
            player.position = destination;
        } else if (destination != player.position) {
            cout << "Player " << players[other].letter << " is in the way. You lose your turn.\n";
        }

        if (player.position == BOARD_SIZE - 1) {
            cout << "Player " << player.letter << " won.\n";
            return 0;
        }
    }
}
