//! Menus whose keys have no mark beside them, as in `1 Deposit`, `Deposit .... 1` or `deposit - add
//! money`. One such line could be anything, so only several together count.

use super::choices::Choice;

pub const FEWEST: usize = 3;
/// Words that announce a list of commands.
const CUES: [&str; 8] =
    ["command", "comando", "option", "action", "type", "enter", "choose", "menu"];

/// The choices on each of a block of neighbouring lines; nothing where the block is no menu.
pub fn read(lines: &[&str]) -> Vec<Vec<Choice>> {
    let ways: [fn(&str) -> Vec<Choice>; 4] = [key_first, key_last, joined, commands];
    let read_by = |way: fn(&str) -> Vec<Choice>| {
        let mut found: Vec<_> = lines.iter().map(|line| way(line)).collect();
        found.split_mut(Vec::is_empty).for_each(drop_greeting);
        for run in found.split_mut(Vec::is_empty).filter(|run| !is_menu(run)) {
            run.iter_mut().for_each(Vec::clear);
        }
        found.iter().any(|line| !line.is_empty()).then_some(found)
    };
    ways.into_iter().find_map(read_by).unwrap_or_else(|| vec![Vec::new(); lines.len()])
}

/// A line such as `Hello, 1` above a menu of letters is no entry.
fn drop_greeting(run: &mut [Vec<Choice>]) {
    let is_number = |choice: &Choice| choice.key.starts_with(|c: char| c.is_ascii_digit());
    if let [first, rest @ ..] = run
        && let [only] = &first[..]
        && rest.len() >= FEWEST
        && rest.iter().flatten().all(|choice| is_number(choice) != is_number(only))
    {
        first.clear();
    }
}

/// Its keys differ, and its numbers count up from 0 or 1, apart from one such as 9 for the way out.
fn is_menu(run: &[Vec<Choice>]) -> bool {
    let keys: Vec<&str> = run.iter().flatten().map(|choice| choice.key.as_str()).collect();
    let numbers: Vec<usize> = keys.iter().filter_map(|key| key.parse().ok()).collect();
    keys.len() >= FEWEST
        && (1..keys.len()).all(|at| !keys[..at].contains(&keys[at]))
        && (1..numbers.len()).all(|number| numbers.contains(&number))
}

fn is_key(word: &str) -> bool {
    match word.as_bytes() {
        [one] => one.is_ascii_alphanumeric(),
        [first, second] => first.is_ascii_digit() && second.is_ascii_digit(),
        _ => false,
    }
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

fn choice(key: &str, label: &str) -> Option<Choice> {
    let is_word = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    (is_key(key) && label.split(' ').any(is_word))
        .then(|| Choice { key: key.to_owned(), label: bare(label).to_owned() })
}

/// The stretches of a line between wide gaps and rules.
fn cells(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    let cells: Vec<&str> =
        line.split(['|', '│', '║', '\t', ',', ';']).flat_map(|cell| cell.split("  ")).collect();
    cells.into_iter().map(bare).filter(|cell| !cell.is_empty())
}

/// Pairs each key with its label, in the same cell or the next. A cell that fits neither is a remark.
fn pairs<'a>(
    cells: impl Iterator<Item = &'a str>,
    split: impl Fn(&'a str) -> Option<(&'a str, &'a str)>,
) -> Vec<Choice> {
    let (mut cells, mut found) = (cells.peekable(), Vec::new());
    while let Some(cell) = cells.next() {
        let pair = if is_key(cell) { cells.next().map(|label| (cell, label)) } else { split(cell) };
        match pair.and_then(|(key, label)| choice(key, label)) {
            Some(choice) => found.push(choice),
            None if found.is_empty() => break,
            None => {}
        }
    }
    found
}

fn key_first(line: &str) -> Vec<Choice> {
    pairs(cells(line), |cell| cell.split_once(|c: char| !c.is_alphanumeric()))
}

fn key_last(line: &str) -> Vec<Choice> {
    let mut found = pairs(cells(line).rev(), |cell| {
        let (label, key) = cell.rsplit_once(|c: char| !c.is_alphanumeric())?;
        // In `Player 1` the number is part of a name.
        let gap = &cell[bare(label).len()..cell.len() - key.len()];
        (gap != " ").then_some((key, label))
    });
    found.reverse();
    found
}

/// `1-Deposit 2-Withdraw` or `Bank  d:deposit w:withdraw`, where only a mark parts key and label.
fn joined(line: &str) -> Vec<Choice> {
    let mut found: Vec<(&str, String)> = Vec::new();
    for word in line.split_whitespace() {
        let entry = bare(word).split_once(['-', ':', '.', '=']).filter(|(key, _)| is_key(key));
        match (entry, found.last_mut()) {
            (Some((key, label)), _) => found.push((key, label.to_owned())),
            (None, Some((_, label))) => *label += &format!(" {word}"),
            (None, None) => {}
        }
    }
    found.iter().filter_map(|(key, label)| choice(key, label)).collect()
}

fn is_command(word: &str) -> bool {
    let is_cased = |case: fn(char) -> bool| word.chars().all(case);
    word.chars().count() > 1 && (is_cased(char::is_lowercase) || is_cased(char::is_uppercase))
}

/// `Commands: add, list, quit`, or one command on its line, with or without a description.
fn commands(line: &str) -> Vec<Choice> {
    let command = |word: &str, label: &str| Choice { key: word.to_owned(), label: label.into() };
    let line = line.trim_matches(|c: char| c.is_whitespace() || "|│║*-•".contains(c));
    let is_prompt = line.ends_with([':', '>', '?', '$', '#']);
    let (heading, list) = bare(line).rsplit_once([':', '(', '[']).unwrap_or(("", line));
    // In `type add / take / quit` the first word is no command.
    let cued = list.trim_start().split_once(' ').filter(|(first, rest)| {
        CUES.contains(&&*first.to_lowercase()) && rest.starts_with(char::is_alphabetic)
    });
    let (heading, list) = cued.unwrap_or((heading, list));
    let items = list.split([',', '|', '/']).flat_map(|item| item.split(" or "));
    let words: Vec<&str> =
        items.filter_map(|item| item.split_whitespace().next()).map(bare).collect();
    let is_announced = CUES.iter().any(|cue| heading.to_lowercase().contains(cue));
    if words.len() >= FEWEST && (is_prompt || is_announced) && words.iter().all(|w| is_command(w)) {
        return words.iter().map(|word| command(word, word)).collect();
    }
    let line = line.trim_start_matches(['\'', '"']);
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    let is_set_off = rest.starts_with("  ") || !rest.trim_start().starts_with(char::is_lowercase);
    let is_described = rest.is_empty() || bare(rest).starts_with(char::is_alphabetic);
    let fits = is_command(word) && is_set_off && is_described && !is_prompt;
    // A heading in capitals stands alone, as a command in small letters may.
    let is_heading = word.starts_with(char::is_uppercase) && !rest.contains(['-', ':']);
    Vec::from_iter((fits && !is_heading).then(|| command(word, bare(line))))
}
