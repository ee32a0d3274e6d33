//! Screens and inputs to a transcript's text.

use crate::model::{Input, Steer};
use crate::spec::transcript::quote;

/// Printed text, with whatever would be read as a mark put in quotation marks.
pub fn literal(text: &str) -> String {
    if text.trim() == "+++" {
        return format!("{{{{{}}}}}", quote(text));
    }
    let mut written = String::new();
    let mut rest = text;
    // A bracket at the very end could join with a mark that follows.
    let first_mark = |rest: &str| {
        let whole = ["[[", "{{"].iter().filter_map(|mark| rest.find(mark)).min();
        whole.or_else(|| rest.strip_suffix(['[', '{']).map(str::len))
    };
    while let Some(at) = first_mark(rest) {
        let length = rest[at..].bytes().take_while(|byte| matches!(byte, b'[' | b'{')).count();
        written += &format!("{}{{{{{}}}}}", &rest[..at], quote(&rest[at..at + length]));
        rest = &rest[at + length..];
    }
    written + rest
}

/// Each line of a screen, as it stands.
pub fn literal_lines(screen: &str) -> Vec<String> {
    screen.split('\n').map(literal).collect()
}

pub fn input((input, steer): &(Input, Steer)) -> String {
    let draws: Vec<String> = steer.draws.iter().map(u32::to_string).collect();
    let steering = [
        steer.rand.map(|state| format!("{{{{rand {state}}}}}")),
        steer.clock.map(|time| format!("{{{{clock {time}}}}}")),
        (!draws.is_empty()).then(|| format!("{{{{draws {}}}}}", draws.join(" "))),
    ];
    let typed = match input {
        Input::Line(line) => format!("[[{line}]]"),
        Input::Keys(keys) => format!("{{{{keys {}}}}}", quote(keys)),
        // A brace would end the mark.
        Input::Press(key) if key.character() == Some('}') => "{{press } }}".to_owned(),
        Input::Press(key) => format!("{{{{press {key}}}}}"),
        Input::Wait(time) => format!("{{{{wait {time}}}}}"),
        Input::End => "{{eof}}".to_owned(),
    };
    steering.into_iter().flatten().chain([typed]).collect()
}

/// The text below the settings. Each input follows the last line of the screen before it.
pub fn body(screens: &[Vec<String>], inputs: &[(Input, Steer)]) -> String {
    let mut text = String::new();
    for (index, lines) in screens.iter().enumerate() {
        text += &lines.join("\n");
        if let Some(next) = inputs.get(index) {
            // A wildcard for whole lines stands alone.
            text += if text.ends_with("...}}") { "\n" } else { "" };
            text += &format!("{}\n", input(next));
        }
    }
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

pub fn transcript(settings: &str, body: &str) -> String {
    format!("+++\n{}\n+++\n{body}", settings.trim())
}
