//! What every page shares: the frame, the stylesheet, escaping and the content security policy.

use base64::Engine;
use minijinja::value::{Serde, Value};
use minijinja::{AutoEscape, Environment, escape_formatter};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::diff::side_by_side;
use crate::model::Diff;
use crate::text;

const SHARED_TEMPLATES: [(&str, &str); 3] = [
    ("base.html", include_str!("base.html")),
    ("evidence.html", include_str!("evidence.html")),
    ("report.html", include_str!("report.html")),
];

/// A self-contained page, ready to be filled in any number of times.
///
/// Every value is escaped and has its control characters drawn. Only the page's own stylesheet and
/// script are allowed to act, so templates cannot use `style="…"` or `onclick="…"`.
pub struct Page {
    templates: Environment<'static>,
    policy: String,
}

impl Page {
    /// A page that is opened as a file. `template` extends `base.html`; `style` and `script` are
    /// added to the shared ones.
    pub fn new(template: &'static str, style: &str, script: &str) -> Self {
        Self::allowing("form-action 'none'", template, style, script)
    }

    /// A page that may also send requests to the server that it came from.
    pub fn served(template: &'static str, style: &str, script: &str) -> Self {
        Self::allowing("form-action 'self'; connect-src 'self'", template, style, script)
    }

    fn allowing(requests: &str, template: &'static str, style: &str, script: &str) -> Self {
        // Browsers hash the text after reading CR LF as LF, and a checkout may have either.
        let style = [include_str!("base.css"), style].concat().replace('\r', "");
        let script = [include_str!("base.js"), script].concat().replace('\r', "");
        let policy = format!(
            "default-src 'none'; style-src '{}'; script-src '{}'; img-src data:; base-uri 'none'; {requests}",
            hash(&style),
            hash(&script),
        );
        let mut templates = environment();
        for (name, source) in SHARED_TEMPLATES.into_iter().chain([("page", template)]) {
            templates.add_template(name, source).expect("a built-in template is well formed");
        }
        for (name, text) in [("style", style), ("script", script), ("policy", policy.clone())] {
            templates.add_global(format!("page_{name}"), Value::from_safe_string(text));
        }
        Self { templates, policy }
    }

    pub fn render(&self, context: impl Serialize) -> String {
        self.templates
            .get_template("page")
            .and_then(|template| template.render(Serde(context)))
            .expect("a built-in template fits its context")
    }

    /// The content security policy that the page states.
    pub fn policy(&self) -> &str {
        &self.policy
    }
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_formatter(|out, state, value| match value.as_str() {
        // The library's own escaping also hides each `/`, in every address and score.
        Some(text) if !value.is_safe() => {
            let escaped = text::between_tags(text).replace('"', "&quot;").replace('\'', "&#x27;");
            escape_formatter(out, state, &Value::from_safe_string(escaped))
        }
        _ if value.is_none() => Ok(()),
        _ => escape_formatter(out, state, value),
    });
    environment.add_filter("counted", |count: usize, noun: &str| text::counted(count, noun));
    environment
        .add_filter("side_by_side", |diff: Serde<Diff>| Value::from(Serde(side_by_side(&diff))));
    environment
}

fn hash(text: &str) -> String {
    format!("sha256-{}", base64::engine::general_purpose::STANDARD.encode(Sha256::digest(text)))
}
