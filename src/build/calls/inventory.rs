//! What a submission defines, and in which file.

use std::collections::BTreeSet;

use super::OURS;
use crate::build::Request;
use crate::build::project::{FileId, Origin, Project, Tree, names, units};
use crate::model::{File, Language, Result, path};
use crate::spec::calls::{self, Call, Framework};
use crate::syntax::items::{self, Item, Shape};
use crate::syntax::{is_header, lexer};

pub struct Inventory<'a> {
    pub tree: &'a Tree,
    /// The student's.
    pub language: Language,
    pub files: Vec<Listing<'a>>,
    /// Those that the spec allows.
    pub crates: Vec<String>,
    preferred: Option<FileId>,
}

/// One file of code.
pub struct Listing<'a> {
    pub id: FileId,
    pub path: &'a str,
    pub text: &'a str,
    pub items: Vec<Item>,
    /// As against a header.
    pub is_source: bool,
    pub is_own: bool,
}

impl Listing<'_> {
    /// How surely this is the file to include for a name. The least is the surest.
    fn claim(&self, name: &str) -> Option<u8> {
        let claim = |item: &Item| match (item.shape, &item.class) {
            (Shape::Function, Some(class)) => (class == name).then_some(0),
            _ if item.class.is_some() || !item.is_named(name) || item.is_main() => None,
            (Shape::Function, _) => Some(0),
            (Shape::Type | Shape::Variable, _) => Some(1),
            (Shape::Prototype, _) => Some(2),
            (Shape::Module | Shape::Import, _) => None,
        };
        self.items.iter().filter_map(claim).min()
    }

    pub fn declares(&self, name: &str) -> bool {
        self.claim(name).is_some()
    }

    fn types(&self) -> impl Iterator<Item = &str> {
        let types = self.items.iter().filter(|it| it.shape == Shape::Type && it.body.is_some());
        types
            .flat_map(|it| it.alias.iter().chain([&it.name]))
            .map(|it| &it[..])
            .filter(|it| !it.is_empty())
    }
}

impl<'a> Inventory<'a> {
    /// The submission around an empty driver, so that it need not hold one clear program.
    pub fn project(request: Request) -> Result<Project> {
        let extension = match request.languages.first() {
            Some(Language::Rust) => "rs",
            Some(Language::Cpp) => "cpp",
            _ => "c",
        };
        let driver = File { path: format!("{OURS}empty.{extension}"), bytes: Default::default() };
        let supplied = [request.supplied, std::slice::from_ref(&driver)].concat();
        Project::new(Request { supplied: &supplied, main: Some(&driver.path), ..request })
    }

    pub fn new(project: &'a Project, request: Request) -> Self {
        let tree = &project.tree;
        let preferred = request.main.and_then(|main| tree.find(main));
        let is_own = |file: &FileId| tree[*file].origin == Origin::Student;
        let accepted = |file: &FileId| tree[*file].language.filter(|it| request.accepts(*it));
        let likeliest = (tree.files().filter(is_own).filter(|file| accepted(file).is_some()))
            .min_by_key(|file| (Some(*file) != preferred, names::demerits(&tree[*file].path)));
        let of_headers = if request.accepts(Language::Cpp) { Language::Cpp } else { Language::C };
        let language = likeliest.as_ref().and_then(accepted).unwrap_or(of_headers);
        let is_code = |file: &FileId| {
            let node = &tree[*file];
            (node.language.is_some() || is_header(&node.path))
                && tree.is_rust(*file) == (language == Language::Rust)
                && *file != project.entry
        };
        let listing = |id| {
            let (path, text) = (&tree[id].path[..], &tree.code(id).text[..]);
            let is_source = tree[id].language.is_some();
            let items = items::of(text, language.max(Language::Cpp));
            Listing { id, path, text, items, is_source, is_own: is_own(&id) }
        };
        let files = tree.closure(tree.files().filter(is_code)).into_iter();
        let files =
            files.filter(|file| Framework::of_header(path::name(&tree[*file].path)).is_none());
        let crates = request.settings.crates.clone();
        Self { tree, language, files: files.map(listing).collect(), crates, preferred }
    }

    /// The language that its files are read as. C is read as C++.
    pub fn dialect(&self) -> Language {
        self.language.max(Language::Cpp)
    }

    /// The student's code, without old copies and other programs.
    pub fn own_files(&self) -> BTreeSet<FileId> {
        let own = || self.files.iter().filter(|file| file.is_own);
        let least = own().map(|file| names::demerits(file.path)).min();
        let roots = match self.preferred {
            Some(file) if self.language == Language::Rust => units::likely(self.tree, file),
            Some(file) => vec![file],
            None => {
                own().filter(|it| Some(names::demerits(it.path)) == least).map(|it| it.id).collect()
            }
        };
        self.tree.closure(roots)
    }

