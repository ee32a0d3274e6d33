/* Stands in for <conio.h>. */
#ifndef TTYGRADE_CONIO_H
#define TTYGRADE_CONIO_H
#pragma GCC system_header

#include <ttygrade-keys.h>

#define _getch ttygrade_getch
#define getch ttygrade_getch
#define _getche ttygrade_getche
#define getche ttygrade_getche
#define _kbhit ttygrade_kbhit
#define kbhit ttygrade_kbhit
#define _putch putchar
#define putch putchar
#define _cprintf printf
#define cprintf printf
#define _cputs(text) fputs(text, stdout)
#define _ungetch(key) (ttygrade_next_key = (key))
#define ungetch _ungetch

#endif
