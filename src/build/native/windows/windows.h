/* Stands in for the console's part of <windows.h>, with ANSI codes. */
#ifndef TTYGRADE_WINDOWS_H
#define TTYGRADE_WINDOWS_H
#pragma GCC system_header

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <ttygrade-keys.h>

typedef int BOOL, INT, LONG, INT32, HRESULT;
typedef char CHAR, TCHAR, *LPSTR, *LPTSTR;
typedef const char *LPCSTR, *LPCTSTR;
typedef short SHORT, INT16;
typedef unsigned char BYTE, BOOLEAN;
typedef unsigned short WORD;
typedef unsigned UINT;
typedef unsigned long DWORD, *LPDWORD, SIZE_T, DWORD_PTR, ULONG_PTR;
typedef unsigned long long ULONGLONG;
typedef long long LONGLONG, INT64;
typedef unsigned long long UINT64, DWORD64;
typedef unsigned ULONG, UINT32, COLORREF;
typedef unsigned short USHORT, UINT16;
typedef unsigned char UCHAR, UINT8;
typedef float FLOAT;
typedef wchar_t WCHAR, *LPWSTR;
typedef const wchar_t *LPCWSTR;
typedef void *HANDLE, *HWND, *LPVOID, *PVOID;
#ifndef WIN32_LEAN_AND_MEAN
typedef unsigned char boolean;
#endif
typedef union _LARGE_INTEGER { struct { UINT LowPart; LONG HighPart; }; LONGLONG QuadPart; } LARGE_INTEGER;
typedef struct tagRECT { LONG left, top, right, bottom; } RECT;
typedef struct tagPOINT { LONG x, y; } POINT;
typedef struct _FILETIME { DWORD dwLowDateTime, dwHighDateTime; } FILETIME;
typedef struct _SYSTEMTIME {
    WORD wYear, wMonth, wDayOfWeek, wDay, wHour, wMinute, wSecond, wMilliseconds;
} SYSTEMTIME, *LPSYSTEMTIME;
typedef struct _COORD { SHORT X, Y; } COORD;
typedef struct _SMALL_RECT { SHORT Left, Top, Right, Bottom; } SMALL_RECT;
typedef struct _CHAR_INFO {
    union { WCHAR UnicodeChar; CHAR AsciiChar; } Char;
    WORD Attributes;
} CHAR_INFO;
typedef struct _CONSOLE_CURSOR_INFO { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;
typedef struct _CONSOLE_SCREEN_BUFFER_INFO {
    COORD dwSize, dwCursorPosition;
    WORD wAttributes;
    SMALL_RECT srWindow;
    COORD dwMaximumWindowSize;
} CONSOLE_SCREEN_BUFFER_INFO, *PCONSOLE_SCREEN_BUFFER_INFO;
typedef struct _CONSOLE_FONT_INFOEX {
    DWORD cbSize, nFont;
    COORD dwFontSize;
    UINT FontFamily, FontWeight;
    WCHAR FaceName[32];
} CONSOLE_FONT_INFOEX;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define VOID void
#define WINAPI
#define ZeroMemory(place, size) memset(place, 0, size)
#define MAX_PATH 260
#define TEXT(text) text
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define STD_ERROR_HANDLE ((DWORD)-12)
#define CP_UTF8 65001
#define RGB(red, green, blue) ((COLORREF)((red) | (green) << 8 | (blue) << 16))
#define GWL_STYLE (-16)
#define WS_MAXIMIZEBOX 0x10000
#define WS_MINIMIZEBOX 0x20000
#define WS_SIZEBOX 0x40000
#define SW_SHOW 5
#define SW_MAXIMIZE 3
#define SW_SHOWMAXIMIZED 3
#define CP_ACP 0
#define MB_OK 0
#define MB_ICONERROR 0x10
#define MB_ICONWARNING 0x30
#define MB_ICONINFORMATION 0x40
#define VK_LBUTTON 0x01
#define VK_RBUTTON 0x02
#define VK_BACK 0x08
#define VK_TAB 0x09
#define VK_RETURN 0x0D
#define VK_SHIFT 0x10
#define VK_CONTROL 0x11
#define VK_MENU 0x12
#define VK_CAPITAL 0x14
#define VK_ESCAPE 0x1B
#define VK_SPACE 0x20
#define VK_PRIOR 0x21
#define VK_NEXT 0x22
#define VK_END 0x23
#define VK_HOME 0x24
#define VK_LEFT 0x25
#define VK_UP 0x26
#define VK_RIGHT 0x27
#define VK_DOWN 0x28
#define VK_INSERT 0x2D
#define VK_DELETE 0x2E
enum { VK_LSHIFT = 0xA0, VK_RSHIFT, VK_LCONTROL, VK_RCONTROL };
enum { VK_NUMPAD0 = 0x60, VK_NUMPAD1, VK_NUMPAD2, VK_NUMPAD3, VK_NUMPAD4 };
enum { VK_NUMPAD5 = 0x65, VK_NUMPAD6, VK_NUMPAD7, VK_NUMPAD8, VK_NUMPAD9 };
enum { VK_F1 = 0x70, VK_F2, VK_F3, VK_F4, VK_F5, VK_F6, VK_F7, VK_F8, VK_F9, VK_F10, VK_F11, VK_F12 };
#define FF_DONTCARE 0
#define FW_NORMAL 400
#define FW_BOLD 700
#define FOREGROUND_BLUE 0x01
#define FOREGROUND_GREEN 0x02
#define FOREGROUND_RED 0x04
#define FOREGROUND_INTENSITY 0x08
#define BACKGROUND_BLUE 0x10
#define BACKGROUND_GREEN 0x20
#define BACKGROUND_RED 0x40
#define BACKGROUND_INTENSITY 0x80
#define COMMON_LVB_REVERSE_VIDEO 0x4000
#define COMMON_LVB_UNDERSCORE 0x8000
#define ENABLE_PROCESSED_INPUT 1
#define ENABLE_LINE_INPUT 2
#define ENABLE_ECHO_INPUT 4
#define ENABLE_QUICK_EDIT_MODE 0x40
#define ENABLE_EXTENDED_FLAGS 0x80
#define ENABLE_PROCESSED_OUTPUT 1
#define ENABLE_WRAP_AT_EOL_OUTPUT 2
#define DISABLE_NEWLINE_AUTO_RETURN 8
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4

static __inline__ void Sleep(DWORD milliseconds) { ttygrade_Sleep(milliseconds); }

struct ttygrade_time { long seconds, nanoseconds; };
int ttygrade_clock(int, struct ttygrade_time *) __asm__("clock_gettime");

/* A Windows console has no buffer, so a frame is on the screen while its program watches the clock. */
static __inline__ ULONGLONG GetTickCount64(void) {
    struct ttygrade_time now;
    fflush(stdout);
    ttygrade_clock(0, &now);
    return now.seconds * 1000ull + now.nanoseconds / 1000000;
}
static __inline__ DWORD GetTickCount(void) { return (unsigned)GetTickCount64(); }
#define timeGetTime GetTickCount

static __inline__ BOOL QueryPerformanceCounter(LARGE_INTEGER *count) {
    struct ttygrade_time now;
    ttygrade_clock(0, &now);
    count->QuadPart = now.seconds * 1000000ll + now.nanoseconds / 1000;
    return TRUE;
}
static __inline__ BOOL QueryPerformanceFrequency(LARGE_INTEGER *count) {
    count->QuadPart = 1000000;
    return TRUE;
}

/* The calendar's parts, as <time.h> has them. The world's time zone is UTC. */
struct ttygrade_date { int second, minute, hour, day, month, year, weekday; };
struct ttygrade_date *ttygrade_calendar(const long *) __asm__("gmtime");

static __inline__ void GetSystemTime(SYSTEMTIME *time) {
    long seconds = GetTickCount64() / 1000;
    struct ttygrade_date *now = ttygrade_calendar(&seconds);
    time->wYear = now->year + 1900, time->wMonth = now->month + 1, time->wDay = now->day;
    time->wDayOfWeek = now->weekday;
    time->wHour = now->hour, time->wMinute = now->minute, time->wSecond = now->second;
    time->wMilliseconds = GetTickCount64() % 1000;
}
#define GetLocalTime GetSystemTime

/* In tenths of a microsecond since 1601. */
static __inline__ void GetSystemTimeAsFileTime(FILETIME *time) {
    ULONGLONG ticks = (GetTickCount64() + 11644473600000ull) * 10000;
    time->dwLowDateTime = (unsigned)ticks, time->dwHighDateTime = ticks >> 32;
}

#include <ttygrade-events.h>

#define ExitProcess exit
int GetCurrentProcessId(void) __asm__("getpid");

static __inline__ HANDLE GetStdHandle(DWORD which) { return (HANDLE)which; }

static __inline__ BOOL WriteConsoleA(HANDLE console, const void *text, DWORD count, LPDWORD written,
                                     void *reserved) {
    if (written) *written = count;
    return fwrite(text, 1, count, stdout) == count;
}
#define WriteConsole WriteConsoleA

int ttygrade_putwchar(wchar_t) __asm__("putwchar");
static __inline__ BOOL WriteConsoleW(HANDLE console, const void *text, DWORD count, LPDWORD written,
                                     void *reserved) {
    DWORD at;
    if (written) *written = count;
    for (at = 0; at < count; at++) ttygrade_putwchar(((const wchar_t *)text)[at]);
    return TRUE;
}

static __inline__ BOOL SetConsoleTextAttribute(HANDLE console, WORD colours) {
    fputs("\033[0m", stdout);
    if ((colours & 15) != 7) printf("\033[%dm", 30 + ttygrade_colour(colours));
    if (colours & 0xf0) printf("\033[%dm", 40 + ttygrade_colour(colours >> 4));
    return TRUE;
}

static __inline__ BOOL SetConsoleCursorPosition(HANDLE console, COORD place) {
    return printf("\033[%d;%dH", place.Y + 1, place.X + 1) > 0;
}

static __inline__ BOOL GetConsoleCursorInfo(HANDLE console, CONSOLE_CURSOR_INFO *cursor) {
    cursor->dwSize = 25;
    cursor->bVisible = TRUE;
    return TRUE;
}

static __inline__ BOOL SetConsoleCursorInfo(HANDLE console, const CONSOLE_CURSOR_INFO *cursor) {
    return fputs(cursor->bVisible ? "\033[?25h" : "\033[?25l", stdout) >= 0;
}

/* Always a fresh console of 120 by 30: asking the terminal would take keys from the program. */
static __inline__ BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *info) {
    CONSOLE_SCREEN_BUFFER_INFO fresh = {{120, 30}, {0, 0}, 7, {0, 0, 119, 29}, {120, 30}};
    *info = fresh;
    return TRUE;
}

