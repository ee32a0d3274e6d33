//! Values as a spec writes them and as a call's driver prints them, and when two are the same.

use crate::model::Language;
use crate::spec::transcript::Matching;
use crate::syntax::{items, lexer};
use crate::text::listed;

const DEEPEST: usize = 64;
/// Two decimals are equal within this share of the larger, where floats of single or of double
/// precision made them.
const SINGLE_SLACK: f64 = 1e-5;
const DOUBLE_SLACK: f64 = 1e-9;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Nothing,
    Whole(i128),
    Decimal(f64),
    Truth(bool),
    Text(Vec<u8>),
    List(Vec<Value>),
    /// Its order means nothing.
    Set(Vec<Value>),
    /// `None`, `Some(3)` or `Point { x: 1 }`.
    Named(String, Box<Value>),
    Address(u64),
    /// An object that cannot be looked into, with the way that it prints itself if it has one.
    Opaque(Option<Vec<u8>>),
}

/// What decides whether two values are the same.
#[derive(Clone, Copy)]
pub struct Likeness {
    pub matching: Matching,
    pub is_single: bool,
    /// Addresses of two processes agree only in whether they are null.
    pub is_one_process: bool,
}

impl Value {
    /// A value that means the same in every language, and so needs no compiler.
    pub fn literal(text: &str) -> Option<Self> {
        Parser { rest: text, is_literal: true }.whole()
    }

    pub fn printed(text: &str) -> Self {
        let parsed = Parser { rest: text, is_literal: false }.whole();
        parsed.unwrap_or_else(|| Self::Opaque(Some(text.into())))
    }

    pub fn has(&self, test: fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(items) | Self::Set(items) => items.iter().any(|item| item.has(test)),
                Self::Named(_, inner) => inner.has(test),
                _ => false,
            }
    }

    /// Whether `got` is this value, which is the one wanted.
    pub fn admits(&self, got: &Self, likeness: Likeness) -> bool {
        use Value::*;
        match (self, got) {
            (Truth(wanted), Whole(got)) => *wanted == (*got != 0),
            (Whole(wanted), Truth(got)) => *wanted == i128::from(*got),
            (Whole(0), Address(0)) => true,
            (Whole(wanted), Decimal(got)) => likeness.is_near(*wanted as f64, *got),
            (Decimal(wanted), Whole(got)) => likeness.is_near(*wanted, *got as f64),
            (Decimal(wanted), Decimal(got)) => likeness.is_near(*wanted, *got),
            (Address(wanted), Address(got)) if !likeness.is_one_process => {
                (*wanted == 0) == (*got == 0)
            }
            (Text(wanted), Opaque(Some(got))) => wanted == got,
            (Opaque(None), _) => false,
            (Named(name, wanted), Named(other, got)) => {
                name == other && wanted.admits(got, likeness)
            }
            (List(wanted), List(got)) => {
                wanted.len() == got.len()
                    && wanted.iter().zip(got).all(|(wanted, got)| wanted.admits(got, likeness))
            }
            (List(wanted) | Set(wanted), List(got) | Set(got)) => {
                let mut left: Vec<_> = got.iter().collect();
                let mut pair = |wanted: &Self| {
                    let partner = left.iter().position(|got| wanted.admits(got, likeness));
                    partner.map(|at| left.swap_remove(at)).is_some()
                };
                wanted.len() == got.len() && wanted.iter().all(&mut pair)
            }
            _ => self == got,
        }
    }
}

impl Likeness {
    fn is_near(self, wanted: f64, got: f64) -> bool {
        if !(wanted.is_finite() && got.is_finite()) {
            return wanted == got || (wanted.is_nan() && got.is_nan());
        }
        let slack = if self.is_single { SINGLE_SLACK } else { DOUBLE_SLACK };
        // Zero has no size to take a share of.
        let size = if wanted == 0.0 { 1.0 } else { wanted.abs().max(got.abs()) };
        (wanted - got).abs() <= (slack * size).max(f64::EPSILON * 4.0)
            || (self.matching.has_tolerance() && self.matching.is_near(wanted, got))
    }
}

/// The items of `{1, f(2, 3)}` or `[1, 2]`, as they are written.
pub fn list_items(text: &str) -> Option<Vec<&str>> {
    let tokens: Vec<_> = lexer::code_tokens(text, Language::Cpp).collect();
    let last = items::closer(&tokens, 0).filter(|last| *last + 1 == tokens.len())?;
    let (mut found, mut start, mut at) = (Vec::new(), tokens[0].end(), 1);
    while at <= last {
        if at == last || tokens[at].text == "," {
            found.push(text[start..tokens[at].start].trim());
            start = tokens[at].end();
        }
        at = items::closer(&tokens, at).unwrap_or(at) + 1;
    }
    found.retain(|item| !item.is_empty());
    (tokens[0].text != "(").then_some(found)
}

struct Parser<'a> {
    rest: &'a str,
    is_literal: bool,
}

