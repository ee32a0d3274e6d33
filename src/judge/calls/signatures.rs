//! The signatures that a spec wants, read from its supplied headers, its model and its starter code.

use std::collections::BTreeSet;

use crate::model::{File, Language};
use crate::spec::calls::{self, Framework};
use crate::syntax::is_header;
use crate::syntax::items::{self, Shape};
use crate::text::{self, enumerated, harmless, shorten};

const MOST_SHOWN: usize = 4;

#[derive(Default)]
pub struct Signatures(Vec<Signature>);

struct Signature {
    name: String,
    class: Option<String>,
    text: String,
}

impl Signatures {
    /// Of the files that declare a function, the first gives its signatures.
    pub fn read(files: &[File], language: Language) -> Self {
        let (mut all, dialect) = (Vec::<Signature>::new(), language.max(Language::Cpp));
        let fits = |file: &&File| match Language::of_path(&file.path) {
            Some(its) => its.max(Language::Cpp) == dialect,
            None => {
                dialect == Language::Cpp
                    && is_header(&file.path)
                    && Framework::of_header(&file.path).is_none()
            }
        };
        for file in files.iter().filter(fits) {
            let (text, earlier) = (text::decode(&file.bytes), all.len());
            let mut items = items::of(&text, dialect);
            items.retain(|item| {
                matches!(item.shape, Shape::Function | Shape::Prototype) && !item.is_main()
            });
            for item in &items {
                let is_same =
                    |known: &Signature| (&known.name, &known.class) == (&item.name, &item.class);
                let is_known = all[..earlier].iter().any(is_same);
                // A definition only repeats its prototype.
                let is_declared = item.shape == Shape::Function
                    && items.iter().any(|it| {
                        it.shape == Shape::Prototype
                            && (&it.name, &it.class) == (&item.name, &item.class)
                    });
                if !is_known && !is_declared {
                    let text = item.signature(&text, dialect);
                    let (name, class) = (item.name.clone(), item.class.clone());
                    all.push(Signature { name, class, text });
                }
            }
        }
        Self(all)
    }

    pub fn free_functions(&self) -> BTreeSet<&str> {
        self.0.iter().filter(|it| it.class.is_none()).map(|it| &it.name[..]).collect()
    }

    /// A sentence that gives the signatures of `area` or `Stack::pop`, or nothing.
    pub fn of_name(&self, name: &str) -> String {
        let (class, name) = crate::syntax::facts::split_name(name);
        let fits = |it: &&Signature| {
            it.name == name && (it.class.is_none() || it.class.as_deref() == class)
        };
        sentence(self.0.iter().filter(fits))
    }

    /// The same for the functions in some code, or for those of them that a compiler's message names.
    pub fn of_code(&self, code: &str, message: &str) -> String {
        let used = calls::words(code, Language::Cpp);
        let named: Vec<_> = message.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let candidates = || self.0.iter().filter(|it| used.contains(&it.name[..]));
        let is_named =
            |it: &&Signature| named.contains(&&it.name[..]) && it.class.as_ref() != Some(&it.name);
        match candidates().any(|it| is_named(&it)) {
            true => sentence(candidates().filter(is_named)),
            false => sentence(candidates()),
        }
    }
}

fn sentence<'a>(signatures: impl Iterator<Item = &'a Signature>) -> String {
    let quoted = |it: &Signature| format!("`{}`", harmless(&shorten(&it.text, 200)));
    match &signatures.take(MOST_SHOWN).map(quoted).collect::<Vec<_>>()[..] {
        [] => String::new(),
        [only] => format!(" The signature wanted is {only}."),
        several => format!(" The signatures wanted are {}.", enumerated(several)),
    }
}
