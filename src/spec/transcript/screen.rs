//! A transcript of a full-screen program: keys and waits, and the screen after each.

use std::ops::Range;
use std::sync::Arc;

use super::free::{self, Check};
use super::parse::{Script, Text};
use super::{Line, LinePattern, Matching};
use crate::model::{Checked, Colour, Colours, Document, Input, ScreenSettings, Steer};

/// Each row of a screen opens with this, so that its blanks and blank rows can be seen.
pub const EDGE: char = '|';
pub const SAME: &str = "{{same}}";
/// The milliseconds that a program gets to answer a key, where no wait follows the key: in a
/// transcript without any waits, and in one that keeps time.
pub const TIME_FOR_A_TURN: u32 = 250;
pub const TIME_FOR_A_KEY: u32 = 50;
/// And to end, after its last input.
pub const TIME_TO_END: u32 = 3000;

/// What must be on the screen at one moment.
#[derive(Debug, Default)]
pub struct Frame {
    pub picture: Option<Arc<Picture>>,
    pub checks: Vec<Check>,
    /// Where the picture is written.
    pub span: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Picture {
    pub rows: Vec<LinePattern>,
    /// Anything may stand below the rows.
    pub is_open: bool,
    pub paints: Vec<Paint>,
    /// Characters that chance puts down: as many must be shown, in any cells.
    pub scattered: Vec<char>,
}

/// Neighbouring cells that are not white on black, counted from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Paint {
    pub row: usize,
    pub columns: Range<usize>,
    pub colours: Colours,
}

/// As a transcript has it, counted from 1.
impl std::fmt::Display for Paint {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { row, columns, colours } = self;
        let last = if columns.len() > 1 { format!("-{}", columns.end) } else { String::new() };
        write!(out, "{{{{colour {}:{}{last} {colours}}}}}", row + 1, columns.start + 1)
    }
}

impl Paint {
    /// Reads `3:5-9 red on blue`.
    fn read(text: &str) -> Option<Self> {
        let colour =
            |name: &str| Colour::ALL.iter().find(|(_, known)| *known == name).map(|it| it.0);
        let (place, text, background) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [place, text] => (place, colour(text)?, Colour::Black),
            [place, text, "on", background] => (place, colour(text)?, colour(background)?),
            _ => return None,
        };
        let index = |number: &str| number.parse::<u8>().ok()?.checked_sub(1).map(usize::from);
        let (row, columns) = place.split_once(':')?;
        let (first, last) = columns.split_once('-').unwrap_or((columns, columns));
        let columns = Some(index(first)?..index(last)? + 1).filter(|it| !it.is_empty())?;
        Some(Self { row: index(row)?, columns, colours: Colours { text, background } })
    }
}

pub fn keeps_time(inputs: &[(Input, Steer)]) -> bool {
    inputs.iter().any(|(input, _)| matches!(input, Input::Wait(_)))
}

/// Gives each key that no wait follows its time to act.
pub fn allow_time(inputs: &mut [(Input, Steer)]) {
    let time = if keeps_time(inputs) { TIME_FOR_A_KEY } else { TIME_FOR_A_TURN };
    let mut is_before_wait = false;
    for (input, steer) in inputs.iter_mut().rev() {
        let is_wait = matches!(input, Input::Wait(_));
        steer.wait = if is_wait || is_before_wait { 0 } else { time };
        is_before_wait = is_wait;
    }
}

/// One frame more than there are inputs: before the first, and after each.
type Film = (Vec<Frame>, Vec<(Input, Steer)>);

/// Reads the text from `body` on.
pub(super) fn parse(text: Text, body: usize, settings: ScreenSettings) -> Checked<Film> {
    let matching = Matching { blank_lines: true, spaces: true, ..text.matching };
    let mut reader = Reader {
        document: text.document,
        text: Text { matching, ..text },
        settings,
        span: body..body,
        frames: Vec::new(),
        inputs: Vec::new(),
        frame: Frame::default(),
        picture: None,
    };
    for (start, line) in text.document.lines().filter(|(start, _)| *start >= body) {
        let bare = line.trim();
        let start = start + line.len() - line.trim_start().len();
        reader.span = start..start + bare.len();
        reader.line(bare)?;
    }
    reader.end_frame();
    allow_time(&mut reader.inputs);
    if reader.inputs.is_empty() && reader.frames.iter().all(Frame::is_empty) {
        return Err(text.document.mistake_on(1, "this transcript has no screen and no key"));
    }
    Ok((reader.frames, reader.inputs))
}

impl Frame {
    pub fn is_empty(&self) -> bool {
        self.picture.is_none() && self.checks.is_empty()
    }
}

struct Reader<'a> {
    document: &'a Document,
    text: Text<'a>,
    settings: ScreenSettings,
    /// The line being read.
    span: Range<usize>,
    frames: Vec<Frame>,
    inputs: Vec<(Input, Steer)>,
    /// The frame being read, and its rows so far.
    frame: Frame,
    picture: Option<Picture>,
}

