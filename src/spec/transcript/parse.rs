//! A transcript's text to a `Transcript`.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::{
    Conventions, Ends, Expected, Line, LinePattern, MatchKeys, Matching, Piece, Stored, Transcript,
    free, screen, steps,
};
use crate::model::{Checked, Document, Input, LONGEST_LINE, Launch, Mistake, Steer, bad_regex};
use crate::text::as_seen;

const FENCE: &str = "+++";
const COMMANDS: [&str; 7] = ["keys", "press", "wait", "eof", "rand", "draws", "clock"];
const ANYTHING: &str = ".*?";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    #[serde(rename = "format")]
    _format: u32,
    args: Vec<String>,
    files: BTreeMap<String, Spanned<Stored>>,
    writes: BTreeMap<String, Spanned<Stored>>,
    exit: Option<u8>,
    ends: Option<Ends>,
    wording: Wording,
    screen: bool,
    seed: u64,
    clock: Option<u32>,
    risky: bool,
    #[serde(rename = "match")]
    matching: MatchKeys,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Wording {
    #[default]
    Exact,
    Free,
}

/// Where the settings between the `+++` lines stand, and where the screen's text begins.
pub fn split_settings(document: &Document) -> Checked<(Range<usize>, usize)> {
    let mut lines = document.lines().skip_while(|(_, line)| line.trim().is_empty());
    let Some((open, first)) = lines.next().filter(|(_, line)| line.trim() == FENCE) else {
        return Ok((0..0, 0));
    };
    let (close, last) = lines.find(|(_, line)| line.trim() == FENCE).ok_or_else(|| {
        document
            .mistake(
                open..open + first.len(),
                "these settings are never closed by a second `+++` line",
            )
            .help("if the program prints this line, write it as {{\"+++\"}}")
    })?;
    Ok((open + first.len()..close, document.text.len().min(close + last.len() + 1)))
}

impl Transcript {
    pub fn parse(document: &Document, conventions: &Conventions) -> Checked<Self> {
        let (fenced, body) = split_settings(document)?;
        let settings: Settings = document.toml(fenced.clone())?;
        let place = |value: &Spanned<Stored>| {
            fenced.start + value.span().start..fenced.start + value.span().end
        };
        for (name, text) in settings.files.iter().chain(&settings.writes) {
            if !crate::model::path::stays_inside(name) {
                return Err(document.mistake(
                    place(text),
                    format!("`{name}` is not a name within the program's folder"),
                ));
            }
        }
        let matching = conventions.matching.with(settings.matching);
        let bytes = |(name, stored): (&String, &Spanned<Stored>)| -> Checked<_> {
            let bytes = stored
                .get_ref()
                .bytes()
                .map_err(|reason| document.mistake(place(stored), reason))?;
            Ok((name.clone(), bytes))
        };
        let is_binary =
            |(_, stored): &(_, &Spanned<Stored>)| matches!(stored.get_ref(), Stored::Binary { .. });
        let binary_writes =
            settings.writes.iter().filter(is_binary).map(bytes).collect::<Checked<_>>()?;
        let mut writes = BTreeMap::new();
        for (name, text) in &settings.writes {
            let Stored::Text(written) = text.get_ref() else { continue };
            let parser = Parser::new(document, conventions, matching, Some(place(text)));
            let (mut screens, inputs) = parser.read(written, 0)?;
            if !inputs.is_empty() {
                return Err(document.mistake(place(text), "a file's text cannot hold typed input"));
            }
            writes.insert(name.clone(), screens.pop().unwrap_or_default());
        }
        if settings.screen && settings.wording == Wording::Free {
            let message = "a transcript has either free wording or screens";
            let help = "on a screen, {{shows TEXT}} finds text wherever it stands";
            return Err(document.mistake(fenced, message).help(help));
        }
        let steps = (settings.wording == Wording::Free)
            .then(|| free::parse(document, body, &conventions.actions))
            .transpose()?;
        let mut frames = None;
        let (screens, inputs) = match steps {
            Some(_) => Script::default(),
            None if settings.screen => {
                let text = Text { document, conventions, matching };
                let (found, inputs) = screen::parse(text, body, conventions.screen)?;
                frames = Some(found);
                (Vec::new(), inputs)
            }
            None => Parser::new(document, conventions, matching, None)
                .read(&document.text[body..], body)?,
        };
        let launch = Launch {
            seed: settings.seed,
            clock: settings.clock,
            screen: settings.screen.then(|| conventions.screen.size()),
            args: settings.args,
            files: settings.files.iter().map(bytes).collect::<Checked<_>>()?,
            ..Launch::default()
        };
        Ok(Self {
            launch,
            screens,
            inputs,
            matching,
            writes,
            binary_writes,
            exit: settings.exit.map(i32::from),
            ends: settings.ends.or(steps.as_deref().map(free::usual_end)).unwrap_or_default(),
            steps,
            frames,
            risky: settings.risky,
        })
    }

