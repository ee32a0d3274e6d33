/* `rand` in three flavours, and every source of entropy. */

#include "world.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

enum { LAG = 31, SEPARATION = 3, WARM_UP = 310, DEVICE_BYTES = 256 * 1024 };

/* Park and Miller's step, by Schrage's method, as both glibc and macOS take it. */
static int64_t minimal_standard(int64_t x) {
    x = 16807 * (x % 127773) - 2836 * (x / 127773);
    return x < 0 ? x + 0x7fffffff : x;
}

/* The additive feedback generator behind `random`. */
static uint32_t next_additive(struct page *page) {
    uint64_t at = page->additive_at++;
    return (page->additive[(at + SEPARATION) % LAG] += page->additive[at % LAG]) >> 1;
}

static void restart(struct page *page, uint32_t seed) {
    page->restart_rand = 0;
    page->congruential = seed;
    page->additive[0] = seed ? seed : 1;
    for (int i = 1; i < LAG; i++)
        page->additive[i] = minimal_standard((int32_t)page->additive[i - 1]);
    page->additive_at = 0;
    for (int i = 0; i < WARM_UP; i++) next_additive(page);
}

static uint32_t generate(struct page *page, enum flavour flavour) {
    switch (flavour) {
    case MSVC:
        page->congruential = (uint32_t)(page->congruential * 214013 + 2531011);
        return (page->congruential >> 16) & 0x7fff;
    case MACOS:
        page->congruential = minimal_standard(page->congruential ? page->congruential : 123459876);
        return page->congruential & 0x7fffffff;
    default:
        return next_additive(page);
    }
}

static int draw(enum flavour flavour) {
    struct page *page = world();
    if (page->restart_rand) restart(page, page->rand_seed);
    page->draws++;
    uint32_t number = generate(page, flavour);
    if (page->forced_used < page->forced_count)
        number = page->forced[page->forced_used++ % MOST_DRAWS];
    return number;
}

EXPORT int rand(void) { return draw(world()->flavour); }

/* For engines.c. The chosen draw keeps its place in its range, and its remainder by any number up to 16. */
EXPORT void ttygrade_steer(uint64_t least, uint64_t most, uint64_t *number) {
    const uint64_t period = 720720;
    struct page *page = world();
    if (page->forced_used >= page->forced_count) return;
    uint64_t range = page->flavour == MSVC ? 0x8000 : 0x80000000, chosen = draw(page->flavour);
    uint64_t scaled = chosen % range * (most / range + 1), whole_periods = most / period - 1;
    *number = (scaled / period < whole_periods ? scaled / period : whole_periods) * period + chosen % period;
    if (*number < least) *number += period;
}

/* macOS has the same `random` as glibc. Windows has none, so there it follows `RAND_MAX`. */
EXPORT long random(void) { return draw(world()->flavour == MSVC ? MSVC : GLIBC); }

static void seed_rand(unsigned seed) {
    struct page *page = world();
    uint64_t count = page->seedings++;
    if (count < KEPT_SEEDS) page->seeds[count] = seed;
    restart(page, seed);
}

EXPORT void srand(unsigned seed) { seed_rand(seed); }
EXPORT void srandom(unsigned seed) { seed_rand(seed); }

static void fill(uint64_t *state, void *buffer, size_t length) {
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = next_random(state);
        memcpy((char *)buffer + at, &word, length - at < sizeof word ? length - at : sizeof word);
    }
}

static uint64_t entropy(void) {
    world()->entropy_reads++;
    return next_random(&world()->entropy);
}

/* A call for no bytes only asks whether the function exists, and is not counted. */
static void fill_with_entropy(void *buffer, size_t length) {
    uint64_t state = length ? entropy() : 0;
    fill(&state, buffer, length);
}

EXPORT ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    (void)flags;
    fill_with_entropy(buffer, length);
    return length;
}

EXPORT int getentropy(void *buffer, size_t length) {
    fill_with_entropy(buffer, length);
    return 0;
}

EXPORT uint32_t arc4random(void) { return entropy(); }
EXPORT uint32_t arc4random_uniform(uint32_t bound) { return bound ? entropy() % bound : 0; }
EXPORT void arc4random_buf(void *buffer, size_t length) { fill_with_entropy(buffer, length); }

/* std::random_device, in libstdc++ and in libc++. */
EXPORT unsigned _ZNSt13random_device9_M_getvalEv(void) { return entropy(); }
EXPORT unsigned _ZNSt3__113random_deviceclEv(void) { return entropy(); }

bool is_random_device(const char *path) {
    return path && (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random"));
}

int open_random_device(void) {
    int fd = memfd_create("urandom", 0);
    uint64_t state = entropy();
    char block[4096];
    for (off_t at = 0; fd >= 0 && at < DEVICE_BYTES; at += sizeof block) {
        fill(&state, block, sizeof block);
        if (pwrite(fd, block, sizeof block, at) < 0) break;
    }
    return fd;
}
