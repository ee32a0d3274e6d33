//! A piped run, cut to what a report shows of it.

use crate::model::{Finding, PipedRun};
use crate::play::feeder::Fed;
use crate::spec::cases::Case;
use crate::text::{counted, harmless, shell_word, shorten};

const MOST_LINES: usize = 24;
const WIDTH: usize = 200;

/// Gives the finding the run's input and output. `wrong_line` is the first wrong line of the output,
/// from 1, with the number of lines in the answer.
pub fn attach(finding: &mut Finding, case: &Case, fed: &Fed, wrong_line: Option<(usize, usize)>) {
    let input_lines = line_count(&case.input);
    // An input may open with a count, and end with a mark.
    let focus = wrong_line.and_then(|(line, answer_lines)| {
        let more = input_lines.checked_sub(answer_lines)?;
        (more <= 2).then_some(line + more.min(1))
    });
    finding.input = Some(String::from_utf8_lossy(&case.input).into());
    finding.piped = Some(PipedRun {
        args: case.args.clone(),
        input: excerpt(&case.input, focus),
        files: case.files.iter().map(|(name, it)| (name.clone(), excerpt(it, None))).collect(),
        output: finding.diff.is_none().then(|| excerpt(&fed.output, None)),
        errors: excerpt(fed.errors.as_bytes(), None),
    });
}

/// What a case gives the program, in one sentence for its author.
pub fn given(case: &Case) -> String {
    let words: Vec<_> = case.args.iter().map(|arg| shell_word(arg)).collect();
    let arguments = match words[..] {
        [] => String::new(),
        _ => format!("the arguments are {}, and ", harmless(&shorten(&words.join(" "), WIDTH))),
    };
    let start = String::from_utf8_lossy(&case.input[..case.input.len().min(8 * WIDTH)]);
    format!("{arguments}the input is {:?}", shorten(&start, 2 * WIDTH))
}

pub fn line_count(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
        + usize::from(bytes.last().is_some_and(|last| *last != b'\n'))
}

/// The start of a text, and the lines around `focus` or else its end, made harmless.
pub fn excerpt(bytes: &[u8], focus: Option<usize>) -> String {
    let (count, half) = (line_count(bytes), MOST_LINES / 2);
    let second = focus.map_or(count, |line| line + half / 2).min(count).max(MOST_LINES);
    let is_shown = |index: usize| index < half || (second - half..second).contains(&index);
    let mut shown = Vec::new();
    for (index, line) in bytes.split(|byte| *byte == b'\n').take(count.min(second + 1)).enumerate()
    {
        if is_shown(index) {
            let start = &line[..line.len().min(4 * WIDTH + 4)];
            let text = super::compare::as_printed(start, b"");
            shown.push(harmless(&shorten(&text, WIDTH)).into_owned());
        } else if is_shown(index - 1) {
            let until = if index < second { second - half } else { count };
            shown.push(format!("⋮ ({} left out)", counted(until - index, "line")));
        }
    }
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_input_is_cut_to_its_start_and_the_place_that_matters() {
        let input: String = (1..=1000).map(|number| format!("{number}\n")).collect();
        let cut = excerpt(input.as_bytes(), Some(500));
        assert!(cut.contains("12\n⋮ (482 lines left out)\n495\n"), "{cut}");
        assert!(cut.ends_with("506\n⋮ (494 lines left out)"), "{cut}");
        assert!(excerpt(input.as_bytes(), None).ends_with("999\n1000"));
        assert_eq!(excerpt(b"a\r\n\xff", None), "a␍\n\\xFF");
    }
}
