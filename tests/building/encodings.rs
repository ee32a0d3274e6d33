//! Source goes to the compiler as its own bytes, and its text is shown as its author saw it.

use crate::common::tiny::{Assignment, main_with};

#[test]
fn a_stray_byte_in_a_comment_leaves_the_strings_alone() {
    let main = [b"/* caf\xe9 */\n", main_with(r#"puts("número");"#).as_bytes()].concat();
    let assignment = Assignment::new().prints("número");
    assignment.check(&[("main.c", &main)]).passes().repaired(&[]);
    assignment.check_with_clang(&[("main.c", &main)]).passes();
}

#[test]
fn a_legacy_string_keeps_its_length_and_matches_what_is_typed() {
    let main = main_with(
        r#"char word[9]; printf("¿Algún número más? "); scanf("%8s", word);
        printf("%d %d\n", (int)sizeof "sí", !strcmp(word, "sí") && word[1] == 'í');"#,
    );
    let saved = encoding_rs::WINDOWS_1252.encode(&main).0;
    let assignment = Assignment::new().prints("¿Algún número más? [[sí]]\n3 1");
    assignment.check(&[("main.c", saved)]).passes();
}

#[test]
fn piped_text_is_in_the_programs_encoding_too() {
    let cases = "[[criteria]]\nid = 'piped'\npoints = 1\ncases = 'cases'";
    let assignment = Assignment::with("", cases).prints("[[sí]]\nUn número más: 1");
    let assignment = assignment.has("cases/a.in", "sí\n").has("cases/a.out", "Un número más: 1\n");
    let main = main_with(
        r#"char word[9]; scanf("%8s", word); printf("Un número más: %d\n", !strcmp(word, "sí"));"#,
    );
    assignment.check(&[("main.c", encoding_rs::WINDOWS_1252.encode(&main).0)]).passes();
}

#[test]
fn a_supplied_file_of_many_megabytes_reaches_the_run() {
    let main = main_with(
        r#"FILE *file = fopen("words.txt", "rb"); fseek(file, 0, SEEK_END); printf("%ld", ftell(file));"#,
    );
    let assignment =
        Assignment::new().prints("20000000").supplies("words.txt", &"a".repeat(20_000_000));
    assignment.check(&[("main.c", main)]).passes();
}
