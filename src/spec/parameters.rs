//! The settings that a spec lets its user change.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::model::{Document, Error, Result, suggestion};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    /// It gives the parameter its type too.
    pub default: Value,
    /// What the parameter does.
    #[serde(default)]
    pub help: String,
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// The texts that are allowed. Any, if left out.
    #[serde(default)]
    pub choices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true, false, a whole number or text")]
pub enum Value {
    Switch(bool),
    Number(i64),
    Text(String),
}

impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

impl Parameter {
    /// The value, or what the parameter takes instead.
    fn read(&self, text: &str) -> Result<Value, String> {
        match self.default {
            Value::Switch(_) => text
                .to_lowercase()
                .parse()
                .map(Value::Switch)
                .map_err(|_| "true or false".to_owned()),
            Value::Number(_) => {
                let allowed = self.min.unwrap_or(i64::MIN)..=self.max.unwrap_or(i64::MAX);
                text.parse()
                    .ok()
                    .filter(|number| allowed.contains(number))
                    .map(Value::Number)
                    .ok_or_else(|| {
                        let from = self.min.map(|min| format!(" from {min}")).unwrap_or_default();
                        let to = self.max.map(|max| format!(" up to {max}")).unwrap_or_default();
                        format!("a whole number{from}{to}")
                    })
            }
            Value::Text(_)
                if self.choices.is_empty() || self.choices.iter().any(|choice| choice == text) =>
            {
                Ok(Value::Text(text.to_owned()))
            }
            Value::Text(_) => Err(format!("one of: {}", self.choices.join(", "))),
        }
    }
}

/// Every parameter's value, after the `NAME=VALUE` settings.
pub fn resolve(
    manifest: &Document,
    declared: &BTreeMap<String, Spanned<Parameter>>,
    settings: &[String],
) -> Result<BTreeMap<String, Value>> {
    let mut values = BTreeMap::new();
    for (name, parameter) in declared {
        let value = parameter.get_ref().read(&parameter.get_ref().default.to_string());
        let mistake = |takes| {
            manifest.mistake(parameter.span(), format!("the default of `{name}` must be {takes}"))
        };
        values.insert(name.clone(), value.map_err(mistake)?);
    }
    for setting in settings {
        let refuse = |reason: String| Error::Usage(format!("--set {setting}: {reason}"));
        let (name, text) =
            setting.split_once('=').ok_or_else(|| refuse("write it as NAME=VALUE".to_owned()))?;
        let name = name.trim();
        let parameter = declared.get(name).ok_or_else(|| {
            let known = declared.keys().map(String::as_str);
            refuse(format!("the spec has no parameter `{name}`; {}", suggestion(name, known)))
        })?;
        let value = parameter
            .get_ref()
            .read(text.trim())
            .map_err(|takes| refuse(format!("`{name}` takes {takes}")))?;
        values.insert(name.to_owned(), value);
    }
    Ok(values)
}
