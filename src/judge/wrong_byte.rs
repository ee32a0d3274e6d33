//! The first difference between two binary files.

use std::fmt;

pub struct WrongByte {
    offset: usize,
    expected: Option<u8>,
    found: Option<u8>,
}

impl WrongByte {
    pub fn first(expected: &[u8], found: &[u8]) -> Option<Self> {
        let offset = expected.iter().zip(found).take_while(|(a, b)| a == b).count();
        let [expected, found] = [expected, found].map(|bytes| bytes.get(offset).copied());
        (expected != found).then_some(Self { offset, expected, found })
    }
}

/// The end of a sentence that says that a file differs.
impl fmt::Display for WrongByte {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let byte = |byte: Option<u8>| byte.map(|byte| format!("0x{byte:02X}"));
        let what = match (byte(self.found), byte(self.expected)) {
            (Some(found), Some(expected)) => format!("has {found} and should have {expected}"),
            (None, Some(expected)) => format!("ends and should go on with {expected}"),
            (found, None) => format!("has {} and should end", found.unwrap_or_default()),
        };
        write!(out, " at byte {}, counted from 0, where it {what}", self.offset)
    }
}
