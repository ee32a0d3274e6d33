//! JUnit XML, as GitLab and Jenkins read it. The format has no points, so they are properties.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{details, headline, verdict};
use crate::model::{Criterion, Error, Report, Result, Status};
use crate::text::{harmless, shorten};

/// Escaping can make text six times as long, and GitLab reads 30 MB.
const DETAIL_BYTES: usize = 2_000_000;

pub fn render(report: &Report) -> Result<String> {
    let mut suite = TestSuite::new(&report.spec);
    let totals = [
        ("score", report.score),
        ("max_score", report.max_score),
        ("pending", report.pending),
        ("penalty", report.penalty),
        ("full_score", report.full_score),
    ];
    suite.add_properties(totals.map(|(name, points)| (name.to_owned(), points.to_string())));
    let summary = [vec![format!("Score: {}", headline(report))], report.notices.clone()].concat();
    suite.set_system_out(harmless(&summary.join("\n")));
    suite.set_time(Duration::from_millis(report.timing.total_ms));
    for (criterion, detail) in details(report, DETAIL_BYTES) {
        let mut case = case(criterion, &detail);
        case.set_classname(&report.spec);
        suite.add_test_case(case);
    }
    let mut suites = quick_junit::Report::new("ttygrade");
    suites.add_test_suite(suite);
    suites.to_string().map_err(|error| Error::io("write JUnit XML", error))
}

/// Named by its id, since GitLab drops a test whose name repeats.
fn case(criterion: &Criterion, detail: &str) -> TestCase {
    let mut status = match criterion.status {
        Status::Pass => TestCaseStatus::success(),
        Status::Fail if criterion.is_due() => TestCaseStatus::non_success(NonSuccessKind::Failure),
        _ => TestCaseStatus::skipped(),
    };
    let why = criterion.findings.first().map_or(&criterion.title, |finding| &finding.message);
    status.set_message(harmless(&shorten(&format!("{}: {why}", verdict(criterion)), 300)));
    status.set_description(detail);
    let mut case = TestCase::new(&criterion.id, status);
    let properties = [
        ("title", harmless(&criterion.title).into_owned()),
        ("status", criterion.status.to_string()),
        ("score", criterion.score.to_string()),
        ("max_score", criterion.max_score.to_string()),
    ];
    case.add_properties(properties.map(|(name, value)| (name.to_owned(), value)));
    case
}
