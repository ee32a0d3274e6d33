use serde_json::Value;

use super::{github, gradescope, junit};
use crate::model::{BuildSummary, Criterion, Finding, Language, Points, Report, Status};
use crate::report::sample::{HOSTILE, report};

fn gradescope(report: &Report) -> (f64, f64) {
    let results: Value = serde_json::from_str(&gradescope::render(report, &[])).unwrap();
    let tests = results["tests"].as_array().unwrap().iter();
    let sum = tests.map(|test| Points::new(test["score"].as_f64().unwrap())).sum::<Points>();
    (results["score"].as_f64().unwrap(), sum.value())
}

fn github_log(report: &Report) -> String {
    github::log(report, |file| format!("src/{file}"))
}

#[test]
fn every_format_gives_the_score_after_the_penalty() {
    let report = report("Hello Ann");
    assert_eq!(gradescope(&report), (3.85, 3.85));
    assert!(junit::render(&report).unwrap().contains(r#"name="score" value="3.85""#));
    assert!(
        github_log(&report).contains("\n::notice title=Score::3.85 / 15, after a penalty of 2")
    );
    assert!(github::summary(&report).starts_with("## Greetings: 3.85 / 15"));
}

#[test]
fn gradescopes_tests_add_up_to_zero_where_the_penalty_is_larger_than_the_score() {
    let report = Report { score: Points::ZERO, penalty: Points::new(10.0), ..report("") };
    assert_eq!(gradescope(&report), (0.0, 0.0));
}

#[test]
fn gradescope_scales_as_a_gradebook_does_and_tells_the_marker_what_is_left() {
    let build = BuildSummary { language: Language::Rust, files: vec![], repairs: vec![] };
    let mut report = Report { build: Some(build), score: Points::new(12.0), ..report("") };
    report.criteria[2].score = Points::new(7.0);
    assert_eq!(gradescope(&report), (16.0, 16.0));
    assert!(gradescope::render(&report, &[]).contains("mark it out of 4\""));
}

#[test]
fn a_skipped_criterion_is_out_of_nothing_in_gradescope() {
    let mut report = report("");
    report.criteria[5].max_score = Points::new(5.0);
    let results: Value = serde_json::from_str(&gradescope::render(&report, &[])).unwrap();
    assert_eq!(results["tests"][5]["max_score"], 0);
}

#[test]
fn only_failures_that_cost_something_fail_in_junit() {
    let xml = junit::render(&report("")).unwrap();
    assert_eq!((xml.matches("<failure").count(), xml.matches("<skipped").count()), (2, 3));
}

#[test]
fn junit_holds_no_character_that_xml_forbids() {
    let xml = junit::render(&report(HOSTILE)).unwrap();
    assert!(xml.contains("&lt;script&gt;") && !xml.contains("]]>") && !xml.contains("&#27;"));
    assert!(!xml.contains(['\x1b', '\0', '\u{ffff}']));
}

#[test]
fn a_students_text_gives_github_no_command_and_no_markup() {
    let report = report(HOSTILE);
    let log = github_log(&report);
    let token = log.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    let (_, obeyed) = log.split_once(&format!("\n::{token}::\n")).unwrap();
    let commands: Vec<_> = obeyed.lines().map(|line| line.split("::").nth(1).unwrap()).collect();
    let expected = [
        "error title=About completes",
        "error file=src/main.c,line=2,title=About wording",
        "warning title=About tidy",
        "notice title=Score",
    ];
    assert_eq!(commands, expected);

    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        pulldown_cmark::Parser::new(&github::summary(&report)),
    );
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script"), "{html}");
}

#[test]
fn fifty_huge_failures_fit_each_platform_and_keep_their_scores() {
    let mut report = report("");
    let mut failed = report.criteria[2].clone();
    failed.findings[0].log = Some(("\"é<".repeat(20) + "\n").repeat(400));
    let copies = (0..50).map(|n| {
        let own =
            Finding { message: format!("Mistake {n}."), diff: None, ..failed.findings[0].clone() };
        Criterion {
            id: format!("c{n}"),
            score: Points::ZERO,
            findings: vec![own],
            ..failed.clone()
        }
    });
    report.criteria.extend(copies);
    assert_eq!(report.criteria.iter().filter(|c| c.status == Status::Fail).count(), 53);

    assert!(gradescope::render(&report, &[]).len() < 1_000_000);
    assert_eq!(gradescope(&report), (3.85, 3.85));
    assert!(github::summary(&report).len() < 1_000_000);
    assert_eq!(github_log(&report).lines().filter(|line| line.starts_with("::error")).count(), 10);
    assert!(junit::render(&report).unwrap().len() < 30_000_000);
}
