//! The grid and the standings, as text.

use std::io::IsTerminal;

use unicode_width::UnicodeWidthStr;

use super::board::Kind;
use super::game::Game;

/// The largest board then fits 80 columns, unless six play.
const NARROWEST_CELL: usize = 5;
const PIECES: [(&str, &str); 6] = [
    ("A", "1;30;46"),
    ("B", "1;30;43"),
    ("C", "1;30;45"),
    ("D", "1;30;47"),
    ("E", "1;37;44"),
    ("F", "1;30;42"),
];
pub const LEGEND: &str = "▼ snake's head, with where it leads   ~ its tail\n▲ ladder's foot, with where it leads  = its top";

pub struct Painter {
    colour: bool,
}

impl Painter {
    pub fn for_stdout() -> Self {
        let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self { colour: std::io::stdout().is_terminal() && !plain }
    }

    fn paint(&self, text: &str, style: &str) -> String {
        if self.colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }

    fn paint_jump(&self, text: &str, kind: Kind) -> String {
        self.paint(text, if kind == Kind::Snake { "31" } else { "32" })
    }

    /// The two lines of a square. No piece rests on the start of a jump, so they share the second.
    fn cell(&self, game: &Game, square: usize, width: usize) -> [String; 2] {
        let jump = game.board.touching(square);
        let end = match jump.filter(|jump| jump.to == square) {
            Some(jump) => {
                self.paint_jump(if jump.kind == Kind::Snake { "~" } else { "=" }, jump.kind)
            }
            None => " ".to_owned(),
        };
        let below = match jump.filter(|jump| jump.from == square) {
            Some(jump) => {
                let arrow = if jump.kind == Kind::Snake { '▼' } else { '▲' };
                self.paint_jump(&format!("{:>width$}", format!("{arrow}{}", jump.to)), jump.kind)
            }
            None => {
                let here =
                    game.players.iter().zip(PIECES).filter(|(player, _)| player.square == square);
                let pieces: Vec<String> =
                    here.map(|(_, (letter, style))| self.paint(letter, style)).collect();
                " ".repeat(width - pieces.len()) + &pieces.concat()
            }
        };
        [format!("{square:<0$}{end}", width - 1), below]
    }

    /// Square 1 is at the bottom left, and each row runs back over the one below.
    pub fn grid(&self, game: &Game) -> String {
        let (size, width) = (game.board.size(), NARROWEST_CELL.max(game.players.len()));
        let rule = |left, middle, right| {
            format!("{left}{}{right}\n", vec!["─".repeat(width); size].join(middle))
        };
        let row = |row: usize| {
            let square = |column| {
                row * size + if row.is_multiple_of(2) { column + 1 } else { size - column }
            };
            let (above, below): (Vec<_>, Vec<_>) =
                (0..size).map(|column| self.cell(game, square(column), width).into()).unzip();
            format!("│{}│\n│{}│\n", above.join("│"), below.join("│"))
        };
        let rows: Vec<String> = (0..size).rev().map(row).collect();
        [rule("┌", "┬", "┐"), rows.join(&rule("├", "┼", "┤")), rule("└", "┴", "┘")].concat()
    }

    pub fn standings(&self, game: &Game, expected: &[f64]) -> String {
        let widest = game.players.iter().map(|player| player.name.width()).max().unwrap_or(0);
        let lines = game.players.iter().zip(PIECES).map(|(player, (letter, style))| {
            let (piece, padding) =
                (self.paint(letter, style), " ".repeat(widest - player.name.width()));
            let (name, square) = (&player.name, player.square);
            format!(
                " {piece} {name}{padding}  square {square:>3}  about {:.1} turns to finish\n",
                expected[square]
            )
        });
        lines.collect()
    }
}
