//! Times as an LMS and a spreadsheet write them.

use chrono::{
    DateTime, Datelike, FixedOffset, Local, NaiveDate, NaiveDateTime, NaiveTime, Timelike,
};
use serde::{Deserialize, Serialize};

pub const DAY: i64 = 24 * 60 * 60;

/// What a clock showed, in seconds. Most downloads do not say in which time zone it hung.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Time {
    Plain(i64),
    Zoned { clock: i64, offset: i64 },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadTime {
    #[error("`{0}` is not a time; write it as 2026-03-31 23:59")]
    Unknown(String),
    #[error(
        "`{0}` reads two ways, such as with the day or the month first; write it as 2026-03-31 23:59"
    )]
    Ambiguous(String),
}

/// Every form is tried, and those that fit must agree. With dots, a two-digit number in front is the day.
#[rustfmt::skip]
const DATES: [&str; 13] = [
    "%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%C%y.%m.%d", "%d.%m.%Y",
    "%d-%B-%Y", "%d %B %Y", "%d. %B %Y", "%B %d %Y", "%B. %d %Y",
];
const CLOCKS: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

impl Time {
    /// A time in a fixed `strftime` form.
    pub fn in_form(text: &str, form: &str) -> Option<Self> {
        NaiveDateTime::parse_from_str(text, form).ok().map(Self::from)
    }

    pub fn as_written(self) -> i64 {
        match self {
            Self::Plain(clock) | Self::Zoned { clock, .. } => clock,
        }
    }

    /// What this machine's clock showed then.
    pub fn here(self) -> i64 {
        let Self::Zoned { clock, offset } = self else { return self.as_written() };
        let instant = DateTime::from_timestamp(clock - offset, 0).unwrap_or_default();
        Self::from(instant.with_timezone(&Local).naive_local()).as_written()
    }

    pub fn plus(self, seconds: i64) -> Self {
        match self {
            Self::Plain(clock) => Self::Plain(clock + seconds),
            Self::Zoned { clock, offset } => Self::Zoned { clock: clock + seconds, offset },
        }
    }

    /// The seconds since `other`. Where only one of the two names its zone, the other may be in that
    /// zone or in this machine's, which gives two answers.
    pub fn since(self, other: Self) -> [i64; 2] {
        let written = self.as_written() - other.as_written();
        match (self, other) {
            (Self::Zoned { offset, .. }, Self::Zoned { offset: others, .. }) => {
                [written - offset + others; 2]
            }
            _ => [written, self.here() - other.here()],
        }
    }
}

impl From<NaiveDateTime> for Time {
    fn from(time: NaiveDateTime) -> Self {
        Self::Plain(time.and_utc().timestamp())
    }
}

/// A day stands for its last second, and so does a minute: 23:59:30 is not after "23:59".
impl std::str::FromStr for Time {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let plain = text.trim().replace(',', " ");
        let mut readings = DATES.iter().filter_map(|form| read(&plain, form));
        let first = readings.next().ok_or_else(|| BadTime::Unknown(text.to_owned()))?;
        if readings.all(|other| other == first) {
            Ok(first)
        } else {
            Err(BadTime::Ambiguous(text.to_owned()))
        }
    }
}

fn read(text: &str, date_form: &str) -> Option<Time> {
    let (date, rest) = NaiveDate::parse_and_remainder(text, date_form).ok()?;
    let date = match date.year() {
        year @ 20..100 => date.with_year(2000 + year)?,
        2000.. => date,
        _ => return None,
    };
    let rest = Some(rest.trim_start_matches(['T', 't', ' '])).filter(|rest| !rest.is_empty());
    let (clock, zone) = CLOCKS.iter().find_map(|form| {
        let (clock, zone) = NaiveTime::parse_and_remainder(rest.unwrap_or("23:59"), form).ok()?;
        Some((if form.contains("%S") { clock } else { clock.with_second(59)? }, zone))
    })?;
    let offset: FixedOffset = match zone.trim().to_lowercase().as_str() {
        "" => return Some(date.and_time(clock).into()),
        "z" | "utc" => "+00:00".parse().ok()?,
        offset => offset.parse().ok()?,
    };
    let clock = date.and_time(clock).and_utc().timestamp();
    Some(Time::Zoned { clock, offset: offset.local_minus_utc().into() })
}

impl std::fmt::Display for Time {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        DateTime::from_timestamp(self.here(), 0).unwrap_or_default().format("%F %R").fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_is_the_same_however_a_spreadsheet_rewrote_it() {
        let wanted = Time::in_form("2026-03-31 23:59:59", "%F %T");
        for text in [
            "2026-03-31",
            "2026/3/31 23:59",
            "31.03.2026 23:59",
            "3/31/26 11:59 PM",
            "31-Mar-26",
            "March 31, 2026 11:59 PM",
        ] {
            assert_eq!(text.parse().ok(), wanted, "{text}");
        }
    }

    #[test]
    fn a_date_that_reads_two_ways_is_refused() {
        for text in ["03/04/2026", "25-03-26", "26/04/27 12:00"] {
            assert!(matches!(text.parse::<Time>(), Err(BadTime::Ambiguous(_))), "{text}");
        }
        assert!("2026-03-31 23:59 CST".parse::<Time>().is_err());
        assert_eq!("26-04-01".parse::<Time>(), "2026-04-01".parse());
    }

    #[test]
    fn offsets_name_one_instant() {
        let utc: Time = "2026-03-31 20:00:00.000000000 Z".parse().unwrap();
        assert_eq!(utc.since("2026-03-31T12:00:00-08:00".parse().unwrap()), [0, 0]);
    }
}
