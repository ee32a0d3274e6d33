//! A report as one self-contained page.

mod diff;
pub mod highlight;
pub mod listing;
mod page;
mod places;
mod view;

use std::sync::LazyLock;

use crate::model::{Report, Source};
pub use listing::sources;
pub use page::Page;
pub use view::{Link, View};

/// Shows all that the report holds; a student's copy goes through `Report::for_student` first.
pub fn render(report: &Report, sources: &[Source]) -> String {
    page().render(View::new(report, sources))
}

/// The same, saying whose report it is, and with links to the pages around it.
pub fn render_for(student: &str, report: &Report, sources: &[Source], links: Vec<Link>) -> String {
    let mut view = View::new(report, sources).with_links(links);
    view.student = Some(student);
    page().render(view)
}

/// The page that shows a `View`.
pub fn page() -> &'static Page {
    static PAGE: LazyLock<Page> =
        LazyLock::new(|| Page::new("{% extends 'report.html' %}", "", ""));
    &PAGE
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::sample::{HOSTILE, of_criteria, report};
    use serde_json::json;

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
    fn a_failing_case_is_named_and_unchecked_work_claims_no_check() {
        let case = json!([{ "message": "Wrong.", "part": "empty", "piped": {} }]);
        let page = render(&of_criteria(json!([["sums", "fail", 5, case]])), &[]);
        assert!(page.contains("<strong>empty:</strong> Wrong.") && !page.contains("Checked by"));
    }

    #[test]
    fn a_quote_cannot_end_an_attribute() {
        let page = Page::new("<a title=\"{{ text }}\">", "", "");
        assert_eq!(page.render(json!({ "text": "\"'/&" })), "<a title=\"&quot;&#x27;/&amp;\">");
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
    fn a_failed_build_is_one_card_with_all_that_it_costs() {
        let not_built = json!([{ "code": "not-built", "message": "Not tried." }]);
        let report = of_criteria(json!([
            ["build", "fail", 0, [{ "message": "It does not compile." }]],
            ["a", "fail", 5, not_built],
            ["b", "fail", 5, not_built],
        ]));
        let page = render(&report, &[]);
        assert_eq!(page.matches("<article").count(), 1);
        assert!(page.contains("does not build") && page.contains("<li id=\"criterion-b\">"));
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
