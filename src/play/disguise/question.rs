//! The questions of a disguise, and what each answer leads to.

use fastrand::Rng;

use super::wardrobe::{Tongue, pick};

#[derive(Clone)]
pub enum Reply {
    /// Says this, and lets the program go on.
    GoOn(String),
    /// Says this, and asks again.
    Again(String),
    Leave,
}

pub struct Question {
    pub text: String,
    keys: Vec<(String, Reply)>,
    otherwise: Reply,
}

const SILENT: Reply = Reply::GoOn(String::new());

impl Question {
    pub fn reply(&self, typed: &str) -> &Reply {
        let key = self.keys.iter().find(|(key, _)| key.to_lowercase() == typed.to_lowercase());
        key.map_or(&self.otherwise, |(_, reply)| reply)
    }

    fn open(text: String) -> Self {
        Self { text, keys: Vec::new(), otherwise: SILENT }
    }

    fn strict(text: String, keys: Vec<(String, Reply)>, tongue: &Tongue) -> Self {
        Self { text, keys, otherwise: Reply::Again(format!("{}\n", tongue.refusal)) }
    }

    fn yes_or_no(words: &str, yes: Reply, no: Reply, tongue: &Tongue) -> Self {
        let [yes_key, no_key] = tongue.yes_no.map(str::to_owned);
        Self::strict(
            format!("{words} ({yes_key}/{no_key}): "),
            vec![(yes_key, yes), (no_key, no)],
            tongue,
        )
    }

    pub fn pause(tongue: &Tongue) -> Self {
        Self::open(tongue.pause.to_owned())
    }

    pub fn start_menu(rng: &mut Rng, tongue: &Tongue) -> Self {
        let rules = Reply::Again(format!("{}\n\n", tongue.rules));
        let mut entries: Vec<_> =
            tongue.menu.into_iter().zip([SILENT, rules, Reply::Leave]).collect();
        entries.rotate_left(*pick(rng, &[0, 0, 1, 2]));
        let style = rng.usize(..7);
        let (mut text, mut keys) = (String::new(), Vec::new());
        for ((label, reply), (number, letter)) in entries.into_iter().zip((1..).zip('a'..)) {
            let (key, line) = match style {
                0 => (number.to_string(), format!("{number}. {label}")),
                1 => (number.to_string(), format!("  [{number}] {label}")),
                2 => (number.to_string(), format!("{number} {label}")),
                3 => (number.to_string(), format!("{label:.<20} {number}")),
                4 => (letter.to_string(), format!("{letter}) {label}")),
                5 => (number.to_string(), format!("| {number} - {label:<12} |")),
                _ => (label.to_owned(), format!(" * {}", label.to_lowercase())),
            };
            text += &format!("{line}\n");
            keys.push((key, reply));
        }
        Self::strict(text + if rng.bool() { tongue.choice } else { "> " }, keys, tongue)
    }

    pub fn before_play(rng: &mut Rng, tongue: &Tongue) -> Self {
        let rules = Reply::GoOn(format!("{}\n", tongue.rules));
        match rng.usize(..4) {
            0 => Self::open(tongue.name.to_owned()),
            1 => Self::yes_or_no(tongue.ready, SILENT, Reply::Leave, tongue),
            2 => Self::yes_or_no(tongue.show_rules, rules, SILENT, tongue),
            _ => {
                let [question, one, other] = tongue.theme;
                let keys = [one, other].map(|key| (key.to_owned(), SILENT)).to_vec();
                Self::strict(format!("{question} ({one}/{other}): "), keys, tongue)
            }
        }
    }

    pub fn in_play(rng: &mut Rng, tongue: &Tongue, turns: usize) -> Self {
        match rng.usize(..3) {
            0 => Self::open(format!("Quiz! {} + {} = ? ", turns % 9 + 1, turns % 7 + 2)),
            1 => Self::yes_or_no(tongue.go_on, SILENT, Reply::Leave, tongue),
            _ => Self::yes_or_no(tongue.give_up, Reply::Leave, SILENT, tongue),
        }
    }
}
