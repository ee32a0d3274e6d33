//! A spec's handout as HTML.

use base64::Engine;
use pulldown_cmark::{CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::spec::Spec;

pub fn to_html(spec: &Spec) -> Option<String> {
    let files = spec.files();
    let picture = |name: &str| {
        let kind = match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "png" => "png",
            "jpg" | "jpeg" => "jpeg",
            "gif" => "gif",
            "svg" => "svg+xml",
            _ => return None,
        };
        let file = files.iter().find(|file| file.path == name.trim_start_matches("./"))?;
        let bytes = base64::engine::general_purpose::STANDARD.encode(&file.bytes);
        Some(format!("data:image/{kind};base64,{bytes}"))
    };
    Some(render(&spec.handout()?, picture))
}

/// Headings move below the page's own. HTML stays text, as in `vector<int>`, and comments are dropped.
fn render(markdown: &str, picture: impl Fn(&str) -> Option<String>) -> String {
    let lower = |level| HeadingLevel::try_from(level as usize + 1).unwrap_or(HeadingLevel::H6);
    let mut in_comment = false;
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|mut event| {
        match &mut event {
            Event::Html(html) | Event::InlineHtml(html) => {
                let dropped = in_comment || html.trim_start().starts_with("<!--");
                in_comment = dropped && !html.contains("-->");
                return Event::Text(if dropped { CowStr::from("") } else { html.clone() });
            }
            Event::Start(Tag::Heading { level, .. }) | Event::End(TagEnd::Heading(level)) => {
                *level = lower(*level);
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                *dest_url = picture(dest_url).unwrap_or_default().into();
            }
            // Alignment is written as a style attribute, which the page's policy forbids.
            Event::Start(Tag::Table(alignments)) => alignments.clear(),
            _ => {}
        }
        event
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn html_stays_text_and_comments_are_dropped() {
        let html = render("# Task\n\nUse vector<int>.\n\n<!--\nthe answer\n-->\n\nGo.", |_| None);
        assert_eq!(html, "<h2>Task</h2>\n<p>Use vector&lt;int&gt;.</p>\n\n<p>Go.</p>\n");
    }

    #[test]
    fn a_picture_beside_the_handout_is_embedded() {
        let html = render("![board](board.png)", |name| Some(format!("data:{name}")));
        assert!(html.contains("<img src=\"data:board.png\" alt=\"board\""), "{html}");
    }
}
