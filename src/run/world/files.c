/* Files as Windows finds and reads them: names in any case and with backslashes, and text mode. */

#include "world.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static long look_up(const char *path, struct stat *file) {
    return kernel(SYS_newfstatat, AT_FDCWD, (long)path, (long)file, 0, 0, 0);
}

static bool is_missing(const char *path) { return look_up(path, &(struct stat){0}) == -ENOENT; }

static int open_plainly(const char *path, int flags) {
    return kernel(SYS_openat, AT_FDCWD, (long)path, flags | O_CLOEXEC, 0, 0, 0);
}

/* Gives `name`, which ends `path`, the case of its namesake in the folder. Of several, that is the
   last in the alphabet, whatever order the disk has them in. */
static void match_case(char *path, char *name) {
    char first = *name, entries[4096] __attribute__((aligned(8)));
    *name = 0;
    int folder = open_plainly(name == path ? "." : path, O_RDONLY | O_DIRECTORY);
    *name = first;
    if (folder < 0) return;
    bool is_found = false;
    for (long size; (size = kernel(SYS_getdents64, folder, (long)entries, sizeof entries, 0, 0, 0)) > 0;) {
        for (struct dirent64 *entry = (void *)entries; (char *)entry < entries + size;
             entry = (void *)((char *)entry + entry->d_reclen)) {
            if (strcasecmp(entry->d_name, name) || (is_found && strcmp(entry->d_name, name) < 0)) continue;
            strcpy(name, entry->d_name);
            is_found = true;
        }
    }
    close(folder);
}

/* Spells the path as Windows would read it. Says whether all its folders are there. */
static bool respell(const char *path, char *found) {
    bool has_folders = true;
    size_t at = 0;
    while (path[at]) {
        size_t length = strcspn(path + at, "/\\");
        memcpy(found + at, path + at, length);
        found[at + length] = 0;
        if (length && is_missing(found)) match_case(found, found + at);
        at += length;
        if (!path[at]) break;
        has_folders &= !length || !is_missing(found);
        found[at++] = '/';
    }
    found[at] = 0;
    return has_folders;
}

static bool is_on_own_computer(const char *path) {
    bool has_drive = *path && path[1] == ':' && (path[2] == '\\' || path[2] == '/');
    return has_drive || !strncmp(path, "/Users/", 7) || !strncmp(path, "/home/", 6);
}

/* The file that the path means on its author's computer. */
static const char *find(const char *path, char found[PATH_MAX]) {
    /* The headers promise a path, but the real functions take NULL too. */
    const char *volatile given = path;
    if (!world()->windows_console || !given || strlen(path) >= PATH_MAX) return path;
    bool is_own = is_on_own_computer(path);
    if ((*path == '/' && !is_own && !strchr(path, '\\')) || !is_missing(path)) return path;
    if (respell(path, found) || !is_own) return strcmp(found, path) && helps_with(FILE_NAME) ? found : path;
    /* The run's folder stands for the project's, so the longest end of the path that fits in it counts. */
    const char *end = path;
    do {
        end += strcspn(end, "/\\");
        end += strspn(end, "/\\");
    } while (!respell(end, found));
    return helps_with(OWN_PATH) ? found : path;
}
#define FIND(path) find(path, (char[PATH_MAX]){0})

/* A program that is right on Linux may read any file without "b", so binary data is left alone. */
static bool is_windows_text(const unsigned char *bytes, size_t size) {
    if (!memmem(bytes, size, "\r\n", 2)) return false;
    for (size_t at = 0; at < size; at++)
        if (bytes[at] < '\a' || (bytes[at] > '\r' && bytes[at] < '\032')) return false;
    return true;
}

