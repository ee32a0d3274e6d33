//! Code that was written in Visual Studio or Code::Blocks.

use crate::building::dialects::both_build;
use crate::common::tiny::{Assignment, OK};

#[test]
fn conio_reads_single_keys_past_a_line_left_by_scanf() {
    let main = r#"#include <conio.h>
        #include <stdio.h>
        int main(void) {
            int n;
            printf("n? "); scanf("%d", &n);
            printf("key? "); printf("%d\n", getch());
            printf("arrow? "); n = _getch(); printf("%d %d\n", n, _getch());
            printf("hit? "); while (!kbhit()) {}
            printf("got %c\n", getch());
        }"#;
    let screen = "n? [[1]]\nkey? [[]]\n13\narrow? {{keys \"\\e[A\"}}\n224 72\nhit? [[q]]\ngot q\n";
    let assignment = Assignment::new().prints(screen);
    assignment.check(&[("main.c", main)]).passes().repaired(&["conio.h"]);
    assignment.check_with_clang(&[("main.cpp", main)]).passes().repaired(&["conio.h"]);
}

#[test]
fn windows_h_has_sleep_colours_the_cursor_and_max() {
    let main = r#"#include <Windows.h>
        #include <stdio.h>
        int read, ECHO;
        int main(void) {
            HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
            COORD top = {0, 0};
            DWORD before = GetTickCount();
            Sleep(600000);
            SetConsoleOutputCP(CP_UTF8);
            SetConsoleCursorPosition(console, top);
            SetConsoleTextAttribute(console, FOREGROUND_RED | FOREGROUND_INTENSITY);
            if (max(GetTickCount() - before, 1) >= 600000) puts("ok");
        }"#;
    both_build(&[("main.c", main)], &["windows.h", "`max`"]);
    Assignment::new().check(&[("main.cpp", main)]).passes();
}

#[test]
fn code_with_its_own_branch_for_linux_gets_no_stand_in() {
    let main = format!("#ifdef _WIN32\n#include <Windows.h>\n#endif\n{OK}");
    Assignment::new().check(&[("main.c", main)]).passes().repaired(&[]);
}

#[test]
fn the_secure_functions_take_their_sizes() {
    let main = r#"#include <stdio.h>
        int main(void) {
            char key, word[8], rest[8], line[32], digits[8];
            int n;
            printf_s("? ");
            scanf_s(" %c %s %d%% %[^]\n]", &key, 1, word, (unsigned)sizeof word, &n, rest, 8);
            strcpy_s(line, sizeof line, word);
            strcat_s(line, sizeof line, itoa(-n, digits, 10));
            printf("%c %s %s %d\n", key, line, rest, _strcmpi("A", "a"));
        }"#;
    let assignment = Assignment::new().prints("? [[k ann 12% a b]]\nk ann-12 a b 0\n");
    let names = ["`printf_s`", "`scanf_s`", "`strcpy_s`", "`strcat_s`", "`itoa`", "`_strcmpi`"];
    assignment.check(&[("main.c", main)]).passes().repaired(&names);
    assignment.check_with_clang(&[("main.cpp", main)]).passes().repaired(&names);
}

#[test]
fn in_cpp_an_arrays_size_may_be_left_out() {
    let main = "#include <stdio.h>\n\
                int main() { char a[4], b[4]; strcpy_s(a, \"o\"); sprintf_s(b, \"%sk\", a); puts(b); }";
    both_build(&[("main.cpp", main)], &["`strcpy_s`", "`sprintf_s`"]);
}

#[test]
fn a_students_own_function_is_not_replaced() {
    let main = "#include <stdio.h>\nint main(void) { if (getch() == 7) puts(\"ok\"); }";
    let files = [("main.c", main), ("keys.c", "int getch(void) { return 7; }")];
    Assignment::new().check(&files).passes().repaired(&[]);
}

#[test]
fn void_main_and_precompiled_headers_are_accepted() {
    let main = "#include \"pch.h\"\n#include \"stdafx.h\"\n#pragma warning(disable : 4996)\n\
                void main(void) { puts(\"ok\"); return; }";
    both_build(&[("main.cpp", main)], &["pch.h", "stdafx.h", "`void main`"]);
}

#[test]
fn void_main_ends_with_the_code_0_in_c_too() {
    let main = "#include <stdio.h>\nvoid main() { puts(\"ok\"); }";
    let checked = Assignment::new().prints("+++\nexit = 0\n+++\nok").check(&[("main.c", main)]);
    checked.passes().repaired(&["`void main`"]);
}

#[test]
fn fflush_discards_the_line_and_cls_and_pause_work() {
    let main = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            system("cls");
            printf("a? "); getchar(); fflush(stdin);
            printf("b? "); printf("%c\n", getchar());
            system("pause");
        }"#;
    let screen = "a? [[xyz]]\nb? [[k]]\nk\nPress any key to continue . . . [[]]\n";
    Assignment::new().prints(screen).check(&[("main.c", main)]).passes();
}

#[test]
fn a_spec_can_turn_the_help_off() {
    let strict = Assignment::with("[build]\nrepairs = false", "");
    strict.check(&[("main.c", format!("#include <conio.h>\n{OK}"))]).fails("build", "conio.h");
    let wrong_case = format!("#include \"A.h\"\n{OK}");
    strict.check(&[("main.c", &wrong_case[..]), ("a.h", "")]).fails("build", "A.h");
}

