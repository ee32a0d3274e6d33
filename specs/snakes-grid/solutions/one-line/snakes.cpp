// Snakes and Ladders. Task 4: a ranking of the fastest wins.
#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

struct Jump { int from, to; };
struct Setup { int size = 0, players = 0, snakes = 0, ladders = 0; };
using Ranking = std::vector<std::pair<int, int>>; // turns, player
const std::string TOKENS = "@%&$";

std::string ask(const std::string& text)
{
    std::string line;
    std::cout << text << std::flush;
    if (!std::getline(std::cin, line))
        std::exit(0);
    return line;
}

std::string problemOf(const Setup& setup)
{
    if (setup.size != 8 && setup.size != 10 && setup.size != 12)
        return "size must be 8, 10 or 12";
    if (setup.players < 2 || setup.players > 4)
        return "players must be 2 to 4";
    if (std::min(setup.snakes, setup.ladders) < 1 || std::max(setup.snakes, setup.ladders) > setup.size)
        return "snakes and ladders must be 1 to " + std::to_string(setup.size);
    return "";
}

Setup askSetup()
{
    while (true)
    {
        Setup setup;
        std::istringstream in(ask("Enter board size (8/10/12), players (2-4), snakes, ladders in one line, e.g. 10 3 5 5: "));
        in >> setup.size >> setup.players >> setup.snakes >> setup.ladders;
        if (problemOf(setup).empty())
            return setup;
        std::cout << "Invalid: " << problemOf(setup) << "\n";
    }
}

std::vector<Jump> randomJumps(const Setup& setup)
{
    std::vector<Jump> jumps;
    const int last = setup.size * setup.size;
    while ((int)jumps.size() < setup.snakes + setup.ladders)
    {
        int low = 2 + std::rand() % (last - 2), high = 2 + std::rand() % (last - 2);
        bool bad = (low - 1) / setup.size >= (high - 1) / setup.size;
        for (const Jump& old : jumps)
            bad = bad || old.from == low || old.to == low || old.from == high || old.to == high;
        if (!bad)
            jumps.push_back((int)jumps.size() < setup.snakes ? Jump{high, low} : Jump{low, high});
    }
    return jumps;
}

std::string label(int square, const std::vector<Jump>& jumps, const std::vector<int>& at)
{
    std::string pieces, text = std::to_string(square);
    for (size_t i = 0; i < at.size(); ++i)
        if (at[i] == square)
            pieces += TOKENS[i];
    for (const Jump& jump : jumps)
        if (jump.from == square)
            text += (jump.to < square ? ":S" : ":L") + std::to_string(jump.to);
    return pieces.empty() ? text : pieces;
}

void render(int size, const std::vector<Jump>& jumps, const std::vector<int>& at)
{
    std::cout << std::string(size * 9 + 2, '#') << "\n";
    for (int row = size - 1; row >= 0; --row)
    {
        std::cout << '#';
        for (int col = 0; col < size; ++col)
            std::cout << std::setw(8) << label(row * size + (row % 2 ? size - col : col + 1), jumps, at) << ' ';
        std::cout << "#\n";
    }
    std::cout << std::string(size * 9 + 2, '#') << "\n";
    for (size_t i = 0; i < at.size(); ++i)
        std::cout << "Player " << i + 1 << " = " << TOKENS[i] << "   ";
    std::cout << "S = snake   L = ladder\n";
}

int slide(int square, const std::vector<Jump>& jumps)
{
    for (const Jump& jump : jumps)
    {
        if (jump.from != square)
            continue;
        if (jump.to < square)
            std::cout << "Oh no! You have landed on a snake and fallen back from square " << square << " to square " << jump.to << ".\n";
        else
            std::cout << "Hooray! You have landed on a ladder and climbed from square " << square << " up to square " << jump.to << "!\n";
        return jump.to;
    }
    return square;
}

// One turn, with its extra rolls after double six
void takeTurn(int id, int& square, int last, const std::vector<Jump>& jumps)
{
    ask("Player " + std::to_string(id) + "'s turn [Enter] ");
    while (true)
    {
        int first = std::rand() % 6 + 1, second = last - square > 6 ? std::rand() % 6 + 1 : 0;
        std::cout << "Player " << id << " rolls " << first;
        if (second)
            std::cout << " and " << second;
        std::cout << ".\n";
        square += first + second;
        square = slide(square > last ? 2 * last - square : square, jumps);
        std::cout << "Player " << id << " is now at square " << square << ".\n";
        if (first + second != 12 || square == last)
            return;
        std::cout << "Double sixes! The dice roll again for you.\n";
    }
}

void playGame(Ranking& ranking)
{
    const Setup setup = askSetup();
    const std::vector<Jump> jumps = randomJumps(setup);
    const int last = setup.size * setup.size;
    std::vector<int> at(setup.players, 0);
    render(setup.size, jumps, at);
    for (int turn = 0;; ++turn)
    {
        int who = turn % setup.players;
        takeTurn(who + 1, at[who], last, jumps);
        render(setup.size, jumps, at);
        if (at[who] == last)
        {
            std::cout << "Player " << who + 1 << " wins!\n";
            ranking.emplace_back(turn / setup.players + 1, who + 1);
            std::sort(ranking.begin(), ranking.end());
            return;
        }
    }
}

int main()
{
    std::srand(std::time(nullptr));
    Ranking ranking;
    while (true)
    {
        std::string choice = ask("\nSnakes and Ladders\n(P)lay  (R)anking  (E)xit: ") + " ";
        if (choice[0] == 'P' || choice[0] == 'p')
            playGame(ranking);
        else if (choice[0] == 'E' || choice[0] == 'e')
            return 0;
        else if (choice[0] == 'R' || choice[0] == 'r')
        {
            std::cout << "Fastest wins (" << ranking.size() << " games):\n";
            for (const auto& entry : ranking)
                std::cout << "  Player " << entry.second << " in " << entry.first << " turns\n";
        }
        else
            std::cout << "Unknown command\n";
    }
}