static __inline__ COORD GetLargestConsoleWindowSize(HANDLE console) {
    COORD size = {120, 30};
    return size;
}

/* Programs use this to clear the screen or a line, or to draw a wall. */
static __inline__ BOOL FillConsoleOutputCharacter(HANDLE console, TCHAR fill, DWORD count, COORD from,
                                                  LPDWORD written) {
    if (written) *written = count;
    if (count > 120 && from.X == 0 && from.Y == 0) return fputs("\033[2J", stdout) >= 0;
    printf("\0337\033[%d;%dH", from.Y + 1, from.X + 1);
    if (count > 120) fputs("\033[J", stdout);
    else if (fill == ' ' && count) printf("\033[%luX", count);
    else while (count--) putchar(fill);
    return fputs("\0338", stdout) >= 0;
}
#define FillConsoleOutputCharacterA FillConsoleOutputCharacter

/* These two write to cells, and leave the cursor where it is. */
static __inline__ BOOL WriteConsoleOutputCharacterA(HANDLE console, const char *text, DWORD count, COORD from,
                                                    LPDWORD written) {
    DWORD at;
    if (written) *written = count;
    printf("\0337\033[%d;%dH", from.Y + 1, from.X + 1);
    for (at = 0; at < count; at++) putchar(text[at] ? text[at] : ' ');
    return fputs("\0338", stdout) >= 0;
}
#define WriteConsoleOutputCharacter WriteConsoleOutputCharacterA

