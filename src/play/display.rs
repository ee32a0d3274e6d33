//! A terminal's screen of fixed size, as a person sees it.

use avt::ansi::{DecMode, EdScope, Function};
use avt::{Color, Parser, Terminal};

use crate::model::{Cell, Colour, Colours, Error, Result, Size};

/// A cell with all of its style. Of two, the one that is more likely a highlight is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glyph {
    is_inverse: bool,
    background: u32,
    /// Bold, underlined, italic, blinking, and not faint.
    effects: [bool; 5],
    ink: u32,
    /// Absent in the second column of a wide character.
    pub character: Option<char>,
}

pub struct Display {
    parser: Parser,
    terminal: Terminal,
    size: Size,
    /// The first bytes of a character whose last are still to come.
    unfinished: Vec<u8>,
    /// What stood there before the program, as it ended, wiped it away.
    parting: Option<Vec<Vec<Cell>>>,
    is_addressed: bool,
    is_on_other_screen: bool,
    /// It has done more with the cursor than to send it home.
    is_laid_out: bool,
    has_changed: bool,
}

impl Display {
    pub fn new(size: Size) -> Result<Self> {
        let terminal = Terminal::new(size.columns.into(), size.rows.into())
            .map_err(|error| Error::Usage(error.to_string()))?;
        Ok(Self {
            parser: Parser::new(),
            terminal,
            size,
            unfinished: Vec::new(),
            parting: None,
            is_addressed: false,
            is_on_other_screen: false,
            is_laid_out: false,
            has_changed: false,
        })
    }

    /// Draws a program's output. `is_last` if it then ended.
    pub fn draw(&mut self, printed: &[u8], is_last: bool) {
        self.has_changed |= !printed.is_empty();
        let mut bytes = std::mem::take(&mut self.unfinished);
        bytes.extend(printed);
        let mut text = String::with_capacity(bytes.len());
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            text += chunk.valid();
            let is_cut = str::from_utf8(chunk.invalid()).is_err_and(|it| it.error_len().is_none());
            if is_cut && chunks.peek().is_none() {
                self.unfinished = chunk.invalid().to_vec();
            } else {
                text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
            }
        }
        let functions: Vec<Function> = self.parser.feed(&text).collect();
        // A game may clear and draw once more, and then clear or leave the screen for good.
        let mut wipes = functions.iter().filter(|function| is_last && is_wipe(function)).count();
        for function in functions {
            if is_last && is_wipe(&function) {
                wipes -= 1;
                if wipes < 3 && !self.text().is_empty() {
                    self.parting = Some(self.cells());
                }
            }
            self.note(&function, is_last);
            match function {
                // A few bytes may not ask for endless work.
                Function::Rep(times) => {
                    self.terminal.execute(Function::Rep(times.min(self.size.columns)));
                }
                function => self.terminal.execute(function),
            }
        }
    }

    fn note(&mut self, function: &Function, is_last: bool) {
        self.is_addressed |= matches!(function, Function::Cup(..) | Function::Vpa(_));
        self.is_laid_out |= matches!(function, Function::Cup(2.., _) | Function::Decstbm(..));
        match function {
            Function::Decset(modes) if has_other_screen(modes.as_slice()) => {
                self.is_on_other_screen = true;
            }
            Function::Decrst(modes) if has_other_screen(modes.as_slice()) && !is_last => {
                self.is_on_other_screen = false;
            }
            _ => {}
        }
    }

    /// Shows what is typed as the terminal's echo does.
    pub fn echo(&mut self, typed: &str) {
        let shown = |character: char| match u8::try_from(character) {
            Ok(b'\r' | b'\n') => "\r\n".to_owned(),
            Ok(code @ (0..=8 | 11..=31 | 127)) => format!("^{}", char::from(code ^ 64)),
            _ => character.to_string(),
        };
        self.draw(typed.chars().map(shown).collect::<String>().as_bytes(), false);
    }

    /// Whether anything has been drawn since this was last asked.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// Its rows, each with a line break, without the blanks at their ends or the blank rows below.
    pub fn text(&self) -> String {
        let (mut text, mut length) = (String::new(), 0);
        for row in self.terminal.screen().visible_rows().map(avt::Row::text) {
            let used = row.trim_ascii_end();
            text.extend([used, "\n"]);
            length = if used.is_empty() { length } else { text.len() };
        }
        text.truncate(length);
        text
    }

    pub fn cells(&self) -> Vec<Vec<Cell>> {
        let rows = self.terminal.screen().visible_rows();
        rows.map(|row| row.cells().iter().map(cell).collect()).collect()
    }

    pub fn glyphs(&self) -> Vec<Vec<Glyph>> {
        let rows = self.terminal.screen().visible_rows();
        rows.map(|row| row.cells().iter().map(glyph).collect()).collect()
    }

    /// Whether the program has taken the screen over as ncurses does, which sends only what changes.
    pub fn is_patched(&self) -> bool {
        self.is_on_other_screen && self.is_laid_out
    }

    /// Whether the program has sent the cursor to a place of its choice.
    pub fn is_addressed(&self) -> bool {
        self.is_addressed
    }

    /// Counted from 0.
    pub fn cell(&self, row: usize, column: usize) -> Option<Cell> {
        self.terminal.screen().row(row)?.cells().get(column).map(cell)
    }

    /// The last screen that an ended program cleared or left.
    pub fn parting(&self) -> Option<&[Vec<Cell>]> {
        self.parting.as_deref()
    }

    /// Its row and column, from 0, and whether it can be seen.
    pub fn cursor(&self) -> (usize, usize, bool) {
        let cursor = self.terminal.cursor();
        (cursor.row, cursor.col.min(usize::from(self.size.columns) - 1), cursor.visible)
    }
}

