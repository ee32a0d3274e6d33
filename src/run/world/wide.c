/* Locales that this machine lacks, and wide text on the console. Windows lets wide and narrow calls
   share a stream, and glibc does not, so the wide ones are made through the narrow ones, in UTF-8. */

#include "world.h"

#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <wchar.h>

#define UTF8 "C.UTF-8"

EXPORT char *setlocale(int category, const char *name) {
    char *set = NEXT(setlocale)(category, name);
    return !set && name && helps_with(NAMED_LOCALE) ? NEXT(setlocale)(category, UTF8) : set;
}

EXPORT locale_t newlocale(int categories, const char *name, locale_t base) {
    locale_t made = NEXT(newlocale)(categories, name, base);
    return !made && helps_with(NAMED_LOCALE) ? NEXT(newlocale)(categories, UTF8, base) : made;
}

/* The name by which libstdc++ calls it. */
EXPORT_AS(__newlocale, locale_t, (int categories, const char *name, locale_t base)) {
    return newlocale(categories, name, base);
}

static locale_t utf8(void) {
    static locale_t locale;
    if (!locale) locale = NEXT(newlocale)(LC_CTYPE_MASK, UTF8, 0);
    return locale;
}

#define IN_UTF8(call)                         \
    ({                                        \
        locale_t before = uselocale(utf8());  \
        int result = call;                    \
        uselocale(before);                    \
        result;                               \
    })

static bool is_console(FILE *stream) {
    return (stream == stdin || stream == stdout || stream == stderr) && helps_with(WIDE_TEXT);
}

EXPORT wint_t fputwc(wchar_t character, FILE *stream) {
    if (!is_console(stream)) return NEXT(fputwc)(character, stream);
    return IN_UTF8(fprintf(stream, "%lc", (wint_t)character)) < 0 ? WEOF : (wint_t)character;
}
EXPORT wint_t putwc(wchar_t character, FILE *stream) { return fputwc(character, stream); }
EXPORT wint_t putwchar(wchar_t character) { return fputwc(character, stdout); }

EXPORT int fputws(const wchar_t *text, FILE *stream) {
    return is_console(stream) ? IN_UTF8(fprintf(stream, "%ls", text)) : NEXT(fputws)(text, stream);
}

EXPORT int vfwprintf(FILE *stream, const wchar_t *format, va_list list) {
    if (!is_console(stream)) return NEXT(vfwprintf)(stream, format, list);
    wchar_t *text;
    size_t length;
    FILE *memory = open_wmemstream(&text, &length);
    if (!memory) return -1;
    int count = IN_UTF8(NEXT(vfwprintf)(memory, format, list));
    fclose(memory);
    fputws(text, stream);
    free(text);
    return count;
}
EXPORT int vwprintf(const wchar_t *format, va_list list) { return vfwprintf(stdout, format, list); }

/* The body of a function whose last named parameter is `format`. */
#define FORWARD(function, stream)                  \
    va_list list;                                  \
    va_start(list, format);                        \
    int count = function(stream, format, list);    \
    va_end(list);                                  \
    return count

EXPORT int wprintf(const wchar_t *format, ...) { FORWARD(vfwprintf, stdout); }
EXPORT int fwprintf(FILE *stream, const wchar_t *format, ...) { FORWARD(vfwprintf, stream); }

EXPORT wint_t fgetwc(FILE *stream) {
    wchar_t character;
    if (!is_console(stream)) return NEXT(fgetwc)(stream);
    return IN_UTF8(fscanf(stream, "%lc", &character)) == 1 ? (wint_t)character : WEOF;
}
EXPORT wint_t getwc(FILE *stream) { return fgetwc(stream); }
EXPORT wint_t getwchar(void) { return fgetwc(stdin); }

EXPORT wint_t ungetwc(wint_t character, FILE *stream) {
    char bytes[MB_LEN_MAX];
    if (!is_console(stream)) return NEXT(ungetwc)(character, stream);
    int length = IN_UTF8(wcrtomb(bytes, character, &(mbstate_t){0}));
    for (int at = length; at > 0; at--) ungetc((unsigned char)bytes[at - 1], stream);
    return length < 0 ? WEOF : character;
}

EXPORT wchar_t *fgetws(wchar_t *line, int size, FILE *stream) {
    if (!is_console(stream)) return NEXT(fgetws)(line, size, stream);
    int length = 0;
    for (wint_t next = 0; length + 1 < size && next != L'\n' && (next = fgetwc(stream)) != WEOF;)
        line[length++] = next;
    if (length) line[length] = 0;
    return length ? line : 0;
}

static int scan(FILE *stream, const wchar_t *format, va_list list) {
    if (!is_console(stream)) return vfwscanf(stream, format, list);
    char narrow[wcslen(format) * MB_LEN_MAX + 1];
    return IN_UTF8(wcstombs(narrow, format, sizeof narrow) == (size_t)-1 ? EOF : vfscanf(stream, narrow, list));
}

/* The headers pick one of these names, by the standard that a program is compiled to. */
EXPORT_AS(__isoc99_wscanf, int, (const wchar_t *format, ...)) { FORWARD(scan, stdin); }
EXPORT_AS(__isoc23_wscanf, int, (const wchar_t *format, ...)) { FORWARD(scan, stdin); }
