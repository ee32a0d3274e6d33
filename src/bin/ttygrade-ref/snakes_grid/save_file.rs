//! The text of a saved game or board. docs/assignments/snakes-grid.md describes it.

use super::board::{Board, Jump, Kind, Misfit};
use super::game::{Game, PLAYERS, Player, tidy_name};

const HEADING: &str = "snakes-grid";
const FORMAT: usize = 1;

#[derive(Debug, PartialEq, Eq)]
pub enum Saved {
    Board(Board),
    Game(Game),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it is not a saved game or board")]
    Foreign,
    #[error("it has format {0}, and this program reads format {FORMAT}")]
    Format(usize),
    #[error("it is cut short: its last line should be `end`")]
    CutShort,
    #[error("a game needs 2 to 6 players, and a `next` line that names one of them")]
    Players,
    #[error("line {0} is damaged: {1}")]
    Line(usize, Fault),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error(transparent)]
    Misfit(#[from] Misfit),
    #[error("no player can be waiting on square {0}")]
    Square(usize),
}

fn with_board(board: &Board, rest: &str) -> String {
    let lines = |word, kind| {
        board.jumps(kind).map(move |jump| format!("{word} {} {}\n", jump.from, jump.to))
    };
    let jumps: String = lines("snake", Kind::Snake).chain(lines("ladder", Kind::Ladder)).collect();
    format!("{HEADING} {FORMAT}\nsize {}\n{jumps}{rest}end\n", board.size())
}

pub fn board_text(board: &Board) -> String {
    with_board(board, "")
}

pub fn game_text(game: &Game) -> String {
    let line =
        |player: &Player| format!("player {} {} {}\n", player.square, player.turns, player.name);
    let players: String = game.players.iter().map(line).collect();
    with_board(&game.board, &format!("{players}next {}\n", game.next + 1))
}

/// A line's first word in lower case, and the words after it.
fn split(line: &str) -> (String, Vec<&str>) {
    let mut words = line.split_whitespace();
    (words.next().unwrap_or_default().to_lowercase(), words.collect())
}

fn numbers<const N: usize>(words: &[&str]) -> Option<[usize; N]> {
    words.iter().map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn player(words: &[&str], board: &Board) -> Result<Player, Fault> {
    let read = || {
        let (counts, name) = words.split_at_checked(2)?;
        let [square, turns] = numbers(counts)?;
        Some(Player { name: tidy_name(&name.join(" "))?, square, turns: turns.try_into().ok()? })
    };
    let player =
        read().ok_or(Fault::Expected("`player`, a square, a number of turns and a name"))?;
    if player.square >= board.last() || board.starting_on(player.square).is_some() {
        return Err(Fault::Square(player.square));
    }
    Ok(player)
}

fn take_line(game: &mut Game, word: &str, words: &[&str]) -> Result<(), Fault> {
    match word {
        "snake" | "ladder" if game.players.is_empty() => {
            let [from, to] = numbers(words).ok_or(Fault::Expected("two squares"))?;
            let kind = if word == "snake" { Kind::Snake } else { Kind::Ladder };
            game.board.add(Jump { kind, from, to })?;
        }
        "player" => game.players.push(player(words, &game.board)?),
        "next" => [game.next] = numbers(words).ok_or(Fault::Expected("the number of a player"))?,
        _ => {
            return Err(Fault::Expected(
                "the snakes and ladders, then the players, then `next` and `end`",
            ));
        }
    }
    Ok(())
}

pub fn parse(text: &str) -> Result<Saved, Damage> {
    let text = text.replace("\r\n", "\n");
    let mut lines =
        (1..).zip(text.split(['\n', '\r']).map(split)).filter(|(_, (word, _))| !word.is_empty());
    let heading = lines.next().filter(|(_, (word, _))| word == HEADING);
    match heading.and_then(|(_, (_, words))| numbers(&words)).ok_or(Damage::Foreign)? {
        [FORMAT] => {}
        [other] => return Err(Damage::Format(other)),
    }
    let mut lines: Vec<_> = lines.collect();
    lines
        .pop()
        .filter(|(_, (word, words))| word == "end" && words.is_empty())
        .ok_or(Damage::CutShort)?;
    let ((number, (word, words)), rest) = lines.split_first().ok_or(Damage::Foreign)?;
    let board = numbers(words).filter(|_| word == "size").and_then(|[size]| Board::empty(size));
    let board = board.ok_or(Damage::Line(*number, Fault::Expected("`size` and 8, 10 or 12")))?;
    let mut game = Game { board, players: Vec::new(), next: 0 };
    for (number, (word, words)) in rest {
        take_line(&mut game, word, words).map_err(|fault| Damage::Line(*number, fault))?;
    }
    match (game.players.len(), game.next) {
        (0, 0) => Ok(Saved::Board(game.board)),
        (players, next) if PLAYERS.contains(&players) && (1..=players).contains(&next) => {
            Ok(Saved::Game(Game { next: next - 1, ..game }))
        }
        _ => Err(Damage::Players),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: &str = "snakes-grid 1\nsize 8\nsnake 40 3\nladder 5 30\nplayer 12 2 Mary Ann\nplayer 0 0 Bo\nnext 2\nend\n";

    #[test]
    fn a_game_is_written_as_it_was_read() {
        let Ok(Saved::Game(game)) = parse(GAME) else { panic!("not a game") };
        assert_eq!((game.mover().name.as_str(), game.players[0].square), ("Bo", 12));
        assert_eq!(game_text(&game), GAME);
        assert_eq!(parse(&board_text(&game.board)), Ok(Saved::Board(game.board)));
    }

    #[test]
    fn no_beginning_of_a_save_passes_for_the_whole() {
        assert!((0..GAME.len() - 1).all(|length| parse(&GAME[..length]).is_err()));
    }

    #[test]
    fn damage_is_named_with_its_line() {
        let cases = [
            ("grid 1", "grid 2", "it has format 2, and this program reads format 1"),
            ("size 8", "size 9", "line 2 is damaged: expected `size` and 8, 10 or 12"),
            ("40 3", "3 40", "line 3 is damaged: a snake must lead down to a lower row"),
            ("5 30", "5 40", "line 4 is damaged: square 40 has a snake or a ladder already"),
            ("12 2", "64 2", "line 5 is damaged: no player can be waiting on square 64"),
            (
                "next 2",
                "next 3",
                "a game needs 2 to 6 players, and a `next` line that names one of them",
            ),
        ];
        for (sound, damaged, message) in cases {
            assert_eq!(parse(&GAME.replace(sound, damaged)).unwrap_err().to_string(), message);
        }
    }
}
