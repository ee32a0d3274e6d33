//! A compiler's errors, each with the places that may be to blame for it.

use crate::build::diagnostics;
use crate::model::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place<'a> {
    pub file: &'a str,
    /// Both from 1.
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Default)]
pub struct Complaint<'a> {
    /// Its own, and then the templates and macros that led there.
    pub places: Vec<Place<'a>>,
    /// Without a place.
    pub message: &'a str,
    /// As printed, with the quoted source.
    pub lines: Vec<&'a str>,
}

impl<'a> Place<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut parts = text.split(':');
        let (file, line) = (parts.next()?, parts.next()?.parse().ok()?);
        Some(Self { file, line, column: parts.next().and_then(|it| it.parse().ok()).unwrap_or(1) })
    }
}

pub fn of(log: &str, language: Language) -> Vec<Complaint<'_>> {
    if language == Language::Rust { of_rustc(log) } else { of_gcc_or_clang(log) }
}

fn of_gcc_or_clang(log: &str) -> Vec<Complaint<'_>> {
    let (mut all, mut leading_in) = (Vec::<Complaint>::new(), Vec::new());
    let (mut quotes_follow, mut notes_follow) = (false, false);
    for line in log.lines() {
        let Some((diagnostic, place)) = diagnostics::parse(line).next().zip(Place::parse(line))
        else {
            quotes_follow &= line.starts_with([' ', '\t']);
            all.last_mut().filter(|_| quotes_follow).into_iter().for_each(|it| it.lines.push(line));
            continue;
        };
        quotes_follow = diagnostic.is_error();
        if diagnostic.is_error() {
            let places = [place].into_iter().chain(leading_in.drain(..)).collect();
            all.push(Complaint { places, message: diagnostic.message, lines: vec![line] });
            notes_follow = true;
        } else if diagnostic.level == diagnostics::Level::Warning {
            (leading_in, notes_follow) = (Vec::new(), false);
        } else if diagnostic.says(&["required from", "required by"]) {
            leading_in.push(place);
        } else if notes_follow && diagnostic.says(&["in expansion of", "requested here"]) {
            all.last_mut().into_iter().for_each(|it| it.places.push(place));
        }
    }
    all
}

fn of_rustc(log: &str) -> Vec<Complaint<'_>> {
    let complaint = |block| {
        let lines: Vec<_> =
            str::lines(block).skip_while(|line| !line.starts_with("error")).collect();
        let (_, message) = lines.first()?.split_once(": ")?;
        let place =
            lines.iter().find_map(|line| Place::parse(line.trim_start().strip_prefix("--> ")?))?;
        Some(Complaint { places: vec![place], message, lines })
    };
    log.split("\n\n").filter_map(complaint).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_in_a_library_leads_back_to_the_line_that_asked_for_it() {
        for log in [
            "d.cpp:7:3:   required from here\n/usr/v.h:1:2: error: no\n 1 | x\na.cpp:2:1: note: declared here",
            "/usr/v.h:1:2: error: no\n x\nd.cpp:7:3: note: in instantiation of 'f' requested here\n y",
        ] {
            let [complaint] = &of(log, Language::Cpp)[..] else { panic!("{log}") };
            assert_eq!(complaint.places[1..], [Place { file: "d.cpp", line: 7, column: 3 }]);
            assert_eq!((complaint.message, complaint.lines.len()), ("no", 2));
        }
    }
}
