//! Pairs the inputs in a folder with their answers, by the names that courses and judges give them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::model::path;
use crate::text::listed;

const INPUT_WORDS: &str = "in input inputs stdin";
/// The earlier is preferred: beside a `.ans`, a `.out` is often some program's own output.
const ANSWER_WORDS: &str = "ans answer answers expected exp sol out output outputs stdout";
/// The folders beside a case that hold its files.
pub const LAID: &str = ".files";
pub const WRITTEN: &str = ".writes";

/// The files of one case, by their paths within the folder.
#[derive(Debug, Default, PartialEq)]
pub struct Members<'a> {
    pub name: String,
    pub input: Option<&'a str>,
    pub answer: Option<&'a str>,
    pub args: Option<&'a str>,
    pub settings: Option<&'a str>,
}

#[derive(Debug, PartialEq)]
pub enum Muddle<'a> {
    TwoInputs(&'a str, &'a str),
    AnswerAlone(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    /// With its rank.
    Answer(usize),
    Args,
    Settings,
}

/// The cases that these paths make, with `2` before `10`.
pub fn pair<'a>(paths: &[&'a str]) -> Result<Vec<Members<'a>>, Muddle<'a>> {
    let is_data =
        |file: &str| path::folders(file).any(|it| it.ends_with(LAID) || it.ends_with(WRITTEN));
    let paths: Vec<&str> = paths.iter().copied().filter(|file| !is_data(file)).collect();
    // Beside `NAME.in` files, an `input.txt` is only data.
    let has_usual = paths.iter().any(|file| matches!(by_extension(file), Some((Role::Input, _))));
    let mut cases: BTreeMap<String, (Members, usize)> = BTreeMap::new();
    for file in paths {
        let found = by_extension(file).or_else(|| by_words(file).filter(|_| !has_usual));
        let Some((role, name)) = found else { continue };
        let (case, rank) = cases.entry(name.clone()).or_default();
        case.name = name;
        match role {
            Role::Input => {
                if let Some(other) = case.input.replace(file) {
                    return Err(Muddle::TwoInputs(other, file));
                }
            }
            Role::Answer(new) if case.answer.is_some() && *rank <= new => {}
            Role::Answer(new) => (case.answer, *rank) = (Some(file), new),
            Role::Args => case.args = Some(file),
            Role::Settings => case.settings = Some(file),
        }
    }
    let mut cases: Vec<_> = cases.into_values().map(|(case, _)| case).collect();
    cases.retain(|case| case.input.or(case.args).or(case.answer).is_some());
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    let is_alone = |case: &&Members| case.input.or(case.args).or(case.settings).is_none();
    match cases.iter().filter(is_alone).find_map(|case| case.answer) {
        Some(answer) => Err(Muddle::AnswerAlone(answer)),
        None => Ok(cases),
    }
}

fn role_of(word: &str) -> Option<Role> {
    let word = word.to_lowercase();
    let rank = ANSWER_WORDS.split(' ').position(|known| known == word);
    rank.map(Role::Answer).or(listed(INPUT_WORDS, &word).then_some(Role::Input))
}

/// The path without folders such as `input/` and `output/`.
fn without_role_folders(file: &str) -> String {
    let kept = path::folder(file).split('/').filter(|part| role_of(part).is_none());
    path::join(&kept.collect::<Vec<_>>().join("/"), path::name(file))
}

/// `1.in` and `1.out`.
fn by_extension(file: &str) -> Option<(Role, String)> {
    let role = match &*path::extension(file) {
        "args" => Role::Args,
        "toml" => Role::Settings,
        extension => role_of(extension)?,
    };
    let name = without_role_folders(file);
    Some((role, name.rsplit_once('.')?.0.to_owned()))
}

/// `input1.txt` and `output1.txt`, `1_in.txt` and `1_out.txt`, or `in/1.txt` and `out/1.txt`.
fn by_words(file: &str) -> Option<(Role, String)> {
    let extension = path::extension(file);
    if !listed("txt dat", &extension) && !extension.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let plain = without_role_folders(file);
    let stem = if listed("txt dat", &extension) { path::stem(&plain) } else { path::name(&plain) };
    let words: Vec<&str> = runs(stem, char::is_alphabetic).collect();
    let own = words.iter().rev().find_map(|word| role_of(word));
    let role = own.or_else(|| path::folder(file).rsplit('/').find_map(role_of))?;
    let rest: String = words.into_iter().filter(|word| role_of(word).is_none()).collect();
    let pieces: Vec<&str> = rest.split(['_', '-', '.', ' ']).filter(|it| !it.is_empty()).collect();
    let name = path::join(path::folder(&plain), &pieces.join("-"));
    let name = name.trim_end_matches('/');
    Some((role, if name.is_empty() { "case".to_owned() } else { name.to_owned() }))
}

/// The text, cut wherever the test's answer changes.
fn runs(mut text: &str, test: fn(char) -> bool) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = test(text.chars().next()?);
        let run;
        (run, text) = text.split_at(text.find(|c| test(c) != first).unwrap_or(text.len()));
        Some(run)
    })
}

fn natural_order(a: &str, b: &str) -> Ordering {
    let key = |name| runs(name, |c| c.is_ascii_digit()).map(|run| (run.parse::<u128>().ok(), run));
    key(a).cmp(key(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(paths: &str) -> Vec<String> {
        let paths: Vec<&str> = paths.split(' ').collect();
        let told = |case: Members| {
            format!("{}: {} {}", case.name, case.input.unwrap_or("-"), case.answer.unwrap_or("-"))
        };
        pair(&paths).unwrap().into_iter().map(told).collect()
    }

    #[test]
    fn the_usual_layouts_pair_up() {
        assert_eq!(
            paired("10.in 10.out 2.IN 2.out 2.ans README.md input.txt 2.files/x.in s/1.in"),
            ["s/1: s/1.in -", "2: 2.IN 2.ans", "10: 10.in 10.out"]
        );
        assert_eq!(paired("in/a.in out/a.out"), ["a: in/a.in out/a.out"]);
        assert_eq!(
            paired("input/input00.txt output/output00.txt"),
            ["00: input/input00.txt output/output00.txt"]
        );
        assert_eq!(paired("t1_in.txt t1_expected_out.txt"), ["t1: t1_in.txt t1_expected_out.txt"]);
        assert_eq!(paired("sum.in.1 sum.out.1"), ["sum-1: sum.in.1 sum.out.1"]);
        assert_eq!(paired("t/input.txt t/output.txt"), ["t: t/input.txt t/output.txt"]);
    }

    #[test]
    fn an_answer_needs_something_to_run() {
        assert_eq!(pair(&["1.in", "2.out"]), Err(Muddle::AnswerAlone("2.out")));
        assert_eq!(paired("2.args 2.out"), ["2: - 2.out"]);
        assert_eq!(pair(&["1.in", "1.input"]), Err(Muddle::TwoInputs("1.in", "1.input")));
    }
}
