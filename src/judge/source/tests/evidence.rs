use super::*;
use crate::spec::source_rule::Gather;

fn gathered(language: Language, text: &str, what: Gather) -> Vec<String> {
    single(language, text).gather(what).iter().map(located).collect()
}

#[test]
fn short_names_leave_out_loop_counters() {
    assert_eq!(
        gathered(
            C,
            "int roll(int n) {\nint total, i;\nfor (int r = 0; r < n; r++) {}\n}",
            Gather::ShortNames
        ),
        ["0: Names of one or two letters, loop counters aside: 1 of 4.", "1: `n` is a short name."]
    );
}

#[test]
fn the_comment_share_is_of_lines_that_are_not_blank() {
    assert_eq!(
        gathered(
            C,
            "/* a\n b */\nvoid f() {}\n\n\nvoid g() { puts(\"// no\"); }",
            Gather::CommentShare
        ),
        [
            "0: Lines with a comment: 2 of 4 (50%). Functions with a comment above or inside: 1 of 2."
        ]
    );
}

#[test]
fn indentation_is_judged_within_each_block() {
    assert_eq!(
        gathered(
            C,
            "void f() {\n  a();\n   b();\n  if (c) {\n  d();\n  }\n}",
            Gather::UnevenIndentation
        ),
        [
            "0: Statements with uneven indentation: 2.",
            "3: This line does not line up with the others of its block.",
            "5: This line is not indented within its block."
        ]
    );
    let tidy =
        "void f()\n{\n\ta(); b();\n    switch (c) {\n    case 1:\n        d(1,\n  2);\n    }\n}";
    assert_eq!(gathered(C, tidy, Gather::UnevenIndentation).len(), 1);
    let rust = "fn f() {\n    let a = b\n        .map(|c| {\n            c\n        });\n}";
    assert_eq!(gathered(Rust, rust, Gather::UnevenIndentation).len(), 1);
}

#[test]
fn a_block_is_repeated_from_six_lines() {
    let twice = |lines: usize| {
        let block: String = (0..lines).map(|n| format!("step({n});\n")).collect();
        format!("void f() {{\n{block}}}\nvoid g() {{\n{}}}", block.replace(';', " ; // again"))
    };
    assert_eq!(gathered(C, &twice(5), Gather::RepeatedBlocks).len(), 1);
    assert_eq!(
        gathered(C, &twice(6), Gather::RepeatedBlocks)[1],
        "10: Lines 10 to 15 repeat those from line 2 of main.src."
    );
}
