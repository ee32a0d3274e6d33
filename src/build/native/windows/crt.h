/* What the C libraries of Microsoft and Apple have beyond the standard. Every name here begins with
   ttygrade_, and the build defines the true name only for those that a program lacks. */
#ifndef TTYGRADE_CRT_H
#define TTYGRADE_CRT_H
#pragma GCC system_header

#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <ttygrade-keys.h>

#define TTYGRADE_FUNCTION static __inline__
#define TTYGRADE_MOST_FIELDS 16

#define ttygrade_countof(array) (sizeof(array) / sizeof((array)[0]))
#define ttygrade_min(a, b) ((a) < (b) ? (a) : (b))
#define ttygrade_max(a, b) ((a) > (b) ? (a) : (b))
#define ttygrade_sleep ttygrade_Sleep
#define ttygrade_strdup __builtin_strdup
#define ttygrade_stricmp __builtin_strcasecmp
#define ttygrade_strcmpi __builtin_strcasecmp
#define ttygrade_strnicmp __builtin_strncasecmp
#define ttygrade_ltoa ttygrade_i64toa
#define ttygrade_ultoa ttygrade_i64toa
#define ttygrade_fcloseall() fflush(NULL)

/* Declared under our names, since their headers would take many more. */
struct tm;
char *ttygrade_strtok_s(char *, const char *, char **) __asm__("strtok_r");
size_t ttygrade_strnlen_s(const char *, size_t) __asm__("strnlen");
struct tm *ttygrade_localtime_r(const long *, struct tm *) __asm__("localtime_r");
char *ttygrade_ctime_r(const long *, char *) __asm__("ctime_r");
struct tm *ttygrade_gmtime_r(const long *, struct tm *) __asm__("gmtime_r");
struct tm *ttygrade_localtime(const long *) __asm__("localtime");
size_t ttygrade_strftime(char *, size_t, const char *, const struct tm *) __asm__("strftime");
long ttygrade_now(long *) __asm__("time");
long long ttygrade_strtoll(const char *, char **, int) __asm__("strtoll");
long ttygrade_wcstol(const wchar_t *, wchar_t **, int) __asm__("wcstol");
size_t ttygrade_wcslen(const wchar_t *) __asm__("wcslen");
char *ttygrade_setlocale(int, const char *) __asm__("setlocale");
void ttygrade_srand(unsigned) __asm__("srand");
char *ttygrade_strerror(int) __asm__("strerror");
int ttygrade_getpid(void) __asm__("getpid");
int ttygrade_entropy(void *, size_t) __asm__("getentropy");

TTYGRADE_FUNCTION int ttygrade_rand_s(unsigned *number) { return ttygrade_entropy(number, sizeof *number); }

TTYGRADE_FUNCTION void ttygrade_sranddev(void) {
    unsigned seed;
    ttygrade_rand_s(&seed);
    ttygrade_srand(seed);
}
#define ttygrade_srandomdev ttygrade_sranddev

TTYGRADE_FUNCTION int ttygrade_CrtDumpMemoryLeaks(void) { return 0; }

TTYGRADE_FUNCTION int ttygrade_flushall(void) { return fflush(stdout) | fflush(stdin); }

/* Microsoft's library ends the program where a text does not fit. */
TTYGRADE_FUNCTION void ttygrade_need_room(size_t needed, size_t room) {
    if (needed <= room) return;
    fputs("Debug Assertion Failed! Buffer is too small\n", stderr);
    __builtin_abort();
}

