//! Formats of `printf` and `scanf` that mean something else on Windows.

use std::collections::BTreeMap;
use std::ops::Range;

use regex::regex;

use super::cuts::Change;
use crate::build::repair::Repair;
use crate::syntax::lexer::{Kind, Token};

/// String literals that stand side by side, and so are one string.
struct Format {
    /// The index of its first token.
    first: usize,
    is_wide: bool,
    text: String,
    /// Where in the file each byte of the text is.
    places: Vec<usize>,
}

/// Such as `%-5ld`.
struct Field<'a> {
    /// In the format's text.
    span: Range<usize>,
    /// With the width.
    flags: &'a str,
    size: &'a str,
    /// Empty where a macro goes on with the format.
    letter: &'a str,
}

impl Field<'_> {
    fn is_integer(&self) -> bool {
        "diouxX".contains(self.letter)
    }

    fn is_signed(&self) -> bool {
        matches!(self.letter, "d" | "i")
    }

    fn takes_text(&self) -> bool {
        self.letter.starts_with(['s', 'c', '['])
    }
}

fn fields(text: &str) -> impl Iterator<Item = Field<'_>> {
    let field = regex!(r"%([-+ #0-9.*]*)(I64|I32|I|hh|ll|[hlwLjzt]?)([%a-zA-Z]|\[\^?\]?[^\]]*|$)");
    field.captures_iter(text).map(|found| {
        let (_, [flags, size, letter]) = found.extract();
        Field { span: found.get_match().range(), flags, size, letter }
    })
}

fn formats(tokens: &[Token]) -> Vec<Format> {
    let mut formats = Vec::<Format>::new();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Text) {
        let is_wide = at > 0 && tokens[at - 1].text == "L";
        let first = at - usize::from(is_wide);
        let inside = token.text.get(1..token.text.len() - 1).unwrap_or_default();
        let goes_on = tokens[..first].last().is_some_and(|before| before.kind == Kind::Text);
        let mut format = formats.pop_if(|_| goes_on).unwrap_or_else(|| {
            // As in `#define LLD "I64d"`, the `%` may be left to those who use the macro.
            let is_tail = token.in_directive && inside.starts_with("I64") && inside.len() <= 4;
            let text = if is_tail { "%" } else { "" };
            Format { first, is_wide, text: text.into(), places: vec![token.start; text.len()] }
        });
        format.text += inside;
        format.places.extend((token.start + 1..).take(inside.len()));
        formats.push(format);
    }
    formats
}

/// Puts Microsoft's sizes, such as `I64`, into standard ones.
pub fn standard_sizes(tokens: &[Token]) -> Vec<(Change, Repair)> {
    let formats = formats(tokens);
    // In a wide format, `%s` is wide for Microsoft and narrow in the standard. A program that has wide
    // text, and never asks for it in the standard's way, means Microsoft's.
    let is_standard = |it: &Format| ["%ls", "%lc", "%S"].iter().any(|way| it.text.contains(way));
    let widens = tokens.iter().any(|token| matches!(token.text, "wchar_t" | "WCHAR" | "wstring"))
        && !formats.iter().filter(|format| format.is_wide).any(is_standard);
    let mut changes = Vec::new();
    for Format { first, is_wide, text, places } in &formats {
        // Text for a wide stream is no format.
        let widens = widens && *is_wide && is_argument(tokens, *first);
        if !widens && !text.contains('I') {
            continue;
        }
        for field in fields(text) {
            // As in "10% Idle".
            let is_prose = field.flags.contains(' ') || field.letter.is_empty();
            let (standard, repair) = match field.size {
                "I64" if field.is_integer() => ("ll", Repair::SizePrefix),
                "I32" if field.is_integer() => ("", Repair::SizePrefix),
                "I" if field.is_integer() && !is_prose => ("z", Repair::SizePrefix),
                "" | "w" if widens && field.takes_text() => ("l", Repair::WideFormat),
                _ => continue,
            };
            let size = &places[field.span.start + 1 + field.flags.len()..];
            let removed = size.iter().take(field.size.len()).map(|at| (*at..at + 1, String::new()));
            let all = removed.chain([(size[0]..size[0], standard.to_owned())]);
            changes.extend(all.map(|change| (change, repair.clone())));
        }
    }
    changes
}

fn is_argument(tokens: &[Token], at: usize) -> bool {
    tokens[..at].last().is_some_and(|before| matches!(before.text, "(" | ","))
}

/// Whether a format here could mix up `int` and `long`, which on Windows are the same size.
pub fn may_mix_long(tokens: &[Token], has_long: bool) -> bool {
    let calls = |family| tokens.iter().any(|it| it.kind == Kind::Word && it.text.contains(family));
    let is_long =
        |format: &Format| fields(&format.text).any(|it| it.size == "l" && it.is_integer());
    (has_long && calls("scanf"))
        || ((calls("scanf") || calls("printf")) && formats(tokens).iter().any(is_long))
}

/// A field that does not fit its argument.
pub struct Misfit {
    /// Where in the file its `%` is.
    pub percent: usize,
    /// The field that would fit, in the compiler's opinion.
    pub fitting: String,
}

