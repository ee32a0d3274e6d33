//! Times as an LMS and a spreadsheet write them, on this machine's wall clock.

use std::sync::LazyLock;

use chrono::{DateTime, Local, Month, NaiveDate, NaiveDateTime, NaiveTime};
use regex::Regex;
use serde::{Deserialize, Serialize};

pub const DAY: i64 = 24 * 60 * 60;

/// Wall-clock seconds. Most downloads name no time zone, so none is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(pub i64);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadTime {
    #[error("`{0}` is not a time; write it as 2026-03-31 23:59")]
    Unknown(String),
    #[error("`{0}` could have the day or the month first; write it as 2026-03-31 23:59")]
    Ambiguous(String),
}

static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"([0-9]{1,4})([-/.])([0-9]{1,2})[-/.]([0-9]{1,4})";
    let time = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.[0-9]+)?)?\s*([ap]m)?";
    Regex::new(&format!(r"(?i)^{date}(?:[T,\s]+{time}\s*(z|utc|[-+][0-9:]{{4,5}})?)?$"))
        .expect("a valid pattern")
});

/// `31-Mar-26` or `March 31, 2026`, and whatever follows.
static SPELT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:([0-9]{1,2})[-. ]+([a-z]+)|([a-z]+)[. ]+([0-9]{1,2}))[-., ]+([0-9].*)$")
        .expect("a valid pattern")
});

/// The same time with its month as a number, day first.
fn in_figures(text: &str) -> Option<String> {
    let parts = SPELT.captures(text)?;
    let (day, month) = (parts.get(1).or(parts.get(4))?, parts.get(2).or(parts.get(3))?);
    let month: Month = month.as_str().parse().ok()?;
    Some(format!("{}.{}.{}", day.as_str(), month.number_from_month(), &parts[5]))
}

impl Moment {
    /// A time in a fixed `strftime` form.
    pub fn in_form(text: &str, form: &str) -> Option<Self> {
        NaiveDateTime::parse_from_str(text, form).ok().map(Self::from)
    }
}

impl From<NaiveDateTime> for Moment {
    fn from(time: NaiveDateTime) -> Self {
        Self(time.and_utc().timestamp())
    }
}

/// A day stands for its last second, and so does a minute: 23:59:30 is not after "23:59".
impl std::str::FromStr for Moment {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let unknown = || BadTime::Unknown(text.to_owned());
        let figures = in_figures(text.trim());
        let parts =
            WRITTEN.captures(figures.as_deref().unwrap_or(text.trim())).ok_or_else(unknown)?;
        let word = |index| parts.get(index).map(|part| part.as_str().to_lowercase());
        let number = |index| word(index).and_then(|digits| digits.parse::<u32>().ok());
        let [first, second, third] = [1, 3, 4].map(|index| number(index).unwrap_or(0));
        let (year, month, day) = if first > 31 {
            (first, second, third)
        } else if &parts[2] == "." || first > 12 {
            (third, second, first)
        } else if second > 12 || first == second {
            (third, first, second)
        } else {
            return Err(BadTime::Ambiguous(text.to_owned()));
        };
        let hour = number(5).unwrap_or(23);
        let hour = word(8).map_or(hour, |half| hour % 12 + if half == "pm" { 12 } else { 0 });
        let year = if year < 100 { year + 2000 } else { year };
        let time = NaiveDate::from_ymd_opt(year as i32, month, day)
            .zip(NaiveTime::from_hms_opt(hour, number(6).unwrap_or(59), number(7).unwrap_or(59)))
            .map(|(date, time)| date.and_time(time))
            .ok_or_else(unknown)?;
        let Some(zone) = word(9) else { return Ok(time.into()) };
        let zone = if zone.starts_with(['+', '-']) { &zone } else { "+00:00" };
        DateTime::parse_from_str(&format!("{time} {zone}"), "%F %T %z")
            .map(|time| time.with_timezone(&Local).naive_local().into())
            .map_err(|_| unknown())
    }
}

impl std::fmt::Display for Moment {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        DateTime::from_timestamp(self.0, 0).unwrap_or_default().format("%F %R").fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_is_the_same_however_a_spreadsheet_rewrote_it() {
        let wanted = Moment::in_form("2026-03-31 23:59:59", "%F %T");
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
        assert!(matches!("03/04/2026".parse::<Moment>(), Err(BadTime::Ambiguous(_))));
    }

    #[test]
    fn offsets_name_one_instant() {
        let utc: Moment = "2026-03-31 20:00:00.000000000 Z".parse().unwrap();
        assert_eq!("2026-03-31T12:00:00-08:00".parse(), Ok(utc));
    }
}
