//! A gradebook or worksheet that the instructor exported: who is in it, and where their marks go.

mod fill;

use regex::{Regex, regex};

use super::late::Delay;
use super::register::Lms;
use super::roster::{Columns, Id, IdKind, Person};
use super::sheet::{BadSheet, Row, Sheet, folded, number};
pub use fill::Entry;

pub struct Gradebook {
    pub lms: Lms,
    sheet: Sheet,
}

/// The column that takes the marks.
#[derive(Debug, Clone)]
pub struct Target {
    column: usize,
    pub title: String,
    /// What a full score is worth there.
    points: Option<f64>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadGradebook {
    #[error(
        "it is not a gradebook or worksheet as Canvas, Moodle, Blackboard or Brightspace exports it"
    )]
    Unknown,
    #[error(transparent)]
    Sheet(#[from] BadSheet),
    #[error("it has no column for an assignment")]
    NoColumns,
    #[error("say which column takes the marks, with --column; it has: {0}")]
    WhichColumn(String),
    #[error(
        "it does not say how many points `{0}` is worth; export it again, with points as the grade type"
    )]
    NoPoints(String),
}

/// The header of an assignment's column, in an LMS that has one for each.
fn assignment_column(lms: Lms) -> &'static Regex {
    match lms {
        // `Lab 1 [Total Pts: 100 Score] |1234567`
        Lms::Blackboard => {
            regex!(r"^(?<title>.+?)\s*\[[^\[0-9]*(?<points>[0-9][0-9.,]*)[^\[]*\]\s*\|\s*\S+$")
        }
        // `Lab 1 Points Grade <Numeric MaxPoints:20 Weight:10>`
        Lms::Brightspace => {
            regex!(r"(?i)^(?<title>.+?) Points Grade(?:.*? MaxPoints:(?<points>[0-9.,]+))?")
        }
        // `Lab 1 (90201)`
        _ => regex!(r"^(?<title>.+?)\s*[(（][0-9]+[)）]$"),
    }
}

/// The number of Moodle's `Participant 731`, in any language.
fn participant(cell: &str) -> Option<&str> {
    Some(regex!(r"^[^0-9]+([0-9]+)$").captures(cell)?.get(1)?.as_str())
}

/// Blackboard columns that would read a score as something else.
const NOT_IN_POINTS: [&str; 4] = [" Percentage]", " Letter]", " Text]", "Incomplete]"];
const MOODLE_COLUMNS: usize = 7;
const END_OF_LINE: &str = "endoflineindicator";

fn lms_of(header: &Row, next: Option<&Row>) -> Option<Lms> {
    let has = |name| header.column(&[name]).is_some();
    let filled = header.cells.iter().filter(|cell| !cell.is_empty()).count();
    if has("id") && has("section") && (has("student") || has("lastname")) {
        Some(Lms::Canvas)
    } else if has(END_OF_LINE) || has("orgdefinedid") {
        Some(Lms::Brightspace)
    } else if header.cells.iter().any(|cell| assignment_column(Lms::Blackboard).is_match(cell)) {
        Some(Lms::Blackboard)
    } else if (has("identifier") && has("grade"))
        || (filled >= MOODLE_COLUMNS && !has("username") && next.is_some_and(is_moodle_row))
    {
        Some(Lms::Moodle)
    } else {
        None
    }
}

/// Moodle's headers are translated, so its worksheet is also known by the shape of a row.
fn is_moodle_row(row: &Row) -> bool {
    participant(row.get(0)).is_some() && moodle_grade_column(row).is_some()
}

/// In every language: the grade or a blank, the maximum, a word such as Yes, and later a time or a dash.
fn moodle_grade_column(row: &Row) -> Option<usize> {
    let is_time = |cell: &String| cell == "-" || cell.contains(':');
    (1..row.cells.len()).rev().find(|&at| match &row.cells[at..] {
        [grade, maximum, word, later @ ..] => {
            (grade.is_empty() || number(grade).is_some())
                && number(maximum).is_some()
                && word.contains(char::is_alphabetic)
                && later.iter().any(is_time)
        }
        _ => false,
    })
}

/// The name comes first, unless marking is blind. The status and the group stand somewhere before the grade.
fn read_translated(row: &Row, person: &mut Person) {
    let before_grade = row.cells.get(1..moodle_grade_column(row).unwrap_or(1)).unwrap_or_default();
    person.delay =
        before_grade.iter().map(|cell| Delay::in_translated(cell)).max().unwrap_or_default();
    let Some((name, others)) = before_grade.split_first() else { return };
    if person.name.is_empty() && !others.is_empty() {
        person.name.clone_from(name);
    }
    person.groups.extend(others.iter().cloned());
}

impl Gradebook {
    pub fn parse(bytes: &[u8]) -> Result<Self, BadGradebook> {
        let sheet = match Sheet::parse(bytes, |row, next| lms_of(row, next).is_some()) {
            Err(BadSheet::NoHeader) => return Err(BadGradebook::Unknown),
            sheet => sheet?,
        };
        let lms = lms_of(&sheet.header, sheet.rows.first()).ok_or(BadGradebook::Unknown)?;
        Ok(Self { lms, sheet })
    }