static __inline__ BOOL WriteConsoleOutputA(HANDLE console, const CHAR_INFO *cells, COORD size, COORD from,
                                           SMALL_RECT *region) {
    int x, y, colours = -1;
    fputs("\0337", stdout);
    for (y = 0; region->Top + y <= region->Bottom && from.Y + y < size.Y; y++) {
        printf("\033[%d;%dH", region->Top + y + 1, region->Left + 1);
        for (x = 0; region->Left + x <= region->Right && from.X + x < size.X; x++) {
            const CHAR_INFO *cell = &cells[(from.Y + y) * size.X + from.X + x];
            if (cell->Attributes != colours) SetConsoleTextAttribute(console, colours = cell->Attributes);
            putchar(cell->Char.AsciiChar ? cell->Char.AsciiChar : ' ');
        }
    }
    return fputs("\0338", stdout) >= 0;
}
#define WriteConsoleOutput WriteConsoleOutputA

static __inline__ BOOL GetConsoleMode(HANDLE console, LPDWORD mode) {
    *mode = ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    return TRUE;
}

/* These change nothing that a terminal's text would show. */
#define TTYGRADE_IGNORED(name, parameters) static __inline__ BOOL name parameters { return TRUE; }
TTYGRADE_IGNORED(FillConsoleOutputAttribute, (HANDLE a, WORD b, DWORD c, COORD d, LPDWORD e))
TTYGRADE_IGNORED(SetConsoleMode, (HANDLE a, DWORD b))
TTYGRADE_IGNORED(SetConsoleCP, (UINT a))
TTYGRADE_IGNORED(SetConsoleOutputCP, (UINT a))
TTYGRADE_IGNORED(SetConsoleTitle, (const void *a))
TTYGRADE_IGNORED(SetConsoleTitleA, (const void *a))
TTYGRADE_IGNORED(SetConsoleTitleW, (const void *a))
TTYGRADE_IGNORED(SetConsoleScreenBufferSize, (HANDLE a, COORD b))
TTYGRADE_IGNORED(SetConsoleWindowInfo, (HANDLE a, BOOL b, const SMALL_RECT *c))
TTYGRADE_IGNORED(FlushConsoleInputBuffer, (HANDLE a))
TTYGRADE_IGNORED(ShowWindow, (HWND a, int b))
TTYGRADE_IGNORED(GetWindowLong, (HWND a, int b))
TTYGRADE_IGNORED(SetWindowLong, (HWND a, int b, LONG c))
TTYGRADE_IGNORED(SetConsoleCtrlHandler, (BOOL (*a)(DWORD), BOOL b))
TTYGRADE_IGNORED(OutputDebugString, (const void *a))
#define OutputDebugStringA OutputDebugString
#define OutputDebugStringW OutputDebugString
TTYGRADE_IGNORED(MoveWindow, (HWND a, int b, int c, int d, int e, BOOL f))
TTYGRADE_IGNORED(GetWindowRect, (HWND a, RECT *b))
TTYGRADE_IGNORED(GetCurrentConsoleFontEx, (HANDLE a, BOOL b, CONSOLE_FONT_INFOEX *c))
TTYGRADE_IGNORED(SetCurrentConsoleFontEx, (HANDLE a, BOOL b, CONSOLE_FONT_INFOEX *c))
TTYGRADE_IGNORED(Beep, (DWORD a, DWORD b))
TTYGRADE_IGNORED(MessageBeep, (UINT a))
TTYGRADE_IGNORED(MessageBox, (HWND a, const void *b, const void *c, UINT d))
#define MessageBoxA MessageBox
#define MessageBoxW MessageBox
#define PlaySound(sound, module, flags) TRUE
static __inline__ HWND GetConsoleWindow(void) { return NULL; }
static __inline__ UINT GetConsoleOutputCP(void) { return CP_UTF8; }
#define GetConsoleCP GetConsoleOutputCP
static __inline__ DWORD GetLastError(void) { return 0; }

#endif
