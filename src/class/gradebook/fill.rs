//! The gradebook again with the marks in it, as its LMS imports it.

use std::collections::HashMap;

use csv::QuoteStyle;

use super::{END_OF_LINE, Gradebook, Target, assignment_column};
use crate::class::register::Lms;
use crate::class::sheet::{Row, folded, identifier, number, text_cell, to_csv};
use crate::model::{Points, Result};

/// Canvas knows its columns by their places.
const CANVAS_ORDER: &str =
    "student lastname firstname id sisuserid sisloginid integrationid rootaccount section";

/// One student's mark.
pub struct Entry {
    pub score: Points,
    pub max_score: Points,
    pub feedback: String,
}

impl Gradebook {
    /// `entries` go by a student's place among `people`. Students without one keep the cell that they had.
    pub fn fill(
        &self,
        target: &Target,
        entries: &HashMap<usize, Entry>,
        dropped: &[usize],
    ) -> Result<Vec<u8>> {
        let (columns, key, comments) =
            (self.imported_columns(target), self.key_column(), self.comments_column(target));
        let end_of_line = self.sheet.header.column(&[END_OF_LINE]);
        let cell = |(row, entry): (&Row, Option<&Entry>), column: usize| {
            let present = row.get(column);
            let excused = self.lms == Lms::Canvas && row.get(target.column) == "EX";
            match entry.filter(|_| !excused) {
                Some(entry) if column == target.column => {
                    let full = Points::new(target.points.unwrap_or(0.0));
                    full.scaled(entry.score.value(), entry.max_score.value()).to_string()
                }
                Some(entry) if Some(column) == comments => as_html(&entry.feedback),
                _ if Some(column) == end_of_line => "#".to_owned(),
                _ if column == target.column => {
                    number(present).map_or_else(|| text_cell(present), |value| value.to_string())
                }
                _ if column == key && self.lms == Lms::Canvas => identifier(present),
                // Moodle writes a lone dash for a date that it does not have, and reads it back.
                _ if column == key || present == "-" => present.to_owned(),
                _ => text_cell(present),
            }
        };
        let students = self.student_rows().enumerate().filter(|(at, _)| !dropped.contains(at));
        let students = students.map(|(at, row)| (row, entries.get(&at)));
        let rows = self.canvas_points_row().map(|row| (row, None)).into_iter().chain(students);
        let header =
            columns.iter().map(|column| self.sheet.header.get(*column).to_owned()).collect();
        let rows = rows.map(|row| columns.iter().map(|column| cell(row, *column)).collect());
        let table: Vec<Vec<String>> = std::iter::once(header).chain(rows).collect();
        let is_quoted = self.lms == Lms::Blackboard;
        to_csv(&table, if is_quoted { QuoteStyle::Always } else { QuoteStyle::Necessary })
    }

    /// Other assignments are left out, so that the import cannot undo marks given since the export.
    fn imported_columns(&self, target: &Target) -> Vec<usize> {
        let header = &self.sheet.header;
        if self.lms == Lms::Canvas {
            let people = CANVAS_ORDER.split(' ').filter_map(|name| header.column(&[name]));
            return people.chain([target.column]).collect();
        }
        let filled = [Some(target.column), self.comments_column(target)];
        let wanted = |column: &usize| match (self.lms, header.get(*column)) {
            (_, "") => false,
            _ if filled.contains(&Some(*column)) => true,
            (Lms::Brightspace, cell) => {
                ["orgdefinedid", "username", END_OF_LINE].contains(&&*folded(cell))
            }
            (Lms::Blackboard, cell) => !assignment_column(self.lms).is_match(cell),
            _ => true,
        };
        (0..header.cells.len()).filter(wanted).collect()
    }

    fn comments_column(&self, target: &Target) -> Option<usize> {
        let header = &self.sheet.header;
        let last = header.cells.iter().rposition(|cell| !cell.is_empty())?;
        let speaks_of_comments =
            ["feedback", "omment", "oment"].iter().any(|w| folded(header.get(last)).contains(w));
        match self.lms {
            Lms::Moodle => header
                .column(&["feedbackcomments"])
                .or((speaks_of_comments && last > target.column).then_some(last)),
            Lms::Blackboard => header.column(&["feedbacktolearner"]),
            _ => None,
        }
    }
}

/// Moodle and Blackboard show a comment as HTML, and ours quote what the student's program printed.
fn as_html(text: &str) -> String {
    format!("<p>{}</p>", crate::text::between_tags(text).replace('\n', "<br>"))
}