/// Whether this output asks the terminal where its cursor is.
pub fn asks_for_cursor(printed: &[u8]) -> bool {
    memchr::memmem::find(printed, b"\x1b[6n").is_some()
}

/// The characters of a row, without the blanks at its end.
pub fn row_text(cells: &[Cell]) -> String {
    let mut text: String = cells.iter().filter_map(|cell| cell.character).collect();
    text.truncate(text.trim_end_matches(' ').len());
    text
}

fn has_other_screen(modes: &[DecMode]) -> bool {
    modes
        .iter()
        .any(|it| matches!(it, DecMode::AltScreenBuffer | DecMode::SaveCursorAltScreenBuffer))
}

fn is_wipe(function: &Function) -> bool {
    match function {
        Function::Ed(scope) => !matches!(scope, EdScope::SavedLines),
        Function::Decrst(modes) => has_other_screen(modes.as_slice()),
        Function::Ris => true,
        _ => false,
    }
}

fn cell(cell: &avt::Cell) -> Cell {
    let pen = cell.pen();
    let mut text = pen.foreground().map_or(Colour::White, colour);
    let mut background = pen.background().map_or(Colour::Black, colour);
    if pen.is_inverse() {
        (text, background) = (background, text);
    }
    let character = (cell.width() > 0).then(|| cell.char());
    Cell::new(character, Colours { text, background })
}

fn glyph(cell: &avt::Cell) -> Glyph {
    let code = |colour| match colour {
        None => 0,
        Some(Color::Indexed(index)) => 1 + u32::from(index),
        Some(Color::RGB(rgb)) => u32::from_be_bytes([1, rgb.r, rgb.g, rgb.b]),
    };
    let (pen, is_inverse) = (cell.pen(), cell.pen().is_inverse());
    // A blank looks the same in any ink.
    let ink = if cell.char() == ' ' && !is_inverse { &avt::Pen::default() } else { pen };
    Glyph {
        is_inverse,
        background: code(pen.background()),
        effects: [
            ink.is_bold(),
            ink.is_underline(),
            ink.is_italic(),
            ink.is_blink(),
            !ink.is_faint(),
        ],
        ink: code(ink.foreground()),
        character: (cell.width() > 0).then(|| cell.char()),
    }
}

/// The nearest of the eight.
fn colour(colour: Color) -> Colour {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let channels = match colour {
        // Bright black is grey, which can be seen.
        Color::Indexed(8) => return Colour::White,
        Color::Indexed(index @ 0..16) => return Colour::ALL[usize::from(index % 8)].0,
        Color::Indexed(index @ 16..232) => [36, 6, 1].map(|unit| level((index - 16) / unit % 6)),
        Color::Indexed(grey) => [8 + 10 * (grey - 232); 3],
        Color::RGB(rgb) => [rgb.r, rgb.g, rgb.b],
    };
    let threshold = (channels.into_iter().max().unwrap_or(0) / 2).max(80);
    let bits = channels.iter().rev().fold(0, |bits, it| bits * 2 + usize::from(*it > threshold));
    Colour::ALL[bits].0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(pieces: &[&[u8]]) -> Display {
        let mut display = Display::new(Size { columns: 10, rows: 4 }).unwrap();
        pieces.iter().for_each(|piece| display.draw(piece, false));
        display
    }

    #[test]
    fn every_way_of_drawing_gives_one_screen() {
        let ways: [&[&[u8]]; 4] = [
            &[b"old\x1b[2J\x1b[H\xe2\x94", b"\x80\xe2\x94\x80\xe2\x94\x80\r\n\r\n @  \r\n"],
            &[b"\x1b[?1049h\x1b(0q\x1b[2b\x1b(B\x1b[3d\x1b[2G@"],
            &["\x1b[3;1H@\x1b[1;1f───".as_bytes(), b"\x1b[s\x1b[3;1H \x1b[31m@\x1b[u"],
            &["gone\r\n───\r\n\r\n @\r\n\x1b[8;50;50t".as_bytes()],
        ];
        for way in ways {
            assert_eq!(drawn(way).text(), "───\n\n @\n");
        }
    }

    #[test]
    fn shades_of_a_colour_are_one_and_a_blank_has_only_its_background() {
        let reds =
            "\x1b[31ma\x1b[1;91mb\x1b[38;5;160mc\x1b[38;2;200;30;30md \x1b[7m \x1b[0;37;40me";
        let row = &drawn(&[reds.as_bytes()]).cells()[0];
        let named: Vec<String> = row[..7].iter().map(|cell| cell.colours.to_string()).collect();
        assert_eq!(named, ["red", "red", "red", "red", "white", "white on red", "white"]);
    }

    #[test]
    fn the_screen_that_a_program_leaves_as_it_ends_is_kept() {
        let mut display = drawn(&[b"\x1b[?1049hgame"]);
        display.draw(b" won\x1b[?1049lBye", true);
        assert_eq!(row_text(&display.parting().unwrap()[0]), "game won");
        assert_eq!(display.text(), "Bye\n");
    }
}