impl Reader<'_> {
    fn fail<T>(&self, message: &str, help: &str) -> Checked<T> {
        Err(self.document.mistake(self.span.clone(), message).help(help))
    }

    fn line(&mut self, line: &str) -> Checked<()> {
        let mark = line.strip_prefix("{{").unwrap_or_default().trim_start();
        let word = mark.split([' ', '}']).next().unwrap_or_default();
        match (line.strip_prefix(EDGE), word) {
            _ if line.is_empty() || line.starts_with('#') => Ok(()),
            (Some(row), _) => self.row(row),
            (_, "same") => self.repeat(line),
            (_, "anywhere") => self.scatter(&mark[word.len()..]),
            (_, "colour" | "color") => self.paint(&mark[word.len()..]),
            (_, "shows" | "never" | "in-order" | "any-order") => {
                self.frame.checks.extend(free::checks(self.document, line, self.span.start)?);
                Ok(())
            }
            _ => self.steps(line),
        }
    }

    /// The picture that this line adds to.
    fn picture(&mut self) -> Checked<&mut Picture> {
        if self.frame.picture.is_some() {
            return self.fail("this screen has been given already", "put a key or a wait first");
        }
        let start = if self.picture.is_some() { self.frame.span.start } else { self.span.start };
        self.frame.span = start..self.span.end;
        Ok(self.picture.get_or_insert_default())
    }

    fn row(&mut self, row: &str) -> Checked<()> {
        let (mut screens, inputs): Script =
            self.text.read(&format!("{row}\n"), self.span.start + EDGE.len_utf8())?;
        if !inputs.is_empty() {
            let help = "give it a line of its own; for printed brackets, write {{\"[[\"}}";
            return self.fail("a row of the screen cannot hold input", help);
        }
        let most = usize::from(self.settings.rows);
        let picture = self.picture()?;
        match screens.pop().and_then(|mut screen| screen.lines.pop()) {
            _ if picture.is_open => {
                return self.fail("no row can follow {{...}}", "for one free row, write |{{*}}");
            }
            Some(Line::Many(_)) => picture.is_open = true,
            _ if picture.rows.len() == most => {
                let message = format!("the screen has only {most} rows");
                return self.fail(&message, "set `rows` in spec.toml's [screen]");
            }
            Some(Line::One(pattern)) => picture.rows.push(pattern),
            None => {}
        }
        Ok(())
    }

    fn repeat(&mut self, line: &str) -> Checked<()> {
        let last = self.frames.iter().rev().find_map(|frame| frame.picture.clone());
        if line.replace(' ', "") != SAME || last.is_none() || self.picture.is_some() {
            let help = "it stands alone on its line, in place of rows";
            return self.fail("{{same}} must repeat a screen that is given above", help);
        }
        (self.frame.picture, self.frame.span) = (last, self.span.clone());
        Ok(())
    }

    fn paint(&mut self, rest: &str) -> Checked<()> {
        let (rows, columns) = (self.settings.rows.into(), self.settings.columns.into());
        let paint = rest.strip_suffix("}}").and_then(Paint::read);
        let Some(paint) = paint.filter(|it| it.row < rows && it.columns.end <= columns) else {
            let names = Colour::ALL.map(|(_, name)| name).join(", ");
            let help = format!(
                "write a row, its columns and a colour, as in {{{{colour 3:5-9 red on blue}}}}; \
                 the colours are {names}"
            );
            return self.fail("these are not cells of the screen with a colour", &help);
        };
        self.picture_above()?.paints.push(paint);
        Ok(())
    }

    fn scatter(&mut self, rest: &str) -> Checked<()> {
        let character = rest.strip_suffix("}}").and_then(|inner| inner.trim().parse().ok());
        let Some(character) = character else {
            return self.fail("this mark takes one character", "write it as in {{anywhere *}}");
        };
        self.picture_above()?.scattered.push(character);
        Ok(())
    }

    fn picture_above(&mut self) -> Checked<&mut Picture> {
        if self.picture.is_none() && self.frame.picture.is_none() {
            return self.fail("this mark must follow the rows of a screen", "put it below them");
        }
        self.picture()
    }

    fn steps(&mut self, line: &str) -> Checked<()> {
        let (screens, inputs) = self.text.read(line, self.span.start)?;
        let is_blank = |line: &Line| matches!(line, Line::One(pattern) if pattern.is_blank());
        if !screens.iter().flat_map(|screen| &screen.lines).all(is_blank) {
            return self.fail(
                "this is neither a row of the screen nor an input",
                "a row starts with |, a comment with #, and a key is written {{press up}}",
            );
        }
        for input in inputs {
            self.end_frame();
            self.inputs.push(input);
        }
        Ok(())
    }

    fn end_frame(&mut self) {
        let mut frame = std::mem::take(&mut self.frame);
        frame.picture = frame.picture.or(self.picture.take().map(Arc::new));
        self.frames.push(frame);
    }
}
