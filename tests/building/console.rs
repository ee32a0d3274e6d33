//! What a Windows program takes for granted as it runs.

use crate::common::tiny::{Assignment, main_with};

const STRICT: &str = "[build]\nrepairs = false";

/// It passes with one repair, and fails where the spec turns repairs off.
#[track_caller]
fn is_helped(files: &[(&str, &str)], screen: &str, repair: &str) {
    Assignment::new().prints(screen).check(files).passes().repaired(&[repair]);
    Assignment::with(STRICT, "").prints(screen).check(files).failure("prints");
}

#[test]
fn text_mode_drops_carriage_returns_and_binary_mode_keeps_them() {
    let main = main_with(
        r#"char text[99];
        for (int binary = 0; binary < 2; binary++)
            printf("%d\n", (int)fread(text, 1, 99, fopen("words.txt", binary ? "rb" : "r")));
        printf("%d\n", (int)fread(text, 1, 99, fopen("words.dat", "r")));"#,
    );
    let files = [("main.c", &main[..]), ("words.txt", "a\r\nb\r\n"), ("words.dat", "\0\r\n")];
    is_helped(&files, "4\n6\n3", "CRLF");
}

#[test]
fn a_file_is_found_in_another_case_and_with_backslashes() {
    let main =
        main_with(r#"FILE *file = fopen("data\\scores.TXT", "r"); if (file) putchar(getc(file));"#);
    is_helped(&[("main.c", &main), ("Data/Scores.txt", "7")], "7", "another case");
}

#[test]
fn microsofts_size_prefixes_read_and_print() {
    let main = main_with(
        r#"long long n = 0; scanf("%I64d", &n); printf("%I64d %I32u 5%%I64d\n", 2 * n, 1);"#,
    );
    is_helped(&[("main.c", &main)], "[[5000000000]]\n10000000000 1 5%I64d", "%I64d");
}

#[test]
fn int_and_long_stand_for_each_other_in_formats() {
    let main = main_with(
        r#"long a, b[1]; int c, i = 0;
        if (scanf("%*s %d" "%i %ld", &a, &b[i++], &c) == 3 && a < 0)
            printf("%ld %ld %*ld %d\n", a, b[0], 3, c, i);"#,
    );
    let (files, screen) = ([("main.c", &main[..])], "[[x -1 -2 -3]]\n-1 -2  -3 1");
    is_helped(&files, screen, "`%ld`");
    Assignment::new().prints(screen).check_with_clang(&files).passes();
    // A field that gets nothing has its target left alone, so not even a null one does harm.
    let short = main_with(
        r#"long a = 0, *none = 0; int n, count = sscanf("1 -2", "%*d%n %d %d", &n, &a, none);
        printf("%d %ld\n", count, a);"#,
    );
    is_helped(&[("main.c", &short)], "1 -2", "`%ld`");
    // It would not fit on Windows either.
    let large = main_with(r#"long n; scanf("%d", &n); printf("%ld\n", n);"#);
    Assignment::new()
        .prints("[[5000000000]]\n5000000000")
        .check(&[("main.c", large)])
        .failure("prints");
}

#[test]
fn clock_counts_milliseconds_in_a_program_with_windows_headers() {
    let timed = r#"clock_t start = clock(); Sleep(2500);
        printf("%d %d\n", (int)(clock() - start) / 100, (int)((clock() - start) / CLOCKS_PER_SEC));"#;
    let main = format!("#include <windows.h>\n#include <time.h>\n{}", main_with(timed));
    let checked = Assignment::new().prints("25 2").check(&[("main.c", main)]);
    checked.passes().repaired(&["windows.h", "milliseconds"]);
}

#[test]
fn a_last_request_for_a_key_is_free_in_a_piped_case() {
    let case = "[[criteria]]\nid = 'io'\npoints = 1\ncases = [{ input = '', output = 'ok' }]";
    let ending = |text| [("main.c", main_with(&format!("printf(\"ok\\n{text}\"); getchar();")))];
    let pausing = ending("\\nPress any key to exit...");
    Assignment::with("", case).check(&pausing).passes().repaired(&["last pause"]);
    Assignment::with(STRICT, case).check(&pausing).failure("io");
    Assignment::with("", case).check(&ending("Press Enter to play again")).failure("io");
}

#[test]
fn a_named_locale_exists_and_wide_text_mixes_with_narrow() {
    let named = main_with(r#"if (setlocale(LC_ALL, "Spanish_Spain.1252")) puts("ok");"#);
    is_helped(&[("main.c", &format!("#include <locale.h>\n{named}"))], "ok", "locale");
    let wide = main_with(r#"printf("el "); wprintf(L"a\u00f1o %d\n", 3);"#);
    is_helped(&[("main.c", &format!("#include <wchar.h>\n{wide}"))], "el año 3", "wide text");
}

#[test]
fn bytes_draw_the_boxes_of_the_console() {
    let main = main_with(r#"printf("%c%c%c\n", 201, 205, 187);"#);
    is_helped(&[("main.c", &main)], "╔═╗", "code page 437");
}

#[test]
fn the_consoles_commands_on_files_are_carried_out() {
    let main = main_with(
        r#"system("@echo off & MD out"); system("copy a.txt out\\b.txt >nul"); system("del a.txt");
        system("type out\\b.txt"); system("echo."); puts(fopen("a.txt", "r") ? "kept" : "gone");"#,
    );
    is_helped(&[("main.c", &main), ("a.txt", "7")], "7\ngone", "console commands");
}

#[test]
fn a_last_pause_is_free() {
    let ending = |tail: &str| main_with(&format!("puts(\"ok\"); {tail}"));
    is_helped(&[("main.c", &ending("getchar(); getchar();"))], "ok", "last pause");
    let asking = ending(r#"printf("Press Enter to exit..."); getchar();"#);
    is_helped(&[("main.c", &asking)], "ok", "last pause");
    let reading = ending(r#"char key; printf("Enter any key to exit: "); scanf(" %c", &key);"#);
    is_helped(&[("main.c", &reading)], "ok", "last pause");
    let pausing = [("main.c", ending(r#"system("pause");"#))];
    Assignment::new().check(&pausing).passes().repaired(&["console commands", "last pause"]);
    Assignment::new().prints("ok\nPress any key to continue . . .").check(&pausing).passes();
}

#[test]
fn a_program_that_really_asks_on_still_fails() {
    for tail in [
        r#"printf("Again? "); getchar();"#,
        r#"getchar(); puts("more");"#,
        r#"int n; while (scanf("%d", &n) == 1) {}"#,
        r#"while (getchar() != '\n') puts("more");"#,
    ] {
        let main = main_with(&format!("puts(\"ok\"); {tail}"));
        Assignment::new().check(&[("main.c", main)]).fails("prints", "still asks");
    }
}

#[test]
fn a_written_file_is_found_in_another_case() {
    let main = main_with(r#"fputs("7", fopen("Out.TXT", "w"));"#);
    is_helped(&[("main.c", &main)], "+++\nwrites = { 'out.txt' = '7' }\n+++\n", "another case");
}

#[test]
fn a_full_path_on_the_authors_computer_leads_into_the_runs_folder() {
    let main = main_with(
        r#"FILE *in = fopen("/Users/ann/Lab/data/a.txt", "r"), *out = fopen("C:\\Lab\\b.txt", "w");
        if (in) putc(getc(in), out);"#,
    );
    let files = [("main.c", &main[..]), ("data/a.txt", "7"), ("a.txt", "8")];
    is_helped(&files, "+++\nwrites = { 'b.txt' = '7' }\n+++\n", "full path");
}
