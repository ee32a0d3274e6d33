/* Stands in for <io.h>, <direct.h> and <dir.h>. */
#ifndef TTYGRADE_IO_H
#define TTYGRADE_IO_H
#pragma GCC system_header

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define _access access
#define _chdir chdir
#define _getcwd getcwd
#define _isatty isatty
/* With or without the mode, which Windows has no use for. */
#define mkdir(path, ...) mkdir(path, 0777)
#define _mkdir mkdir
#define _rmdir rmdir

#define _O_TEXT 0x4000
#define _O_BINARY 0x8000
#define _O_WTEXT 0x10000
#define _O_U16TEXT 0x20000
#define _O_U8TEXT 0x40000

/* Wide characters reach the console as they are in any mode. */
static __inline__ int _setmode(int file, int mode) { return _O_TEXT; }

#endif
