//! Several versions of one screen, to lines with wildcards where they differ.

use regex::regex;

use super::write::{literal, literal_lines};

/// The first version is the one that was recorded.
pub fn generalise(versions: &[&str]) -> Vec<String> {
    let screens: Vec<Vec<&str>> =
        versions.iter().map(|screen| screen.split('\n').collect()).collect();
    let Some(first) = screens.first() else { return Vec::new() };
    if screens.iter().all(|lines| lines.len() == first.len()) {
        let versions_of = |at: usize| screens.iter().map(|lines| lines[at]).collect::<Vec<_>>();
        return (0..first.len()).map(|at| line(&versions_of(at))).collect();
    }
    let (head, tail) = common_ends(&screens);
    let mut written = literal_lines(versions[0]);
    written.splice(head..first.len() - tail, ["{{...}}".to_owned()]);
    written
}

/// How many items all the lists share at their start, and then at their end.
fn common_ends(lists: &[Vec<&str>]) -> (usize, usize) {
    let shortest = lists.iter().map(Vec::len).min().unwrap_or(0);
    let agree = |at: &dyn Fn(usize) -> usize| {
        lists.windows(2).all(|pair| pair[0][at(pair[0].len())] == pair[1][at(pair[1].len())])
    };
    let head = (0..shortest).take_while(|index| agree(&|_| *index)).count();
    (head, (1..=shortest - head).take_while(|back| agree(&|length| length - back)).count())
}

pub fn line(versions: &[&str]) -> String {
    let token = regex!(r"(?:\B-)?[0-9]+(?:\.[0-9]+)?\b|\w+| +|.");
    let tokens = |line| token.find_iter(line).map(|found| found.as_str()).collect();
    let lines: Vec<Vec<&str>> = versions.iter().map(|line| tokens(line)).collect();
    let Some(first) = lines.first() else { return String::new() };
    if lines.iter().any(|line| line.len() != first.len()) {
        let (head, tail) = common_ends(&lines);
        let ends = [&first[..head], &first[first.len() - tail..]];
        return ends.map(|tokens| literal(&tokens.concat())).join("{{*}}");
    }
    let (mut written, mut same) = (String::new(), String::new());
    for (index, token) in first.iter().enumerate() {
        let all = |test: &dyn Fn(&str) -> bool| lines.iter().all(|line| test(line[index]));
        if all(&|other| other == *token) {
            same += token;
            continue;
        }
        written += &literal(&std::mem::take(&mut same));
        let is_number =
            |it: &str| it.ends_with(|c: char| c.is_ascii_digit()) && it.parse::<f64>().is_ok();
        written += match () {
            () if all(&|token| token.parse::<i128>().is_ok()) => "{{int}}",
            () if all(&is_number) => "{{number}}",
            () if all(&|token| !token.contains(char::is_whitespace)) => "{{word}}",
            () => "{{*}}",
        };
    }
    written + &literal(&same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_varies_becomes_a_wildcard() {
        let cases: [(&[&str], &str); 5] = [
            (
                &["You rolled 4.\nAgain? ", "You rolled 12.\nAgain? "],
                "You rolled {{int}}.\nAgain? ",
            ),
            (&["mean -1.5 of 3", "mean 2.25 of 3"], "mean {{number}} of 3"),
            (&["It is heads!", "It is tails!"], "It is {{word}}!"),
            (&["Tip: be brave.", "Tip: look both ways."], "Tip: {{*}}."),
            (&["a\nb\nz\n", "a\nc\nd\nz\n"], "a\n{{...}}\nz\n"),
        ];
        for (versions, written) in cases {
            assert_eq!(generalise(versions).join("\n"), written);
        }
    }
}
