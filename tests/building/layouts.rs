//! Finding the files of a program, and the headers that they mean.

use crate::common::folder;
use crate::common::tiny::{Assignment, Checked, OK};

pub const MAIN: &str = "#include \"say.h\"\nint main(void) { say(); return 0; }\n";
pub const HEADER: &str = "void say(void);\n";
pub const SAY: &str = "#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n";

#[test]
fn sources_are_found_in_nested_folders_with_spaces_and_accents() {
    let [main, header, say] =
        ["main.c", "say.h", "say.c"].map(|n| format!("José's work/año 1/{n}"));
    let checked = Assignment::new().check(&[(&main, MAIN), (&header, HEADER), (&say, SAY)]);
    checked.passes().built_from(&[&main, &say, &header]).repaired(&[]);
}

#[test]
fn loose_files_build_together_and_are_left_untouched() {
    let root = folder(&[("-main.c", MAIN), ("say.h", HEADER), ("say.c", SAY), ("other.c", "junk")]);
    let assignment = Assignment::new();
    let mut command = assignment.command(&root.path().join("-main.c"));
    Checked::by(command.current_dir(root.path()).args(["say.h", "say.c"])).passes().repaired(&[]);
    assert_eq!(std::fs::read_dir(root.path()).unwrap().count(), 4);
}

#[test]
fn litter_and_stale_binaries_change_nothing() {
    let clean = Assignment::new().check(&[("main.c", OK)]);
    let stale = std::fs::read("/bin/false").unwrap();
    let littered = Assignment::new().check(&[
        ("main.c", OK.as_bytes()),
        ("._main.c", b"\0\x05\x16\x07"),
        ("__MACOSX/._main.c", b"\0\x05\x16\x07"),
        (".vs/game/main.c", b"int main() {}"),
        ("build/CMakeFiles/3.25/CMakeCCompilerId.c", b"int main() {}"),
        ("cmake-build-debug/probe.c", b"int main() {}"),
        ("a.out", &stale),
        ("bin/Debug/game.exe", b"MZ"),
    ]);
    assert_eq!(littered.passes().repaired(&[]).0["provenance"], clean.0["provenance"]);
}

#[test]
fn headers_and_their_code_may_sit_in_other_folders() {
    let files = [("app/main.c", MAIN), ("include/say.h", HEADER), ("lib/say.c", SAY)];
    Assignment::new().check(&files).passes().repaired(&["to mean include/say.h"]);
}

#[test]
fn code_with_no_header_is_found_by_the_link() {
    let main = "void say(void);\nint main(void) { say(); return 0; }\n";
    let files = [("main.c", main), ("lib/talk.c", SAY), ("lib/unused.c", "int unused;")];
    Assignment::new().check(&files).passes().built_from(&["lib/talk.c", "main.c"]);
}

#[test]
fn a_source_file_that_is_included_is_compiled_once() {
    let direct = MAIN.replace("say.h", "say.c");
    Assignment::new().check(&[("main.c", &direct[..]), ("say.c", SAY)]).passes().repaired(&[]);
    let files = [("main.c", MAIN), ("say.h", "#include \"say.c\"\n"), ("say.c", SAY)];
    Assignment::new().check(&files).passes().repaired(&[]);
}

#[test]
fn includes_may_have_the_wrong_case_backslashes_or_a_windows_path() {
    for written in ["PARTS/Say.H", r"parts\say.h", r"C:\Users\ann\game\say.h"] {
        let main = MAIN.replace("say.h", written);
        let files = [("main.c", &main[..]), ("parts/say.h", HEADER), ("parts/say.c", SAY)];
        Assignment::new().check(&files).passes().repaired(&["to mean parts/say.h"]);
    }
    let main = OK.replace("stdio", "STDIO");
    Assignment::new().check(&[("main.c", main)]).passes().repaired(&["to mean <stdio.h>"]);
}

#[test]
fn a_header_that_a_browser_renamed_is_found() {
    let files = [("main.c", MAIN), ("say (1).h", "old"), ("say (2).h", HEADER), ("say(1).c", SAY)];
    Assignment::new().check(&files).passes().repaired(&["to mean say (2).h"]);
}

#[test]
fn a_students_header_does_not_hide_the_systems() {
    let main = format!(
        "#include <string.h>\n#include \"String.h\"\nsize_t n = sizeof strlen(TEXT);\n{OK}"
    );
    let files = [("main.c", &main[..]), ("String.h", "#define TEXT \"\"\n")];
    Assignment::new().check(&files).passes().repaired(&[]);
}

#[test]
fn a_duplicate_or_broken_file_that_is_not_needed_is_left_out() {
    let earlier = SAY.replace("ok", "no");
    let files = [
        ("main.c", MAIN),
        ("say.h", HEADER),
        ("say.c", SAY),
        ("a_say.c", &earlier),
        ("notes.c", "to do"),
    ];
    let checked =
        Assignment::new().check(&files).passes().built_from(&["main.c", "say.c", "say.h"]);
    checked.repaired(&["Left out a_say.c", "Left out notes.c"]);
}

#[test]
fn an_old_copy_does_not_stand_in_for_a_file_that_is_broken() {
    let broken = SAY.replace(';', "");
    let files = [("main.c", MAIN), ("say.h", HEADER), ("say.c", &broken), ("v1/say.c", SAY)];
    assert_eq!(Assignment::new().check(&files).failure("build")["location"]["file"], "say.c");
}

#[test]
fn every_encoding_and_line_end_gives_the_same_program() {
    let program =
        |text: &str| format!("// {text}\r\n{}", OK.replace("ok", text).replace('\n', "\r\n"));
    let spanish = "¡Señor, el niño cayó aquí!";
    // The last of these characters ends in the byte of a backslash.
    let chinese = "欢迎来到蛇梯棋游戏，请输入玩家的数量，李昞";
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&str, Vec<u8>, &[&str]); 5] = [
        (spanish, format!("\u{feff}{}\x1a", program(spanish)).into(), &[]),
        (spanish, program(spanish).replace("\r\n", "\r").into(), &[]),
        (spanish, utf16(format!("\u{feff}{}", program(spanish))), &["as UTF-16LE"]),
        (
            spanish,
            encoding_rs::WINDOWS_1252.encode(&program(spanish)).0.into(),
            &["as windows-1252"],
        ),
        (chinese, encoding_rs::GBK.encode(&program(chinese)).0.into(), &["as GBK"]),
    ];
    for (text, bytes, repairs) in cases {
        Assignment::new().prints(text).check(&[("main.c", bytes)]).passes().repaired(repairs);
    }
}

#[test]
fn a_run_finds_the_data_files_that_its_source_names() {
    let main = "#include <stdio.h>\n\
                int main(void) { char s[9]; puts(fgets(s, 9, fopen(\"data/a.txt\", \"r\"))); }";
    Assignment::new().check(&[("game/src/main.c", main), ("game/data/a.txt", "ok")]).passes();
}

#[test]
fn a_program_sees_its_own_file_name_and_no_scratch_path() {
    let main = OK.replace("\"ok\"", "__FILE__");
    Assignment::new().prints("src/main.c").check(&[("src/main.c", main)]).passes();
}
