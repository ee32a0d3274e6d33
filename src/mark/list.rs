//! The class in brief: enough to list it and to deal it out without reading a result.

use serde_json::{Value, json};

use crate::class::marks::Item;
use crate::class::{Class, Standing, fingerprint};
use crate::jobs;
use crate::model::{Points, Status};

pub struct ClassList {
    /// In the order of the class's students.
    pub lines: Vec<Line>,
    /// Grows with every change, and from one server to the next.
    pub revision: i64,
    /// The revision at which the class was read.
    pub began: i64,
}

pub struct Line {
    /// Names the student in requests, and tells nothing of who they are.
    pub id: String,
    pub name: String,
    /// A group's members share it.
    pub marked_as: String,
    files: String,
    /// The names of what needs a person, manual criteria first.
    pub to_do: Vec<String>,
    pub rubric_items: Vec<String>,
    /// The one that the program is stuck on.
    pub question: Option<String>,
    score: Option<Points>,
    is_final: bool,
    /// Changes with the student's work and marks.
    stamp: String,
    pub revision: i64,
}

impl ClassList {
    /// `after` is the revision of the list that this one replaces.
    pub fn of(class: &Class, after: i64) -> Self {
        let revision = chrono::Utc::now().timestamp_millis().max(after + 1);
        let line = |student: &_| Line::of(class, &class.standing(student), revision);
        Self { lines: jobs::map(&class.students, jobs::cores(), line), revision, began: revision }
    }

    /// Works out again the lines that a change may have touched.
    pub fn refresh(&mut self, class: &Class, is_touched: impl Fn(&Line) -> bool) {
        self.revision += 1;
        for (line, student) in self.lines.iter_mut().zip(&class.students) {
            if is_touched(line) {
                *line = Line::of(class, &class.standing(student), self.revision);
            }
        }
    }

    /// The same for a student, their group, and whoever shares their result.
    pub fn refresh_student(&mut self, class: &Class, student: usize) {
        let Line { marked_as, files, .. } = &self.lines[student];
        let (marked_as, files) = (marked_as.clone(), files.clone());
        self.refresh(class, |line| {
            line.marked_as == marked_as || (line.question.is_some() && line.files == files)
        });
    }
}

impl Line {
    fn of(class: &Class, standing: &Standing, revision: i64) -> Self {
        let student = standing.student;
        let entries = || standing.rows.iter().map(|row| row.entry);
        let rows: Vec<String> = entries().map(|entry| entry.id()).collect();
        let result = standing.graded.as_ref().map(|(_, record)| &record.stamp);
        let is_named_by_key = student.name.is_empty() || student.key.contains(&student.name);
        Self {
            id: fingerprint(&(&class.register.assignment.name, &student.key))[..12].to_owned(),
            name: match is_named_by_key {
                true => student.key.clone(),
                false => format!("{} ({})", student.name, student.key),
            },
            marked_as: standing.marked_as().to_owned(),
            files: standing.graded_files().to_owned(),
            to_do: to_do(standing),
            rubric_items: entries().flat_map(|entry| entry.rubric_items.clone()).collect(),
            question: standing.stuck_at().and_then(|finding| finding.question.clone()),
            score: standing.score(),
            is_final: standing.is_final(),
            stamp: fingerprint(&(rows, result, standing.graded_files()))[..8].to_owned(),
            revision,
        }
    }

    pub fn shown(&self, anonymous: bool) -> Value {
        let name = if anonymous { format!("Student {}", &self.id[..6]) } else { self.name.clone() };
        json!({
            "id": self.id,
            "name": name,
            "to_do": self.to_do,
            "stuck": self.question.is_some(),
            "score": self.score,
            "final": self.is_final,
            "stamp": self.stamp,
        })
    }
}

fn to_do(standing: &Standing) -> Vec<String> {
    let checked = |item: &Item| standing.unmarked_report().criterion(item.name());
    let is_manual = |item: &Item| checked(item).is_some_and(|it| it.status == Status::Manual);
    let (mut items, mut unjudged): (Vec<_>, Vec<_>) =
        standing.waiting().into_iter().partition(is_manual);
    // One answer may settle all that a question keeps from being judged.
    if standing.stuck_at().is_some() {
        unjudged.truncate(1);
    }
    items.extend(unjudged);
    for row in standing.rows.iter().filter(|row| row.in_question) {
        if !items.contains(&row.item) {
            items.push(row.item.clone());
        }
    }
    items.iter().map(|item| item.name().to_owned()).collect()
}
