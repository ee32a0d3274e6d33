//! The keys of a keyboard, by name, and the bytes that a terminal sends for each.

use std::fmt;

/// Each name with what xterm sends. The first six have a second form, for a program that has asked
/// for application cursor keys, as ncurses does.
const NAMED: [(&str, &str); 28] = [
    ("up", "\x1b[A"),
    ("down", "\x1b[B"),
    ("right", "\x1b[C"),
    ("left", "\x1b[D"),
    ("home", "\x1b[H"),
    ("end", "\x1b[F"),
    ("enter", "\r"),
    ("escape", "\x1b"),
    ("space", " "),
    ("tab", "\t"),
    ("shift-tab", "\x1b[Z"),
    ("backspace", "\x7f"),
    ("insert", "\x1b[2~"),
    ("delete", "\x1b[3~"),
    ("page-up", "\x1b[5~"),
    ("page-down", "\x1b[6~"),
    ("f1", "\x1bOP"),
    ("f2", "\x1bOQ"),
    ("f3", "\x1bOR"),
    ("f4", "\x1bOS"),
    ("f5", "\x1b[15~"),
    ("f6", "\x1b[17~"),
    ("f7", "\x1b[18~"),
    ("f8", "\x1b[19~"),
    ("f9", "\x1b[20~"),
    ("f10", "\x1b[21~"),
    ("f11", "\x1b[23~"),
    ("f12", "\x1b[24~"),
];
const CURSOR_KEYS: usize = 6;
const OTHER_NAMES: [(&str, &str); 7] = [
    ("esc", "escape"),
    ("return", "enter"),
    ("del", "delete"),
    ("pageup", "page-up"),
    ("pgup", "page-up"),
    ("pagedown", "page-down"),
    ("pgdn", "page-down"),
];
/// What other terminals send.
const OTHER_BYTES: [(&str, &str); 3] = [("enter", "\n"), ("home", "\x1b[1~"), ("end", "\x1b[4~")];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key(Kind);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Character(char),
    /// Ctrl with this small letter.
    Control(u8),
    /// An index into `NAMED`.
    Named(usize),
}

impl Key {
    /// One character, a name in any case such as `Up`, or `ctrl-` and a letter.
    pub fn named(name: &str) -> Option<Self> {
        let mut characters = name.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Self::of_character(only);
        }
        let name = name.to_ascii_lowercase();
        if let Some(&[letter @ b'a'..=b'z']) = name.strip_prefix("ctrl-").map(str::as_bytes) {
            return Some(Self(Kind::Control(letter)));
        }
        let name = OTHER_NAMES.iter().find(|(other, _)| *other == name).map_or(&*name, |it| it.1);
        NAMED.iter().position(|(known, _)| *known == name).map(|at| Self(Kind::Named(at)))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|(name, _)| *name)
    }

    fn of_character(character: char) -> Option<Self> {
        let mut room = [0; 4];
        let text = &*character.encode_utf8(&mut room);
        match (NAMED.iter().position(|(_, sent)| *sent == text), u8::try_from(character)) {
            (Some(at), _) => Some(Self(Kind::Named(at))),
            (None, Ok(code @ 1..=26)) => Some(Self(Kind::Control(b'a' + code - 1))),
            _ => (!character.is_control()).then_some(Self(Kind::Character(character))),
        }
    }

    /// What the terminal sends when it is pressed.
    pub fn sent(self, application_cursor_keys: bool) -> String {
        match self.0 {
            Kind::Character(character) => character.to_string(),
            Kind::Control(letter) => char::from(letter - b'a' + 1).to_string(),
            Kind::Named(at) if at < CURSOR_KEYS && application_cursor_keys => {
                NAMED[at].1.replace('[', "O")
            }
            Kind::Named(at) => NAMED[at].1.to_owned(),
        }
    }

    /// The keys for which a terminal sent this text.
    pub fn all_in(mut text: &str) -> Vec<Self> {
        let named = (0..NAMED.len()).map(|at| Self(Kind::Named(at)));
        let usual = named.flat_map(|key| [false, true].map(|mode| (key, key.sent(mode))));
        let other = OTHER_BYTES.iter();
        let other = other.filter_map(|(name, sent)| Some((Self::named(name)?, (*sent).to_owned())));
        let forms: Vec<(Self, String)> = usual.chain(other).collect();
        let mut keys = Vec::new();
        while let Some(first) = text.chars().next() {
            let fitting = forms.iter().filter(|(_, sent)| text.starts_with(sent));
            let longest = fitting.max_by_key(|(_, sent)| sent.len());
            keys.extend(longest.map(|(key, _)| *key).or_else(|| Self::of_character(first)));
            text = &text[longest.map_or(first.len_utf8(), |(_, sent)| sent.len())..];
        }
        keys
    }

    /// The character that it types, if it is one that can be seen, or a space.
    pub fn character(self) -> Option<char> {
        self.sent(false).parse().ok().filter(|character: &char| !character.is_control())
    }
}

/// Its name.
impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Character(character) => write!(out, "{character}"),
            Kind::Control(letter) => write!(out, "ctrl-{}", char::from(letter)),
            Kind::Named(at) => out.write_str(NAMED[at].0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_known_again_by_its_name_and_by_its_bytes() {
        for name in Key::names().chain(["q", "Q", "é", "ctrl-x"]) {
            let key = Key::named(name).unwrap();
            assert_eq!(key.to_string(), name);
            assert_eq!(Key::all_in(&(key.sent(false) + &key.sent(true))), [key, key], "{name}");
        }
        assert_eq!(Key::named("ESC"), Key::named("escape"));
        assert_eq!([Key::named("rihgt"), Key::named("ctrl-1"), Key::named("")], [None; 3]);
    }

    #[test]
    fn only_the_cursor_keys_follow_the_terminals_mode() {
        let sent = |name| [false, true].map(|mode| Key::named(name).unwrap().sent(mode));
        assert_eq!(sent("up"), ["\x1b[A", "\x1bOA"]);
        assert_eq!(sent("delete"), ["\x1b[3~"; 2]);
    }
}
