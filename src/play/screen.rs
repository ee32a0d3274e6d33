//! Printed bytes to the text that a person saw.
//!
//! Colours are dropped and overwrites resolved. Clearing the screen starts a new page below the old
//! one, so that no evidence is lost, and lines never wrap.

use crate::text;

/// Cursor moves may add this many empty cells and lines in all, so that a few bytes of output cannot
/// claim a huge screen.
const MOST_PADDING: usize = 200_000;
const EXCERPT_LINES: usize = 80;
const EXCERPT_WIDTH: usize = 240;

/// The screen's text. Only the last line keeps its trailing spaces, where input would be typed.
pub fn render(bytes: &[u8]) -> String {
    let plain = |(at, byte): (usize, &u8)| match byte {
        b'\r' => bytes.get(at + 1) == Some(&b'\n'),
        _ => !byte.is_ascii_control() || matches!(byte, b'\n' | b'\t'),
    };
    if let Ok(text) = std::str::from_utf8(bytes)
        && bytes.iter().enumerate().all(plain)
    {
        return join(text.split('\n'), text.len());
    }
    let mut screen = Screen::default();
    let mut parser = vte::Parser::new();
    for chunk in bytes.utf8_chunks() {
        parser.advance(&mut screen, chunk.valid().as_bytes());
        chunk.invalid().iter().for_each(|byte| screen.put(text::stray_byte(*byte)));
    }
    screen.line();
    let lines: Vec<String> = screen.lines.into_iter().map(String::from_iter).collect();
    join(lines.iter().map(String::as_str), bytes.len())
}

/// A program that shows a typed line itself looks the same as one whose terminal does.
pub fn without_echo(screen: String, typed: &str) -> String {
    let rest = screen.strip_prefix(typed).and_then(|rest| rest.strip_prefix('\n'));
    rest.map(str::to_owned).unwrap_or(screen)
}

/// Whether the bytes set a colour or another style.
pub fn is_coloured(bytes: &[u8]) -> bool {
    regex::bytes::regex!(r"\x1b\[[0-9;:]*[1-9][0-9;:]*m").is_match(bytes)
}

fn join<'a>(lines: impl Iterator<Item = &'a str>, capacity: usize) -> String {
    let mut joined = String::with_capacity(capacity);
    let mut lines = lines.peekable();
    while let Some(line) = lines.next() {
        if lines.peek().is_none() {
            joined.push_str(line);
        } else {
            joined.push_str(line.trim_end_matches([' ', '\t', '\r']));
            joined.push('\n');
        }
    }
    joined
}

/// As much of a screen as a report can show, made harmless.
pub fn excerpt(screen: &str) -> String {
    let count = screen.split('\n').count();
    let head = EXCERPT_LINES / 2;
    let left_out = count.saturating_sub(EXCERPT_LINES);
    let mut lines = Vec::new();
    for (index, line) in screen.split('\n').enumerate() {
        if !(head..head + left_out).contains(&index) {
            lines.push(text::harmless(&text::shorten(line, EXCERPT_WIDTH)).into_owned());
        } else if index == head {
            lines.push(format!("⋮ ({} left out)", text::counted(left_out, "line")));
        }
    }
    lines.join("\n")
}

#[derive(Default)]
struct Screen {
    lines: Vec<Vec<char>>,
    /// The first line of the current page.
    top: usize,
    row: usize,
    column: usize,
    saved: (usize, usize),
    padding: usize,
}

impl Screen {
    fn line(&mut self) -> &mut Vec<char> {
        if self.lines.len() <= self.row {
            self.lines.resize_with(self.row + 1, Vec::new);
        }
        &mut self.lines[self.row]
    }

    fn put(&mut self, c: char) {
        let column = self.column;
        let line = self.line();
        if line.len() <= column {
            line.resize(column + 1, ' ');
        }
        line[column] = c;
        self.column += 1;
    }

    fn go(&mut self, row: usize, column: usize) {
        let width = self.lines.get(row).map_or(0, Vec::len);
        self.padding += row.saturating_sub(self.lines.len()) + column.saturating_sub(width);
        if self.padding <= MOST_PADDING {
            (self.row, self.column) = (row.max(self.top), column);
        } else {
            self.column = self.column.min(self.line().len());
        }
    }

    /// Prints the character before the cursor this many more times.
    fn repeat(&mut self, count: usize) {
        self.padding += count;
        let last = self.column.checked_sub(1).and_then(|at| self.line().get(at).copied());
        if let Some(last) = last.filter(|_| self.padding <= MOST_PADDING) {
            (0..count).for_each(|_| self.put(last));
        }
    }

