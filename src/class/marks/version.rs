//! What a marker was looking at, so that a mark is never carried over to something else unseen.

use serde::{Deserialize, Serialize};

use super::Item;
use crate::class::folder::fingerprint;
use crate::model::{Criterion, Points, Report, Status};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    work: String,
    criterion: String,
    /// A version that has only two parts does not say.
    #[serde(default)]
    pub out_of: Option<Points>,
    /// The checks had no verdict on the criterion.
    #[serde(default)]
    unjudged: bool,
}

/// What has changed since a mark was given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    Work,
    Points,
    /// How the criterion is judged, and perhaps its points.
    Unknown,
    Criterion,
    NowJudged,
}

impl Change {
    /// Whether the mark has to be confirmed before it counts.
    pub fn holds_back(self) -> bool {
        matches!(self, Self::Work | Self::Points | Self::Unknown)
    }

    pub fn worded(self, item: &str) -> String {
        let held = "so that mark is held back until it is confirmed";
        match self {
            Self::Work => format!("the submission has changed since {item} was marked, {held}"),
            Self::Points => {
                format!("the points of {item} have changed since it was marked, {held}")
            }
            Self::Unknown => format!("the criterion has changed since {item} was marked, {held}"),
            Self::Criterion => format!("the criterion has changed since {item} was marked"),
            Self::NowJudged => {
                format!("the checks can now judge {item}, and the mark still stands in their place")
            }
        }
    }
}

pub fn is_unjudged(criterion: &Criterion) -> bool {
    criterion.pending > Points::ZERO && criterion.status != Status::Manual
}

impl Version {
    pub fn new(work: &str, criterion_digest: &str, out_of: Option<Points>, unjudged: bool) -> Self {
        let short = |text: &str| fingerprint(&text).chars().take(6).collect();
        Self { work: short(work), criterion: short(criterion_digest), out_of, unjudged }
    }

    /// `report` is the checks' own.
    pub fn of(work: &str, report: &Report, item: &Item) -> Self {
        let criterion = item.criterion(report);
        let digest = criterion.map_or("", |criterion| &criterion.digest);
        Self::new(work, digest, Some(item.most(report)), criterion.is_some_and(is_unjudged))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let (work, criterion, out_of, unjudged) =
            match text.strip_prefix('v')?.split('-').collect::<Vec<_>>()[..] {
                // Rows with two parts were only ever issued for what waited for a person.
                [work, criterion] => (work, criterion, None, true),
                [work, criterion, last] => {
                    let out_of = Points::new(last.trim_end_matches('u').parse().ok()?);
                    (work, criterion, Some(out_of), last.ends_with('u'))
                }
                _ => return None,
            };
        Some(Self { work: work.into(), criterion: criterion.into(), out_of, unjudged })
    }

    pub fn change(&self, work: &str, report: &Report, item: &Item) -> Option<Change> {
        let (now, criterion) = (Self::of(work, report, item), item.criterion(report));
        let is_out_of_points = criterion.is_some() || *item == Item::FinalScore;
        let is_judged = criterion.is_some_and(|criterion| criterion.pending == Points::ZERO);
        if self.work != now.work {
            Some(Change::Work)
        } else if is_out_of_points && self.out_of.is_some() && self.out_of != now.out_of {
            Some(Change::Points)
        } else if criterion.is_some() && self.criterion != now.criterion && self.out_of.is_none() {
            Some(Change::Unknown)
        } else if self.unjudged && is_judged {
            Some(Change::NowJudged)
        } else {
            (criterion.is_some() && self.criterion != now.criterion).then_some(Change::Criterion)
        }
    }
}

/// The letter in front keeps a spreadsheet from taking it for a number.
impl std::fmt::Display for Version {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "v{}-{}", self.work, self.criterion)?;
        self.out_of.map_or(Ok(()), |points| {
            write!(out, "-{points}{}", if self.unjudged { "u" } else { "" })
        })
    }
}
