//! Hides a student's name where their own work has it.

use regex::Regex;
use serde_json::Value;

use crate::class::Standing;
use crate::model::Report;

const COVER: &str = "▒▒▒";
/// A shorter word is too likely to be something else.
const SHORTEST: usize = 3;
/// The fields of a report that can quote the student.
const QUOTING: &str = "message file files text log printed typed question input output errors";

pub struct Mask(Option<Regex>);

impl Mask {
    /// Ids and addresses are hidden however they are written. A part of a name is hidden only with a
    /// capital, since Max and Long are words of a program too.
    pub fn of(standing: &Standing, anonymous: bool) -> Self {
        if !anonymous {
            return Self(None);
        }
        let student = standing.student;
        let is_long = |text: &&str| text.chars().count() >= SHORTEST;
        let ids = student.ids.iter().map(|id| id.text.as_str());
        let whole = ids.chain([&student.email, &student.key, &student.name].map(String::as_str));
        let mut whole: Vec<&str> = whole.chain([standing.marked_as()]).filter(is_long).collect();
        whole.sort_by_key(|text| std::cmp::Reverse(text.len()));
        let whole = whole.into_iter().map(|text| format!("(?i:{})", regex::escape(text)));
        let parts =
            student.name.split(|c: char| !c.is_alphanumeric()).filter(is_long).map(|part| {
                let (first, rest) = part.split_at(part.ceil_char_boundary(1));
                format!("{}(?i:{rest})", first.to_uppercase())
            });
        let names = whole.chain(parts).collect::<Vec<_>>().join("|");
        Self(Regex::new(&names).ok().filter(|_| !names.is_empty()))
    }

    /// A name within a longer word stays. An underscore parts words, as in `ann_lab1.c`.
    pub fn text(&self, text: &str) -> String {
        let Some(names) = &self.0 else { return text.to_owned() };
        let covered = |found: &regex::Captures| {
            let found = found.get_match();
            let is_within = text[..found.start()].ends_with(char::is_alphanumeric)
                || text[found.end()..].starts_with(char::is_alphanumeric);
            if is_within { found.as_str() } else { COVER }.to_owned()
        };
        names.replace_all(text, covered).into_owned()
    }

    pub fn report(&self, report: Report) -> Report {
        if self.0.is_none() {
            return report;
        }
        let mut value = serde_json::to_value(&report).unwrap_or_default();
        self.cover(&mut value, false);
        serde_json::from_value(value).unwrap_or_default()
    }

    fn cover(&self, value: &mut Value, quotes: bool) {
        match value {
            Value::String(text) if quotes => *text = self.text(text),
            Value::Array(values) => values.iter_mut().for_each(|value| self.cover(value, quotes)),
            Value::Object(fields) => {
                for (name, value) in fields {
                    self.cover(value, crate::text::listed(QUOTING, name));
                }
            }
            _ => {}
        }
    }
}
