//! Reads what a screen asks, and finds the answer.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::spec::{AnswerRule, Answers};

/// The name under which a person's answer is reported to a referee.
pub const PERSON: &str = "person";
/// The question of a program that printed nothing before it read.
const SILENCE: &str = "(nothing)";
/// Menus stand at the foot of the screen.
const MENU_LINES: usize = 40;

/// The last line that says something. A bare `>` is joined to the line above it.
pub fn question(screen: &str) -> String {
    let mut lines = Vec::new();
    for line in screen.lines().rev().map(str::trim).filter(|line| !line.is_empty()).take(3) {
        lines.insert(0, line);
        if line.contains(char::is_alphabetic) {
            break;
        }
    }
    if lines.is_empty() { SILENCE.to_owned() } else { lines.join(" ") }
}

/// The end of a question, as far as it can be copied into an answers file and still be found in it.
pub fn quotable(question: &str) -> String {
    let copyable = |c: &char| crate::text::harmless(c.encode_utf8(&mut [0; 4])).starts_with(*c);
    let end: Vec<char> = question
        .chars()
        .rev()
        .skip_while(|c| !copyable(c))
        .take_while(copyable)
        .take(200)
        .collect();
    let end: String = end.into_iter().rev().collect();
    end.trim_start_matches(['#', ' ']).trim_end().to_owned()
}

fn last_lines(screen: &str, count: usize) -> String {
    let mut lines: Vec<&str> =
        screen.lines().rev().filter(|line| !line.trim().is_empty()).take(count).collect();
    lines.reverse();
    lines.join("\n")
}

#[derive(Debug, PartialEq, Eq)]
pub struct Choice {
    pub key: String,
    pub label: String,
}

/// The choices that a text offers, in order.
pub fn choices(text: &str) -> Vec<Choice> {
    static KEY: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(
            r#"(?x)
            (?i:\b(?:press|enter|type|hit)\s+) ['"\[(<]? (?<told>[0-9]{1,2}|[A-Za-z]) ['"\])>]? \s+ (?i:to|for|if)\b
            | [(\[<] \s? (?<enclosed>[0-9]{1,2}|[A-Za-z]) \s? [)\]>]
            | (?:^|[\s|(,;│║]) (?<listed>[0-9]{1,2}|[A-Za-z]) (?: \.?\) | \s?(?:\.-?|:|->|=>?|-) (?:\s|$) | \s(?:for|to)\s )
            | ^[\s|│║*]* (?<leading>[0-9]{1,2}) [.:-] (?<joined>[A-Za-z])"#,
        )
        .ok()
    });
    let Some(pattern) = KEY.as_ref() else { return Vec::new() };
    let mut found = Vec::new();
    for line in text.lines() {
        let marks: Vec<_> = pattern.captures_iter(line).collect();
        for (index, mark) in marks.iter().enumerate() {
            let Some(key) =
                ["told", "enclosed", "listed", "leading"].iter().find_map(|name| mark.name(name))
            else {
                continue;
            };
            let start = mark.name("joined").map_or(mark.get_match().end(), |letter| letter.start());
            let end = marks.get(index + 1).map_or(line.len(), |next| next.get_match().start());
            let rest = &line[start..end];
            // In `(P)lay` the key is the label's first letter.
            let is_initial =
                mark.name("enclosed").is_some() && rest.starts_with(|c: char| c.is_lowercase());
            let label = format!("{}{rest}", if is_initial { key.as_str() } else { "" });
            let label = label.trim_matches(|c: char| !c.is_alphanumeric());
            if !label.is_empty() {
                found.push(Choice { key: key.as_str().to_owned(), label: label.to_owned() });
            }
        }
    }
    found
}

/// What a referee says in place of one of the spec's answers.
#[derive(Default)]
pub struct Override {
    pub off: bool,
    pub say: Option<String>,
    pub choose: Option<std::sync::Arc<Regex>>,
}

/// The name of the answer that fits the screen, and what to type. `asked` counts how often each
/// question has been answered by a person in this run.
pub fn answer<'a>(
    screen: &str,
    rules: &'a [AnswerRule],
    overrides: &HashMap<String, Override>,
    person: &Answers,
    asked: &HashMap<String, usize>,
) -> Option<(&'a str, String)> {
    let question = question(screen);
    let given = person.to(&question);
    if let Some(answer) = given.get(asked.get(&question).copied().unwrap_or(0)).or(given.last()) {
        return Some((PERSON, (*answer).to_owned()));
    }
    let menu = std::cell::LazyCell::new(|| choices(&last_lines(screen, MENU_LINES)));
    rules.iter().find_map(|rule| {
        let instead = overrides.get(&rule.name);
        let asks = |asks: &Regex| match rule.within {
            Some(count) => asks.is_match(&last_lines(screen, count)),
            None => asks.is_match(&question),
        };
        if instead.is_some_and(|instead| instead.off) || !rule.asks.as_ref().is_none_or(asks) {
            return None;
        }
        let choose = instead.and_then(|instead| instead.choose.as_deref()).or(rule.choose.as_ref());
        let chosen =
            choose.and_then(|choose| menu.iter().find(|choice| choose.is_match(&choice.label)));
        // Without `asks`, only a choice shows that the entry fits.
        let say = instead
            .and_then(|instead| instead.say.as_ref())
            .or(rule.say.as_ref())
            .filter(|_| rule.asks.is_some());
        Some((rule.name.as_str(), chosen.map(|choice| &choice.key).or(say)?.clone()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn menus_are_read_in_their_usual_forms() {
        let cases = [
            ("1. New game\n2) Quit", "1=New game 2=Quit"),
            ("[a] Play  [b] Load", "a=Play b=Load"),
            ("(P)lay or (Q)uit?", "P=Play or Q=Quit"),
            ("| 1 - 8x8 |\n| 2 - 10x10 |", "1=8x8 2=10x10"),
            ("Press S to start, press 'q' to quit", "S=start q=quit"),
            ("Size (1 = 8x8, 2 = 10x10):", "1=8x8 2=10x10"),
            ("1.Start\n2.Exit", "1=Start 2=Exit"),
            ("How many players (2-4)?", ""),
        ];
        for (screen, read) in cases {
            let found: Vec<_> = choices(screen)
                .iter()
                .map(|choice| format!("{}={}", choice.key, choice.label))
                .collect();
            assert_eq!(found.join(" "), read);
        }
    }

    #[test]
    fn a_bare_prompt_belongs_to_the_line_above() {
        assert_eq!(question("Hello\nHow many?\n\n> "), "How many? >");
        assert_eq!(question("\n"), SILENCE);
    }
}
