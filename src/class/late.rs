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
            Self::Points(points) => Self::Points(points.max(Points::ZERO - points)),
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
            sheet::number(count)
                .filter(|n| (0.0..1000.0).contains(n))
                .map(|n| Self::Seconds((n * seconds as f64) as i64))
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
    None,
    Unknown,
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
            0 => Self::Unknown,
            seconds => Self::Seconds(seconds),
        }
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

impl Lateness {
    pub fn of(
        time: Option<Time>,
        delay: Delay,
        due: Option<Time>,
        extension: Option<Extension>,
    ) -> Self {
        let (time, due) = match (time, delay) {
            (None, Delay::Seconds(seconds)) => {
                // With no deadline given, any will do: an extension to a date then lies beyond it.
                let due = due.unwrap_or(Time(0));
                (Some(Time(due.0 + seconds)), Some(due))
            }
            _ => (time, due),
        };
        let deadline = match extension {
            None => due,
            Some(Extension::Until(time)) => Some(time),
            Some(Extension::Seconds(seconds)) => due.map(|due| Time(due.0 + seconds)),
            Some(Extension::Open) => None,
        };
        match time.zip(deadline).map(|(time, deadline)| time.0 - deadline.0) {
            Some(over @ 1..) => Self::Days((over + DAY - 1) / DAY),
            None if delay != Delay::None && extension.is_none() => Self::Marked,
            _ => Self::OnTime,
        }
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
