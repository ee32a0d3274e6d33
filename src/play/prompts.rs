//! Reads what a screen asks, and finds the answer.

use std::collections::HashMap;

use regex::Regex;

use super::choices::{self, Choice, MENU_LINES, choices};
use crate::spec::{AnswerRule, Answers};

/// The name under which a person's answer is reported to a referee.
pub const PERSON: &str = "person";
/// The question of a program that printed nothing before it read.
const SILENCE: &str = "(nothing)";
/// A question may take up this many lines.
const QUESTION_LINES: usize = 12;

/// Words that ask for an answer without saying to what.
const FILLERS: [&str; 22] = [
    "please", "enter", "type", "input", "your", "a", "an", "the", "answer", "choice", "number",
    "value", "here", "between", "from", "and", "to", "or", "min", "max", "minimum", "maximum",
];

/// The last line that says something. A bare prompt, such as `>` or `Your answer (1-8):`, is joined to the line above it,
/// unless that is a menu's choice.
pub fn question(screen: &str) -> String {
    let mut lines = Vec::new();
    for line in screen.lines().rev().map(str::trim).filter(|line| !line.is_empty()).take(3) {
        if lines.iter().any(|below: &&str| below.contains(char::is_alphabetic))
            && !choices(line).is_empty()
        {
            break;
        }
        lines.insert(0, line);
        let mut words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        if !words.all(|word| FILLERS.iter().any(|filler| word.eq_ignore_ascii_case(filler))) {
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
    choices::last_lines(screen, count).join("\n")
}

/// A legend or an earlier menu may stand above the menu that is meant.
fn nearest_choices_first(screen: &str) -> Vec<Choice> {
    let by_line = choices::by_line(&choices::last_lines(screen, MENU_LINES));
    by_line.rsplit(Vec::is_empty).flatten().flatten().cloned().collect()
}

/// What a referee says in place of one of the spec's answers.
#[derive(Default)]
pub struct Override {
    pub off: bool,
    pub say: Option<String>,
    pub choose: Option<std::sync::Arc<Regex>>,
}

/// The lines that the question on a screen may take up.
pub fn foot(screen: &str) -> String {
    last_lines(screen, QUESTION_LINES)
}

/// A person's answers to the question on a screen.
pub fn from_person<'a>(screen: &str, person: &'a Answers) -> Vec<&'a str> {
    person.to(&question(screen), &foot(screen))
}

/// One of the spec's answers that fits a screen.
pub struct Hint<'a> {
    pub name: &'a str,
    /// The key of the menu choice that it picks.
    pub key: Option<String>,
    pub say: Option<&'a str>,
}

/// Every answer of the spec's that fits the screen, in the spec's order.
pub fn hints<'a>(
    screen: &'a str,
    rules: &'a [AnswerRule],
    overrides: &'a HashMap<String, Override>,
) -> impl Iterator<Item = Hint<'a>> {
    let question = question(screen);
    let menu = std::cell::LazyCell::new(|| nearest_choices_first(screen));
    rules.iter().filter_map(move |rule| {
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
            .and_then(|instead| instead.say.as_deref())
            .or(rule.say.as_deref())
            .filter(|_| rule.asks.is_some());
        let key = chosen.map(|choice| choice.key.clone());
        (key.is_some() || say.is_some()).then_some(Hint { name: &rule.name, key, say })
    })
}

/// The name of the answer that fits the screen, and what to type. `asked` counts how often each
/// question has been answered by a person in this run.
pub fn answer(
    screen: &str,
    rules: &[AnswerRule],
    overrides: &HashMap<String, Override>,
    person: &Answers,
    asked: &HashMap<String, usize>,
) -> Option<(String, String)> {
    let given = from_person(screen, person);
    let times = asked.get(&question(screen)).copied().unwrap_or(0);
    if let Some(answer) = given.get(times).or(given.last()) {
        return Some((PERSON.to_owned(), (*answer).to_owned()));
    }
    let hint = hints(screen, rules, overrides).next()?;
    Some((hint.name.to_owned(), hint.key.or(hint.say.map(str::to_owned))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_menu_nearest_to_the_prompt_comes_first() {
        let screen = "A lesson (L) starts here\nWelcome\n1. Start\n2. Leave\nYour choice:";
        let keys: Vec<_> = nearest_choices_first(screen).into_iter().map(|c| c.key).collect();
        assert_eq!(keys, ["1", "2", "L"]);
    }

    #[test]
    fn a_person_may_quote_any_part_of_a_question_of_several_lines() {
        let file =
            "Shall we begin => Y\nhelp page? Y = yes => N\ntiles => 30\nhow many players => 2";
        let person = Answers::parse("answers.txt", file.as_bytes()).unwrap();
        let said = |screen| from_person(screen, &person);
        assert_eq!(said("Shall we begin?\nY = yes / anything else = no\n"), ["Y"]);
        assert_eq!(said("Read the help page?\nY = yes / anything else = no\n"), ["N"]);
        assert_eq!(said("Next I ask how many players there are.\nTiles: "), ["30"]);
        assert!(said("Which colour?").is_empty());
    }

    #[test]
    fn a_bare_prompt_belongs_to_the_line_above() {
        assert_eq!(question("Hello\nHow many?\n\n> "), "How many? >");
        assert_eq!(question("How many?\nYour answer (1-8):"), "How many? Your answer (1-8):");
        assert_eq!(question("1. Play\n2. Quit\nYour choice:"), "Your choice:");
        assert_eq!(question("\n"), SILENCE);
    }
}