static void write_without_returns(int file, const char *text, size_t size) {
    char block[4096];
    size_t used = 0;
    /* Old editors end a file with Ctrl-Z. */
    size -= text[size - 1] == '\032';
    for (size_t at = 0; at < size; at++) {
        if (text[at] != '\r' || at + 1 == size || text[at + 1] != '\n') block[used++] = text[at];
        if (used < sizeof block && at + 1 < size) continue;
        if (write(file, block, used) < 0) return;
        used = 0;
    }
}

/* For a file that the run was given, with CRLF, a nameless copy with LF. If the file is to be changed
   it gets LF itself, since what is written to it will have LF too. Otherwise -1. */
static int text_copy(const char *path, const char *mode) {
    struct stat file;
    if (!world()->windows_console || !path || *mode == 'w' || strchr(mode, 'b')) return -1;
    if (look_up(path, &file) || file.st_mtime != GIVEN_TIME || !S_ISREG(file.st_mode)) return -1;
    bool is_changed = *mode == 'a' || strchr(mode, '+');
    int original = open_plainly(path, is_changed ? O_RDWR : O_RDONLY), copy = -1;
    if (original < 0) return -1;
    void *bytes = mmap(0, file.st_size, PROT_READ, MAP_SHARED, original, 0);
    if (bytes != MAP_FAILED && is_windows_text(bytes, file.st_size) && helps_with(TEXT_MODE)) {
        if (!is_changed) copy = memfd_create("text", MFD_CLOEXEC);
        write_without_returns(is_changed ? original : copy, bytes, file.st_size);
        if (is_changed) kernel(SYS_ftruncate, original, lseek(original, 0, SEEK_CUR), 0, 0, 0, 0);
    }
    if (bytes != MAP_FAILED) munmap(bytes, file.st_size);
    close(original);
    return copy;
}

/* Opens a stream with `call`, which names the file as `name`. */
#define OPEN_STREAM(call)                                                                 \
    const char *name = FIND(path);                                                        \
    char copy_name[32];                                                                   \
    int copy = is_random_device(path) ? open_random_device() : text_copy(name, mode);     \
    if (copy < 0) return call;                                                            \
    snprintf(copy_name, sizeof copy_name, "/proc/self/fd/%d", copy);                      \
    name = copy_name;                                                                     \
    FILE *opened = call;                                                                  \
    close(copy);                                                                          \
    return opened

EXPORT FILE *fopen(const char *path, const char *mode) { OPEN_STREAM(NEXT(fopen)(name, mode)); }
EXPORT FILE *fopen64(const char *path, const char *mode) { OPEN_STREAM(NEXT(fopen64)(name, mode)); }
EXPORT FILE *freopen(const char *path, const char *mode, FILE *stream) {
    OPEN_STREAM(NEXT(freopen)(name, mode, stream));
}

#define REPLACE_OPEN(name)                                                                          \
    EXPORT int name(const char *path, int flags, ...) {                                             \
        va_list list;                                                                               \
        va_start(list, flags);                                                                      \
        mode_t mode = va_arg(list, mode_t);                                                         \
        va_end(list);                                                                               \
        return is_random_device(path) ? open_random_device() : NEXT(name)(FIND(path), flags, mode); \
    }
REPLACE_OPEN(open)
REPLACE_OPEN(open64)

EXPORT int access(const char *path, int mode) { return NEXT(access)(FIND(path), mode); }
EXPORT int chdir(const char *path) { return NEXT(chdir)(FIND(path)); }
EXPORT int mkdir(const char *path, mode_t mode) { return NEXT(mkdir)(FIND(path), mode); }
EXPORT DIR *opendir(const char *path) { return NEXT(opendir)(FIND(path)); }
EXPORT int remove(const char *path) { return NEXT(remove)(FIND(path)); }
EXPORT int unlink(const char *path) { return NEXT(unlink)(FIND(path)); }
EXPORT int stat(const char *path, struct stat *file) { return fstatat(AT_FDCWD, FIND(path), file, 0); }
EXPORT int rename(const char *from, const char *to) { return move_file(NEXT(rename), FIND(from), FIND(to)); }
