//! A program's own bytes, as the console of its author's machine shows them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, IBM866, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
    WINDOWS_1253, WINDOWS_1254, WINDOWS_1257,
};
use yore::code_pages::CP437G;

/// The faces and the suits of cards. Other control characters mean something to a terminal.
const PICTURES: std::ops::RangeInclusive<u8> = 1..=6;
/// The single and the double line across, in code page 437.
const RULES: [u8; 2] = [0xc4, 0xcd];

/// The encoding of a program's strings, where that is not UTF-8.
#[derive(Debug, Clone, Default)]
pub struct CodePage {
    encoding: Option<&'static Encoding>,
    /// The bytes that the strings have.
    own: BTreeSet<u8>,
    strings: Arc<[u8]>,
}

impl CodePage {
    pub fn of(encoding: &'static Encoding, strings: &[u8]) -> Self {
        // No word has these four times over, so the file was written for the console's code page.
        if strings.windows(4).any(|four| RULES.iter().any(|rule| four == [*rule; 4])) {
            return Self::default();
        }
        Self {
            encoding: Some(encoding),
            own: strings.iter().copied().collect(),
            strings: strings.into(),
        }
    }

    /// A few words fit several encodings: `¿` in one is `ż` in another. The right one spells the most of
    /// the characters that the program is expected to print.
    pub fn fitted_to(self, expected: impl FnOnce() -> BTreeSet<char>) -> Self {
        let Some(guess) = self.encoding else { return self };
        let expected = expected();
        let fit = |encoding: &&'static Encoding| {
            let text = encoding.decode_without_bom_handling(&self.strings).0;
            text.chars().filter(|c| expected.contains(c)).map(char::len_utf8).sum::<usize>()
        };
        // Of those that fit equally well, the last is taken.
        let encodings = [
            BIG5,
            EUC_KR,
            SHIFT_JIS,
            GBK,
            IBM866,
            WINDOWS_1253,
            WINDOWS_1251,
            WINDOWS_1257,
            WINDOWS_1254,
            WINDOWS_1250,
            WINDOWS_1252,
            guess,
        ];
        Self { encoding: encodings.into_iter().max_by_key(fit), ..self }
    }

    /// Typed text, in the bytes that the program will compare with its own strings.
    pub fn encode<'a>(&self, typed: &'a str) -> Cow<'a, [u8]> {
        let encoded = self.encoding.and_then(|encoding| {
            let (bytes, _, has_gaps) = encoding.encode(typed);
            let is_own = |byte: &u8| byte.is_ascii() || self.own.contains(byte);
            (!has_gaps && (!encoding.is_single_byte() || bytes.iter().all(is_own))).then_some(bytes)
        });
        encoded.unwrap_or(typed.as_bytes().into())
    }

    /// Output or a file, with the bytes of the program's own strings in UTF-8.
    pub fn decoded(&self, bytes: &[u8]) -> Vec<u8> {
        let mut text = bytes.to_vec();
        self.decode(&mut text, false);
        text
    }

    /// Turns output into UTF-8, and says whether that took code page 437. What is UTF-8 stays, since
    /// it may come from a data file. Without `windows`, so does any byte that is not the program's own.
    pub fn decode(&self, printed: &mut Vec<u8>, windows: bool) -> bool {
        let has_pictures = windows && printed.iter().any(|byte| PICTURES.contains(byte));
        let is_plain = match self.encoding {
            Some(_) => printed.is_ascii(),
            None => !windows || str::from_utf8(printed).is_ok(),
        };
        if is_plain && !has_pictures {
            return false;
        }
        let (mut text, mut took_437) = (Vec::new(), false);
        for line in printed.split_inclusive(|byte| *byte == b'\n') {
            match self.encoding.filter(|encoding| !encoding.is_single_byte()) {
                // Two bytes of Chinese often pass for UTF-8, and three hardly ever do.
                Some(_)
                    if str::from_utf8(line)
                        .is_ok_and(|it| it.chars().all(|c| c.len_utf8() != 2)) =>
                {
                    text.extend(line);
                }
                Some(encoding) => text.extend(encoding.decode_without_bom_handling(line).0.bytes()),
                None => took_437 |= self.decode_line(line, windows, &mut text),
            }
        }
        *printed = text;
        took_437
    }

    fn decode_line(&self, line: &[u8], windows: bool, text: &mut Vec<u8>) -> bool {
        let (is_mixed, mut took_437) = (str::from_utf8(line).is_err(), false);
        for run in line.chunk_by(|a, b| a.is_ascii() == b.is_ascii()) {
            // `═╗` passes for UTF-8.
            let is_corner = is_mixed && matches!(run, [rule, 0xb4..=0xff] if RULES.contains(rule));
            let is_text = str::from_utf8(run).is_ok() && !is_corner;
            for byte in run {
                let stays = if byte.is_ascii() { !PICTURES.contains(byte) } else { is_text };
                match self.encoding.filter(|_| self.own.contains(byte)) {
                    _ if stays => text.push(*byte),
                    Some(encoding) => text.extend(encoding.decode(&[*byte]).0.bytes()),
                    None if windows => {
                        text.extend(CP437G.decode_byte(*byte).encode_utf8(&mut [0; 4]).bytes());
                        took_437 = true;
                    }
                    None => text.push(*byte),
                }
            }
        }
        took_437
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    fn shown(page: &CodePage, printed: &[u8]) -> String {
        let mut printed = printed.to_vec();
        page.decode(&mut printed, true);
        String::from_utf8(printed).unwrap()
    }

    #[test]
    fn boxes_and_suits_stand_beside_utf8() {
        let printed = b"\xc9\xcd A \xcd\xbb\n\xba a\xc3\xb1o \x03\xba\n\xc4\xbe";
        assert_eq!(shown(&CodePage::default(), printed), "╔═ A ═╗\n║ año ♥║\nľ");
        let mut untouched = printed.to_vec();
        assert!(!CodePage::default().decode(&mut untouched, false) && untouched == printed);
    }

    #[test]
    fn the_bytes_of_the_programs_strings_keep_their_meaning() {
        let page = CodePage::of(WINDOWS_1252, b"\xbfs\xed?");
        assert_eq!(shown(&page, b"\xba \xbfs\xed? Zo\xc3\xab"), "║ ¿sí? Zoë");
        assert_eq!([page.encode("sí"), page.encode("Zoë")], [&b"s\xed"[..], "Zoë".as_bytes()]);
        let drawn = b"\xc9\xcd\xcd\xcd\xcd\xbb";
        assert_eq!(shown(&CodePage::of(WINDOWS_1252, drawn), drawn), "╔════╗");
        let page = CodePage::of(GBK, &GBK.encode("图").0);
        assert_eq!(shown(&page, &[&page.encode("图\n"), "张三".as_bytes()].concat()), "图\n张三");
    }
}
