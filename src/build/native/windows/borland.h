/* What the <conio.h> and <dos.h> of Borland's compilers have. The names are given as crt.h's are. */
#ifndef TTYGRADE_BORLAND_H
#define TTYGRADE_BORLAND_H
#pragma GCC system_header

#include <ttygrade-crt.h>

/* Where the cursor was last sent. Asking the terminal would take keys from the program. */
__attribute__((weak)) int ttygrade_column = 1, ttygrade_row = 1;

#define ttygrade_wherex() (ttygrade_column + 0)
#define ttygrade_wherey() (ttygrade_row + 0)
#define ttygrade_cputs(text) fputs(text, stdout)
#define ttygrade_cscanf scanf
#define ttygrade_delay ttygrade_Sleep
#define ttygrade_randomize ttygrade_sranddev
#define ttygrade_sound(hertz) ((void)(hertz))
#define ttygrade_nosound() ((void)0)
#define ttygrade_textmode(mode) ((void)0)
#define ttygrade_clreol() fputs("\033[K", stdout)
#define ttygrade_highvideo() fputs("\033[1m", stdout)
#define ttygrade_lowvideo() fputs("\033[22m", stdout)
#define ttygrade_normvideo() fputs("\033[0m", stdout)
#define ttygrade_setcursortype(shape) fputs((shape) ? "\033[?25h" : "\033[?25l", stdout)

TTYGRADE_FUNCTION void ttygrade_gotoxy(int column, int row) {
    printf("\033[%d;%dH", ttygrade_row = row, ttygrade_column = column);
}
TTYGRADE_FUNCTION void ttygrade_clrscr(void) {
    ttygrade_row = ttygrade_column = 1;
    fputs("\033[H\033[2J", stdout);
}

TTYGRADE_FUNCTION void ttygrade_textcolor(int bits) { printf("\033[%dm", 30 + ttygrade_colour(bits)); }
TTYGRADE_FUNCTION void ttygrade_textbackground(int bits) { printf("\033[%dm", 40 + ttygrade_colour(bits)); }
TTYGRADE_FUNCTION void ttygrade_textattr(int bits) {
    ttygrade_textcolor(bits);
    ttygrade_textbackground(bits >> 4 & 7);
}

#endif
