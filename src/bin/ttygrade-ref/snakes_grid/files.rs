//! The game's files in the current folder. None is ever overwritten.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};

const PREFIX: &str = "snakes-";
const WINNERS: &str = "snakes-winners.txt";
const WINNERS_HEADING: &str = "snakes-grid winners 1";
const LARGEST_FILE: u64 = 1 << 20;

pub struct Win {
    pub turns: u32,
    pub size: usize,
    pub name: String,
}

/// Writes the text under the first free name, such as `snakes-game-3.txt`, and returns that name.
pub fn save_new(kind: &str, text: &str) -> io::Result<String> {
    let mut number = 1_u64;
    loop {
        let name = format!("{PREFIX}{kind}-{number}.txt");
        match File::create_new(&name) {
            Ok(mut file) => {
                let written = file.write_all(text.as_bytes());
                return written.inspect_err(|_| drop(fs::remove_file(&name))).map(|()| name);
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
    }
}

/// The saved games and then the saved boards, oldest first.
pub fn saves() -> Vec<String> {
    let entries = fs::read_dir(".").into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let numbered = |name: String| {
        let (kind, number) = name.strip_prefix(PREFIX)?.strip_suffix(".txt")?.split_once('-')?;
        let kind = ["game", "board"].iter().position(|known| *known == kind)?;
        Some((kind, number.parse::<u64>().ok()?, name))
    };
    let mut found: Vec<_> = names.filter_map(numbered).collect();
    found.sort();
    found.into_iter().map(|(_, _, name)| name).collect()
}

/// Reads a file that may have been through any editor.
pub fn read(name: &str) -> io::Result<String> {
    if !fs::metadata(name)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    if File::open(name)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other("it is larger than 1 MB"));
    }
    let encoding = if std::str::from_utf8(&bytes).is_ok() {
        encoding_rs::UTF_8
    } else {
        encoding_rs::WINDOWS_1252
    };
    // A byte order mark overrides the guess.
    Ok(encoding.decode(&bytes).0.into_owned())
}

/// The wins so far, quickest first.
pub fn winners() -> io::Result<Vec<Win>> {
    let text = match read(WINNERS) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        text => text?,
    };
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    if lines.next().is_some_and(|(_, line)| line.trim() != WINNERS_HEADING) {
        return Err(io::Error::other(format!("{WINNERS} does not begin with `{WINNERS_HEADING}`")));
    }
    let win = |line: &str| {
        let mut words = line.split_whitespace();
        let (turns, size) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let name = super::game::tidy_name(&words.collect::<Vec<_>>().join(" "))?;
        Some(Win { turns, size, name })
    };
    let damaged = |number| io::Error::other(format!("line {number} of {WINNERS} is damaged"));
    let mut wins = lines
        .map(|(number, line)| win(line).ok_or_else(|| damaged(number)))
        .collect::<io::Result<Vec<_>>>()?;
    wins.sort_by_key(|win| win.turns);
    Ok(wins)
}

pub fn record(win: &Win) -> io::Result<()> {
    // Nothing is added to a file that is damaged, or somebody else's.
    winners()?;
    let mut file = OpenOptions::new().append(true).create(true).open(WINNERS)?;
    let before = fs::read(WINNERS)?;
    if std::str::from_utf8(&before).is_err() {
        return Err(io::Error::other(format!("{WINNERS} must be saved as UTF-8")));
    }
    let lead = match before.last() {
        _ if before.trim_ascii().is_empty() => format!("{WINNERS_HEADING}\n"),
        Some(b'\n') => String::new(),
        _ => "\n".to_owned(),
    };
    file.write_all(format!("{lead}{} {} {}\n", win.turns, win.size, win.name).as_bytes())
}
