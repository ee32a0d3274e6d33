//! File names in archives, which seldom say how they are encoded.

use std::collections::BTreeSet;

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS};
use yore::code_pages::CP437;

use crate::text;

/// A name that is not UTF-8 is in the given code page. With none given it is in code page 437, as the
/// zip format prescribes, or else in the GBK that Chinese Windows writes.
pub fn decode(name: &[u8], code_page: Option<&'static Encoding>) -> String {
    if let Ok(name) = str::from_utf8(name) {
        return name.to_owned();
    }
    let other = code_page.or(is_foreign(name).then_some(GBK));
    let other = other.and_then(|it| it.decode_without_bom_handling_and_without_replacement(name));
    other.unwrap_or_else(|| CP437.decode(name)).into()
}

/// The code page of an archive from Japan, Korea or Taiwan, where it has enough names to tell by.
pub fn code_page<'a>(paths: impl Iterator<Item = &'a [u8]>) -> Option<&'static Encoding> {
    const FEWEST_NAMES: usize = 3;
    let names = paths.flat_map(|path| path.split(|byte| *byte == b'/'));
    let foreign = Vec::from_iter(BTreeSet::from_iter(names.filter(|name| is_foreign(name))));
    let likeliest = text::decoded(&foreign.join(&b'\n')).1;
    (foreign.len() >= FEWEST_NAMES && [SHIFT_JIS, EUC_JP, EUC_KR, BIG5].contains(&likeliest))
        .then_some(likeliest)
}

/// Neither UTF-8 nor code page 437 makes letters of it.
fn is_foreign(name: &[u8]) -> bool {
    let is_letter = |c: char| c.is_ascii() || (c.is_alphabetic() && c <= 'ÿ');
    str::from_utf8(name).is_err() && !CP437.decode(name).chars().all(is_letter)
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
    fn the_names_of_a_class_give_its_code_page_away() {
        for (encoding, class) in [
            (SHIFT_JIS, "山田太郎/課題.c 田中/main.c さとう/すごろく.c"),
            (EUC_KR, "김민준/과제.c 이서연/main.c 박지훈/게임.c"),
            (GBK, "张三/作业.c 王/main.c 李昞/蛇梯棋.c"),
        ] {
            let names: Vec<_> = class.split(' ').map(|name| encoding.encode(name).0).collect();
            let code_page = code_page(names.iter().map(|name| &name[..]));
            let read: Vec<_> = names.iter().map(|name| decode(name, code_page)).collect();
            assert_eq!(read.join(" "), class);
        }
    }

    #[test]
    fn a_chosen_code_page_comes_first() {
        let name = encoding_rs::IBM866.encode("Иван.c").0;
        assert_eq!(decode(&name, Some(encoding_rs::IBM866)), "Иван.c");
    }
}
