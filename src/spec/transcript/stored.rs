//! A file's contents, as a transcript's settings hold them.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::text;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a file is a text, or `{ base64 = \"...\" }`")]
pub enum Stored {
    Text(String),
    Binary { base64: String },
}

impl Stored {
    /// As text only where that loses no byte, however the transcript is saved.
    pub fn of(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(text) if text::is_plain(bytes) && !text.contains(['\r', '\u{feff}']) => {
                Self::Text(text.to_owned())
            }
            _ => Self::Binary { base64: STANDARD.encode(bytes) },
        }
    }

    /// The error says what is wrong with the base64.
    pub fn bytes(&self) -> Result<Arc<[u8]>, String> {
        match self {
            Self::Text(text) => Ok(text.as_bytes().into()),
            Self::Binary { base64 } => STANDARD
                .decode(base64.split_whitespace().collect::<String>())
                .map(Arc::from)
                .map_err(|error| format!("this is not base64: {error}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_text_is_stored_as_text_and_no_byte_is_lost() {
        assert_eq!(Stored::of("año\n".as_bytes()), Stored::Text("año\n".into()));
        for bytes in [&b"\xff\xd8"[..], b"a\r\n", b"A\0\0\0", b"\x01\x02", b"\xef\xbb\xbfa"] {
            let stored = Stored::of(bytes);
            assert!(matches!(stored, Stored::Binary { .. }) && *stored.bytes().unwrap() == *bytes);
        }
    }
}
