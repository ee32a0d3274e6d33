//! A transcript in the student's own words: what a person does, and what they must see.

use std::collections::BTreeMap;
use std::ops::Range;

use super::parse::{mark_length, unquote};
use super::{Ends, steps};
use crate::model::{Checked, Document, LONGEST_LINE};
use crate::text::as_seen;

/// The spec's `[actions]`: for each, words that its entry in a menu may have.
pub type Actions = BTreeMap<String, Vec<String>>;

const MARKS: [&str; 7] = ["choose", "refuses", "shows", "never", "in-order", "any-order", "repeat"];
/// Repeats may bring a transcript to so many.
const MOST_STEPS: usize = 2000;
const REPEAT_HELP: &str = "write it as in {{repeat 20}} {{choose deposit}} [[5]]";

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Choose(String),
    Type(String),
    /// An input that must be refused. A `Type` follows, with the good one to give in its place.
    Refuse(String),
    Check(Check),
}

/// What must hold of the output since the last input.
#[derive(Debug, Clone, PartialEq)]
pub enum Check {
    Shows(Vec<Wanted>),
    InOrder(Vec<Wanted>),
    Never(Wanted),
}

/// Values of which any one will do.
#[derive(Debug, Clone, PartialEq)]
pub struct Wanted(pub Vec<Value>);

#[derive(Debug, Clone, PartialEq)]
pub struct Value {
    pub written: String,
    /// Present where it is matched by value, not as text.
    pub number: Option<f64>,
}

impl Value {
    fn unquoted(written: &str) -> Self {
        let digits = written.replace(['$', '€', '£', '¥', '%'], "");
        let whole = digits.split('.').next().unwrap_or_default();
        let is_number = digits.chars().all(|c| c.is_ascii_digit() || "+-.,".contains(c))
            && whole.split(',').skip(1).all(|group| group.len() == 3);
        let number = digits.replace(',', "").parse().ok().filter(|_| is_number);
        Self { written: written.to_owned(), number }
    }
}

/// Reads the text from `body` on.
pub fn parse(document: &Document, body: usize, actions: &Actions) -> Checked<Vec<Step>> {
    let mut reader = Reader { document, actions, span: body..body, steps: Vec::new(), owed: None };
    for (start, line) in document.lines().filter(|(start, _)| *start >= body) {
        reader.repeated_line(line.trim_end(), start)?;
    }
    reader.require_good_input()?;
    if reader.steps.is_empty() {
        return Err(document.mistake_on(1, "this transcript has no steps"));
    }
    Ok(reader.steps)
}

/// Reads one line of marks that look at the output.
pub(super) fn checks(document: &Document, line: &str, start: usize) -> Checked<Vec<Check>> {
    let (actions, span) = (&Actions::new(), start..start);
    let mut reader = Reader { document, actions, span, steps: Vec::new(), owed: None };
    reader.line(line, start)?;
    let check = |step| match step {
        Step::Check(check) => Ok(check),
        _ => Err(document.mistake(start..start + line.len(), "an input needs a line of its own")),
    };
    reader.steps.into_iter().map(check).collect()
}

/// A program with a menu must end only where the last step is a choice, such as `{{choose quit}}`.
pub fn usual_end(steps: &[Step]) -> Ends {
    match steps.iter().rposition(|step| matches!(step, Step::Choose(_))) {
        Some(last) if last + 1 < steps.len() => Ends::Any,
        _ => Ends::Exit,
    }
}

struct Reader<'a> {
    document: &'a Document,
    actions: &'a Actions,
    /// The mark being read.
    span: Range<usize>,
    steps: Vec<Step>,
    /// A `{{refuses}}` that no good input has followed yet.
    owed: Option<Range<usize>>,
}

