#include "rules.h"

#include <iostream>
#include <random>

static const int TOPS[] = {4, 6, 19, 3, 12, 26};
static const int BOTTOMS[] = {11, 27, 36, 17, 30, 35};

// The stories come from a generator of their own, which no mode seeds.
static int pick(int choices) {
    static std::mt19937 stories{std::random_device{}()};
    return std::uniform_int_distribution<int>(0, choices - 1)(stories);
}

char square_symbol(int square) {
    for (int i = 0; i < 6; i++) {
        if (TOPS[i] == square || BOTTOMS[i] == square) return "123#$%"[i];
    }
    return ' ';
}

Landing has_chute_or_ladder(int square, int *leads_to) {
    for (int i = 0; i < 3; i++) {
        if (BOTTOMS[i] == square) return *leads_to = TOPS[i], Landing::Ladder;
        if (TOPS[i + 3] == square) return *leads_to = BOTTOMS[i + 3], Landing::Chute;
    }
    return Landing::Plain;
}

static void activate_ladder() {
    const char *stories[] = {"Don't quit now!", "The current player is a slow climber.", "You roll up 2 sleeves."};
    std::cout << "\033[33mA ladder!\n  |--|\n  |--|\n" << stories[pick(3)] << "\033[0m\n";
}

static void activate_chute() {
    const char *stories[] = {"You won a free ride.", "You press on, and hit the key to speed."};
    std::cout << "\033[36mA chute!\n\n" << stories[pick(2)] << "\033[0m\n";
}

void move(int &square, int roll) {
    if (square + roll > LAST) {
        std::cout << "\033[31mRolled past the end of the board. You need an exact roll.\033[0m\n";
    } else if (square + roll >= 0) {
        square += roll;
        switch (has_chute_or_ladder(square, &square)) {
            case Landing::Ladder: activate_ladder(); break;
            case Landing::Chute: activate_chute(); break;
            case Landing::Plain: break;
        }
    }
}
