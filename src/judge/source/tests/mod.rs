//! Small programs in many styles, each with the verdict that it must get.

mod calls;
mod data;
mod evidence;
mod lengths;
mod mutants;
mod names;
mod unread;

use super::Verdict;
use crate::model::Language::{self, C, Cpp, Rust};
use crate::model::Source;
use crate::spec::source_rule::Rule;
use crate::syntax::Code;

fn rule(toml: &str) -> Rule {
    let rule: Rule = toml::from_str(toml).unwrap();
    assert_eq!(rule.mistake(), None);
    rule
}

fn program(language: Language, files: &[(&str, &str)]) -> Code {
    let source =
        |(path, text): &(&str, &str)| Source { path: path.to_string(), text: text.to_string() };
    Code::parse(language, &files.iter().map(source).collect::<Vec<_>>())
}

fn single(language: Language, text: &str) -> Code {
    program(language, &[("main.src", text)])
}

fn outcome(code: &Code, toml: &str) -> &'static str {
    match code.judge(&rule(toml)) {
        Verdict::Holds => "holds",
        Verdict::Broken(_) => "broken",
        Verdict::Unread(_) => "unread",
    }
}

/// Each finding as `line: message`.
fn findings(code: &Code, toml: &str) -> Vec<String> {
    let Verdict::Broken(findings) = code.judge(&rule(toml)) else { panic!("{toml} is not broken") };
    findings.iter().map(located).collect()
}

fn located(finding: &crate::model::Finding) -> String {
    format!(
        "{}: {}",
        finding.location.as_ref().map_or(0, |location| location.line),
        finding.message
    )
}

#[track_caller]
fn expect(wanted: &str, language: Language, toml: &str, programs: &[&str]) {
    let judged = programs
        .iter()
        .map(|text| (outcome(&single(language, text), toml), crate::text::shorten(text, 800)));
    let wrong: Vec<_> = judged.filter(|(got, _)| *got != wanted).collect();
    assert!(wrong.is_empty(), "wanted {wanted} for {toml}, but: {wrong:#?}");
}

#[test]
fn a_rule_that_cannot_work_is_refused_with_the_cause() {
    for (toml, cause) in [
        ("function = { name = 'move()' }", "`move()` is not a name"),
        ("function = { name = 'f', directly = true }", "needs `called_from`"),
        ("forbid = {}", "list some"),
        ("forbid = { headers = ['<vector>'] }", "without brackets"),
        ("length = { max = 1, only = ['a'], except = ['b'] }", "not both"),
        ("file = { name = '[' }", "unclosed"),
        ("query = { c = '(goto) @x', max = 0, message = '' }", "the C query does not parse"),
        ("query = { c = '(goto_statement)', max = 0, message = '' }", "needs a capture"),
        ("query = { c = '((identifier) @x (#odd? @x))', max = 0, message = '' }", "`#odd?`"),
        ("query = { c = '(goto_statement) @x', message = '' }", "give `min` or `max`"),
    ] {
        let mistake = toml::from_str::<Rule>(toml).unwrap().mistake().unwrap();
        assert!(mistake.contains(cause), "{mistake}");
    }
}

#[test]
fn a_file_is_found_in_any_case_and_folder() {
    let code = single(C, "").with_files(["game/ReadMe.md".to_owned()]);
    assert_eq!(outcome(&code, "file = { name = 'README*' }"), "holds");
    assert_eq!(outcome(&code, "file = { name = 'Me.md' }"), "broken");
}

#[test]
fn a_split_class_has_a_header_and_an_implementation_apart_from_main() {
    let split = "class = { split = true }";
    let (header, method, main) =
        ("class G { void go(); };\n", "void G::go() {}\n", "int main() {}\n");
    let judge = |files: &[(&str, &str)]| outcome(&program(Cpp, files), split);
    assert_eq!(judge(&[("G.H", header), ("g.cpp", method), ("m.cpp", main)]), "holds");
    assert_eq!(judge(&[("g.h", header), ("m.cpp", &format!("{method}{main}"))]), "broken");
    assert_eq!(judge(&[("g.h", &format!("{header}{method}")), ("m.cpp", main)]), "broken");
    assert_eq!(judge(&[("g.cpp", &format!("{header}{method}")), ("m.cpp", main)]), "broken");
    assert_eq!(
        judge(&[("g.h", "void go();"), ("g.cpp", "void go() {}"), ("m.cpp", main)]),
        "broken"
    );
}

#[test]
fn a_named_class_needs_a_body() {
    let named = "class = { name = 'Node' }";
    expect("holds", C, named, &["struct Node { int a; };", "typedef struct { int a; } Node;"]);
    expect("holds", Rust, named, &["struct Node(u8);"]);
    expect("broken", Cpp, named, &["class Node;", "enum Node { A };", "struct List {};"]);
}

#[test]
fn a_query_counts_matches_in_live_code() {
    let no_goto = "query = { c = '(goto_statement) @x', max = 0, message = 'No goto.' }";
    assert_eq!(findings(&single(C, "void f() {\na: goto a;\n}"), no_goto), ["2: No goto."]);
    expect("holds", C, no_goto, &["void f() {\n#if 0\ngoto a;\n#endif\n/* goto a; */ }"]);
    let twice = r#"query = { rust = '((identifier) @x (#eq? @x "a"))', min = 2, message = '' }"#;
    expect("holds", Rust, twice, &["fn a() { a() }"]);
    expect("broken", Rust, twice, &["fn a() { b() }"]);
    assert!(!rule(twice).applies_to(C));
}
