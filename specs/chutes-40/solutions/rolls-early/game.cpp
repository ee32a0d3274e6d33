// Rolls before it shows the menu, draws empty cells one space wide, counts squares from 1, and shows
// a last board before it names the winner. Its messages name the player and the squares.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>

namespace {

struct Link {
    int from, to;
    char mark;
};
struct Player {
    char name;
    int square;  // 0 is off the board
};
using Board = std::array<char, 41>;

constexpr int kGoal = 40;
constexpr Link kLinks[] = {{12, 5, '1'}, {28, 7, '2'}, {37, 20, '3'}, {4, 18, '#'}, {13, 31, '$'}, {27, 36, '%'}};

template <typename T>
T read() {
    T value{};
    if (!(std::cin >> value)) std::exit(1);
    return value;
}

char square_symbol(int square) {
    for (const Link &link : kLinks)
        if (link.from == square || link.to == square) return link.mark;
    return 0;
}

const Link *has_chute_or_ladder(int square) {
    for (const Link &link : kLinks)
        if (link.from == square) return &link;
    return nullptr;
}

void activate_ladder(char name, const Link &link) {
    std::printf("Player %c %s from %d to %d.\n", name, std::rand() % 3 ? "climbs" : "is hauled", link.from, link.to);
}

void activate_chute(char name, const Link &link) {
    std::printf("Player %c %s from %d to %d.\n", name, std::rand() % 5 ? "slides" : "tumbles", link.from, link.to);
}

int follow(char name, const Link &link) {
    link.to > link.from ? activate_chute(name, link) : activate_ladder(name, link);
    return link.to;
}

int move(const Player &player, int roll) {
    const int square = player.square + roll;
    if (square > kGoal) {
        std::puts("Rolled past the end of the board. You need an exact roll.");
        return player.square;
    }
    if (const Link *link = has_chute_or_ladder(square)) return follow(player.name, *link);
    return square < 1 ? 1 : square;
}

int get_mode() {
    std::cout << "\nChoose which mode to play in\n(D)ebug mode\n(P)ower mode\nAnything else will be regular mode\n\n"
                 "Enter Mode:";
    return read<char>() | ' ';
}

bool print_menu() {
    std::cout << "(R)oll\n(Q)uit\n";
    switch (read<char>()) {
        case 'r': case 'R': return true;
        case 'q': case 'Q': return false;
    }
    std::cout << "Invalid option\n";
    return print_menu();
}

void draw(Board &board, const std::array<Player, 4> &players) {
    for (int square = 1; square <= kGoal; ++square) board[square] = square_symbol(square);
    for (const Player &player : players) board[player.square] = player.name;
    for (int square = 1; square <= kGoal; ++square) {
        board[square] ? std::printf("| %c ", board[square]) : std::printf("| ");
        if (square % 8 == 0) std::puts("|");
    }
}

}  // namespace

int main() {
    Board board{};
    std::array<Player, 4> players{{{'a', 0}, {'b', 0}, {'c', 0}, {'d', 0}}};
    std::srand(std::time(nullptr));
    std::cout << "-----Chutes and ladders-----\n1, 2, 3 go up, and #, $, and % go down\n\n"
                 "Please, enter how many players:";
    int count;
    while ((count = read<int>()) < 2 || count > 4) std::cout << "Please enter 2 to 4 players:";
    const int mode = get_mode();
    if (mode == 'd' || mode == 'p') std::srand(10);

    for (int turn = 0;; ++turn) {
        Player &player = players[turn % count];
        int roll = 1 + std::rand() % 6;
        draw(board, players);
        std::cout << "\n\n----Current player is " << player.name << "----\n";
        if (!print_menu()) break;
        if (mode == 'p') {
            roll = read<int>();
            std::cout << "Roll: " << roll << "\n";
        } else {
            std::cout << "Rolled a " << roll << "\n";
        }
        const int square = move(player, roll);
        const char there = board[square];
        if (square != player.square && there >= 'a' && there <= 'd')
            std::cout << "That's " << there << "'s square!\n";
        else
            player.square = square;
        if (player.square == kGoal) {
            draw(board, players);
            std::cout << "Player " << player.name << " won.";
            return 0;
        }
    }
    std::cout << "Quitting...";
    return 1;
}
