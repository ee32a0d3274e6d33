//! File names in archives, which seldom say how they are encoded.

use encoding_rs::{Encoding, GBK};
use yore::code_pages::CP437;

/// A name that is not UTF-8 is in the chosen code page. With none chosen it is in code page 437, as the
/// zip format prescribes, or else in the GBK that Chinese Windows writes. Names are too short to guess from.
pub fn decode(name: &[u8], chosen: Option<&'static Encoding>) -> String {
    if let Ok(name) = str::from_utf8(name) {
        return name.to_owned();
    }
    let prescribed = CP437.decode(name);
    let is_spelt = prescribed.chars().all(|c| c.is_ascii() || (c.is_alphabetic() && c <= 'ÿ'));
    let other = chosen.or((!is_spelt).then_some(GBK));
    let other = other.and_then(|it| it.decode_without_bom_handling_and_without_replacement(name));
    other.unwrap_or(prescribed).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_utf8_gbk_or_cp437() {
        let decode = |name: &[u8]| decode(name, None);
        assert_eq!(decode("José/棋.c".as_bytes()), "José/棋.c");
        assert_eq!(decode(b"Jos\x82 Mu\xa4oz/M\x81ller Stra\xe1e.c"), "José Muñoz/Müller Straße.c");
        assert_eq!(decode(b"Nu\xa4ez.c"), "Nuñez.c");
        for name in ["张三/作业.c", "王/main.c", "李昞/蛇梯棋.c", "李昞/main.c", "王誠/a.c"]
        {
            assert_eq!(decode(&GBK.encode(name).0), name);
        }
    }

    #[test]
    fn a_chosen_code_page_comes_first() {
        let name = encoding_rs::IBM866.encode("Иван.c").0;
        assert_eq!(decode(&name, Some(encoding_rs::IBM866)), "Иван.c");
    }
}
