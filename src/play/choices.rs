//! Reads the choices of a menu, however it lists them.

use regex::{Captures, Regex, regex};

use super::listings;

/// Menus stand at the foot of the screen.
pub const MENU_LINES: usize = 40;
/// So many lines, such as a heading and its rule, may stand between two entries.
const MENU_GAP: usize = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice {
    pub key: String,
    pub label: String,
}

/// Each way to offer a key. Word boundaries and case are ASCII, which keeps the search fast on drawn screens.
fn key_mark() -> &'static Regex {
    regex!(
        r#"(?x)
    (?i-u:\b(?:press|enter|type|hit|input|or)\s+(?:the\s)?)
      (?: ['"\[(<] (?<quoted>[A-Za-z0-9]{1,12}) ['"\])>]
        | (?<told>[0-9]{1,2}|[A-Za-z]) (?:/[A-Za-z])? (?<then>(?i-u:\s+(?:key\s+)?(?:(?:and|then|\+)[a-z\s]*\senter\s+)?(?:to|for|if)\b)|[\s.:)\]]*$)
        | (?<space>(?i-u:space\s?bar|space)) )
    | [(\[<] \x20? (?<enclosed>[0-9]{1,2}|[A-Za-z]) \x20? [)\]>]
    | (?:^|[\x20\t|(\[,;/│║]) ['"]? (?<listed>[0-9]{1,2}|[A-Za-z]) ['"]?
      (?: \.?\) | \x20?=>? | \x20?(?:\.-?|:|->|-|–|→|>) (?:[\x20\t]|$) | \x20(?:for|to)\x20 )
    | ^[\x20\t|│║*]* (?<leading>[0-9]{1,2}) (?:[.:-]|\x20\x20+|\t|\x20*[|│║]\x20*) (?<joined>[A-Za-z])"#
    )
}

const WAYS: [&str; 6] = ["quoted", "told", "space", "enclosed", "listed", "leading"];

/// The choices that a text offers, in order.
pub fn choices(text: &str) -> Vec<Choice> {
    by_line(&text.lines().collect::<Vec<_>>()).concat()
}

/// The choices of one menu, and where it stands among a screen's lines that are not blank.
pub struct Menu {
    pub choices: Vec<Choice>,
    pub height: usize,
    pub lines_below: usize,
}

/// The longest menu at the foot of a screen.
pub fn menu(screen: &str) -> Option<Menu> {
    let lines = last_lines(screen, MENU_LINES);
    let found = by_line(&lines);
    let listing: Vec<usize> = (0..lines.len()).filter(|at| !found[*at].is_empty()).collect();
    let menus = listing.chunk_by(|above, below| below - above <= MENU_GAP + 1).map(|rows| {
        let mut choices: Vec<Choice> = Vec::new();
        for choice in rows.iter().flat_map(|row| &found[*row]) {
            if choices.iter().all(|known| known.key != choice.key) {
                choices.push(choice.clone());
            }
        }
        let (first, last) = (rows[0], rows[rows.len() - 1]);
        Menu { choices, height: last + 1 - first, lines_below: lines.len() - 1 - last }
    });
    menus.filter(|menu| menu.choices.len() > 1).max_by_key(|menu| menu.choices.len())
}

/// The last lines that are not blank.
pub fn last_lines(screen: &str, count: usize) -> Vec<&str> {
    let mut lines: Vec<&str> =
        screen.lines().rev().filter(|line| !line.trim().is_empty()).take(count).collect();
    lines.reverse();
    lines
}

/// The choices on each of these lines.
pub fn by_line(lines: &[&str]) -> Vec<Vec<Choice>> {
    let marked: Vec<_> = lines.iter().map(|line| choices_in(line, &marks_in(line))).collect();
    let has_menu = marked.iter().map(Vec::len).sum::<usize>() >= listings::FEWEST;
    if has_menu {
        return marked;
    }
    let both = listings::read(lines).into_iter().zip(marked);
    both.map(|(listed, marked)| if listed.is_empty() { marked } else { listed }).collect()
}

/// In `Player 1: 1) Roll` one space ends a mark and begins the next.
fn marks_in(line: &str) -> Vec<Captures<'_>> {
    let next = |last: &Captures| {
        let shared = usize::from(last[0].ends_with([' ', '\t']));
        key_mark().captures_at(line, last.get_match().end() - shared)
    };
    std::iter::successors(key_mark().captures(line), next).collect()
}

fn key_of<'a>(mark: &Captures<'a>) -> &'a str {
    let key = WAYS.iter().find_map(|way| mark.name(way)).map_or("", |key| key.as_str());
    match key.to_ascii_lowercase().as_str() {
        "enter" | "return" => "",
        "space" | "spacebar" | "space bar" => " ",
        _ => key,
    }
}

/// In `Player 1: roll`, `(1 to 8)` and `(8 or 10)` the number is no key. One that stands in a row with the next or the last is.
fn is_part_of_a_phrase(line: &str, mark: &Captures, marks: &[Captures]) -> bool {
    if mark.name("told").is_some() && !mark["then"].contains(char::is_alphabetic) {
        let before = &line[..mark.name("told").map_or(0, |key| key.start())];
        return before.trim_end().ends_with("or");
    }
    let Some((key, number)) =
        mark.name("listed").and_then(|key| Some((key, key.as_str().parse::<u8>().ok()?)))
    else {
        return false;
    };
    let in_a_row = marks
        .iter()
        .any(|other| key_of(other).parse::<u8>().is_ok_and(|other| other.abs_diff(number) == 1));
    let follows_a_word = line[..key.start()].trim_end().ends_with(char::is_alphabetic);
    let is_range = line[key.end()..]
        .trim_start_matches([' ', 't', 'o', '-'])
        .starts_with(|c: char| c.is_ascii_digit())
        && line[..key.start()].contains(char::is_alphabetic);
    !in_a_row && (follows_a_word || is_range)
}

