use proptest::prelude::*;

use super::*;
use crate::model::{DiffLine, Document};
use crate::spec::transcript::Conventions;

fn expected(text: &str) -> Expected {
    let parsed =
        Transcript::parse(&Document::new("test.txt", text.as_bytes()), &Conventions::default());
    parsed.unwrap().screens.remove(0)
}

fn with(settings: &str, text: &str) -> Expected {
    expected(&format!("+++\nmatch = {{ {settings} }}\n+++\n{text}"))
}

/// The rows that differ, as `-wanted` and `+printed`, and the pointer's line and column.
fn changes(expected: &Expected, printed: &str) -> (Vec<String>, (usize, usize)) {
    let diff = diff(expected, printed).unwrap();
    let rows = diff.lines.iter().filter_map(|row| match row {
        DiffLine::Expected { text, .. } => Some(format!("-{text}")),
        DiffLine::Printed { text, .. } => Some(format!("+{text}")),
        _ => None,
    });
    (rows.collect(), diff.pointer.map(|at| (at.line, at.column)).unwrap())
}

#[test]
fn wildcards_match_what_they_say_and_no_more() {
    let cases = [
        ("Ticket {{*}}", "Ticket", true),
        ("Ticket {{*}}", "Tickets", false),
        ("a b: {{/.+/}}", "a b:", false),
        ("{{int}} left", "-3 left", true),
        ("{{int}} left", "3.5 left", false),
        ("{{/a{2}/}}", "aa", true),
        ("{{/a|b/}}c", "a", false),
        ("{{\"[[\"}}x]] {{\"{{\"}}", "[[x]] {{", true),
        ("a\n{{...}}\nz", "a\nz", true),
        ("a\n{{...}}\nz", "a\nz\nb\nz", true),
        ("a\n{{...}}\nz", "a\nz\nb", false),
        ("{{int...}}\nend", "1\n2\nend", true),
        ("{{int...}}\nend", "1\nx\nend", false),
        ("1.5 (+*)", "1x5 (+*)", false),
    ];
    for (text, printed, fits) in cases {
        assert_eq!(matches(&expected(text), printed), fits, "{text:?} against {printed:?}");
    }
}

#[test]
fn the_match_table_says_which_differences_count() {
    let cases = [
        ("", "a\n\nb", "a\nb\n\n", true),
        ("blank_lines = true", "a\n\nb", "a\nb\n", false),
        ("blank_lines = true", "a\n\nb\n", "a\n  \nb", true),
        ("blank_lines = true", "Name: [[x]]", "Name:\n", false),
        ("", "Name: [[x]]", "Name:\n", true),
        ("", "Yes", "YES", false),
        ("case = false", "Yes é", "YES É", true),
        ("", "a b", "a  b", false),
        ("spaces = false", " a   b", "a\tb", true),
        ("spaces = false", "a b", "ab", false),
        ("tolerance = 0.01", "x = 1.50.", "x = 1.51.", true),
        ("tolerance = 0.01", "x = -1.50", "x = -1.511", false),
        ("tolerance = 0.01", "x = 2.00", "x = 2", true),
        ("tolerance = 0.01", "x = 0.00", "x = -0.00", true),
        ("tolerance = 5", "3 of 1.0", "4 of 1.0", false),
        ("tolerance = 0.1", "{{*}} 11.50", "sum 11.55", true),
        ("tolerance = 0.1", "{{*}} 1.50", "sum 11.50", false),
        ("relative_tolerance = 0.01", "1000.0", "1.009e3", true),
        ("relative_tolerance = 0.01", "10.0", "10.2", false),
    ];
    for (settings, text, printed, fits) in cases {
        assert_eq!(
            matches(&with(settings, text), printed),
            fits,
            "{settings}: {text:?} against {printed:?}"
        );
    }
}

#[test]
fn wildcards_are_filled_in_on_both_sides_of_a_difference() {
    let found = changes(
        &expected("{{word}} first\n{{int}} plus, then {{int}}"),
        "ok first\n12 plus then 34",
    );
    assert_eq!(found, (vec!["-12·plus,·then·34".into(), "+12·plus·then·34".into()], (2, 8)));
}

#[test]
fn a_wrong_line_beside_a_line_wildcard_is_still_compared() {
    let found = changes(&expected("{{...}}\nPlayer a won."), "a board\nmore of it\nPlayer a won!");
    assert_eq!(found, (vec!["-Player a won.".into(), "+Player a won!".into()], (3, 13)));
}

