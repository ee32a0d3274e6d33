//! File names in archives, which seldom say how they are encoded.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK};

/// Code page 437 from byte 128 on: what the zip format prescribes, and `encoding_rs` lacks.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧\
    ╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// One name by itself.
pub fn decode(name: &[u8]) -> String {
    Decoder::new([name].into_iter(), None).decode(name)
}

/// Decodes the names of one archive alike.
pub struct Decoder {
    /// For names that are not UTF-8; code page 437 where there is none.
    legacy: Option<&'static Encoding>,
    guessed: bool,
}

impl Decoder {
    pub fn new<'a>(
        names: impl Iterator<Item = &'a [u8]>,
        code_page: Option<&'static Encoding>,
    ) -> Self {
        let legacy: Vec<_> = names.filter(|name| str::from_utf8(name).is_err()).collect();
        // A class's archive may hold names from machines of both kinds.
        let eastern: Vec<_> = legacy.iter().copied().filter(|name| !is_western(name)).collect();
        let guess = || [legacy, eastern].iter().find_map(|names| east_asian(&names.join(&b'\n')));
        Self { legacy: code_page.or_else(guess), guessed: code_page.is_none() }
    }

    pub fn decode(&self, name: &[u8]) -> String {
        let is_odd_one = |encoding| self.guessed && encoding == GBK && is_western(name);
        match (str::from_utf8(name), self.legacy.filter(|encoding| !is_odd_one(*encoding))) {
            (Ok(name), _) => name.to_owned(),
            (_, Some(encoding)) => encoding.decode_without_bom_handling(name).0.into_owned(),
            (_, None) => name.iter().map(|byte| from_cp437(*byte)).collect(),
        }
    }
}

fn from_cp437(byte: u8) -> char {
    byte.checked_sub(128).and_then(|at| CP437.chars().nth(at.into())).unwrap_or(byte.into())
}

/// In code page 437 the accented letters end at 165, apart from ß. Above them lie the lines for
/// drawing boxes, which no name has, and which nearly every Chinese character would need.
fn is_beyond_letters(byte: u8) -> bool {
    byte > 167 && byte != 0xe1
}

fn is_western(name: &[u8]) -> bool {
    !name.iter().copied().any(is_beyond_letters)
}

fn east_asian(names: &[u8]) -> Option<&'static Encoding> {
    let beyond_ascii = names.iter().filter(|byte| !byte.is_ascii()).count();
    let beyond_letters = names.iter().filter(|byte| is_beyond_letters(**byte)).count();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(names, true);
    // The domain tips short names, which fit several encodings, towards the commonest.
    let guess = detector.guess(Some(b"cn"), Utf8Detection::Deny);
    let fits = |encoding: &&'static Encoding| {
        !encoding.is_single_byte() && !encoding.decode_without_bom_handling(names).1
    };
    let paired = names.windows(2).any(|pair| {
        (!pair[0].is_ascii() && !pair[1].is_ascii())
            || (is_beyond_letters(pair[0]) && pair[1] == b'\\')
    });
    [guess, GBK].into_iter().find(fits).filter(|_| paired && beyond_letters * 3 > beyond_ascii)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_utf8_gbk_or_cp437() {
        assert_eq!(decode("José/棋.c".as_bytes()), "José/棋.c");
        assert_eq!(decode(b"Jos\x82 Mu\xa4oz/M\x81ller Stra\xe1e.c"), "José Muñoz/Müller Straße.c");
        assert_eq!(decode(b"Nu\xa4ez.c"), "Nuñez.c");
        for name in ["张三/作业.c", "王/main.c", "李昞/蛇梯棋.c"] {
            assert_eq!(decode(&GBK.encode(name).0), name);
        }
    }

    #[test]
    fn a_chosen_code_page_comes_before_the_guess() {
        let name = encoding_rs::IBM866.encode("Иван.c").0;
        let decoder = Decoder::new([&name[..]].into_iter(), Some(encoding_rs::IBM866));
        assert_eq!(decoder.decode(&name), "Иван.c");
    }

    #[test]
    fn the_table_has_a_character_for_every_high_byte() {
        assert_eq!(CP437.chars().count(), 128);
    }
}
