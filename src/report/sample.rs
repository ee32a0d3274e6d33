//! A report with one of everything, for the tests of the formats.

use serde_json::{Value, json};

use crate::model::{Band, Criterion, Finding, Points, Report, Row, Status};

/// Text that would act in a terminal, a page, an XML file or a workflow's log, if it could.
pub const HOSTILE: &str =
    "<script>alert(1)</script>]]>\x1b[31m\0\u{ffff}\r\n::error::x\n##[error]y ``` | 100%";

/// 0.85 + 5 points earned, less a penalty of 2, out of 15; 5 more are skipped and 3 pending.
pub fn report(printed: &str) -> Report {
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
    let mut report = of_criteria(json!([
        ["build", "pass", 0, []],
        ["completes", "fail", 0, [{ "message": "It crashed." }]],
        ["wording", "fail", 7, finding],
        ["sums", "pass", 5, []],
        ["style", "manual", 3, []],
        ["memory", "skipped", 0, []],
        ["tidy", "fail", 0, [{ "message": "A long function." }]],
    ]));
    for it in &mut report.criteria {
        (it.title, it.advice) = (format!("About {}", it.id), it.id == "tidy");
        it.hint = Some("Look again.".into());
    }
    report.criteria[2].score = Points::new(0.85);
    let bands = vec![Band { name: "Fair".into(), needs: Vec::new(), at_least: 0.0 }];
    let criteria = vec!["wording".into(), "sums".into()];
    report.rows = vec![Row { name: "Output".into(), criteria, bands, ..Row::default() }];
    (report.spec, report.title) = ("greet".into(), "Greetings".into());
    (report.full_score, report.penalty) = (Points::new(20.0), Points::new(2.0));
    report.add_up();
    report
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