fn choices_in(line: &str, marks: &[Captures]) -> Vec<Choice> {
    let bare = |text: &str| text.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
    let marks: Vec<&Captures> =
        marks.iter().filter(|mark| !is_part_of_a_phrase(line, mark, marks)).collect();
    let after = |index: usize| {
        let start = marks[index]
            .name("joined")
            .map_or(marks[index].get_match().end(), |letter| letter.start());
        let end = marks.get(index + 1).map_or(line.len(), |next| next.get_match().start());
        line.get(start..end).unwrap_or_default()
    };
    let before = |index: usize| {
        let start = index.checked_sub(1).map_or(0, |previous| marks[previous].get_match().end());
        line.get(start..marks[index].get_match().start()).unwrap_or_default()
    };
    // In `Roll (r) or quit (q)?` and `To roll, press r` each key follows its label.
    let keys_follow = marks.last().is_some_and(|last| last.name("listed").is_none())
        && bare(after(marks.len() - 1)).is_empty()
        && !bare(before(0)).is_empty();
    let label = |index: usize| {
        let key = key_of(marks[index]);
        if keys_follow {
            let words = bare(before(index));
            let phrase =
                words.rsplit([':', '.', '!', '?', ',']).next().unwrap_or_default().trim_start();
            return bare(
                ["or ", "To ", "to "]
                    .iter()
                    .fold(phrase, |rest, word| rest.trim_start_matches(word)),
            );
        }
        // In `(P)lay` the key is the label's first letter.
        let is_initial = marks[index][0].ends_with([')', ']', '>'])
            && marks[index].name("listed").is_none()
            && after(index).starts_with(char::is_lowercase);
        let words = format!("{}{}", if is_initial { key } else { "" }, after(index));
        let told = marks[index].name("quoted").or(marks[index].name("space"));
        bare(
            told.and_then(|_| words.split_once(" to ").or(words.split_once(" for ")))
                .map_or(&words, |(_, rest)| rest),
        )
    };
    (0..marks.len())
        .map(|index| Choice { key: key_of(marks[index]).to_owned(), label: label(index) })
        .filter(|choice| !choice.label.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(screen: &str) -> String {
        let found: Vec<_> = choices(screen)
            .iter()
            .map(|choice| format!("{}={}", choice.key, choice.label))
            .collect();
        found.join(" ")
    }

    #[test]
    fn menus_are_read_in_their_usual_forms() {
        let cases = [
            ("1. New game\n2) Quit", "1=New game 2=Quit"),
            ("[a] Play  [b] Load", "a=Play b=Load"),
            ("(P)lay or (Q)uit?", "P=Play Q=Quit"),
            ("| 1 - 8x8 |\n| 2 - 10x10 |", "1=8x8 2=10x10"),
            ("Press S to start, press 'q' to quit", "S=start q=quit"),
            ("Size (1 = 8x8, 2 = 10x10):", "1=8x8 2=10x10"),
            ("| 1 | Start |", "1=Start"),
            ("1.Start\n2.Exit", "1=Start 2=Exit"),
            ("Press 1 for small, 2 for large", "1=small 2=large"),
            ("Ann [r=roll, s=save]:", "r=roll s=save"),
            ("Type 'roll' to roll", "roll=roll"),
            ("Press r and then Enter to roll (or q to quit)", "r=roll q=quit"),
            ("Hit the space bar to roll", " =roll"),
            ("Your turn. Roll (r) or quit (q)?", "r=Roll q=quit"),
            ("To roll, press r: ", "r=roll"),
            ("Player 1: 1) Roll  2) Give up", "1=Roll 2=Give up"),
            ("1 Pay in\n2 List\n0 Quit", "1=Pay in 2=List 0=Quit"),
            ("| p   Pay in |\n| l   List |\n| q   Quit |", "p=Pay in l=List q=Quit"),
            ("1 Pay in   2 List   9 Quit", "1=Pay in 2=List 9=Quit"),
            ("Pay in .... 1\nList ...... 2\nQuit ...... 3", "1=Pay in 2=List 3=Quit"),
            ("Pay in: 1\nList: 2\nQuit: 3\nChoice:", "1=Pay in 2=List 3=Quit"),
            ("Pay in = 1, List = 2, Quit = 3", "1=Pay in 2=List 3=Quit"),
            ("Commands: pay, list, quit", "pay=pay list=list quit=quit"),
            ("Bank  1-Pay in 2:List 0.Quit", "1=Pay in 2=List 0=Quit"),
            ("type pay / list / quit :", "pay=pay list=list quit=quit"),
            ("pay/list/quit $", "pay=pay list=list quit=quit"),
            ("What now (pay/list/quit)?", "pay=pay list=list quit=quit"),
            ("pay - in\nlist   all\nquit", "pay=pay - in list=list   all quit=quit"),
            ("Player 3: 1) Roll  2) Give up", "1=Roll 2=Give up"),
        ];
        for (screen, expected) in cases {
            assert_eq!(read(screen), expected, "{screen}");
        }
    }

    #[test]
    fn numbers_in_a_sentence_are_no_keys() {
        for screen in [
            "How many players (2-4)?",
            "Rooms (1 to 8):",
            "Player 1: roll the dice",
            "Player 2 to move",
            "Size (8 or 10):",
            "Player 1\nPlayer 2\nPlayer 3",
            "Ada: 4\nKim: 9\nZoe: 7",
            "3 apples\n5 pears\n8 figs",
            "1 X O X\n2 O X O\n3 X X O",
            "Players: Ada, Kim, Zoe",
        ] {
            assert_eq!(read(screen), "", "{screen}");
        }
    }
}
