/* The console's input as events, for <windows.h>. A terminal tells of presses alone. */
#ifndef TTYGRADE_EVENTS_H
#define TTYGRADE_EVENTS_H
#pragma GCC system_header

typedef struct _KEY_EVENT_RECORD {
    BOOL bKeyDown;
    WORD wRepeatCount, wVirtualKeyCode, wVirtualScanCode;
    union { WCHAR UnicodeChar; CHAR AsciiChar; } uChar;
    DWORD dwControlKeyState;
} KEY_EVENT_RECORD;
typedef struct _INPUT_RECORD {
    WORD EventType;
    union { KEY_EVENT_RECORD KeyEvent; } Event;
} INPUT_RECORD, *PINPUT_RECORD;

#define KEY_EVENT 1
#define MOUSE_EVENT 2
#define WINDOW_BUFFER_SIZE_EVENT 4
#define ENABLE_WINDOW_INPUT 8
#define ENABLE_MOUSE_INPUT 0x10
#define INFINITE 0xFFFFFFFF
#define WAIT_OBJECT_0 0
#define WAIT_TIMEOUT 258

/* An event that has been peeked at, and is still to be read. */
__attribute__((weak)) INPUT_RECORD ttygrade_next_event = {0};

/* Waits for a key, and gives its virtual code. */
static __inline__ int ttygrade_virtual_key(int *character) {
    /* The second codes of the keys from VK_PRIOR to VK_DOWN. */
    const char *moves = "IQOGKHMP", *move;
    int second, typed = *character = ttygrade_getch();
    if (typed && typed != 224) return toupper(typed);
    *character = 0;
    second = ttygrade_getch();
    move = strchr(moves, second);
    if (move) return VK_PRIOR + (int)(move - moves);
    return second == 82 ? VK_INSERT : second == 83 ? VK_DELETE : VK_F1 + second - (second < 133 ? 59 : 123);
}

static __inline__ BOOL ttygrade_take_event(BOOL waits) {
    KEY_EVENT_RECORD *key = &ttygrade_next_event.Event.KeyEvent;
    int character;
    if (ttygrade_next_event.EventType) return TRUE;
    if (!waits && !ttygrade_kbhit()) return FALSE;
    key->wVirtualKeyCode = ttygrade_virtual_key(&character);
    key->uChar.UnicodeChar = character;
    key->bKeyDown = key->wRepeatCount = 1;
    ttygrade_next_event.EventType = character == EOF ? 0 : KEY_EVENT;
    return character != EOF;
}

static __inline__ BOOL PeekConsoleInputA(HANDLE console, INPUT_RECORD *events, DWORD room, LPDWORD count) {
    if ((*count = ttygrade_take_event(FALSE))) *events = ttygrade_next_event;
    return TRUE;
}

static __inline__ BOOL ReadConsoleInputA(HANDLE console, INPUT_RECORD *events, DWORD room, LPDWORD count) {
    if ((*count = ttygrade_take_event(TRUE))) *events = ttygrade_next_event;
    ttygrade_next_event.EventType = 0;
    return *count != 0;
}
#define PeekConsoleInput PeekConsoleInputA
#define PeekConsoleInputW PeekConsoleInputA
#define ReadConsoleInput ReadConsoleInputA
#define ReadConsoleInputW ReadConsoleInputA

static __inline__ BOOL GetNumberOfConsoleInputEvents(HANDLE console, LPDWORD count) {
    *count = ttygrade_take_event(FALSE);
    return TRUE;
}

/* The keyboard is the only object that there is to wait for. */
static __inline__ DWORD WaitForSingleObject(HANDLE console, DWORD milliseconds) {
    struct ttygrade_modes saved;
    struct pollfd input = {0, POLLIN, 0};
    int is_raw = ttygrade_enter_raw(&saved);
    int is_ready = ttygrade_next_event.EventType || ttygrade_next_key != -1 || poll(&input, 1, (int)milliseconds) > 0;
    if (is_raw) ttygrade_set_modes(0, 0, &saved);
    return is_ready ? WAIT_OBJECT_0 : WAIT_TIMEOUT;
}

/* A terminal tells of no release. So a key is down until the program has seen that, or has asked
   twice about another key, which shows that its loop has no use for this one. */
__attribute__((weak)) int ttygrade_key_down;
__attribute__((weak)) char ttygrade_asked_about[256];

static __inline__ SHORT GetAsyncKeyState(int key) {
    int character;
    if (ttygrade_key_down && ttygrade_asked_about[key & 255]++) ttygrade_key_down = 0;
    if (!ttygrade_key_down && ttygrade_kbhit()) {
        ttygrade_key_down = ttygrade_virtual_key(&character);
        memset(ttygrade_asked_about, 0, sizeof ttygrade_asked_about);
        ttygrade_asked_about[key & 255] = 1;
    }
    if (!key || ttygrade_key_down != key) return 0;
    ttygrade_key_down = 0;
    return -32767;
}
#define GetKeyState GetAsyncKeyState

#endif