    /// A transcript that checks nothing would pass an empty program.
    pub fn require_a_check(&self, document: &Document) -> Checked<()> {
        let body = &document.text[split_settings(document)?.1..];
        let checks_leavings =
            self.exit.is_some() || self.writes.len() + self.binary_writes.len() > 0;
        if checks_leavings || !as_seen(body).trim().is_empty() {
            return Ok(());
        }
        let mistake = document.mistake_on(1, "this transcript is empty, so it checks nothing");
        Err(mistake
            .help("write what the screen shows, or set `exit` or `writes` between two `+++` lines"))
    }
}

/// Reads single lines of a transcript of screens.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub document: &'a Document,
    pub conventions: &'a Conventions,
    pub matching: Matching,
}

impl Text<'_> {
    pub fn read(&self, line: &str, start: usize) -> Checked<Script> {
        let parser = Parser::new(self.document, self.conventions, self.matching, None);
        Parser { is_on_screen: true, ..parser }.read(line, start)
    }
}

struct Parser<'a> {
    document: &'a Document,
    conventions: &'a Conventions,
    matching: Matching,
    /// Where mistakes are shown, for text that is not in the file as it stands.
    fixed_span: Option<Range<usize>>,
    is_on_screen: bool,
    /// The mark being read.
    span: Range<usize>,
    screens: Vec<Expected>,
    inputs: Vec<(Input, Steer)>,
    lines: Vec<Line>,
    pieces: Vec<Piece>,
    steer: Steer,
    /// The last line was blank, and was left out.
    after_blank: bool,
}

pub(super) type Script = (Vec<Expected>, Vec<(Input, Steer)>);

impl<'a> Parser<'a> {
    fn new(
        document: &'a Document,
        conventions: &'a Conventions,
        matching: Matching,
        fixed_span: Option<Range<usize>>,
    ) -> Self {
        let (screens, inputs, lines, pieces, steer) = Default::default();
        Self {
            document,
            conventions,
            matching,
            fixed_span,
            is_on_screen: false,
            span: 0..0,
            screens,
            inputs,
            lines,
            pieces,
            steer,
            after_blank: false,
        }
    }

    fn mistake(&self, message: impl Into<String>) -> Box<Mistake> {
        self.document.mistake(self.fixed_span.clone().unwrap_or_else(|| self.span.clone()), message)
    }

    fn read(mut self, text: &str, mut start: usize) -> Checked<Script> {
        for line in text.split_terminator('\n') {
            self.line(trimmed(line), start)?;
            start += line.len() + 1;
        }
        self.end_screen(false, false);
        Ok((self.screens, self.inputs))
    }

