// A settings menu, names, box drawing in colour, starts marked with their destinations, and mt19937.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

struct Settings {
    int side = 10, players = 2, snakes = 4, ladders = 4;
};

struct Player {
    std::string name;
    int square = 1;
};

std::string ask(const std::string& prompt) {
    std::cout << prompt << std::flush;
    std::string line;
    if (!std::getline(std::cin, line)) std::exit(0);
    return line;
}

int askBetween(const std::string& prompt, int low, int high) {
    for (;;) {
        int number = std::atoi(ask(prompt).c_str());
        if (number >= low && number <= high) return number;
        std::cout << "Please give a number between " << low << " and " << high << ".\n";
    }
}

class Game {
public:
    Game(const Settings& settings, std::mt19937& random)
        : side(settings.side), last(side * side), leadsTo(last + 1), used(last + 1), random(random) {
        for (int i = 0; i < settings.snakes + settings.ladders; i++) addJump(i < settings.snakes);
        for (int i = 1; i <= settings.players; i++) players.push_back({ask("Name of player " + std::to_string(i) + ": ")});
    }

    void play() {
        for (size_t turn = 0;;) {
            Player& player = players[turn % players.size()];
            draw();
            ask("It is " + player.name + "'s turn.\n[Enter] throw the dice ");
            bool again = move(player);
            if (player.square == last) {
                std::cout << "Congratulations " << player.name << ", you have won!\n";
                return;
            }
            if (again) std::cout << "Double 6! " << player.name << " rolls again.\n";
            else turn++;
            ask("Press Enter to continue...");
        }
    }

private:
    int between(int low, int high) { return std::uniform_int_distribution<int>(low, high)(random); }

    void addJump(bool snake) {
        for (;;) {
            int low = between(2, last - 1), high = between(2, last - 1);
            if ((low - 1) / side >= (high - 1) / side || used[low] || used[high]) continue;
            used[low] = used[high] = true;
            leadsTo[snake ? high : low] = snake ? low : high;
            return;
        }
    }

    bool move(Player& player) {
        int total = between(1, 6);
        std::cout << "Die 1: " << total << "\n";
        if (last - player.square > 6) {
            int second = between(1, 6);
            total += second;
            std::cout << "Die 2: " << second << "\nTotal: " << total << "\n";
        }
        int square = player.square + total;
        place(player, square > last ? 2 * last - square : square);
        int from = player.square, to = leadsTo[from];
        if (to == 0) return total == 12;
        if (to < from)
            std::printf("\033[31mOh no! You have landed on a snake and fallen back from square %d to square %d\033[0m\n", from, to);
        else
            std::printf("\033[32mHooray! You have landed on a ladder and climbed from square %d up to square %d!\033[0m\n", from, to);
        place(player, to);
        return total == 12;
    }

    static void place(Player& player, int square) {
        player.square = square;
        std::cout << player.name << " is now at square " << square << ".\n";
    }

    void rule(const char* left, const char* middle, const char* right) const {
        for (int column = 0; column < side; column++) std::cout << (column ? middle : left) << "──────";
        std::cout << right << "\n";
    }

    void drawCell(int square, int line) const {
        std::string pieces;
        for (size_t i = 0; i < players.size(); i++)
            if (players[i].square == square) pieces += std::to_string(i + 1);
        int to = leadsTo[square];
        if (line == 0) std::printf("│%6s", pieces.c_str());
        else if (line == 1) std::printf("│ %3d  ", square);
        else if (to == 0) std::printf("│      ");
        else std::printf("│\033[%dm%s%-5d\033[0m", to < square ? 31 : 32, to < square ? "▼" : "▲", to);
    }

    void draw() const {
        std::cout << "\033[2J\033[H";
        rule("┌", "┬", "┐");
        for (int row = side - 1; row >= 0; row--) {
            for (int line = 0; line < 3; line++) {
                for (int column = 0; column < side; column++) drawCell(row * side + column + 1, line);
                std::cout << "│\n";
            }
            if (row) rule("├", "┼", "┤");
        }
        rule("└", "┴", "┘");
    }

    int side, last;
    std::vector<int> leadsTo;
    std::vector<bool> used;
    std::vector<Player> players;
    std::mt19937& random;
};

void showMenu(const Settings& settings) {
    std::cout << "\n~ Snakes & Ladders ~\n"
              << "  [P] Play\n"
              << "  [B] Board size (now " << settings.side << "x" << settings.side << ")\n"
              << "  [N] Number of players (now " << settings.players << ")\n"
              << "  [S] Snakes (now " << settings.snakes << ")\n"
              << "  [L] Ladders (now " << settings.ladders << ")\n"
              << "  [X] Exit\n";
}

}  // namespace

int main() {
    std::mt19937 random{std::random_device{}()};
    Settings settings;
    for (;;) {
        showMenu(settings);
        std::string choice = ask("Select: ");
        switch (choice.empty() ? ' ' : std::toupper(static_cast<unsigned char>(choice[0]))) {
        case 'P': Game(settings, random).play(); break;
        case 'B': settings.side = 6 + 2 * askBetween("1 - 8x8\n2 - 10x10\n3 - 12x12\nSelect: ", 1, 3); break;
        case 'N': settings.players = askBetween("Players: ", 2, 5); break;
        case 'S': settings.snakes = askBetween("Snakes: ", 0, 10); break;
        case 'L': settings.ladders = askBetween("Ladders: ", 0, 10); break;
        case 'X': return 0;
        default: std::cout << "Unknown option.\n";
        }
    }
}