/* The `_s` forms take a size after each %s, %c and %[. It becomes the field's width. */
TTYGRADE_FUNCTION int ttygrade_scan(FILE *file, const char *text, const char *format, va_list given) {
    void *f[TTYGRADE_MOST_FIELDS] = {0};
    char *plain = (char *)__builtin_alloca(__builtin_strlen(format) + 12 * TTYGRADE_MOST_FIELDS + 1);
    char *end = plain;
    int fields = 0;
    while (*format) {
        const char *start;
        int is_stored, has_width;
        if ((*end++ = *format++) != '%') continue;
        start = format;
        is_stored = *format != '*' && *format != '%';
        has_width = *format >= '0' && *format <= '9';
        format += __builtin_strspn(format, "*0123456789hlLjzt");
        if (is_stored && *format) {
            if (fields == TTYGRADE_MOST_FIELDS) return EOF;
            f[fields++] = va_arg(given, void *);
            if (*format == 's' || *format == '[' || *format == 'c') {
                int size = va_arg(given, int);
                if (*format != 'c' && !has_width && size > 1) end += sprintf(end, "%d", size - 1);
            }
        }
        if (*format == '[') {
            format += format[1] == '^' ? 2 : 1;
            if (*format) format += 1 + __builtin_strcspn(format + 1, "]");
        }
        if (*format) format++;
        while (start < format) *end++ = *start++;
    }
    *end = 0;
#define TTYGRADE_FIELDS \
    f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8], f[9], f[10], f[11], f[12], f[13], f[14], f[15]
    return file ? fscanf(file, plain, TTYGRADE_FIELDS) : sscanf(text, plain, TTYGRADE_FIELDS);
}

/* The body of a function whose last named parameter is `format`. */
#define TTYGRADE_FORWARD(call) \
    va_list given;             \
    int result;                \
    va_start(given, format);   \
    result = call;             \
    va_end(given);             \
    return result

/* Only while formats are checked, since the compiler takes the sizes for mistakes. */
#ifdef TTYGRADE_CHECKS_FORMATS
#define TTYGRADE_SCANS(at) __attribute__((__format__(__scanf__, at, at + 1)))
#else
#define TTYGRADE_SCANS(at)
#endif

TTYGRADE_SCANS(1) TTYGRADE_FUNCTION int ttygrade_scanf_s(const char *format, ...) {
    TTYGRADE_FORWARD(ttygrade_scan(stdin, NULL, format, given));
}
TTYGRADE_SCANS(2) TTYGRADE_FUNCTION int ttygrade_fscanf_s(FILE *file, const char *format, ...) {
    TTYGRADE_FORWARD(ttygrade_scan(file, NULL, format, given));
}
TTYGRADE_SCANS(2) TTYGRADE_FUNCTION int ttygrade_sscanf_s(const char *text, const char *format, ...) {
    TTYGRADE_FORWARD(ttygrade_scan(NULL, text, format, given));
}
/* The fields of a wide format that take text have been given their `l` already. */
TTYGRADE_FUNCTION int ttygrade_wscanf_s(const wchar_t *format, ...) {
    char narrow[256];
    snprintf(narrow, sizeof narrow, "%ls", format);
    {
        TTYGRADE_FORWARD(ttygrade_scan(stdin, NULL, narrow, given));
    }
}
TTYGRADE_FUNCTION int ttygrade_sprintf_s(char *to, size_t size, const char *format, ...) {
    TTYGRADE_FORWARD(vsnprintf(to, size, format, given));
}
TTYGRADE_FUNCTION int ttygrade_snprintf_s(char *to, size_t size, size_t most, const char *format, ...) {
    TTYGRADE_FORWARD(vsnprintf(to, most < size ? most + 1 : size, format, given));
}

TTYGRADE_FUNCTION int ttygrade_memcpy_s(void *to, size_t size, const void *from, size_t count) {
    ttygrade_need_room(count, size);
    __builtin_memmove(to, from, count);
    return 0;
}

#define ttygrade_memmove_s ttygrade_memcpy_s

TTYGRADE_FUNCTION int ttygrade_wcscpy_s(wchar_t *to, size_t size, const wchar_t *from) {
    return ttygrade_memcpy_s(to, size * sizeof *to, from, (ttygrade_wcslen(from) + 1) * sizeof *to);
}
TTYGRADE_FUNCTION int ttygrade_wcscat_s(wchar_t *to, size_t size, const wchar_t *from) {
    return ttygrade_wcscpy_s(to + ttygrade_wcslen(to), size - ttygrade_wcslen(to), from);
}
#define ttygrade_wtoi(text) ((int)ttygrade_wcstol(text, 0, 10))
#define ttygrade_wsetlocale(category, name) ttygrade_setlocale(category, "")

TTYGRADE_FUNCTION size_t ttygrade_strlcpy(char *to, const char *from, size_t size) {
    return (size_t)snprintf(to, size, "%s", from);
}
TTYGRADE_FUNCTION size_t ttygrade_strlcat(char *to, const char *from, size_t size) {
    size_t used = ttygrade_strnlen_s(to, size);
    return used + ttygrade_strlcpy(to + used, from, size - used);
}

