//! Finds the keys of a menu that cannot be read, by trying the words on its screen.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::explorer::{Explorer, Turn};
use super::shape::{plain, without};
use super::way::Advice;
use crate::model::Result;
use crate::play::choices::Choice;

const MOST_WORDS: usize = 40;
/// Keys that no menu has.
const JUNK_NUMBER: &str = "77";
const JUNK_WORD: &str = "zzz";

/// The words on the screen, and the spec's hints, to which the program replies otherwise than to nonsense.
pub fn keys_that_act(
    explorer: &mut Explorer,
    advice: &Advice,
    turn: &Rc<Turn>,
    needed: usize,
) -> Result<Vec<Choice>> {
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        sign_key(text).into_iter().chain(words).map(str::to_owned).collect()
    };
    let lines: Vec<Vec<String>> = turn.lines.iter().rev().map(|l| words(&l.text)).collect();
    let shown = lines.iter().flatten().flat_map(|word| [word.clone(), word.to_lowercase()]);
    let (numbers, mut texts): (Vec<_>, Vec<_>) =
        shown.chain(advice.hinted_words()).partition(|word| word.parse::<u8>().is_ok());
    texts.sort_by_key(|word| word.len() > 1 && !advice.is_hinted(word));
    let (mut keys, mut tried) = (Vec::<String>::new(), BTreeSet::new());
    for (junk, candidates) in [(JUNK_NUMBER, numbers), (JUNK_WORD, texts)] {
        if keys.len() >= needed || candidates.is_empty() {
            continue;
        }
        let refusal = explorer.after(turn, junk)?;
        let mut unanswered = Vec::new();
        for key in candidates {
            let is_spent = explorer.is_spent() || tried.len() >= MOST_WORDS;
            if is_spent || refusal.mishap.is_some() {
                break;
            }
            let is_known = keys.iter().any(|known| known.eq_ignore_ascii_case(&key));
            if !is_known && tried.insert(key.clone()) {
                let next = explorer.after(turn, &key)?;
                let is_refused = said_to(&next, &key) == said_to(&refusal, junk)
                    || said_to(&next, "") == said_to(&refusal, "");
                if is_refused { unanswered.push(key) } else { keys.push(key) }
            }
        }
        // An empty list prints nothing, and so looks like nonsense that is met with silence.
        let is_silent = refusal
            .lines
            .iter()
            .all(|said| turn.lines.iter().any(|known| known.shape == said.shape));
        unanswered.retain(|word| is_silent && stands_among(word, &keys, &lines));
        keys.extend(unanswered);
    }
    let label = |key: &String| {
        let line = lines.iter().find(|line| line.contains(key))?;
        let after = line.iter().skip_while(|word| *word != key).skip(1);
        let own: Vec<_> = after.take_while(|word| !keys.contains(word)).cloned().collect();
        let is_shared = line.iter().filter(|word| keys.contains(word)).count() > 1;
        Some(if is_shared { [vec![key.clone()], own].concat().join(" ") } else { line.join(" ") })
    };
    let choice = |key: &String| Choice {
        key: key.clone(),
        label: label(key).unwrap_or_else(|| key.clone()),
    };
    Ok(keys.iter().map(choice).collect())
}

/// Whether a word stands where the keys do: as a number like them, beside one in a list, or at the
/// start of a line where they start theirs.
fn stands_among(word: &String, keys: &[String], lines: &[Vec<String>]) -> bool {
    let is_number = |word: &String| word.parse::<u8>().is_ok();
    if is_number(word) {
        return keys.iter().any(is_number);
    }
    let is_key = |word: &String| keys.contains(word) && !is_number(word);
    let is_pair = |a: &String, b: &String| (a == word && is_key(b)) || (b == word && is_key(a));
    let starts: Vec<String> = lines.iter().filter_map(|line| line.first().cloned()).collect();
    let lists = lines.iter().filter(|line| line.iter().filter(|word| is_key(word)).count() > 1);
    lists.chain([&starts]).any(|list| list.windows(2).any(|pair| is_pair(&pair[0], &pair[1])))
}

/// The sign with which a line opens, as in `+  Deposit` or `[?] Help`.
fn sign_key(line: &str) -> Option<&str> {
    let (first, rest) = line.split_once(' ')?;
    let sign = first.trim_matches(['[', ']', '(', ')', '\'']);
    let is_sign = matches!(sign.as_bytes(), [only] if only.is_ascii_punctuation());
    (is_sign && rest.contains(char::is_alphabetic)).then_some(sign)
}

/// What a program said to a key, apart from saying the key back.
pub fn said_to(turn: &Turn, key: &str) -> (bool, Vec<String>) {
    let key = plain(key);
    (turn.is_waiting, turn.lines.iter().map(|line| without(line.shape.clone(), &key)).collect())
}