impl Reader<'_> {
    fn fail<T>(&self, message: &str, help: &str) -> Checked<T> {
        Err(self.document.mistake(self.span.clone(), message).help(help))
    }

    fn repeated_line(&mut self, line: &str, start: usize) -> Checked<()> {
        let opening = line.trim_start().strip_prefix("{{").map(str::trim_start);
        let repeat = opening.and_then(|mark| mark.strip_prefix("repeat ")?.split_once("}}"));
        let Some((times, rest)) = repeat else { return self.line(line, start) };
        let (mark, first) = (start..start + line.len() - rest.len(), self.steps.len());
        self.line(rest, mark.end)?;
        self.span = mark;
        let times =
            steps::repeats(times.trim()).or_else(|bad| self.fail(&bad.to_string(), REPEAT_HELP))?;
        let once = self.steps.split_off(first);
        if once.is_empty() {
            return self.misplaced_repeat();
        } else if first + once.len() * times > MOST_STEPS {
            let message = format!("a transcript with free wording may have {MOST_STEPS} steps");
            return self.fail(&message, "repeat fewer");
        }
        self.steps.extend(std::iter::repeat_n(once, times).flatten());
        Ok(())
    }

    fn misplaced_repeat<T>(&self) -> Checked<T> {
        self.fail("{{repeat}} must open a line of the steps to repeat", REPEAT_HELP)
    }

    fn line(&mut self, line: &str, start: usize) -> Checked<()> {
        let mut rest = line.trim_start();
        while !rest.is_empty() && !rest.starts_with('#') {
            self.span = start + line.len() - rest.len()..start + line.len();
            if let Some((typed, after)) = rest.strip_prefix("[[").and_then(split_input) {
                self.steps.push(Step::Type(self.input(as_seen(typed).into())?));
                (self.owed, rest) = (None, after);
                continue;
            }
            let Some(length) = rest.starts_with("{{").then(|| mark_length(rest)).flatten() else {
                return self.fail(
                    "with free wording, a transcript holds only `[[input]]` and `{{marks}}`",
                    "for text that must be printed, write {{shows TEXT}}; a comment starts with #",
                );
            };
            self.span.end = self.span.start + length;
            let step = self.mark(rest[2..length - 2].trim())?;
            self.steps.push(step);
            rest = rest[length..].trim_start();
        }
        Ok(())
    }

    fn mark(&mut self, inner: &str) -> Checked<Step> {
        let (word, argument) = inner.split_once(char::is_whitespace).unwrap_or((inner, ""));
        let argument = argument.trim();
        let unknown = |kind: &str, word: &str| {
            self.document.mistake(self.span.clone(), format!("there is no {kind} named `{word}`"))
        };
        Ok(match word {
            "choose" if self.actions.contains_key(argument) => {
                self.require_good_input()?;
                Step::Choose(argument.to_owned())
            }
            "choose" if self.actions.is_empty() => {
                return Err(unknown("action", argument).help("name it in spec.toml's [actions]"));
            }
            "choose" => {
                let known = self.actions.keys().map(String::as_str);
                return Err(unknown("action", argument).suggest(argument, known));
            }
            "refuses" => {
                self.owed = Some(self.span.clone());
                Step::Refuse(self.input(self.value(argument)?.written)?)
            }
            "repeat" => return self.misplaced_repeat(),
            "shows" => Step::Check(Check::Shows(vec![self.wanted(argument)?])),
            "never" => Step::Check(Check::Never(self.wanted(argument)?)),
            "any-order" => Step::Check(Check::Shows(self.list(argument)?)),
            "in-order" => Step::Check(Check::InOrder(self.list(argument)?)),
            _ => return Err(unknown("mark for free wording", word).suggest(word, MARKS)),
        })
    }

    fn require_good_input(&self) -> Checked<()> {
        let Some(span) = self.owed.clone() else { return Ok(()) };
        let mistake = self.document.mistake(span, "a good input must follow one that is refused");
        Err(mistake.help("a program may ask again, so add the [[input]] that it should take"))
    }

    fn input(&self, text: String) -> Checked<String> {
        if text.len() > LONGEST_LINE {
            return self
                .fail("this input is too long", &format!("a terminal takes {LONGEST_LINE} bytes"));
        }
        Ok(text)
    }

    fn list(&self, text: &str) -> Checked<Vec<Wanted>> {
        let list = split_outside_quotes(text, ", ");
        if list.len() < 2 {
            let help = "put a comma and a space between them, as in {{in-order 50, 20}}";
            return self.fail("this mark takes several values", help);
        }
        list.into_iter().map(|item| self.wanted(item)).collect()
    }

    fn wanted(&self, text: &str) -> Checked<Wanted> {
        let value = |written| match self.value(written)? {
            value if value.written.trim().is_empty() => self.missing_value(),
            value => Ok(value),
        };
        split_outside_quotes(text, "|").into_iter().map(value).collect::<Checked<_>>().map(Wanted)
    }

    fn value(&self, written: &str) -> Checked<Value> {
        match written {
            "" => self.missing_value(),
            quoted if quoted.starts_with('"') => unquote(quoted)
                .map(|written| Value { written, number: None })
                .map_err(|reason| self.document.mistake(self.span.clone(), reason)),
            _ => Ok(Value::unquoted(written)),
        }
    }

    fn missing_value<T>(&self) -> Checked<T> {
        self.fail("a value is missing here", "write a number or some text, as in {{shows 150}}")
    }
}

/// An input, and the steps that follow it on its line. It may itself hold `]]`.
fn split_input(text: &str) -> Option<(&str, &str)> {
    text.match_indices(']').find_map(|(at, _)| {
        let after = text[at..].strip_prefix("]]")?.trim_start();
        let is_end = after.is_empty() || ["[[", "{{", "#"].iter().any(|it| after.starts_with(it));
        is_end.then(|| (&text[..at], after))
    })
}

fn split_outside_quotes<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, c) in text.char_indices() {
        if !is_quoted && at >= start && text[at..].starts_with(separator) {
            pieces.push(text[start..at].trim());
            start = at + separator.len();
        }
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    pieces.push(text[start..].trim());
    pieces
}
