#include "race.hpp"

#include <algorithm>
#include <ostream>

Race::Race() {
    tiles.fill('N');
    std::copy_n("SSSLLL", 6, tiles.begin() + 2);
    std::shuffle(tiles.begin() + 2, tiles.end(), engine);
}

void Race::step(std::ostream &out) {
    int &piece = pieces[moves % 2];
    const int die = std::uniform_int_distribution<int>(1, 6)(engine);
    const int landing = std::min(piece + die, 30);
    const char tile = tiles[landing];
    const int to = std::clamp(landing + (tile == 'L' ? 3 : tile == 'S' ? -3 : 0), 1, 30);
    out << moves + 1 << ' ' << moves % 2 + 1 << ' ' << piece << ' ' << die << ' ' << tile << ' ' << to << '\n';
    if (tile == 'S') out << "Ouch, a snake! Back 3 squares.\n";
    if (tile == 'L') out << "A ladder! Up from " << landing << " to " << to << ".\n";
    piece = to;
    ++moves;
}

int Race::winner() const {
    return pieces[0] == 30 ? 1 : pieces[1] == 30 ? 2 : 0;
}

bool Race::exhausted() const {
    return moves == 16;
}
