//! Whether work is late, and what that costs.

use std::str::FromStr;

use serde::Serialize;

use super::sheet;
use super::time::{BadTime, DAY, Time};
use crate::model::Points;

/// Points, or a percentage of the most that can be had.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Amount {
    Points(Points),
    Percent(f64),
}

impl Amount {
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().strip_suffix('%') {
            Some(percent) => sheet::number(percent).map(Self::Percent),
            None => sheet::number(text).map(|points| Self::Points(Points::new(points))),
        }
    }

    pub fn of(self, most: Points) -> Points {
        match self {
            Self::Points(points) => points,
            Self::Percent(percent) => most.scaled(percent, 100.0),
        }
    }

    /// People write a penalty with a minus sign or without.
    pub fn unsigned(self) -> Self {
        match self {
            Self::Points(points) => Self::Points(points.max(-points)),
            Self::Percent(percent) => Self::Percent(percent.abs()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LatePolicy {
    amount: Amount,
    pub daily: bool,
}

impl LatePolicy {
    pub fn cost(self, lateness: Lateness, most: Points) -> Points {
        let times = match lateness {
            Lateness::OnTime => 0,
            Lateness::Days(days) if self.daily => days,
            Lateness::Days(_) | Lateness::Marked => 1,
        };
        self.amount.of(most).scaled(times as f64, 1.0)
    }
}

impl FromStr for LatePolicy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let each_day = text.strip_suffix("/day");
        Amount::parse(each_day.unwrap_or(text))
            .map(|amount| Self { amount: amount.unsigned(), daily: each_day.is_some() })
            .ok_or_else(|| format!("`{text}` is not a penalty like 5, 10% or 10%/day"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Extension {
    Until(Time),
    Seconds(i64),
    /// The work is on time, whenever it came.
    Open,
}

impl FromStr for Extension {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let lower = text.to_lowercase();
        let (count, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
        let span = |seconds: i64| {
            let count = sheet::number(count).filter(|n| (0.0..1000.0).contains(n));
            count.map(|n| Self::Seconds((n * seconds as f64) as i64))
        };
        let plain = match unit {
            "yes" if count.is_empty() => Some(Self::Open),
            "" | "d" | "day" | "days" => span(DAY),
            "h" | "hour" | "hours" => span(DAY / 24),
            _ => None,
        };
        plain.map_or_else(|| text.parse().map(Self::Until), Ok)
    }
}

/// What an LMS says of work whose time it does not give. The greater says more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Delay {
    #[default]
    Untold,
    None,
    /// It says something, in a language that we do not read.
    Unread,
    Late,
    Seconds(i64),
}

impl Delay {
    /// From Moodle's `Submitted for grading - 2 days 3 hours late`.
    pub fn in_status(status: &str) -> Self {
        let words: Vec<&str> = status.split_whitespace().collect();
        let Some(end) = words.iter().position(|word| *word == "late") else { return Self::None };
        let span = |pair: &[&str]| {
            let unit = match pair.last()?.trim_end_matches('s') {
                "year" => 365 * DAY,
                "day" => DAY,
                "hour" => 60 * 60,
                "min" => 60,
                "sec" => 1,
                _ => return None,
            };
            Some(i64::from(pair.first()?.parse::<u16>().ok()?) * unit)
        };
        match words[..end].rchunks_exact(2).map_while(span).sum() {
            0 => Self::Late,
            // Moodle rounds down, so "1 day" is more than one.
            seconds => Self::Seconds(i64::saturating_add(seconds, 1)),
        }
    }

    /// In every language, a span or a date is added to the status after a dash.
    pub fn in_translated(cell: &str) -> Self {
        let added = cell.split_once(" - ").filter(|(_, added)| added.contains(char::is_numeric));
        added.map_or(Self::None, |_| Self::Unread)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Lateness {
    #[default]
    OnTime,
    /// Days begun since the deadline.
    Days(i64),
    /// The LMS says late, and not by how much.
    Marked,
}

/// Why lateness could not be worked out.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Unsure {
    #[error("no late penalty is charged, since nothing says when the work came")]
    NoTime,
    #[error("no late penalty is charged, since there is no deadline; give --due")]
    NoDeadline,
    #[error("the LMS does not say how late it was, so one day is charged")]
    Days,
    #[error("it was late, and may have come after its extension too; no late penalty is charged")]
    Extension,
    #[error(
        "the worksheet's status may say that it is late; export the worksheet in English, or give a `late penalty` among the marks"
    )]
    Language,
    /// With the other reading.
    #[error(
        "how late it is depends on the time zone; give --due with an offset, as in 2026-03-31 23:59 -05:00, only if the download's times have one"
    )]
    Zone(Lateness),
}

impl Lateness {
    /// Where it cannot be told, the reading that costs less.
    pub fn of(
        time: Option<Time>,
        delay: Delay,
        due: Option<Time>,
        extension: Option<Extension>,
    ) -> (Self, Option<Unsure>) {
        let (deadline, more_time) = match extension {
            Some(Extension::Open) => return (Self::OnTime, None),
            Some(Extension::Until(time)) => (Some(time), None),
            Some(Extension::Seconds(seconds)) => (due.map(|due| due.plus(seconds)), Some(seconds)),
            None => (due, Some(0)),
        };
        let unsure = |why| (Self::OnTime, Some(why));
        match (time, delay, more_time) {
            (Some(time), ..) => Self::between(time, deadline),
            (None, Delay::Seconds(over), Some(more)) => (Self::by(over - more), None),
            (None, Delay::Seconds(over), None) => {
                due.map_or(unsure(Unsure::Extension), |due| Self::between(due.plus(over), deadline))
            }
            (None, Delay::Late, _) if extension.is_some() => unsure(Unsure::Extension),
            (None, Delay::Late, _) => (Self::Marked, Some(Unsure::Days)),
            (None, Delay::Unread, _) => unsure(Unsure::Language),
            (None, Delay::None, _) => (Self::OnTime, None),
            (None, Delay::Untold, _) => unsure(Unsure::NoTime),
        }
    }

    fn between(time: Time, deadline: Option<Time>) -> (Self, Option<Unsure>) {
        let Some([one, other]) = deadline.map(|deadline| time.since(deadline)) else {
            return (Self::OnTime, Some(Unsure::NoDeadline));
        };
        let (less, more) = (Self::by(one.min(other)), Self::by(one.max(other)));
        (less, (less != more).then_some(Unsure::Zone(more)))
    }

    fn by(seconds: i64) -> Self {
        if seconds > 0 { Self::Days((seconds + DAY - 1) / DAY) } else { Self::OnTime }
    }
}

impl std::fmt::Display for Lateness {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::OnTime => Ok(()),
            Self::Days(days) => write!(out, "{} late", crate::text::counted(*days as usize, "day")),
            Self::Marked => out.write_str("late"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moodles_whole_day_is_into_the_second() {
        let late = |status| Lateness::of(None, Delay::in_status(status), None, None);
        assert_eq!(late("Submitted for grading - 1 day  late"), (Lateness::Days(2), None));
        assert_eq!(late("Submitted for grading - 23 hours 59 mins late").0, Lateness::Days(1));
        assert_eq!(late("Submitted for grading"), (Lateness::OnTime, None));
    }

    #[test]
    fn what_cannot_be_worked_out_says_why() {
        let (time, day) = ("2026-04-02".parse().ok(), Some(Extension::Seconds(DAY)));
        let german = Delay::in_translated("Abgegeben - 3 Tage zu spät");
        for (lateness, why) in [
            (Lateness::of(time, Delay::Untold, None, None), Unsure::NoDeadline),
            (Lateness::of(None, Delay::Untold, time, None), Unsure::NoTime),
            (Lateness::of(None, Delay::Late, time, day), Unsure::Extension),
            (Lateness::of(None, german, time, None), Unsure::Language),
        ] {
            assert_eq!(lateness, (Lateness::OnTime, Some(why)));
        }
    }
}
