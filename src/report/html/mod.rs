//! A report as one self-contained page.

mod diff;
pub mod highlight;
pub mod listing;
mod page;
mod places;

use std::sync::LazyLock;

use serde::Serialize;

use crate::model::{Criterion, Report, Row, Source};
use listing::Listing;
pub use listing::sources;
pub use page::Page;

/// Shows all that the report holds; a student's copy goes through `Report::for_student` first.
pub fn render(report: &Report, sources: &[Source]) -> String {
    page().render(View::new(report, sources))
}

/// The same, saying whose report it is.
pub fn render_for(student: &str, report: &Report, sources: &[Source]) -> String {
    page().render(View { student: Some(student), ..View::new(report, sources) })
}

/// The page that shows a `View`.
pub fn page() -> &'static Page {
    static PAGE: LazyLock<Page> =
        LazyLock::new(|| Page::new("{% extends 'report.html' %}", "", ""));
    &PAGE
}

/// What `report.html` reads.
#[derive(Serialize)]
pub struct View<'a> {
    report: &'a Report,
    student: Option<&'a str>,
    groups: Vec<Group<'a>>,
    /// The ids of the criteria that get a card of their own.
    explained: Vec<&'a str>,
    listings: Vec<Listing<'a>>,
    /// The link to each listing, by its file's path.
    anchors: std::collections::HashMap<&'a str, String>,
}

/// Criteria that stand together in the rubric.
#[derive(Serialize)]
struct Group<'a> {
    row: Option<&'a Row>,
    criteria: Vec<&'a Criterion>,
}

impl<'a> View<'a> {
    pub fn new(report: &'a Report, sources: &'a [Source]) -> Self {
        let listings = listing::listings(report, sources);
        let anchors = listings.iter().zip(1..).map(|(l, n)| (l.path, format!("file{n}"))).collect();
        let explained = report.with_news().map(|criterion| criterion.id.as_str()).collect();
        Self { report, student: None, groups: groups(report), explained, listings, anchors }
    }
}

/// The criteria that belong to no row, then each row.
fn groups(report: &Report) -> Vec<Group<'_>> {
    let in_no_row = |c: &&Criterion| !report.rows.iter().any(|row| row.criteria.contains(&c.id));
    let loose = Group { row: None, criteria: report.criteria.iter().filter(in_no_row).collect() };
    let rows = report.rows.iter().map(|row| Group {
        row: Some(row),
        criteria: report.criteria.iter().filter(|c| row.criteria.contains(&c.id)).collect(),
    });
    std::iter::once(loose).chain(rows).filter(|group| !group.criteria.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::sample::{HOSTILE, report};

    fn source(text: &str) -> [Source; 1] {
        [Source { path: "main.c".into(), text: text.into() }]
    }

    #[test]
    fn a_students_text_stays_text() {
        let page = render(&report(HOSTILE), &source(&format!("int x;\n{HOSTILE}")));
        assert_eq!(page.matches("<script").count(), 1);
        assert!(page.contains("&lt;script&gt;alert("));
        assert!(!page.contains(['\x1b', '\0', '\r']));
    }

    #[test]
    fn paired_backticks_mark_code_and_a_lone_one_stays() {
        assert!(render(&report("Call `f<T>`."), &[]).contains("Call <code>f&lt;T&gt;</code>."));
        assert!(render(&report("A ` sign."), &[]).contains("\"message\">A ` sign.<"));
    }

    #[test]
    fn the_rubric_shows_rows_bands_the_penalty_and_pending_points() {
        let page = render(&report("Hello Ann"), &[]);
        for shown in ["Output", "Fair", "5.85 / 12", "0.85 / 7", "−2", "? / 3", "3.85 / 15"] {
            assert!(page.contains(shown), "{shown}");
        }
    }

    #[test]
    fn after_a_failed_build_only_the_compiler_and_the_source_are_explained() {
        let mut report = report("Hello Ann");
        report.criteria[0].status = crate::model::Status::Fail;
        let page = render(&report, &[]);
        assert!(
            page.contains("id=\"criterion-build\"") && page.contains("id=\"criterion-wording\"")
        );
        assert!(page.contains("does not build") && !page.contains("criterion-completes"));
    }

    #[test]
    fn a_huge_source_is_cut_and_keeps_its_lines_with_findings() {
        let filler = Source { path: "a.c".into(), text: "int x;\n".repeat(200_000) };
        let [main] = source("int a;\nint flagged;\n");
        let page = render(&report("Hello Ann"), &[filler, main]);
        assert!(page.len() < 1_000_000);
        assert!(page.contains("href=\"#file2-2\"") && page.contains(" flagged;<"));
        assert!(!page.contains("</span> a;<"));
    }
}
