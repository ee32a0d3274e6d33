//! Every score that has moved: what the folder showed last, and what each run has changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Class;
use super::marks::Item;
use super::publish::GRADES;
use super::sheet::{Sheet, number};
use super::standing::{Standing, State};
use crate::model::{COMPLETES, Marked, Points, Result};

const FILE: &str = "history.json";
const FLOOR: &str = "never lower";
const MOST: &str = "max_score";

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    shown: BTreeMap<String, Shown>,
    /// Oldest first.
    pub moves: Vec<Move>,
}

/// A score, and what it was made of.
#[derive(Clone, Serialize, Deserialize)]
struct Shown {
    score: Option<Points>,
    raw: Option<Points>,
    work: String,
    fix: String,
    /// What each criterion or penalty added to the score, and what would be the cause of a change in it.
    shares: BTreeMap<String, (Points, Cause)>,
}

/// Where both sides of a change have one, the greater explains it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    #[default]
    Regrade,
    Lateness,
    NeverLower,
    Mark,
    Waiver,
    Fix,
    Resubmission,
    FirstSubmission,
}

impl std::fmt::Display for Cause {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Regrade => "regrade",
            Self::Lateness => "lateness",
            Self::NeverLower => "never lower",
            Self::Mark => "mark",
            Self::Waiver => "waiver",
            Self::Fix => "fix by staff",
            Self::Resubmission => "resubmission",
            Self::FirstSubmission => "first submission",
        })
    }
}

/// What one run changed in one student's score. Pairs are before and after.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    pub time: String,
    pub student: String,
    pub score: [Option<Points>; 2],
    pub raw: [Option<Points>; 2],
    /// Never empty.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    pub item: String,
    pub before: Points,
    pub after: Points,
    pub cause: Cause,
}

impl Move {
    /// `10 → 9 (wording +2, sums -3): regrade`
    pub fn described(&self) -> String {
        let [before, after] =
            self.score.map(|score| score.map_or("no score".into(), |points| points.to_string()));
        let told = |step: &Step| format!("{} {:+}", step.item, (step.after - step.before).value());
        let steps: Vec<String> = self.steps.iter().map(told).collect();
        let causes: BTreeSet<Cause> = self.steps.iter().map(|step| step.cause).collect();
        let causes: Vec<String> = causes.iter().rev().map(Cause::to_string).collect();
        format!("{before} → {after} ({}): {}", steps.join(", "), causes.join(", "))
    }
}

impl History {
    /// Where none is kept, `grades.csv` says what was shown last.
    pub fn load(class: &Class, standings: &[Standing]) -> Result<Self> {
        let mut history: Self = class.folder.load_or_start_again(FILE, "earlier moves are lost")?;
        if history.shown.is_empty() {
            history.shown = shown_in_grades(class, standings).unwrap_or_default();
        }
        Ok(history)
    }

    pub fn save(&self, class: &Class) -> Result<()> {
        class.folder.save(FILE, self)
    }

    /// Takes the standings for what is shown, and gives the moves that lead there.
    pub fn advance(&mut self, standings: &[Standing]) -> Vec<Move> {
        let (time, known) = (chrono::Local::now().format("%F %R").to_string(), self.moves.len());
        // Work that we failed to grade has no score of its own yet.
        let is_known = |it: &&Standing| it.state != State::NotGraded || it.score().is_some();
        for standing in standings.iter().filter(is_known) {
            let (student, now) = (standing.student.key.clone(), Shown::of(standing));
            let Some(then) = self.shown.insert(student.clone(), now.clone()) else { continue };
            let steps = now.steps_from(&then);
            if !steps.is_empty() {
                let (score, raw) = ([then.score, now.score], [then.raw, now.raw]);
                self.moves.push(Move { time: time.clone(), student, score, raw, steps });
            }
        }
        self.moves[known..].to_vec()
    }
}

