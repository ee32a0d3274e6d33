#include <cstdio>
#include <random>

template <class Engine> void show_ten_thousandth() {
    Engine engine;
    for (int skipped = 1; skipped < 10000; skipped++) engine();
    std::printf("%lu ", static_cast<unsigned long>(engine()));
}

template <class Engine> void roll_twice() {
    Engine engine;
    std::printf("%d", std::uniform_int_distribution<int>(1, 6)(engine));
    std::printf("%d", static_cast<int>(engine() % 6 + 1));
}

int main() {
    show_ten_thousandth<std::mt19937>();
    show_ten_thousandth<std::mt19937_64>();
    show_ten_thousandth<std::minstd_rand0>();
    show_ten_thousandth<std::minstd_rand>();
    std::printf("/");
    std::getchar();
    roll_twice<std::mt19937>();
    roll_twice<std::mt19937_64>();
    roll_twice<std::default_random_engine>();
    roll_twice<std::minstd_rand>();
}
