/* What a driver of calls needs, in C and in C++. It comes before the student's code, and includes no
 * header of the C library, since the student may have written functions of the same names. */

extern int ttygrade_dprintf(int, const char *, ...) __asm__("dprintf");
extern int ttygrade_creat(const char *, unsigned) __asm__("creat");
extern int ttygrade_fflush(void *) __asm__("fflush");
extern int ttygrade_setvbuf(void *, char *, int, unsigned long) __asm__("setvbuf");
extern void *ttygrade_stdout __asm__("stdout");

static int ttygrade_record, ttygrade_in_call, ttygrade_saw_float;
static void ttygrade_flush_streams(void);

#define TTYGRADE_SAY(...) ttygrade_dprintf(ttygrade_record, __VA_ARGS__)

/* Gives the number of the call to make. */
static int ttygrade_start(char **arguments) {
    enum { line_buffered = 1 };
    const char *digit = arguments[1];
    int number = 0;
    ttygrade_record = ttygrade_creat(TTYGRADE_RECORD, 0644);
    ttygrade_setvbuf(ttygrade_stdout, 0, line_buffered, 0);
    while (*digit) number = number * 10 + *digit++ - '0';
    return number;
}

static void ttygrade_finish(void) { TTYGRADE_SAY("%sdone\n", ttygrade_saw_float ? "single\n" : ""); }

/* Marks the start or the end of what the call itself prints. */
static void ttygrade_fence(int in_call) {
    if (in_call == ttygrade_in_call) return;
    ttygrade_in_call = in_call;
    ttygrade_flush_streams();
    ttygrade_fflush(0);
    ttygrade_dprintf(1, "%s", TTYGRADE_FENCE);
}

static void ttygrade_line(const char *key, int probe) {
    ttygrade_fence(0);
    TTYGRADE_SAY("%s %d ", key, probe);
}

static void ttygrade_show_quoted(char quote, const char *text, unsigned long length) {
    char buffer[256];
    unsigned long at;
    int held = 0;
    buffer[held++] = quote;
    for (at = 0; at < length; at++) {
        unsigned char byte = (unsigned char)text[at];
        int is_control = (byte < ' ' && byte != '\n') || byte == 127;
        if (byte == '\n' || byte == '\\' || text[at] == quote) buffer[held++] = '\\';
        if (!is_control) buffer[held++] = byte == '\n' ? 'n' : text[at];
        if (is_control || held > 250) {
            TTYGRADE_SAY(is_control ? "%.*s\\u{%x}" : "%.*s", held, buffer, byte);
            held = 0;
        }
    }
    TTYGRADE_SAY("%.*s%c", held, buffer, quote);
}

static void ttygrade_show_address(const volatile void *address) {
    TTYGRADE_SAY(address ? "@%lx" : "NULL", (unsigned long)address);
}

/* `room` is the size of the array that holds the text, or 0 where that is not known. */
static void ttygrade_show_string(const char *text, unsigned long room) {
    unsigned long length = 0;
    while (text && (!room || length < room) && text[length]) length++;
    if (text) ttygrade_show_quoted('"', text, length);
    else ttygrade_show_address(text);
}

static void ttygrade_show_character(char character) {
    if (character > 0) ttygrade_show_quoted('\'', &character, 1);
    else TTYGRADE_SAY("%d", character);
}

static void ttygrade_show_decimal(long double number, int is_float) {
    ttygrade_saw_float |= is_float;
    TTYGRADE_SAY("%.*Lg", is_float ? 7 : 13, number);
}

#ifdef __cplusplus
#include "ttygrade_values.hpp"
#else
#include "ttygrade_values.h"
#endif

/* `count` is the length of the list that is wanted, or -1. */
#define TTYGRADE_PROBE(key, probe, count, value) \
    { ttygrade_line(key, probe); TTYGRADE_SHOW(count, value); TTYGRADE_SAY("\n"); }
