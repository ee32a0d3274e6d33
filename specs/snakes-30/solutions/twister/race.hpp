#pragma once

#include <array>
#include <iosfwd>
#include <random>

// One Mersenne Twister shuffles the board and rolls the die.
class Race {
public:
    Race();
    void step(std::ostream &out);
    int winner() const;
    bool exhausted() const;

private:
    std::mt19937 engine{std::random_device{}()};
    std::array<char, 31> tiles{};
    std::array<int, 2> pieces{1, 1};
    int moves = 0;
};
