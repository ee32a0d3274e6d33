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
