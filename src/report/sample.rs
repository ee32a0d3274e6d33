//! A report with one of everything, for the tests of the formats.

use serde_json::{Value, json};

use crate::model::{Criterion, Finding, Points, Report, Status};

/// Text that would act in a terminal, a page, an XML file or a workflow's log, if it could.
pub const HOSTILE: &str =
    "<script>alert(1)</script>]]>\x1b[31m\0\u{ffff}\r\n::error::x\n##[error]y ``` | 100%";

/// 0.85 + 5 points earned, less a penalty of 2, out of 15; 5 more are skipped and 3 pending.
pub fn report(printed: &str) -> Report {
    let criterion = |id: &str, status: &str, points: [f64; 3], findings| {
        json!({
            "id": id, "title": format!("About {id}"), "status": status, "score": points[0],
            "max_score": points[1], "pending": points[2], "advice": id == "tidy", "hidden": false,
            "hint": "Look again.", "digest": "", "parts": [], "findings": findings, "notes": [],
        })
    };
    let finding = json!([{
        "message": printed, "replay": printed, "log": printed,
        "location": { "file": "main.c", "line": 2, "text": printed },
        "diff": { "pointer": null, "lines": [
            { "kind": "expected", "text": "Hello, Ann", "typed": null },
            { "kind": "printed", "text": printed, "typed": printed },
        ]},
        "run": { "typed": [printed], "turns": [
            { "number": 0, "typed": null, "printed": "Name? " },
            { "number": 1, "typed": printed, "printed": printed },
        ]},
    }]);
    let mut report = json!(Report::default());
    for (key, value) in [
        ("spec", json!("greet")),
        ("title", json!("Greetings")),
        ("score", json!(3.85)),
        ("max_score", json!(15)),
        ("full_score", json!(20)),
        ("pending", json!(3)),
        ("penalty", json!(2)),
        (
            "rows",
            json!([{ "name": "Output", "criteria": ["wording", "sums"], "score": 5.85, "max_score": 12, "band": "Fair", "bands": [] }]),
        ),
        (
            "criteria",
            json!([
                criterion("build", "pass", [0.0; 3], json!([])),
                criterion("completes", "fail", [0.0; 3], json!([{ "message": "It crashed." }])),
                criterion("wording", "fail", [0.85, 7.0, 0.0], finding),
                criterion("sums", "pass", [5.0, 5.0, 0.0], json!([])),
                criterion("style", "manual", [0.0, 3.0, 3.0], json!([])),
                criterion("memory", "skipped", [0.0; 3], json!([])),
                criterion("tidy", "fail", [0.0; 3], json!([{ "message": "A long function." }])),
            ]),
        ),
    ] {
        report[key] = value;
    }
    serde_json::from_value(report).unwrap()
}

/// A report from a list of `[id, status, points, findings]`. Each criterion has all of its points
/// earned, lost or pending.
pub fn of_criteria(criteria: Value) -> Report {
    let criteria: Vec<(String, Status, Points, Vec<Finding>)> =
        serde_json::from_value(criteria).unwrap();
    let criterion = |(id, status, max_score, findings): (String, Status, Points, _)| {
        let all_if = |holds: bool| if holds { max_score } else { Points::ZERO };
        Criterion {
            max_score,
            score: all_if(status == Status::Pass),
            pending: all_if(matches!(status, Status::Unjudged | Status::Manual)),
            findings,
            ..Criterion::new(&id, &id, status)
        }
    };
    let criteria = criteria.into_iter().map(criterion).collect();
    let mut report = Report { criteria, ..Report::default() };
    report.add_up();
    report
}
