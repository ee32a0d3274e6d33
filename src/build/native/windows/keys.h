/* Single keys, colours and pauses, as a Windows console gives them.
   <unistd.h> is left out, because it takes names that a Windows program may use for its own. */
#ifndef TTYGRADE_KEYS_H
#define TTYGRADE_KEYS_H
#pragma GCC system_header

#include <poll.h>
#include <stdio.h>

/* <termios.h> would define macros such as B0 and ECHO, so its parts are declared under our names. */
struct ttygrade_modes {
    unsigned input, output, control, local;
    unsigned char discipline, characters[32];
    unsigned input_speed, output_speed;
};
enum { TTYGRADE_ICANON = 2, TTYGRADE_ECHO = 8, TTYGRADE_VTIME = 5, TTYGRADE_VMIN = 6 };
int ttygrade_get_modes(int, struct ttygrade_modes *) __asm__("tcgetattr");
int ttygrade_set_modes(int, int, const struct ttygrade_modes *) __asm__("tcsetattr");
long ttygrade_read(int, void *, unsigned long) __asm__("read");
int ttygrade_usleep(unsigned) __asm__("usleep");

/* A key that is waiting: the second half of an arrow, or one that was put back. Weak, so that all
   the files of a program share it. */
__attribute__((weak)) int ttygrade_next_key = -1;

static __inline__ int ttygrade_enter_raw(struct ttygrade_modes *saved) {
    struct ttygrade_modes raw;
    fflush(stdout);
    if (ttygrade_get_modes(0, saved) != 0) return 0;
    raw = *saved;
    raw.local &= ~(unsigned)(TTYGRADE_ICANON | TTYGRADE_ECHO);
    raw.characters[TTYGRADE_VMIN] = 1;
    raw.characters[TTYGRADE_VTIME] = 0;
    return ttygrade_set_modes(0, 0, &raw) == 0;
}

static __inline__ int ttygrade_key_is_ready(void) {
    struct pollfd input = {0, POLLIN, 0};
    return poll(&input, 1, 0) > 0;
}

/* The rest of an escape sequence, as the two codes that Windows gives for its key. */
static __inline__ int ttygrade_read_special_key(void) {
    static const char letters[] = "ABCDHFPQRS", codes[] = {72, 80, 77, 75, 71, 79, 59, 60, 61, 62};
    static const unsigned char numbered[25] = {0, 71, 82, 83, 79, 73, 81, 0,  0,  0,  0, 0,   0,
                                               0, 0,  63, 0,  64, 65, 66, 67, 68, 0, 133, 134};
    unsigned char byte = 0;
    int number = 0, code = 0, i;
    ttygrade_read(0, &byte, 1);
    while (ttygrade_key_is_ready() && ttygrade_read(0, &byte, 1) == 1 && byte >= '0' && byte <= '9')
        number = (number * 10 + byte - '0') % 25;
    for (i = 0; letters[i]; i++)
        if (letters[i] == byte) code = codes[i];
    if (byte == '~') code = numbered[number];
    if (!code) return 27;
    ttygrade_next_key = code;
    return code <= 68 ? 0 : 224;
}

/* Reads past the C library's buffer, as Windows does: the rest of a line left by scanf is no key. */
static __inline__ int ttygrade_read_key(void) {
    unsigned char key;
    if (ttygrade_read(0, &key, 1) != 1) return EOF;
    if (key == 27 && ttygrade_key_is_ready()) return ttygrade_read_special_key();
    return key == '\n' ? '\r' : key == 127 ? '\b' : key;
}

static __inline__ int ttygrade_getch(void) {
    struct ttygrade_modes saved;
    int key = ttygrade_next_key, is_raw;
    ttygrade_next_key = -1;
    if (key != -1) return key;
    is_raw = ttygrade_enter_raw(&saved);
    key = ttygrade_read_key();
    if (is_raw) ttygrade_set_modes(0, 0, &saved);
    return key;
}

static __inline__ int ttygrade_getche(void) {
    int key = ttygrade_getch();
    if (key != EOF) putchar(key);
    return key;
}

static __inline__ int ttygrade_kbhit(void) {
    struct ttygrade_modes saved;
    int is_raw = ttygrade_enter_raw(&saved);
    int is_ready = ttygrade_next_key != -1 || ttygrade_key_is_ready();
    if (is_raw) ttygrade_set_modes(0, 0, &saved);
    return is_ready;
}

/* Windows has blue in the lowest bit, and ANSI has red there. */
static __inline__ int ttygrade_colour(int bits) {
    return (bits & 8 ? 60 : 0) + ((bits & 1) << 2 | (bits & 2) | (bits & 4) >> 2);
}

static __inline__ void ttygrade_Sleep(unsigned long milliseconds) {
    fflush(stdout);
    ttygrade_usleep(milliseconds < 4000000 ? (unsigned)milliseconds * 1000 : 4000000000u);
}

#endif
