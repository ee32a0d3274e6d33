//! Source rules from a spec to a report. Each rule's own cases are in `src/judge/source/tests`.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::{criterion, folder, json, ttygrade};

const SPEC: &str = r#"
format = 1
name = "tidy"
title = "Tidy code"

[[criteria]]
id = "globals"
title = "No globals"
points = 5
parts = [
  { id = "few", weight = 3, source = { globals = { max = 3, or_percent = 50 } } },
  { id = "none", weight = 2, source = { globals = { max = 0 } } },
]

[[criteria]]
id = "files"
title = "A readme"
points = 1
parts = [{ id = "readme", source = { file = { name = "readme*" } } }]

[[criteria]]
id = "style"
title = "Style"
points = 4
manual = true
gather = ["short-names", "uneven-indentation"]
"#;

fn check(files: &[(&str, &[u8])]) -> Value {
    let (spec, work) = (folder(&[("spec.toml", SPEC)]), folder(files));
    json(ttygrade().arg("check").args([spec.path(), work.path()]).args(["--format", "json"]))
}

#[test]
fn a_report_has_the_tier_the_line_and_the_evidence() {
    let program = b"/* a\xf1o */\r\nint n;\r\nint main(void) { return n; }\r\n";
    let report = check(&[("game/main.c", program), ("README.md", b"Hello")]);
    let globals = criterion(&report, "globals");
    assert_eq!(globals["score"].as_f64(), Some(3.0));
    assert_eq!(
        globals["findings"][0]["location"],
        json!({ "file": "game/main.c", "line": 2, "text": "int n;" })
    );
    assert_eq!(criterion(&report, "files")["status"], "pass");
    assert_eq!(criterion(&report, "style")["notes"][1]["message"], "`n` is a short name.");
}

#[test]
fn every_line_that_is_pointed_at_reaches_the_report() {
    let program =
        b"int a, b, c, d, e, f, g, h, i, j;\nint main() {\n a++;\n b++;\n  c++;\n   d++;\n}";
    let report = check(&[("main.c", program)]);
    let findings = criterion(&report, "globals")["findings"].to_string();
    assert!(findings.contains("And 2 more like this."), "{findings}");
    let notes = criterion(&report, "style")["notes"].as_array().unwrap().iter();
    let uneven = notes.filter(|note| note["message"].to_string().contains("does not line up"));
    assert_eq!(Vec::from_iter(uneven.map(|note| &note["location"]["line"])), [5, 6]);
}

#[test]
fn a_part_that_does_not_parse_leaves_points_pending() {
    let report = check(&[("main.c", b"int main(void) {\nif (1) }\nint local;\n}\n")]);
    assert_eq!(criterion(&report, "build")["status"], "fail");
    assert_eq!(criterion(&report, "globals")["status"], "unjudged");
}

#[test]
fn a_mistake_in_a_rule_is_a_mistake_in_the_spec() {
    for (right, wrong, cause) in [
        ("{ file =", "{ files =", "`files`"),
        ("{ max = 0 }", "0", "expected a table such as { max = 0 }"),
        ("{ max = 0 }", "{ max = 0 }, functions = { min = 1 }", "a part has one rule"),
        ("max = 0", "most = 0", "`most`"),
        ("or_percent = 50", "or_percent = 100", "`or_percent` must be below 100"),
    ] {
        let spec = folder(&[("spec.toml", SPEC.replace(right, wrong))]);
        ttygrade().arg("list").arg(spec.path()).assert().code(2).stderr(contains(cause));
    }
}