/* A `most` of _TRUNCATE copies what fits. */
TTYGRADE_FUNCTION int ttygrade_strncpy_s(char *to, size_t size, const char *from, size_t most) {
    size_t length = ttygrade_strnlen_s(from, most == (size_t)-1 ? size - 1 : most);
    ttygrade_need_room(length + 1, size);
    __builtin_memmove(to, from, length);
    to[length] = 0;
    return 0;
}
TTYGRADE_FUNCTION int ttygrade_strcpy_s(char *to, size_t size, const char *from) {
    return ttygrade_strncpy_s(to, size, from, __builtin_strlen(from));
}
TTYGRADE_FUNCTION int ttygrade_strncat_s(char *to, size_t size, const char *from, size_t most) {
    size_t used = __builtin_strlen(to);
    ttygrade_need_room(used + 1, size);
    return ttygrade_strncpy_s(to + used, size - used, from, most);
}
TTYGRADE_FUNCTION int ttygrade_strcat_s(char *to, size_t size, const char *from) {
    return ttygrade_strncat_s(to, size, from, __builtin_strlen(from));
}

TTYGRADE_FUNCTION char *ttygrade_gets_s(char *line, size_t size) {
    size_t length = 0;
    int next;
    while ((next = getchar()) != EOF && next != '\n') {
        ttygrade_need_room(length + 2, size);
        line[length++] = (char)next;
    }
    line[length] = 0;
    return next == EOF && length == 0 ? NULL : line;
}
TTYGRADE_FUNCTION char *ttygrade_gets(char *line) { return ttygrade_gets_s(line, (size_t)-1); }

TTYGRADE_FUNCTION int ttygrade_fopen_s(FILE **file, const char *name, const char *mode) {
    *file = fopen(name, mode);
    return *file ? 0 : errno;
}
TTYGRADE_FUNCTION int ttygrade_freopen_s(FILE **file, const char *name, const char *mode, FILE *old) {
    *file = freopen(name, mode, old);
    return *file ? 0 : errno;
}
TTYGRADE_FUNCTION FILE *ttygrade_wfopen(const wchar_t *name, const wchar_t *mode) {
    char narrow_name[1024], narrow_mode[32];
    if (snprintf(narrow_name, sizeof narrow_name, "%ls", name) < 0) return NULL;
    snprintf(narrow_mode, sizeof narrow_mode, "%ls", mode);
    return fopen(narrow_name, narrow_mode);
}
#define ttygrade_wfopen_s(file, name, mode) ((*(file) = ttygrade_wfopen(name, mode)) ? 0 : errno)
#define ttygrade_fread_s(to, room, size, count, file) fread(to, size, count, file)
#define ttygrade_gmtime_s(parts, time) (ttygrade_gmtime_r(time, parts) ? 0 : EINVAL)
#define ttygrade_asctime_s(text, size, parts) (ttygrade_strftime(text, size, "%a %b %e %T %Y\n", parts) ? 0 : EINVAL)

TTYGRADE_FUNCTION char *ttygrade_show_now(char *text, const char *format) {
    long now = ttygrade_now(0);
    ttygrade_strftime(text, 9, format, ttygrade_localtime(&now));
    return text;
}
#define ttygrade_strdate(text) ttygrade_show_now(text, "%D")
#define ttygrade_strtime(text) ttygrade_show_now(text, "%T")
#define ttygrade_strdate_s(text, ...) (ttygrade_strdate(text) ? 0 : EINVAL)
#define ttygrade_strtime_s(text, ...) (ttygrade_strtime(text) ? 0 : EINVAL)
#define ttygrade_strerror_s(text, size, number) (ttygrade_strlcpy(text, ttygrade_strerror(number), size) ? 0 : EINVAL)

TTYGRADE_FUNCTION int ttygrade_localtime_s(struct tm *parts, const long *time) {
    return ttygrade_localtime_r(time, parts) ? 0 : EINVAL;
}
TTYGRADE_FUNCTION int ttygrade_ctime_s(char *text, size_t size, const long *time) {
    ttygrade_need_room(26, size);
    return ttygrade_ctime_r(time, text) ? 0 : EINVAL;
}

