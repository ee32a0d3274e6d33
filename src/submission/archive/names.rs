//! File names in archives, which seldom say how they are encoded.

use encoding_rs::{Encoding, SHIFT_JIS};
use yore::code_pages::CP437;

use crate::text;

/// One name by itself.
pub fn decode(name: &[u8]) -> String {
    Decoder::new([name].into_iter(), None).decode(name)
}

/// Decodes the names of one archive alike.
pub struct Decoder {
    /// For names that are not UTF-8.
    legacy: &'static Encoding,
    /// Code page 437, which the zip format prescribes, comes first for the names that it spells. A
    /// class's archive may hold names from machines of both kinds.
    has_western_names: bool,
}

impl Decoder {
    pub fn new<'a>(
        names: impl Iterator<Item = &'a [u8]>,
        code_page: Option<&'static Encoding>,
    ) -> Self {
        let others: Vec<_> =
            names.filter(|name| str::from_utf8(name).is_err() && !is_western(name)).collect();
        // Short names fit several encodings, and the region tips them towards the commonest.
        let legacy = code_page.unwrap_or_else(|| text::encoding(&others.join(&b'\n'), Some("cn")));
        Self { legacy, has_western_names: code_page.is_none() && legacy != SHIFT_JIS }
    }

    pub fn decode(&self, name: &[u8]) -> String {
        match (str::from_utf8(name), self.legacy.decode_without_bom_handling(name)) {
            (Ok(name), _) => name.to_owned(),
            (_, (text, false)) if !(self.has_western_names && is_western(name)) => text.into(),
            _ => CP437.decode(name).into(),
        }
    }
}

/// Whether all its bytes beyond ASCII are Latin letters in code page 437.
fn is_western(name: &[u8]) -> bool {
    CP437.decode(name).chars().all(|c| c.is_ascii() || (c.is_alphabetic() && c <= 'ÿ'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_utf8_gbk_or_cp437() {
        assert_eq!(decode("José/棋.c".as_bytes()), "José/棋.c");
        assert_eq!(decode(b"Jos\x82 Mu\xa4oz/M\x81ller Stra\xe1e.c"), "José Muñoz/Müller Straße.c");
        assert_eq!(decode(b"Nu\xa4ez.c"), "Nuñez.c");
        for name in ["张三/作业.c", "王/main.c", "李昞/蛇梯棋.c", "李昞/main.c", "王誠/a.c"]
        {
            assert_eq!(decode(&encoding_rs::GBK.encode(name).0), name);
        }
    }

    #[test]
    fn a_chosen_code_page_comes_before_the_guess() {
        let name = encoding_rs::IBM866.encode("Иван.c").0;
        let decoder = Decoder::new([&name[..]].into_iter(), Some(encoding_rs::IBM866));
        assert_eq!(decoder.decode(&name), "Иван.c");
    }
}