    fn line(&mut self, line: &str, start: usize) -> Checked<()> {
        self.span = start..start + line.len();
        let alone = line.trim().strip_prefix("{{").and_then(|mark| mark.strip_suffix("...}}"));
        if let Some(name) = alone.filter(|name| !name.contains("}}")) {
            let pattern = if name.is_empty() { ANYTHING.to_owned() } else { self.named(name)? };
            self.pieces.push(Piece::Wildcard { written: line.to_owned(), pattern });
            return self.end_line(Line::Many);
        }
        let mut rest = line;
        let mut entered = false;
        while let Some(at) = ["[[", "{{"].iter().filter_map(|opening| rest.find(opening)).min() {
            self.pieces.push(Piece::Text(rest[..at].to_owned()));
            let mark = &rest[at..];
            self.span = start + line.len() - mark.len()..start + line.len();
            if let Some(typed) = mark.strip_prefix("[[") {
                let typed = typed.strip_suffix("]]").ok_or_else(|| {
                    self.mistake("typed input must end its line with `]]`")
                        .help("for brackets that the program prints, write {{\"[[\"}}")
                })?;
                return self.input(Input::Line(as_seen(typed).into()));
            }
            let length = mark_length(mark).ok_or_else(|| {
                self.mistake("this `{{` is never closed")
                    .help("for braces that the program prints, write {{\"{{\"}}")
            })?;
            self.span.end = self.span.start + length;
            let typed_before = self.inputs.len();
            self.mark(&mark[..length])?;
            rest = &mark[length..];
            entered = rest.is_empty() && self.inputs.len() > typed_before;
        }
        if self.steer != Steer::default() {
            return Err(self.mistake("this must stand just before an input, on its line"));
        }
        if entered {
            return Ok(());
        }
        self.pieces.push(Piece::Text(rest.to_owned()));
        self.end_line(Line::One)
    }

    fn mark(&mut self, written: &str) -> Checked<()> {
        let inner = written[2..written.len() - 2].trim();
        let (word, argument) =
            inner.split_once(' ').map_or((inner, ""), |(word, argument)| (word, argument.trim()));
        let wildcard = |pattern: String| Piece::Wildcard { written: written.to_owned(), pattern };
        if let Some(pattern) = inner.strip_prefix('/').and_then(|inner| inner.strip_suffix('/')) {
            regex::Regex::new(pattern).map_err(|error| self.mistake(bad_regex(&error)))?;
            self.pieces.push(wildcard(pattern.to_owned()));
            return Ok(());
        }
        match word {
            _ if inner.starts_with('"') => self.pieces.push(Piece::Text(self.unquote(inner)?)),
            "*" => self.pieces.push(wildcard(ANYTHING.to_owned())),
            "eof" => self.input(Input::End)?,
            "keys" if argument.is_empty() => {
                return Err(self.mistake("say which keys, as in {{keys q}}"));
            }
            "keys" if argument.starts_with('"') => {
                self.input(Input::Keys(self.unquote(argument)?))?
            }
            "keys" => self.input(Input::Keys(argument.to_owned()))?,
            "press" | "wait" if !argument.is_empty() => self.steps(word, argument)?,
            "rand" => self.steer.rand = Some(self.number(argument)?),
            "clock" => self.steer.clock = Some(self.number(argument)?),
            "draws" => {
                self.steer.draws = argument
                    .split_whitespace()
                    .map(|draw| self.number(draw))
                    .collect::<Checked<_>>()?
            }
            _ if inner.ends_with("...") => {
                return Err(self.mistake("a wildcard for whole lines must stand alone on its line"));
            }
            _ => self.pieces.push(wildcard(self.named(inner)?)),
        }
        Ok(())
    }

    fn steps(&mut self, word: &str, argument: &str) -> Checked<()> {
        let read = match word {
            "wait" => steps::wait(argument).map(|wait| vec![wait]),
            _ => steps::read(argument),
        };
        for input in read.map_err(|bad| self.mistake(bad.to_string()).help(bad.help()))? {
            if matches!(input, Input::Wait(_)) && !self.is_on_screen {
                let mistake = self.mistake("only a transcript of screens can let time pass");
                return Err(mistake.help("record it with --screen, or set `screen = true`"));
            }
            self.input(input)?;
        }
        Ok(())
    }

    fn named(&self, name: &str) -> Checked<String> {
        let patterns = &self.conventions.patterns;
        patterns.get(name.trim()).cloned().ok_or_else(|| {
            let word = name.split_whitespace().next().unwrap_or_default();
            self.mistake(format!("there is no pattern named `{word}`"))
                .suggest(word, patterns.keys().map(String::as_str).chain(COMMANDS))
        })
    }

