/* The console habits of Windows programs, and where unflushed output can be found. */

#include "world.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <termios.h>
#include <unistd.h>

__attribute__((constructor)) static void publish_stdout(void) {
    world()->stdout_pointers = (uintptr_t)&stdout->_IO_write_base;
    world()->cout_pointers = 0;
}

/* std::ios_base::sync_with_stdio, after which libstdc++'s `cout` has a buffer of its own. The
   positions, in words, are fixed by its ABI. */
EXPORT bool _ZNSt8ios_base15sync_with_stdioEb(bool sync) {
    enum { STREAM_BUFFER = 30, PUT_AREA = 4 };
    bool was_synced = NEXT(_ZNSt8ios_base15sync_with_stdioEb)(sync);
    void ***cout = dlsym(RTLD_DEFAULT, "_ZSt4cout");
    if (cout && !sync) world()->cout_pointers = (uintptr_t)(cout[STREAM_BUFFER] + PUT_AREA);
    return was_synced;
}

/* std::streambuf::in_avail. For `cin` on Windows it counts the rest of the typed line. */
EXPORT long _ZNSt15basic_streambufIcSt11char_traitsIcEE8in_availEv(void *buffer) {
    enum { STREAM_BUFFER = 31 };
    long count = NEXT(_ZNSt15basic_streambufIcSt11char_traitsIcEE8in_availEv)(buffer);
    void **cin = dlsym(RTLD_DEFAULT, "_ZSt3cin");
    bool is_console = !count && cin && cin[STREAM_BUFFER] == buffer && isatty(STDIN_FILENO);
    return is_console && helps_with(DISCARDED_INPUT) ? stdin->_IO_read_end - stdin->_IO_read_ptr : count;
}

static bool discards_typed_line(FILE *stream) {
    return stream == stdin && isatty(STDIN_FILENO) && helps_with(DISCARDED_INPUT);
}

EXPORT int fflush(FILE *stream) {
    if (!discards_typed_line(stream)) return NEXT(fflush)(stream);
    __fpurge(stdin);
    return 0;
}

EXPORT void rewind(FILE *stream) {
    if (discards_typed_line(stream)) __fpurge(stdin);
    NEXT(rewind)(stream);
}

static void show(const char *text) {
    fputs(text, stdout);
    fflush(stdout);
}

static void await_key(void) {
    struct termios before, single_keys;
    char key[8];
    tcgetattr(STDIN_FILENO, &before);
    single_keys = before;
    single_keys.c_lflag &= ~(ICANON | ECHO);
    single_keys.c_cc[VMIN] = 1;
    tcsetattr(STDIN_FILENO, TCSANOW, &single_keys);
    while (read(STDIN_FILENO, key, sizeof key) < 0 && errno == EINTR) continue;
    tcsetattr(STDIN_FILENO, TCSANOW, &before);
}

static bool starts_with_word(const char *command, const char *word) {
    size_t length = strlen(word);
    return !strncasecmp(command, word, length) && strchr(" \t>&|;", command[length]);
}

/* Does what one command would do in a Windows console, if it is one that we know. */
static bool act_as_windows(const char *command) {
    static const char *const invisible[] = {"color", "chcp", "title", "mode", "timeout", "start", "echo off"};
    /* With its output piped, a program has no window to clear or to keep open. */
    bool has_window = isatty(STDOUT_FILENO);
    if (starts_with_word(command, "cls") || starts_with_word(command, "clear")) {
        if (has_window) show("\033[H\033[2J");
        return true;
    }
    if (starts_with_word(command, "pause")) {
        if (!has_window) return true;
        bool silent = command[strcspn(command, ">&")] == '>';
        show(silent ? "" : "Press any key to continue . . . ");
        await_key();
        show(silent ? "" : "\n");
        return true;
    }
    if (starts_with_word(command, "echo.")) {
        show("\n");
        return true;
    }
    for (size_t i = 0; i < sizeof invisible / sizeof *invisible; i++)
        if (starts_with_word(command, invisible[i])) return true;
    return false;
}

/* The shell's name for a command on files that only Windows has. */
static const char *shell_name(const char *command) {
    static const char *const names[][2] = {
        {"del", "rm -f"}, {"erase", "rm -f"}, {"copy", "cp"},     {"move", "mv"},
        {"ren", "mv"},    {"rename", "mv"},   {"md", "mkdir -p"}, {"type", "cat"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (starts_with_word(command, names[i][0])) return names[i][1];
    return 0;
}

EXPORT int system(const char *command) {
    if (command && !strcmp(command, "clear")) return !act_as_windows(command);
    while (command && world()->windows_console) {
        command += strspn(command, " \t@&");
        if (!act_as_windows(command)) break;
        helps_with(CONSOLE_COMMAND);
        command = strchr(command, '&');
        if (!command) return 0;
    }
    const char *name = command ? shell_name(command) : 0;
    if (!name || !helps_with(CONSOLE_COMMAND)) return NEXT(system)(command);
    char translated[strlen(name) + strlen(command) + 1];
    sprintf(translated, "%s%s", name, command + strcspn(command, " \t"));
    for (char *backslash = translated; (backslash = strchr(backslash, '\\'));) *backslash = '/';
    return NEXT(system)(translated);
}
