//! The model's answers as a file, which a packed spec has in place of the model.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::judge::cases::{Answer, Answered};
use crate::model::{File, Result};
use crate::spec::{STORED_ANSWERS, Spec};

#[derive(Serialize, Deserialize)]
pub struct StoredAnswers {
    format: i64,
    /// Of the generated inputs.
    pub seed: u64,
    answers: BTreeMap<String, Stored>,
}

/// Bytes are in Base64.
#[derive(Serialize, Deserialize)]
struct Stored {
    output: String,
    exit: i32,
    files: Vec<String>,
}

impl StoredAnswers {
    pub fn new(seed: u64, answers: impl Iterator<Item = (String, Arc<Answer>)>) -> Self {
        let store = |answer: &Answer| Stored {
            output: STANDARD.encode(&answer.output),
            exit: answer.exit,
            files: answer.files.iter().map(|bytes| STANDARD.encode(bytes)).collect(),
        };
        Self { format: 1, seed, answers: answers.map(|(key, it)| (key, store(&it))).collect() }
    }

    /// Those of a spec that has them, and no model.
    pub fn of(spec: &Spec) -> Result<Option<Self>> {
        let Some(document) = spec.document(STORED_ANSWERS).filter(|_| spec.model().is_none())
        else {
            return Ok(None);
        };
        let stored: Self = serde_json::from_str(&document.text).map_err(|error| {
            document.mistake_on(error.line(), "this file is damaged").help("pack the spec again")
        })?;
        document.require_format(stored.format, 0..0)?;
        Ok(Some(stored))
    }

    pub fn get(&self, key: &str) -> Answered {
        let bytes = |text: &String| STANDARD.decode(text).ok().map(Arc::from);
        let read = |stored: &Stored| {
            let files = stored.files.iter().map(bytes).collect::<Option<_>>()?;
            Some(Arc::new(Answer { output: bytes(&stored.output)?, exit: stored.exit, files }))
        };
        let missing = || format!("{STORED_ANSWERS} holds only those that `pack` saw.");
        self.answers.get(key).and_then(read).ok_or_else(missing)
    }

    /// Nothing, where there are no answers.
    pub fn file(&self) -> Option<File> {
        let json = serde_json::to_vec_pretty(self).ok().filter(|_| !self.answers.is_empty())?;
        Some(File::new(STORED_ANSWERS, json))
    }
}
