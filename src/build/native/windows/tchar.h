/* Stands in for <tchar.h>, with narrow characters. */
#pragma GCC system_header

#include <stdio.h>

#define _tmain main
#define _TCHAR char
#define _T(text) text
#define _TEXT(text) text
#define _tprintf printf
