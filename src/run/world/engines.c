/* The common engines of libstdc++'s <random>. They are templates, so no preloaded library can stand in for them.
 * This object is linked into the program instead, where it takes the place of their weak definitions. Each gives
 * exactly the standard's numbers, unless a steer has chosen the next draws. */

#include <stddef.h>
#include <stdint.h>

/* In the world's library. Without it, as when the program is run by hand, nothing is steered. */
__attribute__((weak)) void ttygrade_steer(uint64_t least, uint64_t most, uint64_t *number);

static uint64_t steered_or(uint64_t number, uint64_t least, uint64_t most) {
    if (ttygrade_steer) ttygrade_steer(least, most, &number);
    return number;
}

/* The parameters have the names that the C++ standard gives them. */
struct twister {
    uint64_t max, n, m, a, u, d, s, b, t, c, l;
};

/* The state is `n` words, and then the place of the next one to use. */
static uint64_t twist(uint64_t *state, struct twister it) {
    const uint64_t low_bits = 0x7fffffff;
    if (state[it.n] >= it.n) {
        for (size_t at = 0; at < it.n; at++) {
            uint64_t joined = (state[at] & ~low_bits) | (state[(at + 1) % it.n] & low_bits);
            state[at] = state[(at + it.m) % it.n] ^ (joined >> 1) ^ (joined & 1 ? it.a : 0);
        }
        state[it.n] = 0;
    }
    uint64_t number = state[state[it.n]++];
    number ^= (number >> it.u) & it.d;
    number ^= (number << it.s) & it.b;
    number ^= (number << it.t) & it.c;
    return steered_or(number ^ (number >> it.l), 0, it.max);
}

static uint64_t multiply(uint64_t *state, uint64_t factor) {
    const uint64_t modulus = 0x7fffffff;
    *state = *state * factor % modulus;
    return steered_or(*state, 1, modulus - 1);
}

/* Starts the definition of an engine's `operator()`. */
#define ENGINE(name, type)                                       \
    uint64_t name(uint64_t *state) __asm__("_ZNSt" type "EclEv"); \
    uint64_t name(uint64_t *state)

ENGINE(mt19937, "23mersenne_twister_engineImLm32ELm624ELm397ELm31ELm2567483615ELm11ELm4294967295ELm7E"
                "Lm2636928640ELm15ELm4022730752ELm18ELm1812433253E") {
    return twist(state, (struct twister){UINT32_MAX, 624, 397, 0x9908b0df, 11, 0xffffffff, 7, 0x9d2c5680, 15,
                                         0xefc60000, 18});
}

ENGINE(mt19937_64, "23mersenne_twister_engineImLm64ELm312ELm156ELm31ELm13043109905998158313ELm29E"
                   "Lm6148914691236517205ELm17ELm8202884508482404352ELm37ELm18444473444759240704ELm43E"
                   "Lm6364136223846793005E") {
    return twist(state, (struct twister){UINT64_MAX, 312, 156, 0xb5026f5aa96619e9, 29, 0x5555555555555555, 17,
                                         0x71d67fffeda60000, 37, 0xfff7eee000000000, 43});
}

/* This one is also `default_random_engine`. */
ENGINE(minstd_rand0, "26linear_congruential_engineImLm16807ELm0ELm2147483647E") { return multiply(state, 16807); }

ENGINE(minstd_rand, "26linear_congruential_engineImLm48271ELm0ELm2147483647E") { return multiply(state, 48271); }
