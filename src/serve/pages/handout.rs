//! A spec's handout as HTML.

use base64::Engine;
use pulldown_cmark::{CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::serve::downloads;
use crate::spec::Spec;

pub fn to_html(spec: &Spec) -> Option<String> {
    let files = spec.files();
    let picture = |name: &str| {
        let kind = match crate::model::path::extension(name).as_str() {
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
    let starter = spec.folder("starter");
    let download = |name: &str| {
        let file = starter.iter().find(|file| file.path == name.trim_start_matches("starter/"))?;
        Some(downloads::starter_address(spec, &file.path))
    };
    Some(render(&spec.handout()?, picture, download))
}

/// Headings move below the page's own. HTML stays text, as in `vector<int>`, and comments are dropped.
/// The name of a file that has a `download` becomes a link to it.
fn render(
    markdown: &str,
    picture: impl Fn(&str) -> Option<String>,
    download: impl Fn(&str) -> Option<String>,
) -> String {
    let lower = |level| HeadingLevel::try_from(level as usize + 1).unwrap_or(HeadingLevel::H6);
    let mut in_comment = false;
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|mut event| {
        match &mut event {
            Event::Html(html) | Event::InlineHtml(html) => {
                let dropped = in_comment || html.trim_start().starts_with("<!--");
                in_comment = dropped && !html.contains("-->");
                return Event::Text(if dropped { CowStr::from("") } else { html.clone() });
            }
            Event::Code(command) if let Some(link) = on_the_page(command) => {
                return Event::InlineHtml(link.into());
            }
            Event::Code(name) if let Some(address) = download(name) => {
                let mut link = format!("<a href=\"{address}\">");
                pulldown_cmark::html::push_html(&mut link, [Event::Code(name.clone())].into_iter());
                return Event::InlineHtml((link + "</a>").into());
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
    pulldown_cmark::html::push_html(&mut html, without_command_blocks(events).into_iter());
    html
}

/// The link that does for a student with a browser what a command does in a terminal.
fn on_the_page(command: &str) -> Option<&'static str> {
    let words: Vec<_> = command.trim_start_matches(['$', ' ']).split_whitespace().collect();
    match words[..] {
        ["ttygrade", "check", ..] => Some("<a href=\"#upload\">this page’s check</a>"),
        ["ttygrade", "handout", ..] if words.iter().any(|word| word.starts_with("--starter")) => {
            Some("<a href=\"#starter\">the download of the starter code</a>")
        }
        _ => None,
    }
}

/// A block of nothing but such commands becomes their links.
fn without_command_blocks<'a>(events: impl Iterator<Item = Event<'a>>) -> Vec<Event<'a>> {
    let (mut kept, mut start) = (Vec::new(), 0);
    for event in events {
        match event {
            Event::Start(Tag::CodeBlock(_)) => start = kept.len(),
            Event::End(TagEnd::CodeBlock) => {
                let texts = kept[start..].iter().filter_map(|event| match event {
                    Event::Text(text) => Some(&**text),
                    _ => None,
                });
                let code: String = texts.collect();
                let lines = code.lines().filter(|line| !line.trim().is_empty());
                let sentence = |line| Some(format!("<p>Use {}.</p>\n", on_the_page(line)?));
                if let Some(links) = lines.map(sentence).collect::<Option<String>>() {
                    kept.truncate(start);
                    kept.push(Event::Html(links.into()));
                    continue;
                }
            }
            _ => {}
        }
        kept.push(event);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn html_stays_text_and_comments_are_dropped() {
        let markdown = "# Task\n\nUse vector<int>.\n\n<!--\nthe answer\n-->\n\nGo.";
        let html = render(markdown, |_| None, |_| None);
        assert_eq!(html, "<h2>Task</h2>\n<p>Use vector&lt;int&gt;.</p>\n\n<p>Go.</p>\n");
    }

    #[test]
    fn commands_that_the_page_stands_in_for_become_links() {
        let markdown = "Run `ttygrade check x`.\n\n```\n$ ttygrade handout x --starter .\n```\n```\ncc a.c\n```";
        let html = render(markdown, |_| None, |_| None);
        assert!(
            html.contains("Run <a href=\"#upload\">") && html.contains("Use <a href=\"#starter\">")
        );
        assert!(html.contains("<code>cc a.c") && !html.contains("ttygrade"), "{html}");
    }

    #[test]
    fn a_picture_beside_the_handout_is_embedded() {
        let html = render("![board](board.png)", |name| Some(format!("data:{name}")), |_| None);
        assert!(html.contains("<img src=\"data:board.png\" alt=\"board\""), "{html}");
    }
}
