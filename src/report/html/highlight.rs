//! Source text as coloured HTML.

use crate::model::{Language, Source};
use crate::syntax::lexer::{self, Kind, Token};
use crate::text::{between_tags, listed, shorten};

const LONGEST_LINE: usize = 400;

const C_KEYWORDS: &str = "auto bool break case char const continue default do double else enum extern \
    false float for goto if inline int long register return short signed sizeof static struct switch \
    true typedef union unsigned void volatile while";
const CPP_KEYWORDS: &str = "catch class constexpr decltype delete explicit friend mutable namespace new \
    noexcept nullptr operator override private protected public template this throw try typename \
    using virtual";
const RUST_KEYWORDS: &str = "as break const continue crate dyn else enum extern false fn for if impl in \
    let loop match mod move mut pub ref return self Self static struct super trait true type unsafe \
    use where while";

/// One string of HTML for each line of the source. All of its text is escaped, control characters
/// are drawn, and a long line is cut. The classes are those of `base.css`.
pub fn highlight(source: &Source) -> Vec<String> {
    // A header has no language of its own.
    let language = Language::of_path(&source.path).unwrap_or(Language::Cpp);
    let mut coloured = lexer::tokens(&source.text, language)
        .filter_map(|token| Some((token.span(), class(&token, language)?)))
        .peekable();
    let mut next_line = 0;
    let paint = |whole: &str| {
        let start = next_line;
        next_line += whole.len();
        let line = whole.trim_end_matches('\n');
        let shown = shorten(line, LONGEST_LINE);
        let kept = line.char_indices().nth(LONGEST_LINE).map_or(line.len(), |(at, _)| at);
        let within = |at: usize| at.saturating_sub(start).min(kept);
        let (mut html, mut done) = (String::new(), 0);
        while let Some((span, class)) = coloured.peek().filter(|(span, _)| span.start < next_line) {
            let (from, to) = (within(span.start), within(span.end));
            if from < to {
                let (before, token) =
                    (between_tags(&line[done..from]), between_tags(&line[from..to]));
                html += &format!("{before}<span class=\"{class}\">{token}</span>");
                done = to;
            }
            // A comment or a string may go on in the next line.
            if span.end > next_line {
                break;
            }
            coloured.next();
        }
        html + &between_tags(&shown[done..])
    };
    source.text.split_inclusive('\n').map(paint).collect()
}

fn class(token: &Token, language: Language) -> Option<&'static str> {
    let is_keyword = || match language {
        Language::C => listed(C_KEYWORDS, token.text),
        Language::Cpp => listed(C_KEYWORDS, token.text) || listed(CPP_KEYWORDS, token.text),
        Language::Rust => listed(RUST_KEYWORDS, token.text),
    };
    match token.kind {
        Kind::Comment => Some("comment"),
        Kind::Text | Kind::Character | Kind::Header => Some("string"),
        Kind::Number => Some("numeral"),
        _ if token.in_directive => Some("directive"),
        Kind::Word if is_keyword() => Some("keyword"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn lines(path: &str, text: &str) -> Vec<String> {
        highlight(&Source { path: path.into(), text: text.into() })
    }

    #[test]
    fn a_comment_keeps_its_colour_from_line_to_line() {
        assert_eq!(
            lines("a.c", "int new; /* a\n\n<b> */ 1"),
            [
                "<span class=\"keyword\">int</span> new; <span class=\"comment\">/* a</span>",
                "",
                "<span class=\"comment\">&lt;b&gt; */</span> <span class=\"numeral\">1</span>",
            ]
        );
    }

    #[test]
    fn a_long_line_is_cut_and_the_next_is_whole() {
        let found = lines("a.rs", &format!("/*{}*/ 1\nfn", "é".repeat(999)));
        assert!(found[0].ends_with("é</span>…") && found[0].chars().count() < 450);
        assert_eq!(found[1], "<span class=\"keyword\">fn</span>");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::testing::seeded() })]

        #[test]
        fn colour_changes_no_text(text in "[\"'\\\\/*#<>&é1 \n]{0,40}") {
            let tags = regex::Regex::new("<[^>]*>").unwrap();
            let bare = lines("a.cpp", &text).into_iter().map(|line| tags.replace_all(&line, "").into_owned());
            prop_assert_eq!(bare.collect::<Vec<_>>(), text.lines().map(between_tags).collect::<Vec<_>>());
        }
    }
}
