//! A run of the model solution, to a transcript with free wording for its author to prune.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::recording::Recording;
use super::refusals::{self, Visit};
use super::start::parse_manifest;
use crate::judge::transcript::free::{
    Advice, Layout, Likeness, Line, Shapes, numbers, occurrences,
};
use crate::model::{Input, Result};
use crate::play::choices::{self, Choice};
use crate::play::question::{Form, Question};
use crate::play::stage::Stage;
use crate::spec::transcript::quote;
use crate::spec::{Answers, Spec};

pub struct Draft {
    pub text: String,
    /// The actions that it chooses and the spec lacks, each with its entry's words.
    pub new_actions: BTreeMap<String, String>,
}

impl Draft {
    /// The text of a spec.toml, with the new actions in it.
    pub fn added_to(&self, manifest: &str) -> Result<String> {
        let mut manifest = parse_manifest(manifest)?;
        let actions = manifest.entry("actions").or_insert_with(toml_edit::table);
        for (name, words) in &self.new_actions {
            actions[name] = toml_edit::value(toml_edit::Array::from_iter([words]));
        }
        Ok(manifest.to_string())
    }
}

/// What differs under another seed is left out.
pub fn draft(
    spec: &Spec,
    stage: &Arc<Stage>,
    recording: &Recording,
    check_exit: bool,
) -> Result<Draft> {
    let varied = recording.under_other_seed(stage, 1)?;
    let typed = recording.plan.inputs.iter().map(|(input, _)| match input {
        Input::Line(text) | Input::Keys(text) => text.as_str(),
        _ => "",
    });
    let typed: Vec<&str> = typed.collect();
    let shapes = Shapes::new(typed.iter().copied());
    let screens: Vec<Vec<Line>> = recording.screens.iter().map(|text| shapes.lines(text)).collect();
    let menu = find_menu(&recording.screens, &typed, &screens);
    let advice = Advice { spec, person: &Answers::default() };
    let (mut steps, mut new_actions) = (Vec::new(), BTreeMap::new());
    let (mut visits, mut visit_start) = (Vec::new(), 0);
    let (mut said, mut given) = (String::new(), Vec::new());
    let (first, layout) = menu.as_ref().map(|menu| (menu.first, &menu.layout)).unzip();
    for (index, lines) in screens.iter().enumerate().skip(first.unwrap_or(0)) {
        let is_menu = layout.is_some_and(|layout| layout.likeness(lines) != Likeness::None);
        let own =
            layout.map_or_else(|| lines.iter().collect(), |layout| layout.strip(lines, false));
        let question = usize::from(index < typed.len() && own.len() == lines.len());
        let other = varied.as_ref().and_then(|varied| varied.screens.get(index));
        let is_steady = |line: &&Line| other.is_none_or(|other| other.contains(&line.text));
        let told = own[..own.len().saturating_sub(question)].iter().copied().filter(is_steady);
        said.extend(told.map(|line| format!("{}\n", line.text)));
        let Some(text) = typed.get(index) else { break };
        let shown = menu.as_ref().filter(|_| is_menu);
        let chosen = shown.and_then(|menu| Some((menu, entry(&menu.entries, text)?)));
        let prompt = |index: usize| screens.get(index)?.last().map(|line| &line.shape);
        let step = match (chosen, Question::read(&recording.screens[index]).form) {
            (Some((menu, at)), _) => {
                let action = action_of(&advice, &menu.entries, at).unwrap_or_else(|| {
                    let name = name_for(&menu.entries[at].label);
                    new_actions.insert(name.clone(), menu.entries[at].label.to_lowercase());
                    name
                });
                format!("{{{{choose {action}}}}}")
            }
            (None, Form::Pause | Form::Closed) => continue,
            // The same question again, after a complaint.
            _ if prompt(index) == prompt(index + 1)
                && screens[index + 1].len() > 1
                && index + 1 < typed.len()
                && !is_menu =>
            {
                refuses(text)
            }
            _ => format!("[[{text}]]"),
        };
        let follows_input =
            steps.last().is_some_and(|last: &String| !last.starts_with("{{refuses"));
        let shown = checks(&std::mem::take(&mut said), &given);
        steps.extend(shown.into_iter().filter(|_| follows_input));
        given.extend(step.starts_with("[[").then_some(*text));
        if chosen.is_some() {
            visits.push(Visit { inputs: visit_start..index, steps: std::mem::take(&mut steps) });
            visit_start = index;
        }
        steps.push(step);
    }
    steps.extend(checks(&said, &given));
    visits.push(Visit { inputs: visit_start..typed.len(), steps });
    let steps = refusals::fold(stage, recording, visits)?;
    let ends_on_choice = steps.last().is_some_and(|last| last.starts_with("{{choose"));
    let ends = match recording.exit {
        Some(_) => (menu.is_some() && !ends_on_choice).then_some("exit"),
        None => Some("any"),
    };
    let mut settings = recording.settings(check_exit, &[recording]);
    (settings.wording, settings.ends) = (Some("free"), ends);
    Ok(Draft { text: settings.above(&(steps.join("\n") + "\n"))?, new_actions })
}

struct Menu {
    /// The screen on which it first stands.
    first: usize,
    entries: Vec<Choice>,
    layout: Layout,
}

/// The longest menu from which something was chosen.
fn find_menu(texts: &[String], typed: &[&str], screens: &[Vec<Line>]) -> Option<Menu> {
    let used = texts.iter().zip(typed).enumerate().filter_map(|(index, (text, typed))| {
        let entries = choices::menu(text)?.choices;
        entry(&entries, typed).map(|_| (index, entries))
    });
    let (first, entries) = used.rev().max_by_key(|(_, entries)| entries.len())?;
    let mut layout = Layout::of(&texts[first], &screens[first]);
    for lines in screens {
        if layout.likeness(lines) == Likeness::Same {
            layout.learn(lines);
        }
    }
    Some(Menu { first, entries, layout })
}

fn entry(entries: &[Choice], typed: &str) -> Option<usize> {
    entries.iter().position(|choice| choice.key.eq_ignore_ascii_case(typed.trim()))
}

fn action_of(advice: &Advice, entries: &[Choice], at: usize) -> Option<String> {
    let labels: Vec<&str> = entries.iter().map(|choice| choice.label.as_str()).collect();
    let fits = advice.spec.actions.keys().map(|action| (advice.fits(action, &labels), action));
    let fits = fits.filter(|(fits, _)| fits[at] > 0 && fits.iter().all(|fit| *fit <= fits[at]));
    fits.max_by_key(|(fits, _)| fits[at]).map(|(_, action)| action.clone())
}

fn name_for(label: &str) -> String {
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// A mark for each number in the text, and for each earlier input that it shows again.
fn checks(said: &str, given: &[&str]) -> Vec<String> {
    let mut found: Vec<(usize, String)> = Vec::new();
    for text in given.iter().filter(|text| text.contains(char::is_alphabetic)) {
        found.extend(occurrences(said, text).first().map(|place| (place.start, value(text))));
    }
    found
        .extend(numbers(said).into_iter().map(|(place, number)| (place.start, number.to_string())));
    found.sort();
    found.dedup();
    found.into_iter().map(|(_, value)| format!("{{{{shows {value}}}}}")).collect()
}

pub(super) fn refuses(text: &str) -> String {
    format!("{{{{refuses {}}}}}", value(text))
}

/// Text as a mark takes it.
fn value(text: &str) -> String {
    let is_plain = !text.contains(['"', '|', '}']) && text.trim() == text && !text.is_empty();
    if is_plain { text.to_owned() } else { quote(text) }
}