TTYGRADE_FUNCTION char *ttygrade_strrev(char *text) {
    size_t low = 0, high = __builtin_strlen(text);
    while (low + 1 < high) {
        char kept = text[low];
        text[low++] = text[--high];
        text[high] = kept;
    }
    return text;
}

TTYGRADE_FUNCTION char *ttygrade_strnset(char *text, int character, size_t most) {
    return (char *)__builtin_memset(text, character, ttygrade_strnlen_s(text, most));
}
#define ttygrade_strset(text, character) ttygrade_strnset(text, character, (size_t)-1 / 2)

TTYGRADE_FUNCTION char *ttygrade_i64toa(long long value, char *text, int base) {
    int is_negative = value < 0 && base == 10;
    unsigned long long rest = is_negative ? 0ull - value : 0ull + value;
    char *end = text;
    do *end++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base];
    while (rest /= base);
    if (is_negative) *end++ = '-';
    *end = 0;
    return ttygrade_strrev(text);
}
TTYGRADE_FUNCTION char *ttygrade_itoa(int value, char *text, int base) {
    return ttygrade_i64toa(base == 10 ? (long long)value : (long long)(unsigned)value, text, base);
}
TTYGRADE_FUNCTION int ttygrade_itoa_s(int value, char *text, size_t size, int base) {
    char digits[34];
    return ttygrade_strcpy_s(text, size, ttygrade_itoa(value, digits, base));
}

TTYGRADE_FUNCTION char *ttygrade_shift_letters(char *text, char from, char to) {
    char *at;
    for (at = text; *at; at++)
        if (*at >= from && *at < from + 26) *at = (char)(*at - from + to);
    return text;
}
TTYGRADE_FUNCTION char *ttygrade_strupr(char *text) { return ttygrade_shift_letters(text, 'a', 'A'); }
TTYGRADE_FUNCTION char *ttygrade_strlwr(char *text) { return ttygrade_shift_letters(text, 'A', 'a'); }
#define ttygrade_strupr_s(...) ttygrade_recase(ttygrade_strupr, __VA_ARGS__, 0)
#define ttygrade_strlwr_s(...) ttygrade_recase(ttygrade_strlwr, __VA_ARGS__, 0)
#define ttygrade_recase(change, text, ...) (change(text), 0)

#ifdef __cplusplus
/* In C++ the size of an array may be left out. */
#define TTYGRADE_SIZED template <size_t size> static inline
TTYGRADE_SIZED int ttygrade_sprintf_s(char (&to)[size], const char *format, ...) {
    TTYGRADE_FORWARD(vsnprintf(to, size, format, given));
}
TTYGRADE_SIZED int ttygrade_strcpy_s(char (&to)[size], const char *from) {
    return ttygrade_strcpy_s(to, size, from);
}
TTYGRADE_SIZED int ttygrade_strncpy_s(char (&to)[size], const char *from, size_t most) {
    return ttygrade_strncpy_s(to, size, from, most);
}
TTYGRADE_SIZED int ttygrade_strcat_s(char (&to)[size], const char *from) {
    return ttygrade_strcat_s(to, size, from);
}
TTYGRADE_SIZED int ttygrade_strncat_s(char (&to)[size], const char *from, size_t most) {
    return ttygrade_strncat_s(to, size, from, most);
}
TTYGRADE_SIZED int ttygrade_wcscpy_s(wchar_t (&to)[size], const wchar_t *from) {
    return ttygrade_wcscpy_s(to, size, from);
}
TTYGRADE_SIZED int ttygrade_wcscat_s(wchar_t (&to)[size], const wchar_t *from) {
    return ttygrade_wcscat_s(to, size, from);
}
TTYGRADE_SIZED char *ttygrade_gets_s(char (&line)[size]) { return ttygrade_gets_s(line, size); }
TTYGRADE_SIZED int ttygrade_itoa_s(int value, char (&text)[size], int base) {
    return ttygrade_itoa_s(value, text, size, base);
}

/* Unlike std::min and std::max, Microsoft's macros take two different types. */
#define TTYGRADE_CHOICE(name) \
    template <class A, class B> __decltype(A() + B()) name(const A &a, const B &b) { return ttygrade_##name(a, b); }
#endif

#endif