/// Converts each argument that is an `int` where its field is for a `long`, or the reverse. The field
/// keeps its size, so a number that is too large for it on Windows is too large here.
pub fn long_conversions(tokens: &[Token], misfits: &[Misfit]) -> Vec<Change> {
    let mut changes = Vec::new();
    for Format { first, text, places, .. } in formats(tokens) {
        let fitting: BTreeMap<_, _> = (misfits.iter())
            .filter_map(|it| {
                Some((places.binary_search(&it.percent).ok()?, fields(&it.fitting).next()?))
            })
            .collect();
        let Some(call) = (!fitting.is_empty()).then(|| Call::around(tokens, first)).flatten()
        else {
            continue;
        };
        let (reads, mut arguments) = (call.name.contains("scanf"), call.after_format.iter());
        let (mut before, mut after) = (String::new(), String::new());
        // What `scanf` returns once it has assigned the field at hand.
        let mut assigned = 0;
        for field in fields(&text).filter(|field| field.letter != "%") {
            // A star skips a field of `scanf`, and gives a width to one of `printf`.
            let stars = field.flags.matches('*').count();
            if reads && stars > 0 {
                continue;
            }
            assigned += usize::from(field.letter != "n");
            let Some(argument @ [start, ..]) = arguments.nth(stars) else { break };
            let end = argument.last().map_or(start.end(), Token::end);
            let mut surround = |left: String, right: String| {
                changes.extend([(start.start..start.start, left), (end..end, right)]);
            };
            let fit =
                fitting.get(&field.span.start).filter(|it| it.is_integer() && field.is_integer());
            match fit.map(|fit| (field.size, fit.size)) {
                Some(("l", "" | "h" | "hh")) if !reads && field.is_signed() => {
                    surround("(".into(), ") + 0L".into());
                }
                Some(("l", "") | ("", "l")) if reads => {
                    let [target, value] =
                        ["target", "value"].map(|it| format!("ttygrade_{it}{end}"));
                    let sign = if field.is_signed() { "signed" } else { "unsigned" };
                    let size = if field.size == "l" { "long" } else { "int" };
                    let words: Vec<_> = argument.iter().map(|token| token.text).collect();
                    before += &format!(
                        "__typeof__(({}) + 0) {target}; {sign} {size} {value}; ",
                        words.join(" ")
                    );
                    surround(format!("({target} = ("), format!("), &{value})"));
                    // A target that gets nothing may lie past the end of an array.
                    after +=
                        &format!("if (ttygrade_count >= {assigned}) {{ *{target} = {value}; }} ");
                }
                // `scanf_s` takes a size after each text, which the compiler does not know.
                _ if reads && field.takes_text() && call.name.ends_with("_s") => break,
                _ => {}
            }
        }
        if !before.is_empty() {
            let Range { start, end } = call.span;
            changes.push((start..start, format!("__extension__({{ {before}int ttygrade_count = ")));
            changes.push((end..end, format!("; {after}ttygrade_count; }})")));
        }
    }
    changes
}

struct Call<'a> {
    name: &'a str,
    /// In the file.
    span: Range<usize>,
    after_format: Vec<&'a [Token<'a>]>,
}

impl<'a> Call<'a> {
    /// The call that has the format which starts at this token as an argument.
    fn around(tokens: &'a [Token<'a>], format: usize) -> Option<Self> {
        let nesting = |token: &Token| match token.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        };
        let mut depth = 0;
        let mut depth_after = |token: &Token| {
            depth += nesting(token);
            depth
        };
        let open = tokens[..format].iter().rposition(|token| depth_after(token) == 1)?;
        let close = format + tokens[format..].iter().position(|token| depth_after(token) == 0)?;
        let (name, qualifiers) =
            tokens[..open].split_last().filter(|_| is_argument(tokens, format))?;
        let qualifier =
            qualifiers.iter().rev().take_while(|it| matches!(it.text, "std" | "::")).last();
        let arguments =
            tokens[format..close].split(|token| depth_after(token) == 0 && token.text == ",");
        let mut arguments: Vec<_> = arguments.collect();
        // A macro within the format could hold fields of its own.
        arguments.remove(0).iter().all(|token| token.kind == Kind::Text).then(|| Self {
            name: name.text,
            span: qualifier.unwrap_or(name).start..tokens[close].end(),
            after_format: arguments,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::project::cuts;
    use crate::model::Language;
    use crate::syntax::lexer;

    fn in_standard_sizes(code: &str) -> String {
        let tokens: Vec<_> = lexer::code_tokens(code, Language::C).collect();
        cuts::apply(code, standard_sizes(&tokens).into_iter().map(|(change, _)| change).collect())
    }

    #[test]
    fn a_size_is_found_however_its_format_is_split() {
        for (written, meant) in [
            (r#"f("%" "I64d", "%5I" /* é */ "64" "u")"#, r#"f("%" "lld", "%5ll" /* é */ "" "u")"#),
            (r#"f("%I64" D, "%Iu")"#, r#"f("%ll" D, "%zu")"#),
            (r#"#define LLD "I64d""#, r#"#define LLD "lld""#),
            (r#"wchar_t *s; f(L"%" L"s")"#, r#"wchar_t *s; f(L"%" L"ls")"#),
        ] {
            assert_eq!(in_standard_sizes(written), meant);
        }
    }

    #[test]
    fn text_that_only_looks_like_a_field_is_left_alone() {
        let code = r#"f("10% Idle", "5%%" "I64d", "I64d", "%I", "%")"#;
        assert_eq!(in_standard_sizes(code), code);
    }
}
