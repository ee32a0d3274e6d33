//! A file of unit tests as a course already has it.

use std::ops::Range;

use super::Value;
use crate::model::{File, Language, path};
use crate::spec::files::Files;
use crate::syntax::items::{self, Item, Shape};
use crate::syntax::lexer::{self, Kind, Token};
use crate::syntax::outline::Outline;
use crate::text;

const BY_TITLE: &str = "TEST_CASE SCENARIO TEST_CASE_FIXTURE TEST_CASE_METHOD TEST_CASE_TEMPLATE \
                        SCENARIO_METHOD SCENARIO_TEMPLATE TEMPLATE_TEST_CASE TEMPLATE_LIST_TEST_CASE";
const BY_SUITE: &str = "TEST TEST_F TEST_P TYPED_TEST";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    Doctest,
    Catch2,
    Catch2Version3,
    GoogleTest,
    GoogleMock,
    Rust,
}

#[derive(Debug)]
pub struct TestFile {
    pub path: String,
    pub text: String,
    pub framework: Framework,
    /// The headers beside it that it includes, at any depth.
    pub headers: Vec<File>,
    pub tests: Vec<Test>,
}

#[derive(Debug)]
pub struct Test {
    /// Its title, `Suite.Name`, or its path in Rust.
    pub name: String,
    pub span: Range<usize>,
    /// Just after its opening brace.
    pub inside: usize,
    /// The string that is its title.
    pub title: Option<Range<usize>>,
    /// It passes by a panic whose message holds this.
    pub panics: Option<String>,
}

impl Framework {
    /// The one that a header belongs to.
    pub fn of_header(header: &str) -> Option<Self> {
        match path::name(header) {
            "doctest.h" => Some(Self::Doctest),
            "catch.hpp" => Some(Self::Catch2),
            "gtest.h" => Some(Self::GoogleTest),
            "gmock.h" => Some(Self::GoogleMock),
            _ => header.starts_with("catch2/").then_some(Self::Catch2Version3),
        }
    }

    /// The Debian package that has it.
    pub fn package(self) -> Option<&'static str> {
        match self {
            Self::Doctest => Some("doctest-dev"),
            Self::Catch2 => Some("catch2"),
            Self::Catch2Version3 => Some("libcatch2-dev"),
            Self::GoogleTest => Some("libgtest-dev"),
            Self::GoogleMock => Some("libgmock-dev"),
            Self::Rust => None,
        }
    }
}

impl TestFile {
    pub fn language(&self) -> Language {
        if self.framework == Framework::Rust { Language::Rust } else { Language::Cpp }
    }

    pub(super) fn read(files: &Files, path: &str) -> Result<Self, String> {
        let text = files.document(path).ok_or(format!("the spec has no file {path}"))?.text;
        let language = Language::of_path(path).unwrap_or(Language::Cpp);
        let (headers, framework) = match language {
            Language::Rust => (Vec::new(), Some(Framework::Rust)),
            _ => follow_includes(files, path),
        };
        let framework =
            framework.ok_or(format!("{path} includes none of doctest, Catch2 and GoogleTest"))?;
        let items = items::of(&text, language);
        if items.iter().any(|item| item.is_ragged) {
            return Err(format!("{path} lacks a brace or a semicolon"));
        }
        let tests: Vec<_> = items.iter().filter_map(|it| Test::of(it, &text, language)).collect();
        if tests.is_empty() {
            return Err(format!("{path} has no tests"));
        }
        Ok(Self { path: path.to_owned(), text, framework, headers, tests })
    }
}

/// The spec's headers that a test file needs, and the framework that any of them asks for.
fn follow_includes(files: &Files, start: &str) -> (Vec<File>, Option<Framework>) {
    let (mut headers, mut framework) = (Vec::<File>::new(), None);
    let mut waiting = vec![start.to_owned()];
    while let Some(here) = waiting.pop() {
        let text = files.document(&here).map(|file| file.text).unwrap_or_default();
        for include in Outline::of_c(&text).includes {
            let of_framework = Framework::of_header(&include.name);
            if framework != Some(Framework::GoogleMock) {
                framework = of_framework.or(framework);
            }
            // A model's header must not stand in for the student's.
            let beside = path::resolve(path::folder(&here), &include.name)
                .filter(|found| !found.starts_with("solutions/") && !found.starts_with("starter/"))
                .filter(|found| {
                    !found.starts_with("supplied/") && Language::of_path(found).is_none()
                });
            if let Some((path, bytes)) = beside.and_then(|it| files.contents.get_key_value(&it))
                && headers.iter().all(|known| known.path != *path)
            {
                headers.push(File { path: path.clone(), bytes: bytes.clone() });
                waiting.extend(of_framework.is_none().then(|| path.clone()));
            }
        }
    }
    (headers, framework)
}

impl Test {
    /// Nothing for an item that is no test, or one that its author has turned off.
    pub fn of(item: &Item, text: &str, language: Language) -> Option<Self> {
        let start = (item.shape == Shape::Function).then_some(item.span.start)?;
        let head: Vec<_> = lexer::code_tokens(&text[item.head()], language).collect();
        let has = |word: &str| head.iter().any(|token| token.text == word);
        let string = head.iter().find(|token| token.kind == Kind::Text);
        let test = |name| Self {
            name,
            span: item.span.clone(),
            inside: item.head().end + 1,
            title: None,
            panics: None,
        };
        let macro_name = item.name.trim_start_matches("DOCTEST_").trim_start_matches("CATCH_");
        if language == Language::Rust {
            let has_attribute =
                |name| head.windows(2).any(|pair| (pair[0].text, pair[1].text) == ("[", name));
            let path: Vec<_> = item.modules.iter().chain([&item.name]).cloned().collect();
            let panics =
                has_attribute("should_panic").then(|| string.map(unquoted).unwrap_or_default());
            (has_attribute("test") && !has_attribute("ignore"))
                .then(|| Self { panics, ..test(path.join("::")) })
        } else if text::listed(BY_TITLE, macro_name) {
            let title = string.filter(|_| !has("skip"))?;
            Some(Self {
                title: Some(start + title.start..start + title.end()),
                ..test(unquoted(title))
            })
        } else if let [.., suite, _, name, _] = head[..] {
            let name = format!("{}.{}", suite.text, name.text);
            (text::listed(BY_SUITE, macro_name) && !name.contains("DISABLED_")).then(|| test(name))
        } else {
            None
        }
    }
}

fn unquoted(string: &Token) -> String {
    match Value::literal(string.text) {
        Some(Value::Text(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
        _ => string.inside().to_owned(),
    }
}
