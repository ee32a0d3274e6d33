//! Gradescope's results.json.

use serde::Serialize;
use serde_json::{Value, json};

use super::{clipped, details, headline, verdict};
use crate::model::{COMPLETES, Criterion, Points, Report, Status};
use crate::text::harmless;

/// Gradescope states no limit. With JSON's escapes, this keeps the file under 1 MB.
const DETAIL_BYTES: usize = 400_000;
const SUMMARY_BYTES: usize = 10_000;

#[derive(Serialize)]
struct Test {
    name: String,
    score: Points,
    max_score: Points,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    output: String,
}

/// The tests' scores add up to the total, the penalty and the scaling among them. Students are not
/// shown the notices in `for_staff`.
pub fn render(report: &Report, for_staff: &[String]) -> String {
    let earned: Points = report.criteria.iter().map(|criterion| criterion.score).sum();
    let mut tests = Vec::new();
    for (criterion, output) in details(report, DETAIL_BYTES) {
        let penalty = if criterion.id == COMPLETES { earned - report.score } else { Points::ZERO };
        let mut test = Test { score: criterion.score - penalty, ..test(criterion, output) };
        // Gradescope adds a marker's points as they are.
        let worth = scaled(report, criterion.max_score);
        if criterion.status == Status::Manual && worth != criterion.max_score {
            test.name += &format!(": mark it out of {worth}");
        }
        tests.push(test);
    }
    let mut summary = vec![format!("Score: {}.", headline(report))];
    let score = scaled(report, report.score);
    if score != report.score {
        let why =
            format!("Some checks do not apply to your program, so the score is scaled to {score}.");
        tests.push(Test {
            name: "Scaled to the assignment's total".into(),
            score: score - report.score,
            max_score: report.full_score - report.max_score,
            status: Some("passed"),
            output: why.clone(),
        });
        summary.push(why);
    }
    summary.extend(
        report.rows.iter().filter_map(|row| Some(format!("{}: {}", row.name, row.band.as_ref()?))),
    );
    summary.extend(report.build.iter().flat_map(|build| build.repairs.clone()));
    summary.extend(report.notices.iter().filter(|notice| !for_staff.contains(notice)).cloned());

    let mut results = results(score, &summary.join("\n"));
    results["tests"] = json!(tests);
    results["execution_time"] = report.timing.total_ms.div_ceil(1000).into();
    results["extra_data"] = json!({
        "score": report.score,
        "max_score": report.max_score,
        "pending": report.pending,
        "notices": report.notices,
        "provenance": report.provenance,
    });
    format!("{results:#}\n")
}

/// For files that are no submission. Without results, a student is told only that the grader failed.
pub fn unusable(reason: &str) -> String {
    format!("{:#}\n", results(Points::ZERO, &format!("Your files cannot be checked: {reason}")))
}

fn results(score: Points, summary: &str) -> Value {
    json!({
        "score": score,
        "output": clipped(&harmless(summary), SUMMARY_BYTES),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
    })
}

fn test(criterion: &Criterion, output: String) -> Test {
    let (status, remark) = match criterion.status {
        Status::Pass => (Some("passed"), String::new()),
        Status::Fail if criterion.is_due() => (Some("failed"), String::new()),
        _ => (None, format!(" ({})", verdict(criterion))),
    };
    let name = harmless(&criterion.title).into_owned() + &remark;
    // Gradescope shows any test that is short of its maximum as failed.
    let applies = criterion.status != Status::Skipped && !criterion.bonus;
    let max_score = if applies { criterion.max_score } else { Points::ZERO };
    Test { name, score: criterion.score, max_score, status, output }
}

/// Gradescope has one total for everyone, so points are scaled to it as in any gradebook.
/// Ready-made programs all skip the same criteria, and need no scaling.
fn scaled(report: &Report, points: Points) -> Points {
    match report.build {
        Some(_) => report.full_score.scaled(points.value(), report.max_score.value()),
        None => points,
    }
}
