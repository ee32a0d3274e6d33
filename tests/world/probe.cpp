#include <chrono>
#include <condition_variable>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

int main() {
    using namespace std::chrono;
    auto start = steady_clock::now();
    std::this_thread::sleep_for(hours(1));
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    std::condition_variable().wait_until(lock, system_clock::now() + milliseconds(1));
    std::cout << duration_cast<minutes>(steady_clock::now() - start).count() << ' ';

    unsigned word = 0;
    std::ifstream("/dev/urandom").read(reinterpret_cast<char *>(&word), sizeof word);
    std::cout << word << ' ' << std::random_device()() << ' '
              << system_clock::now().time_since_epoch().count() << ' '
              << high_resolution_clock::now().time_since_epoch().count();
}