    fn new_page(&mut self) {
        while self.lines.len() > self.top && self.lines.last().is_some_and(Vec::is_empty) {
            self.lines.pop();
        }
        self.top = self.lines.len();
        (self.row, self.column) = (self.top, 0);
    }

    fn erase_in_line(&mut self, mode: usize) {
        let column = self.column;
        let line = self.line();
        match mode {
            0 => line.truncate(column),
            1 => line.iter_mut().take(column + 1).for_each(|cell| *cell = ' '),
            _ => line.clear(),
        }
        self.go(self.row, column);
    }
}

impl vte::Perform for Screen {
    fn print(&mut self, c: char) {
        self.put(c);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' | 0x0b => {
                self.line();
                (self.row, self.column) = (self.row + 1, 0);
            }
            b'\r' => self.column = 0,
            0x08 => self.column = self.column.saturating_sub(1),
            0x0c => self.new_page(),
            // The bell, and the shifts between character sets.
            0x07 | 0x0e | 0x0f => {}
            _ => self.put(char::from(byte)),
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _ignore: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'c') => self.new_page(),
            ([], b'7') => self.saved = (self.row, self.column),
            ([], b'8') => self.go(self.saved.0, self.saved.1),
            _ => {}
        }
    }

    fn csi_dispatch(
        &mut self,
        params: &vte::Params,
        intermediates: &[u8],
        _ignore: bool,
        action: char,
    ) {
        if !intermediates.is_empty() {
            return;
        }
        let param = |index| {
            params
                .iter()
                .nth(index)
                .and_then(|values: &[u16]| values.first())
                .map_or(0, |value| usize::from(*value))
        };
        let (count, second) = (param(0).max(1), param(1).max(1));
        match action {
            'A' => self.go(self.row.saturating_sub(count), self.column),
            'B' => self.go(self.row + count, self.column),
            'C' => self.go(self.row, self.column + count),
            'D' => self.go(self.row, self.column.saturating_sub(count)),
            'E' => self.go(self.row + count, 0),
            'F' => self.go(self.row.saturating_sub(count), 0),
            'G' | '`' => self.go(self.row, count - 1),
            'd' => self.go(self.top + count - 1, self.column),
            'b' => self.repeat(count),
            'X' => {
                let column = self.column;
                self.line().iter_mut().skip(column).take(count).for_each(|cell| *cell = ' ');
            }
            'H' | 'f' if (count, second) == (1, 1) => self.new_page(),
            'H' | 'f' => self.go(self.top + count - 1, second - 1),
            'J' if param(0) == 0 => self.erase_in_line(0),
            'J' => self.new_page(),
            'K' => self.erase_in_line(param(0)),
            's' => self.saved = (self.row, self.column),
            'u' => self.go(self.saved.0, self.saved.1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_screen_is_what_a_person_saw() {
        let cases: [(&[u8], &str); 9] = [
            (b"a  \r\nb\t\r\nName: ", "a\nb\nName: "),
            (b"\x1b[1;31mred\x1b[0m\r\n", "red\n"),
            (b"10%\r100%\r\n", "100%\n"),
            (b"wait...\r\x1b[Kok\r\n", "ok\n"),
            (b"abc\x08\x08X", "aXc"),
            (b"Rolled 4\r\n\x1b[2J\x1b[Hboard\r\n", "Rolled 4\nboard\n"),
            (b"\x1b[2J\x1b[2;3Hx\x1b[1;2Hy", " y\n  x"),
            (b"\x1b[Hone\r\x1b[2dtwo\x1b[3d\x1b[2G-\x1b[2b", "one\ntwo\n ---"),
            (b"\x1b]0;title\x07a\x07b", "ab"),
        ];
        for (bytes, seen) in cases {
            assert_eq!(render(bytes), seen);
        }
    }

    #[test]
    fn colour_is_noticed_and_a_reset_or_a_cleared_screen_is_not() {
        assert!(is_coloured(b"\x1b[0;41m 7 \x1b[0m"));
        assert!(!is_coloured(b"\x1b[2J\x1b[0m 7m"));
    }

    #[test]
    fn stray_bytes_take_one_cell_and_are_shown_escaped() {
        let screen = render(b"a\xff\xfe\0\xc3\xa9");
        assert_eq!(screen.chars().count(), 5);
        assert_eq!(excerpt(&screen), "a\\xFF\\xFE␀é");
    }

    #[test]
    fn cursor_moves_cannot_claim_a_huge_screen() {
        assert!(render(&b"\x1b[60000B\x1b[60000Cx\x1b[2K".repeat(5_000)).len() < 1_000_000);
    }
}
