#include <iostream>
#include <string>

#include "race.hpp"

int main() {
    Race race;
    std::cout << "\033[1mSnakes & Ladders\033[0m\n"
              << "Press C to continue next turn, or E to end the game:\n"
              << "Turn Player Square Die Type Final\n";
    std::string closing = "Thanks for playing!!!";
    for (std::string word; std::cin >> word && word != "E";) {
        if (word != "C") {
            std::cout << "Invalid option, please press C to continue next turn or E to end the game\n";
            continue;
        }
        race.step(std::cout);
        if (race.winner() != 0) {
            closing = "Player " + std::to_string(race.winner()) + " is the winner!!!";
            break;
        }
        if (race.exhausted()) {
            closing = "The maximum number of turns has been reached...";
            break;
        }
    }
    std::cout << "\n\033[31m-- GAME OVER --\033[0m\n" << closing;
}
