//! Text as people save it, and text that is safe to show.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

/// A file's text and its encoding, as the libraries find them. A byte order mark decides, and is dropped.
pub fn decoded(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// A file's text, with `\n` for every line end and no null characters.
pub fn decode(bytes: &[u8]) -> String {
    decoded(bytes).0.replace('\0', "").replace("\r\n", "\n").replace('\r', "\n")
}

/// Text that was pasted from a page, as it looks: no-break spaces are spaces, what has no width is gone,
/// and accents are joined to their letters.
pub fn as_seen(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut seen = String::with_capacity(text.len());
    for c in text.nfc() {
        match c {
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => seen.push(' '),
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            // Joiners shape emoji, and the letters of some scripts.
            '\u{200c}' | '\u{200d}' if !seen.ends_with(|last: char| !last.is_ascii()) => {}
            c => seen.push(c),
        }
    }
    Cow::Owned(seen)
}

/// Whether bytes are text in some encoding. Other data has control characters that no text has.
pub fn is_plain(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .all(|byte| !byte.is_ascii_control() || b"\n\r\t\x07\x08\x0b\x0c\x1a\x1b".contains(byte))
}

/// The private-use character that stands for a byte that is not UTF-8. One character a byte keeps a
/// board drawn in an old code page aligned.
pub fn stray_byte(byte: u8) -> char {
    char::from_u32(STRAY_BYTES + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

const STRAY_BYTES: u32 = 0xf700;

/// The text with every character that could act on a terminal drawn as a symbol, and stray bytes
/// escaped. Line feeds and tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let stray =
        |c: char| u32::from(c).checked_sub(STRAY_BYTES).filter(|byte| (0x80..=0xff).contains(byte));
    let acts = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(|c| acts(c) || stray(c).is_some()) {
        return Cow::Borrowed(text);
    }
    let mut drawn = String::with_capacity(text.len());
    for c in text.chars() {
        match stray(c) {
            Some(byte) => drawn.push_str(&format!("\\x{byte:02X}")),
            None => drawn.push(if acts(c) { control_picture(c) } else { c }),
        }
    }
    Cow::Owned(drawn)
}

/// Harmless text, to stand between HTML tags.
pub fn between_tags(text: &str) -> String {
    harmless(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Unicode's visible stand-in for a control character.
pub fn control_picture(c: char) -> char {
    match c {
        '\0'..='\x1f' => {
            char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        '\x7f' => '␡',
        _ => char::REPLACEMENT_CHARACTER,
    }
}

/// At most `limit` characters of the text, with `…` where it was cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shorten(word, 100).to_lowercase();
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness >= 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// `1 run`, `2 runs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn enumerated(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 10;
    match names.split_at_checked(SHOWN) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// Whether `word` is in a list that has white space between its words.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// A path as part of a web address.
pub fn in_address(path: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// The text as one word of a shell command.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    shlex::try_quote(text).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let (clean, saved) = ("José Muñoz,1\nZoë Müller,2\n", "José Muñoz,1\r\nZoë Müller,2\r\n");
        let marked = format!("\u{feff}{saved}");
        let utf16 =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let forms: [Vec<u8>; 6] = [
            marked.clone().into(),
            encoding_rs::WINDOWS_1252.encode(saved).0.into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(saved, u16::to_le_bytes),
            utf16(saved, u16::to_be_bytes),
        ];
        for bytes in forms {
            assert_eq!(decode(&bytes), clean, "{bytes:?}");
        }
    }
}