#[test]
fn free_spaces_before_a_difference_stay_as_written() {
    let found = changes(&with("spaces = false", "|   |   | x |"), "| | x |   |");
    assert_eq!(found, (vec!["-|·|···|·x·|".into(), "+|·|·x·|···|".into()], (1, 5)));
}

#[test]
fn an_expected_text_has_words_for_wildcards_and_keeps_its_blank_lines() {
    let wanted = expected("Go\n{{word}}\n\n{{int}} of {{/[1-6]/}}{{*}}");
    let shown = ["-‹a word›", "-", "-‹a whole number› of ‹text like [1-6]›‹any text›"];
    assert_eq!(changes(&wanted, "Go").0, shown);
    assert_eq!(changes(&expected("a: {{int}}"), "a: x").0, ["-a: ‹a whole number›", "+a: x"]);
    let lines = diff(&expected("a\n\nb\n\nc"), "a\n\nb\n\nd").unwrap().lines;
    let blank = DiffLine::Same { text: String::new(), typed: None };
    assert_eq!(lines.iter().filter(|line| **line == blank).count(), 2);
}

#[test]
fn invisible_characters_are_drawn() {
    assert_eq!(changes(&expected("a b"), "a\tb").0, ["-a·b", "+a→b"]);
    assert_eq!(changes(&expected("ab"), "a\u{200b}\0b").0, ["-ab", "+a<U+200B>␀b"]);
}

#[test]
fn huge_wrong_output_gives_a_short_diff() {
    let lines: String = (0..100_000).map(|number| format!("line {number}\n")).collect();
    for printed in [lines, "x".repeat(5 << 20)] {
        let found = diff(&expected("Hello\n{{*}} end\n"), &printed).unwrap();
        assert!(serde_json::to_string(&found).unwrap().len() < 5_000);
    }
}

fn screen_lines() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec("[a-c]([a-c .|é*(]{0,12}[a-c])?", 1..40)
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn trailing_spaces_never_count(lines in screen_lines(), mine in 0..4usize, theirs in 0..4usize) {
        let padded = |count| lines.iter().map(|line| format!("{line}{}\n", " ".repeat(count))).collect::<String>();
        prop_assert!(matches(&with("blank_lines = true", &padded(mine)), &padded(theirs)));
    }

    #[test]
    fn one_wrong_character_fails_and_is_pointed_at(lines in screen_lines(), row: prop::sample::Index, column: prop::sample::Index) {
        let row = row.index(lines.len());
        let mut characters: Vec<char> = lines[row].chars().collect();
        let column = column.index(characters.len());
        characters[column] = 'Z';
        let mut printed = lines.clone();
        printed[row] = characters.into_iter().collect();
        let (rows, (line, at)) = changes(&expected(&lines.join("\n")), &printed.join("\n"));
        prop_assert_eq!((rows.len(), line, at), (2, row + 1, column + 1));
    }

    #[test]
    fn a_line_wildcard_takes_any_stretch(lines in screen_lines(), from: prop::sample::Index, length in 0..40usize) {
        let from = from.index(lines.len());
        let mut written = lines.clone();
        written.splice(from..lines.len().min(from + length), ["{{...}}".to_owned()]);
        prop_assert!(matches(&expected(&written.join("\n")), &lines.join("\n")));
    }

    #[test]
    fn a_mismatch_always_shows_a_difference(
        text in prop::collection::vec(prop::sample::select(vec!["a", "b", "{{*}}", "{{...}}", "{{int...}}", "a {{int}}", ""]), 0..6),
        printed in prop::collection::vec(prop::sample::select(vec!["a", "b", "1", "a 1", "a {{int}}", ""]), 0..6),
        blank_lines: bool,
    ) {
        let expected = with(&format!("blank_lines = {blank_lines}"), &text.join("\n"));
        let printed = printed.join("\n");
        let pointer = diff(&expected, &printed).map(|found| found.pointer.is_some());
        prop_assert_eq!(pointer, (!matches(&expected, &printed)).then_some(true));
    }

    #[test]
    fn any_text_parses_or_is_refused(text in r#"(\{\{|\}\}|\[\[|\]\]|\+\+\+|\.\.\.|keys |rand |["/\\*é a1\n]){0,12}"#) {
        let parsed = Transcript::parse(&Document::new("test.txt", text.as_bytes()), &Conventions::default());
        prop_assert!(parsed.is_ok() || parsed.unwrap_err().to_string().starts_with("test.txt:"));
    }
}