    /// These files and all that they include.
    pub fn reach(&self, roots: &[&Listing]) -> impl Iterator<Item = &Listing<'a>> + use<'_, 'a> {
        let reached = self.tree.closure(roots.iter().map(|file| file.id));
        self.files.iter().filter(move |file| reached.contains(&file.id))
    }

    /// A function that the call needs, and that nothing here can be a definition of.
    pub fn absent(&self, call: &Call, expected: &BTreeSet<&str>) -> Option<String> {
        let text = call.text();
        let tokens: Vec<_> = lexer::code_tokens(&text, self.dialect()).collect();
        let is_called = |name: &str| {
            (0..tokens.len()).filter(|at| tokens[*at].text == name).all(|at| {
                tokens.get(at + 1).is_some_and(|next| next.text == "(")
                    && (at == 0 || !matches!(tokens[at - 1].text, "." | "->" | "::" | "fn"))
            })
        };
        let may_define = |file: &Listing, name: &str| {
            let only_uses = |item: &Item, at| match item.shape {
                Shape::Function => item.body.as_ref().is_some_and(|body| body.contains(at)),
                Shape::Prototype => {
                    item.name == name
                        && item.span.contains(at)
                        && file.text[item.span.clone()].trim_end_matches([';', ' ']).ends_with(')')
                }
                _ => false,
            };
            let mentions =
                lexer::code_tokens(file.text, self.dialect()).filter(|it| it.text == name);
            let starts: Vec<_> = mentions.map(|token| token.start).collect();
            starts.iter().any(|at| !file.items.iter().any(|item| only_uses(item, at)))
        };
        let mut needed = tokens.iter().map(|token| token.text).filter(|it| expected.contains(it));
        needed
            .find(|name| is_called(name) && !self.files.iter().any(|file| may_define(file, name)))
            .map(str::to_owned)
    }

    /// The file that has the best claim to each name in the calls. Functions choose first, and a name
    /// that their files declare needs no other.
    pub fn definers(&self, calls: &[&Call]) -> Vec<&Listing<'a>> {
        let text: String = calls.iter().map(|call| call.text()).collect();
        let setups: String = calls.iter().flat_map(|call| [&call.setup, "\n"]).collect();
        let (words, locals) =
            (calls::words(&text, self.dialect()), calls::words(&setups, self.dialect()));
        let mut claims = Vec::new();
        for word in &words {
            let is_local = |file: &Listing| {
                locals.contains(word)
                    && file.items.iter().any(|it| it.shape == Shape::Variable && it.name == *word)
            };
            let claimants = self.files.iter().filter(|file| !is_local(file));
            let best = claimants.filter_map(|file| Some((file.claim(word)?, file))).min_by_key(
                |(claim, file)| {
                    let known = words.iter().filter(|word| file.declares(word)).count();
                    let doubt =
                        (Some(file.id) != self.preferred, file.is_own, names::demerits(file.path));
                    (
                        *claim,
                        doubt,
                        self.tree[file.id].main_is_aside,
                        !file.is_source,
                        std::cmp::Reverse(known),
                        file.path.len(),
                    )
                },
            );
            claims.extend(best.map(|(claim, file)| (claim, *word, file)));
        }
        claims.sort_by_key(|(claim, ..)| *claim);
        let mut chosen: Vec<&Listing> = Vec::new();
        for (claim, word, file) in claims {
            let serves =
                |other: &Listing| other.id == file.id || (claim > 0 && other.declares(word));
            if !self.reach(&chosen).any(serves) {
                chosen.push(file);
            }
        }
        chosen
    }

    /// The files that a driver in C or C++ includes, in order. Including a definition lets the compiler
    /// check its signature, and reaches static functions, templates and classes that have no header.
    pub fn homes(&self, calls: &[&Call]) -> Vec<&Listing<'a>> {
        if self.language == Language::Rust {
            return Vec::new();
        }
        let includes = |outer: &Listing, inner: &Listing| {
            outer.id != inner.id && self.tree.closure([outer.id]).contains(&inner.id)
        };
        // A template's header may include its own source file.
        let through_header = |file| {
            let mut headers = self.files.iter().filter(|header| !header.is_source);
            headers.find(|header| includes(header, file) && file.is_source).unwrap_or(file)
        };
        let mut files: Vec<_> = self.definers(calls).into_iter().map(through_header).collect();
        let text: String = calls.iter().map(|call| call.text()).collect();
        let words = calls::words(&text, Language::Cpp);
        files.extend(self.files.iter().filter(|file| {
            let is_for_cpp = path::extension(file.path) != "h";
            let is_usable = !is_for_cpp || self.language == Language::Cpp;
            let is_needed = || !calls::words(file.text, Language::Cpp).is_disjoint(&words);
            !file.is_own && !file.is_source && is_usable && is_needed()
        }));
        files.sort_by_key(|file| (file.is_own, file.is_own != file.is_source, file.id));
        files.dedup_by_key(|file| file.id);
        // A student may have copied a header's types in place of including it.
        let own: Vec<_> = files.iter().copied().filter(|file| file.is_own).collect();
        let own = self.reach(&own).filter(|file| file.is_own);
        let own_types: BTreeSet<_> = own.flat_map(Listing::types).collect();
        files.retain(|file| file.is_own || !file.types().any(|name| own_types.contains(name)));
        while let Some(inner) =
            files.iter().position(|inner| files.iter().any(|it| includes(it, inner)))
        {
            files.remove(inner);
        }
        files
    }
}
