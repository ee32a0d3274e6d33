/* The first version of Landlock refuses to move a file to another folder, so it is copied there.
   Build tools get this file as a library of its own. */

#include "world.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_file(const char *from, const char *to) {
    struct stat file;
    if (lstat(from, &file) || !S_ISREG(file.st_mode)) return false;
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0) return false;
    unlink(to);
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file.st_mode & 0777);
    ssize_t sent = -1;
    while (copy >= 0 && (sent = sendfile(copy, source, 0, 1 << 30)) > 0) continue;
    if (copy >= 0) close(copy);
    close(source);
    return sent == 0;
}

int move_file(int (*rename_file)(const char *, const char *), const char *from, const char *to) {
    int result = rename_file(from, to);
    if (!result || errno != EXDEV) return result;
    if (copy_file(from, to)) return unlink(from);
    errno = EXDEV;
    return -1;
}

#ifdef FOR_TOOLS
EXPORT int rename(const char *from, const char *to) { return move_file(NEXT(rename), from, to); }
#endif
