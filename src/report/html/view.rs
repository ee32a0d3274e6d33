//! What `report.html` reads.

use std::collections::HashMap;

use serde::Serialize;

use super::listing::{Listing, listings};
use crate::model::{COMPLETES, Criterion, Points, Report, Row, Source};
use crate::report::headline;
use crate::report::outline::{self, Kind, Topic};

#[derive(Serialize)]
pub struct View<'a> {
    /// Whose report it is.
    pub student: Option<&'a str>,
    /// To the pages around this one.
    pub links: Vec<Link>,
    /// Whether its reader has a terminal, to which findings can give commands.
    pub commands: bool,
    report: &'a Report,
    score: Option<Points>,
    total: String,
    unchecked: Points,
    verdict: String,
    caveats: Vec<String>,
    sections: Vec<Section<'a>>,
    groups: Vec<Group<'a>>,
    /// Each criterion's points, by its id.
    marks: HashMap<&'a str, String>,
    /// The ids of the criteria that a card is about, or lists.
    explained: Vec<&'a str>,
    listings: Vec<Listing<'a>>,
    /// The link to each listing, by its file's path.
    anchors: HashMap<&'a str, String>,
}

#[derive(Serialize)]
pub struct Link {
    pub href: String,
    pub text: String,
}

#[derive(Serialize)]
struct Section<'a> {
    id: &'static str,
    heading: &'static str,
    topics: Vec<Topic<'a>>,
}

/// Criteria that stand together in the rubric.
#[derive(Serialize)]
struct Group<'a> {
    row: Option<&'a Row>,
    marks: Option<String>,
    criteria: Vec<&'a Criterion>,
}

impl<'a> View<'a> {
    pub fn new(report: &'a Report, sources: &'a [Source]) -> Self {
        let (topics, listings) = (outline::topics(report), listings(report, sources));
        let listed = topics.iter().flat_map(|topic| &topic.consequences).map(|next| next.criterion);
        let explained = topics.iter().map(|topic| topic.criterion).chain(listed);
        let marks = |criterion: &Criterion| match criterion.id.as_str() {
            COMPLETES if report.penalty > Points::ZERO => format!("−{}", report.penalty),
            _ => headline::marks(criterion),
        };
        Self {
            student: None,
            links: Vec::new(),
            commands: true,
            report,
            score: headline::score(report),
            total: headline::total(report),
            unchecked: headline::unchecked(report),
            verdict: headline::verdict(report, &topics),
            caveats: headline::caveats(report),
            groups: groups(report),
            marks: report.criteria.iter().map(|c| (c.id.as_str(), marks(c))).collect(),
            explained: explained.map(|criterion| criterion.id.as_str()).collect(),
            anchors: listings.iter().zip(1..).map(|(l, n)| (l.path, format!("file{n}"))).collect(),
            sections: sections(topics),
            listings,
        }
    }

    pub fn with_links(self, links: Vec<Link>) -> Self {
        Self { links, ..self }
    }

    /// For a reader who has only a browser.
    pub fn without_commands(self) -> Self {
        Self { commands: false, ..self }
    }
}

fn sections(topics: Vec<Topic>) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for topic in topics {
        let (id, heading) = match topic.kind {
            Kind::Question if sections.is_empty() => ("first", "Answer this first"),
            Kind::Mistake if sections.is_empty() => ("first", "Mend this first"),
            Kind::Question | Kind::Mistake => ("failed", "After that"),
            Kind::Marked => ("marked", "From your marker"),
            Kind::Unchecked => ("unchecked", "Not checked"),
            Kind::Bonus => ("bonus", "For bonus points"),
            Kind::Advice => ("advice", "Advice, which costs no points"),
            Kind::Manual => ("waiting", "Waiting for a marker"),
            Kind::Remark => ("remarks", "Remarks"),
        };
        match sections.iter_mut().find(|section| section.id == id) {
            Some(section) => section.topics.push(topic),
            None => sections.push(Section { id, heading, topics: vec![topic] }),
        }
    }
    sections
}

/// The criteria that belong to no row, then each row.
fn groups(report: &Report) -> Vec<Group<'_>> {
    let in_no_row = |c: &&Criterion| !report.rows.iter().any(|row| row.criteria.contains(&c.id));
    let criteria = report.criteria.iter().filter(in_no_row).collect();
    let rows = report.rows.iter().map(|row| Group {
        row: Some(row),
        marks: Some(headline::row_marks(report, row)),
        criteria: report.criteria.iter().filter(|c| row.criteria.contains(&c.id)).collect(),
    });
    let groups = std::iter::once(Group { row: None, marks: None, criteria }).chain(rows);
    groups.filter(|group| !group.criteria.is_empty()).collect()
}