    fn number(&self, text: &str) -> Checked<u32> {
        text.parse().map_err(|_| {
            self.mistake(format!("`{text}` is not a whole number from 0 to {}", u32::MAX))
        })
    }

    fn unquote(&self, quoted: &str) -> Checked<String> {
        unquote(quoted).map_err(|reason| self.mistake(reason))
    }

    fn input(&mut self, input: Input) -> Checked<()> {
        if let Input::Line(text) | Input::Keys(text) = &input
            && text.len() > LONGEST_LINE
        {
            return Err(self.mistake(format!(
                "this input has {} bytes, and a terminal takes {LONGEST_LINE}",
                text.len()
            )));
        }
        let open = self
            .pieces
            .iter()
            .any(|piece| !matches!(piece, Piece::Text(text) if text.trim().is_empty()));
        self.end_line(Line::One)?;
        self.end_screen(true, open);
        self.inputs.push((input, std::mem::take(&mut self.steer)));
        Ok(())
    }

    fn end_line(&mut self, kind: fn(LinePattern) -> Line) -> Checked<()> {
        let pattern = LinePattern::new(std::mem::take(&mut self.pieces), self.matching);
        let mut pattern = pattern.map_err(|error| self.mistake(bad_regex(&error)))?;
        pattern.after_blank = self.after_blank;
        self.after_blank = !self.matching.blank_lines && pattern.is_blank();
        if !self.after_blank {
            self.lines.push(kind(pattern));
        }
        Ok(())
    }

    fn end_screen(&mut self, takes_input: bool, open: bool) {
        self.after_blank = false;
        self.screens.push(Expected {
            lines: std::mem::take(&mut self.lines),
            takes_input,
            open,
            matching: self.matching,
        });
    }
}

/// The line without the spaces that end it. Pasted ones after its text are for its pattern to judge.
fn trimmed(line: &str) -> &str {
    let bare = line.trim_end_matches(|c: char| as_seen(&c.to_string()).trim().is_empty());
    if bare.ends_with("]]") || bare.ends_with("}}") {
        bare
    } else {
        line.trim_end_matches([' ', '\t'])
    }
}

const ESCAPES: [(char, char); 6] =
    [('e', '\x1b'), ('n', '\n'), ('r', '\r'), ('t', '\t'), ('"', '"'), ('\\', '\\')];

/// The text in quotation marks, as `{{"..."}}` and `{{keys "..."}}` take it.
pub fn quote(text: &str) -> String {
    let escape = |c| {
        ESCAPES
            .iter()
            .find(|(_, meant)| *meant == c)
            .map_or_else(|| String::from(c), |(letter, _)| format!("\\{letter}"))
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// The text that `quote` wrote so, or else what is wrong with it.
pub(super) fn unquote(quoted: &str) -> Result<String, &'static str> {
    let inner = quoted[1..].strip_suffix('"').ok_or("this quotation is never closed")?;
    let mut text = String::new();
    let mut characters = inner.chars();
    while let Some(c) = characters.next() {
        let escaped = |letter| {
            ESCAPES.iter().find(|(known, _)| Some(*known) == letter).map(|(_, meant)| *meant)
        };
        let meant = if c == '\\' { escaped(characters.next()) } else { Some(c) };
        text.push(meant.ok_or(r#"the escapes are \e, \n, \r, \t, \" and \\"#)?);
    }
    Ok(text)
}

/// The length of the `{{...}}` at the start. Braces within a quotation or a regex do not end it.
pub(super) fn mark_length(mark: &str) -> Option<usize> {
    let inner = mark[2..].trim_start();
    let closer = inner
        .trim_start_matches("keys ")
        .chars()
        .next()
        .filter(|c| *c == '"' || (*c == '/' && inner.starts_with('/')));
    mark.char_indices()
        .skip(2)
        .filter(|(at, _)| mark[*at..].starts_with("}}"))
        .map(|(at, _)| at + 2)
        .find(|end| {
            let content = mark[2..end - 2].trim();
            closer.is_none_or(|closer| {
                content.ends_with(closer) && content.matches(closer).count() > 1
            })
        })
}