    /// The column by which the LMS knows a row.
    fn key_column(&self) -> usize {
        let header = &self.sheet.header;
        match self.lms {
            Lms::Canvas => header.column(&["id"]).unwrap_or(0),
            Lms::Moodle => header.column(&["identifier"]).unwrap_or(0),
            // Whatever the language, Blackboard's usernames follow the two names.
            Lms::Blackboard => header.column(&["username"]).unwrap_or(2),
            _ => header.column(&["username", "orgdefinedid"]).unwrap_or(0),
        }
    }

    /// Canvas puts its points, and other notes, in rows that have no id.
    fn student_rows(&self) -> impl Iterator<Item = &Row> {
        let key = self.key_column();
        let test_student = |row: &Row| {
            self.lms == Lms::Canvas && row.cells.iter().any(|cell| cell == "Student, Test")
        };
        self.sheet.rows.iter().filter(move |row| match self.lms {
            Lms::Moodle => participant(row.get(key)).is_some(),
            _ => !row.get(key).is_empty() && !test_student(row),
        })
    }

    pub fn people(&self) -> Vec<Person> {
        let (columns, key) = (Columns::of(&self.sheet.header), self.key_column());
        let [status, grade] = ["status", "grade"].map(|name| self.sheet.header.column(&[name]));
        let is_english = status.and(grade).is_some();
        let person = |row: &Row| {
            let mut person = columns.read(row);
            let id = row.get(key);
            match self.lms {
                Lms::Moodle => {
                    person.account = participant(id).map(|number| (self.lms, number.into()));
                    let text = id.into();
                    person.ids.push(Id { kind: IdKind::Unknown, column: "identifier", text });
                    if is_english {
                        person.delay = Delay::in_status(row.get(status));
                    } else {
                        read_translated(row, &mut person);
                    }
                }
                Lms::Canvas | Lms::Blackboard => {
                    person.account = Some((self.lms, id.into()));
                    person.ids.retain(|other| other.text != person.name);
                    for id in person.ids.iter_mut().filter(|id| id.column == "id") {
                        id.kind = IdKind::Canvas;
                    }
                }
                _ => {}
            }
            person
        };
        self.student_rows().map(person).collect()
    }

    pub fn has_assignments(&self) -> bool {
        !self.targets().is_empty()
    }

    /// Its label may be translated, but no other row has numbers and no id.
    fn canvas_points_row(&self) -> Option<&Row> {
        let key = self.key_column();
        let has_numbers = |row: &Row| row.cells.iter().any(|cell| number(cell).is_some());
        let mut rows = self.sheet.rows.iter().take_while(|row| row.get(key).is_empty());
        rows.find(|row| self.lms == Lms::Canvas && has_numbers(row))
    }

    fn targets(&self) -> Vec<Target> {
        if self.lms == Lms::Moodle {
            return self.moodle_target().into_iter().collect();
        }
        let target = |(column, cell): (usize, &String)| {
            let parts = assignment_column(self.lms).captures(cell)?;
            let written = parts.name("points").map(|points| points.as_str());
            let points = written.or_else(|| Some(self.canvas_points_row()?.get(column)));
            let points = points.filter(|_| !NOT_IN_POINTS.iter().any(|kind| cell.contains(kind)));
            Some(Target { column, title: parts["title"].into(), points: points.and_then(number) })
        };
        self.sheet.header.cells.iter().enumerate().filter_map(target).collect()
    }

    fn moodle_target(&self) -> Option<Target> {
        let (header, row) = (&self.sheet.header, self.student_rows().next()?);
        let (column, maximum) = match header.column(&["grade"]) {
            Some(grade) => (grade, header.column(&["maximumgrade"])),
            None => {
                let grade = moodle_grade_column(row)?;
                (grade, Some(grade + 1))
            }
        };
        Some(Target { column, title: header.get(column).into(), points: number(row.get(maximum)) })
    }

    /// The column that is asked for, or else the only one, or the one with the assignment's title.
    pub fn target(&self, asked: Option<&str>, assignment: &str) -> Result<Target, BadGradebook> {
        let targets = self.targets();
        let wanted = folded(asked.unwrap_or(assignment));
        let header = |target: &Target| folded(self.sheet.header.get(target.column));
        let only = |fits: &dyn Fn(&Target) -> bool| {
            let mut fitting = targets.iter().filter(|target| fits(target));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        let chosen = only(&|target| folded(&target.title) == wanted).or_else(|| match asked {
            Some(_) if self.lms != Lms::Moodle => only(&|target| header(target).contains(&wanted)),
            _ => only(&|_| true),
        });
        match chosen {
            Some(target) if target.points.is_some_and(|points| points > 0.0) => Ok(target.clone()),
            Some(target) => Err(BadGradebook::NoPoints(target.title.clone())),
            None if targets.is_empty() => Err(BadGradebook::NoColumns),
            None => {
                let quoted = |it: &Target| format!("`{}`", self.sheet.header.get(it.column));
                let headers: Vec<_> = targets.iter().map(quoted).collect();
                Err(BadGradebook::WhichColumn(crate::text::harmless(&headers.join(", ")).into()))
            }
        }
    }
}