#[test]
fn a_console_projects_boilerplate_builds() {
    let main = r#"#include <windows.h>
        #include <tchar.h>
        #include <io.h>
        #include <crtdbg.h>
        __declspec(noinline) unsigned __int16 __cdecl one(void) { return 1; }
        int _tmain(void) {
            HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
            CONSOLE_FONT_INFOEX font;
            LARGE_INTEGER now;
            RECT window;
            char word[_MAX_PATH] = "OK\n";
            unsigned number;
            _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
            _setmode(1, _O_TEXT);
            SetConsoleTitle(_T("Game"));
            ZeroMemory(&font, sizeof font);
            SetCurrentConsoleFontEx(console, FALSE, &font);
            GetWindowRect(GetConsoleWindow(), &window);
            QueryPerformanceCounter(&now);
            SetWindowLong(GetConsoleWindow(), GWL_STYLE, ~WS_SIZEBOX);
            WriteConsoleW(console, L"o", 1, NULL, NULL);
            _strlwr_s(word, sizeof word);
            if (now.QuadPart && GetCurrentProcessId() && !rand_s(&number))
                WriteConsoleA(console, word + 1, 1 + one(), NULL, NULL);
            return 0;
        }"#;
    Assignment::new().check(&[("main.c", main)]).passes();
    Assignment::new().check_with_clang(&[("main.cpp", main)]).passes();
}

#[test]
fn an_exception_may_be_given_a_text() {
    let main = r#"#include <cstdio>
        #include <exception>
        int main() {
            try { throw std::exception("ok"); } catch (std::exception &e) { puts(e.what()); }
        }"#;
    both_build(&[("main.cpp", main)], &["`runtime_error`", "<stdexcept>"]);
}

#[test]
fn visual_studios_suffixes_maths_and_wmain_build() {
    let main = r#"#include <cmath>
        #include <cstdio>
        int wmain(int count, wchar_t **words) {
            if (count == 1 && words[0][0] && 30i32 + (1ui64 << 40) > 99i64 * std::sqrtf(std::powf(3, 2))) puts("ok");
            return 0;
        }"#;
    Assignment::new()
        .check(&[("main.cpp", main)])
        .passes()
        .repaired(&["suffixes", "`wmain`", "`sqrtf`", "`powf`"]);
}

#[test]
fn windows_h_has_the_date_and_the_state_of_keys() {
    let main = r#"#include <windows.h>
        #include <stdio.h>
        int main(void) {
            SYSTEMTIME now;
            GetLocalTime(&now);
            printf("%d-%d-%d? ", now.wYear, now.wMonth, now.wDay);
            while (!(GetAsyncKeyState(VK_LEFT) & 0x8000))
                if (GetAsyncKeyState('A')) puts("a");
            puts("left");
        }"#;
    let screen =
        "+++\nclock = 1700000000\n+++\n2023-11-14? {{keys a}}\na\n{{keys \"\\e[D\"}}\nleft";
    Assignment::new().prints(screen).check(&[("main.c", main)]).passes();
}

#[test]
fn borlands_console_functions_build() {
    let main = r#"#include <conio.h>
        #include <stdio.h>
        #include <stdlib.h>
        void main() {
            clrscr(); randomize(); textcolor(LIGHTRED + BLINK); gotoxy(1, 1); delay(500);
            if (random(6) < 6) cprintf("ok\r\n");
            getch();
        }"#;
    Assignment::new().check(&[("MAIN.C", main)]).passes();
    Assignment::new().check_with_clang(&[("main.cpp", main)]).passes();
}

#[test]
fn a_build_script_may_have_windows_line_ends() {
    let assignment = Assignment::with("[build]\ncommand = './build.sh'", "");
    let script = "\u{feff}#!/bin/sh\r\nset -e\r\ngcc main.c -o game\r\n";
    assignment.check(&[("main.c", OK), ("build.sh", script)]).passes().repaired(&["line ends"]);
}

#[test]
fn microsofts_cin_counts_the_typed_line_and_its_fine_clock_is_steady() {
    let main = r#"#include <chrono>
        #include <iostream>
        int main() {
            std::chrono::steady_clock::time_point start = std::chrono::high_resolution_clock::now();
            int n;
            std::cin >> n;
            std::cin.ignore(std::cin.rdbuf()->in_avail());
            std::cout << (char)std::cin.get();
        }"#;
    Assignment::new().prints("[[1 and more]]\n[[k]]\nk").check(&[("main.cpp", main)]).passes();
}

#[test]
fn the_older_names_of_microsofts_and_borlands_libraries_build() {
    let main = r#"#import <STDIO.H>
        #include <ALLOC.H>
        #include <sys/malloc.h>
        int main(void) {
            char rule[] = "==", text[32], date[9];
            _strdate_s(date, 9); strerror_s(text, sizeof text, 2); _unlink("none"); _fcloseall();
            printf("%s %s\n", strset(rule, '-'), _ultoa(4000000000ul, text, 10));
        }"#;
    Assignment::new().prints("-- 4000000000").check(&[("main.c", main)]).passes();
    Assignment::new().prints("-- 4000000000").check_with_clang(&[("main.cpp", main)]).passes();
    let lacking = format!("#include <conio.h>\n#include <graphics.h>\n{OK}");
    Assignment::new().check(&[("main.c", lacking)]).fails("build", "includes graphics.h");
}

#[test]
fn loops_of_older_compilers_build_and_a_loops_variable_ends_with_it_in_newer_code() {
    let main = r#"#include <iostream.h>
        #include <fstream.h>
        int main() {
            ifstream file("none", ios::in | ios::nocreate);
            char word[] = {'o', 'k'};
            for (int i = 0; i < 2; i++) {}
            if (i == 2) for each (char letter in word) cout << letter;
        }"#;
    Assignment::new().check(&[("main.cpp", main)]).passes();
    let newer = "int main() { for (int i = 0; i < 2; i++) {} return i; }";
    Assignment::new().check(&[("main.cpp", newer)]).fails("build", "`i` is not known");
}