impl Shown {
    fn of(standing: &Standing) -> Self {
        let (report, adjustments) = (&standing.report, &standing.adjustments);
        let mut shares = BTreeMap::new();
        for criterion in &report.criteria {
            let points = if criterion.id == COMPLETES { -report.penalty } else { criterion.score };
            let cause = match criterion.marked {
                Some(Marked::Waived) => Cause::Waiver,
                Some(Marked::Given) => Cause::Mark,
                None => Cause::Regrade,
            };
            shares.insert(criterion.id.clone(), (points, cause));
        }
        if let Some(late) = &adjustments.late_penalty {
            shares.insert(Item::LatePenalty.name().into(), (-late.points, Cause::Lateness));
        }
        if let Some(points) = adjustments.adjusted_by() {
            shares.insert(Item::Adjustment.name().into(), (points, Cause::Mark));
        }
        let rest = report.score - shares.values().map(|(points, _)| *points).sum();
        if report.overridden {
            shares.insert(Item::FinalScore.name().into(), (rest, Cause::Mark));
        } else if adjustments.floor == Some(report.score) && rest > Points::ZERO {
            shares.insert(FLOOR.into(), (rest, Cause::NeverLower));
        }
        // A gradebook's score is scaled by it.
        shares.extend(standing.raw().map(|raw| (MOST.into(), (raw.max_score, Cause::Regrade))));
        shares.retain(|_, share| *share != Default::default());
        Self {
            score: standing.score(),
            raw: standing.raw().map(|raw| raw.score),
            work: standing.work().to_owned(),
            fix: standing.fix().map(|fix| fix.files.clone()).unwrap_or_default(),
            shares,
        }
    }

    fn steps_from(&self, then: &Self) -> Vec<Step> {
        let least_cause = match then.score {
            _ if self.work == then.work && self.fix != then.fix => Cause::Fix,
            _ if self.work == then.work => Cause::Regrade,
            None => Cause::FirstSubmission,
            Some(_) => Cause::Resubmission,
        };
        let items: BTreeSet<&String> = self.shares.keys().chain(then.shares.keys()).collect();
        let step = |item: &String| {
            let [(before, was), (after, is)] =
                [then, self].map(|side| side.shares.get(item).copied().unwrap_or_default());
            Step { item: item.clone(), before, after, cause: least_cause.max(was).max(is) }
        };
        let both_graded = self.raw.is_some() && then.raw.is_some();
        let mut steps: Vec<Step> = items.into_iter().map(step).collect();
        steps.retain(|step| step.before != step.after && (step.item != MOST || both_graded));
        if steps.is_empty() && self.score != then.score {
            let [before, after] = [then.score, self.score].map(Option::unwrap_or_default);
            let cause = if self.work == then.work { Cause::Mark } else { least_cause };
            steps.push(Step { item: "score".into(), before, after, cause });
        }
        steps
    }
}

/// The table has no column for some shares, which are taken to be as they are now.
fn shown_in_grades(class: &Class, standings: &[Standing]) -> Option<BTreeMap<String, Shown>> {
    let bytes = class.folder.read(GRADES).ok()??;
    let Sheet { header, rows, .. } =
        Sheet::parse(&bytes, |row, _| row.column(&["rawscore"]).is_some()).ok()?;
    let rows: BTreeMap<&str, _> = rows.iter().map(|row| (row.get(0), row)).collect();
    let shown = |standing: &Standing| {
        let key = &standing.student.key;
        let (row, mut shown) = (rows.get(key.as_str())?, Shown::of(standing));
        let cell = |name: &str| {
            number(row.get(header.cells.iter().position(|cell| cell == name))).map(Points::new)
        };
        (shown.score, shown.raw) = (cell("score"), cell("raw_score"));
        shown.work = class.ledger.work_of(key).unwrap_or(standing.work()).to_owned();
        let late = Item::LatePenalty;
        let penalties = [(COMPLETES, "crash_penalty"), (late.name(), "late_penalty")];
        let penalties = penalties.map(|(item, column)| (item, cell(column).map(|it| -it)));
        let criteria = standing.report.criteria.iter().map(|criterion| criterion.id.as_str());
        for (item, points) in criteria.chain([MOST]).map(|id| (id, cell(id))).chain(penalties) {
            shown.shares.entry(item.to_owned()).or_default().0 = points.unwrap_or_default();
        }
        shown.score.map(|_| (key.clone(), shown))
    };
    Some(standings.iter().filter_map(shown).collect())
}
