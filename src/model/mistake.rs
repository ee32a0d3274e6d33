//! A mistake in a file that an instructor wrote, with its place.

use std::ops::Range;

use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};
use regex::{Regex, regex};
use serde::de::DeserializeOwned;

use crate::text;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{}:{}: {message}", .document.name(), self.line())]
pub struct Mistake {
    document: NamedSource<String>,
    span: Range<usize>,
    message: String,
    help: Option<String>,
}

impl Mistake {
    fn line(&self) -> usize {
        self.document.inner().bytes().take(self.span.start).filter(|byte| *byte == b'\n').count()
            + 1
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    /// Adds the nearest valid word, or else all of them.
    pub fn suggest<'a>(
        self: Box<Self>,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Box<Self> {
        self.help(suggestion(word, known))
    }
}

/// What to write in place of an unknown word.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match text::nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("the choices are: {}", text::shorten(&known.join(", "), 600)),
    }
}

impl Diagnostic for Mistake {
    fn help(&self) -> Option<Box<dyn std::fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.document)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::underline(self.span.clone()))))
    }
}

pub type Checked<T> = Result<T, Box<Mistake>>;

/// A decoded file, under the name that its author knows it by.
#[derive(Debug, Clone)]
pub struct Document {
    pub name: String,
    pub text: String,
}

impl Document {
    pub fn new(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self { name: name.into(), text: text::decode(bytes) }
    }

    pub fn mistake(&self, span: Range<usize>, message: impl Into<String>) -> Box<Mistake> {
        // Only the first line of a long span is shown.
        let start = self.text.floor_char_boundary(span.start);
        let line_end =
            self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
        let end = self.text.floor_char_boundary(span.end).clamp(start, line_end);
        let shown =
            self.text.replace(|c: char| c.is_ascii_control() && c != '\n' && c != '\t', "?");
        Box::new(Mistake {
            document: NamedSource::new(&self.name, shown),
            span: start..end,
            message: text::harmless(&message.into()).into_owned(),
            help: None,
        })
    }

    /// A mistake that takes up a line, counted from 1.
    pub fn mistake_on(&self, line: usize, message: impl Into<String>) -> Box<Mistake> {
        let span = self.lines().nth(line.saturating_sub(1)).map_or(0..0, |(start, line)| {
            start + line.len() - line.trim_start().len()..start + line.len()
        });
        self.mistake(span, message)
    }

    /// Each line, with where it starts.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text.split('\n').scan(0, |next, line| {
            let start = std::mem::replace(next, *next + line.len() + 1);
            Some((start, line))
        })
    }

    /// Reads a stretch of the file as TOML. A `format` that we do not know is named before anything
    /// that it may explain.
    pub fn toml<T: DeserializeOwned>(&self, stretch: Range<usize>) -> Checked<T> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: Option<toml::Spanned<i64>>,
        }
        let source = &self.text[stretch.clone()];
        let shift = |span: Range<usize>| span.start + stretch.start..span.end + stretch.start;
        let locate = |error: toml::de::Error| {
            self.toml_mistake(shift(error.span().unwrap_or(0..0)), error.message())
        };
        if let Some(format) = toml::from_str::<Versioned>(source).map_err(locate)?.format {
            self.require_format(*format.get_ref(), shift(format.span()))?;
        }
        toml::from_str(source).map_err(locate)
    }

    pub fn require_format(&self, format: i64, span: Range<usize>) -> Checked<()> {
        if format == 1 {
            return Ok(());
        }
        let message = format!("this file is format {format}, and this ttygrade reads format 1");
        Err(self.mistake(span, message).help("write `format = 1`, or upgrade ttygrade"))
    }

    fn toml_mistake(&self, span: Range<usize>, message: &str) -> Box<Mistake> {
        let unknown = regex!(r"(?s)^unknown (field|variant) `(.*?)`, (.*)").captures(message);
        let Some((_, [kind, word, expected])) = unknown.map(|found| found.extract()) else {
            return self.mistake(span, message.replace("missing field", "missing key"));
        };
        let noun = if kind == "field" { "key" } else { "value" };
        self.mistake(span, format!("unknown {noun} `{word}`"))
            .suggest(word, expected.split('`').skip(1).step_by(2))
    }

    /// Compiles a regular expression that stands at `span`.
    pub fn regex(&self, pattern: &str, span: Range<usize>) -> Checked<Regex> {
        Regex::new(pattern).map_err(|error| self.mistake(span, bad_regex(&error)))
    }
}

/// The reason alone, without the copy of the pattern that the `regex` crate draws above it.
pub fn bad_regex(error: &regex::Error) -> String {
    let drawn = error.to_string();
    let reason = drawn.lines().last().unwrap_or_default().trim_start_matches("error: ");
    format!("this is not a regular expression: {reason}")
}
