/* Stands in for <tchar.h>, with narrow characters. */
#pragma GCC system_header

#include <stdio.h>

#define _tmain main
#define _TCHAR char
#define _T(text) text
#define _TEXT(text) text
#define _tprintf printf
#define _tprintf_s printf
#define _tscanf scanf
#define _tcslen __builtin_strlen
#define _tcscmp __builtin_strcmp
#define _tcscpy __builtin_strcpy

#ifndef TTYGRADE_WINDOWS_H
typedef char TCHAR;
#endif