impl Parser<'_> {
    fn whole(mut self) -> Option<Value> {
        self.value(0).filter(|_| self.rest.trim().is_empty())
    }

    fn take(&mut self, mark: &str) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        let first = self.atom((depth < DEEPEST).then_some(depth + 1)?)?;
        Some(if self.take(":") { Value::List(vec![first, self.value(depth + 1)?]) } else { first })
    }

    fn atom(&mut self, depth: usize) -> Option<Value> {
        if self.take("\"") {
            self.quoted('"').map(Value::Text)
        } else if self.take("'") {
            let text = String::from_utf8(self.quoted('\'')?).ok()?;
            text.parse::<char>().ok().map(|only| Value::Whole(u32::from(only).into()))
        } else if !self.is_literal && self.take("?") {
            Some(Value::Opaque(if self.take("\"") { Some(self.quoted('"')?) } else { None }))
        } else if self.take("[") || self.take("vec![") {
            self.items("]", depth).map(Value::List)
        } else if self.take("{") {
            self.items("}", depth).map(if self.is_literal { Value::List } else { Value::Set })
        } else if self.take("(") {
            let mut items = self.items(")", depth)?;
            Some(if items.len() > 1 {
                Value::List(items)
            } else {
                items.pop().unwrap_or(Value::Nothing)
            })
        } else {
            self.word(depth)
        }
    }

    fn items(&mut self, end: &str, depth: usize) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.value(depth)?);
            (self.take(",") || self.rest.trim_start().starts_with(end)).then_some(())?;
        }
        Some(items)
    }

    fn word(&mut self, depth: usize) -> Option<Value> {
        self.take("std::");
        let rest = self.rest.trim_start();
        let ends = |c: char| !c.is_alphanumeric() && !"_.+-@".contains(c);
        let word;
        (word, self.rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        let digits = word.trim_start_matches('-');
        if digits.starts_with(|c: char| c.is_ascii_digit()) {
            // In C, a leading zero makes a number octal.
            let is_octal = digits.starts_with('0') && digits[1..].starts_with(char::is_numeric);
            let number = word.parse().map(Value::Whole).ok();
            return number.or_else(|| word.parse().map(Value::Decimal).ok()).filter(|_| !is_octal);
        }
        match word {
            "" => None,
            "true" | "false" => Some(Value::Truth(word == "true")),
            "NULL" | "nullptr" => Some(Value::Address(0)),
            _ if self.is_literal && !listed("None Some Ok Err nullopt", word) => None,
            _ if listed("nan NaN inf", digits) => word.parse().map(Value::Decimal).ok(),
            _ if word.starts_with('@') => {
                u64::from_str_radix(&word[1..], 16).ok().map(Value::Address)
            }
            _ => {
                let has_inner = self.rest.trim_start().starts_with(['(', '{']);
                let inner = if has_inner { self.atom(depth)? } else { Value::Nothing };
                Some(Value::Named(word.to_owned(), Box::new(inner)))
            }
        }
    }

    /// The rest of a string. An escape that the languages read differently makes it no literal.
    fn quoted(&mut self, quote: char) -> Option<Vec<u8>> {
        let (mut bytes, mut characters) = (Vec::new(), self.rest.chars());
        loop {
            let character = match characters.next()? {
                end if end == quote => break,
                '\\' => match (characters.next()?, characters.as_str()) {
                    ('n', _) => '\n',
                    ('t', _) => '\t',
                    ('r', _) => '\r',
                    ('0', rest) if !(self.is_literal && rest.starts_with(char::is_numeric)) => '\0',
                    (plain @ ('\\' | '"' | '\''), _) => plain,
                    ('u', rest) => {
                        let (code, rest) = rest.strip_prefix('{')?.split_once('}')?;
                        characters = rest.chars();
                        char::from_u32(u32::from_str_radix(code, 16).ok()?)?
                    }
                    _ => return None,
                },
                plain => plain,
            };
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
        self.rest = characters.as_str();
        Some(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_admits_the_same_value_of_any_type_and_no_other() {
        let likeness =
            Likeness { matching: Matching::default(), is_single: false, is_one_process: true };
        for (wanted, got, agrees) in [
            ("12", "12.0", true),
            ("2.5", "2", false),
            ("0.3", "0.30000000000000004", true),
            ("0.3", "0.3001", false),
            ("1e-12", "2e-12", false),
            ("1.0", "nan", false),
            ("9007199254740993", "9007199254740992", false),
            ("true", "2048", true),
            ("1", "2048", false),
            ("'a'", "97", true),
            (r#""a\n""#, r#""a\u{a}""#, true),
            (r#""12""#, "12", false),
            ("{1, 2}", "[1, 2]", true),
            ("vec![1, 2]", "[2, 1]", false),
            (r#"{{"a", 1}, {"b", 2}}"#, r#"{"b": 2, "a": 1}"#, true),
            ("{1, 1}", "{1, 2}", false),
            ("{}", "()", false),
            ("Some((1, 'x'))", "Some((1, 'x'))", true),
            ("Ok(3)", "Err(3)", false),
            ("NULL", "@7f00", false),
            ("3", "?", false),
        ] {
            let admitted = Value::literal(wanted).unwrap().admits(&Value::printed(got), likeness);
            assert_eq!(admitted, agrees, "{wanted} / {got}");
        }
    }

    #[test]
    fn what_needs_a_compiler_is_no_literal() {
        for text in ["010", "0x10", "1+2", "1.5f", "RED", r#""\x41""#, r#""\012""#, "{1, n}", ""] {
            assert_eq!(Value::literal(text), None, "{text}");
        }
        assert_eq!(list_items("{ f(1, 2), {3}, }").unwrap(), ["f(1, 2)", "{3}"]);
        assert_eq!(list_items("(1, 2)"), None);
    }
}
