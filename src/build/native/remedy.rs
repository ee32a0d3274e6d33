//! From the messages of gcc and clang to the repairs that could answer them.

use super::compile::Session;
use super::recipe::Recipe;
use super::{standard, windows};
use crate::build::diagnostics::{self, Diagnostic, Level};
use crate::build::explain::ENDLESS_INCLUDE;
use crate::build::project::{Edits, FileId, Project, edits, old_loops, system, units};
use crate::build::toolchain::Compiler;
use crate::model::{Language, Result};
use crate::syntax::lexer::Kind;
use crate::text;

/// Parts of the messages which say that a name is not known,
#[rustfmt::skip]
const UNKNOWN: [&str; 13] = [
    "not declared", "not been declared", "undeclared", "not a member of 'std", "does not name a",
    "unknown type", "no member named", "no template named", "no type named",
    "no matching function", "incomplete type", "undefined template", "implicit",
];
/// that a name has two meanings,
#[rustfmt::skip]
const CLASH: [&str; 7] = [
    "redeclared", "conflicting", "ambigu", "redefinition", "differ only", "follows non-static",
    "conflicts with",
];
/// that the code does what compilers for Windows allow,
#[rustfmt::skip]
const TOLERATED: [&str; 8] = [
    "extra qualification", "narrow", "loses precision", "loses information", "with no type",
    "requires a type specifier", "depend on a template parameter", "return-statement with no value",
];
/// and that it may be of an older C++.
const OUTDATED: [&str; 4] = ["C++17", "random_shuffle", "auto_ptr", "no matching function"];
/// C++98 let a stream pass for a pointer, and `'\0'` for a null one.
const ANCIENT: [&str; 4] =
    ["to 'bool'", "'operator=='", "'operator!='", "between pointer and integer"];
/// Xcode's <fstream> brings these along.
const MANIPULATORS: &str = "setw setprecision setfill setiosflags put_time quoted";
/// Words that hint at C++23.
const NEWEST: &str = "print println to_underlying expected contains";

#[derive(Clone, PartialEq, Eq)]
pub struct Setup {
    pub recipe: Recipe,
    pub edits: Edits,
}

/// The setup with every repair that a message in the log asks for by name.
pub fn named(project: &Project, file: FileId, setup: &Setup, log: &str) -> Setup {
    let (tree, files) = (&project.tree, project.tree.closure([file]));
    let includes = |header: &str| {
        let mut all = files.iter().flat_map(|file| tree.code(*file).includes());
        all.any(|(include, _)| include.name.eq_ignore_ascii_case(header))
    };
    let mut next = setup.clone();
    for diagnostic in diagnostics::parse(log).filter(|each| each.level != Level::Context) {
        next.recipe.stand_ins |= diagnostic.missing_header().is_some_and(windows::has_stand_in);
        for name in diagnostic.subjects() {
            if diagnostic.says(&UNKNOWN) {
                declare(project, &mut next.recipe, name, diagnostic.is_error());
                if text::listed(MANIPULATORS, name) && includes("fstream") {
                    next.recipe.headers.insert("iomanip");
                }
                next.edits.old_loops |=
                    includes("iostream.h") && old_loops::declares(tree, file, name);
            } else if diagnostic.is_error() && diagnostic.says(&CLASH) {
                next.edits.renamed.extend(standard::taken_here(name, next.recipe.language));
            }
        }
        // Borland's `random` takes a bound.
        if diagnostic.says(&["too many arguments", "no matching"]) && diagnostic.says(&["random"]) {
            next.recipe.names.extend(windows::name("random", &next.recipe));
        }
        if diagnostic.is_error()
            && diagnostic.says(&["time_point"])
            && diagnostic.says(&["system_clock"])
        {
            next.recipe.names.insert(windows::FINE_CLOCK);
        }
        // Without <algorithm>, `remove` is the function that deletes a file.
        if diagnostic.says(&["iterator'", "_iterator<"]) && diagnostic.says(&["to 'const char*'"]) {
            next.recipe.headers.insert("algorithm");
        }
    }
    if diagnostics::errors(log).any(|error| error.says(&["main' must return 'int'"])) {
        next.edits.void_main |=
            files.iter().any(|file| edits::wrap_void_main(tree, *file).is_some());
    }
    if diagnostics::errors(log).next().is_some() {
        for token in files.iter().flat_map(|file| tree.tokens(*file)) {
            next.edits.odd_spaces |= token.kind == Kind::OddSpace;
            next.recipe.names.extend(windows::keyword(token.text).filter(|_| !token.in_directive));
        }
    }
    let lacks_constructor =
        ["exception::exception(", "constructor for initialization", "functional-style cast"];
    if diagnostics::errors(log)
        .any(|error| error.says(&lacks_constructor) && error.says(&["exception"]))
        && files.iter().any(|file| !edits::exceptions_with_text(tree, *file).is_empty())
    {
        next.edits.exception_text = true;
        next.recipe.headers.insert("stdexcept");
    }
    next
}

/// Brings in an unknown name, where another compiler would have known it.
fn declare(project: &Project, recipe: &mut Recipe, name: &str, is_error: bool) {
    let header = standard::header_for(name, recipe.language)
        .filter(|_| is_error || standard::is_harmed_if_undeclared(name));
    let microsofts = windows::name(name, recipe);
    // C only warns of an undeclared function, which may yet be the student's own.
    if header.or(microsofts).is_some() && (is_error || !has_body(project, name)) {
        recipe.headers.extend(header);
        recipe.names.extend(microsofts);
    }
}

fn has_body(project: &Project, function: &str) -> bool {
    let tree = &project.tree;
    tree.closure(units::likely(tree, project.entry)).into_iter().any(|file| {
        let words: Vec<_> = tree.tokens(file).map(|token| token.text).collect();
        words.split(|word| *word == function).skip(1).any(|after| {
            after.first() == Some(&"(")
                && after.iter().skip_while(|word| **word != ")").nth(1) == Some(&"{")
        })
    })
}

/// Broader changes that could help, the likeliest first.
pub fn guesses(session: &Session, file: FileId, setup: &Setup, log: &str) -> Result<Vec<Setup>> {
    let (tree, request) = (&session.project.tree, session.request);
    let (Setup { recipe, edits }, files) = (setup, tree.closure([file]));
    let says = |phrases: &[&str]| diagnostics::errors(log).any(|error| error.says(phrases));
    let missing = diagnostics::errors(log).find_map(|error| error.missing_header());
    if says(&[ENDLESS_INCLUDE]) {
        return Ok(Vec::new());
    }
    let (mut recipes, mut standards) = (Vec::new(), Vec::new());
    if recipe.language == Language::C {
        // Compiling as C++ must be no way around the flags that the spec has for C.
        if request.accepts(Language::Cpp)
            && request.settings.c_flags.is_empty()
            && missing.is_none_or(system::is_header)
            && Compiler::of(request.settings, Language::Cpp).is_ok()
        {
            recipes.push(recipe.clone().into_cpp());
        }
        standards.push("gnu2x");
    } else {
        // Leniency would also let through errors that no compiler for Windows accepts.
        let would_slip =
            |error: Diagnostic| error.says(&["[-fpermissive]"]) && !error.says(&TOLERATED);
        if says(&TOLERATED) && !diagnostics::errors(log).any(would_slip) {
            recipes.push(Recipe { lenient: true, ..recipe.clone() });
        }
        standards.extend((says(&CLASH) || says(&OUTDATED)).then_some("gnu++14"));
        standards.extend((says(&CLASH) || says(&ANCIENT)).then_some("gnu++98"));
        standards.push("gnu++20");
        standards
            .extend(tree.mentions(&files, |word| text::listed(NEWEST, word)).then_some("gnu++2b"));
    }
    let is_fixed =
        request.settings.flags(recipe.language).iter().any(|flag| flag.starts_with("-std="));
    if missing.is_none()
        && !is_fixed
        && !Compiler::of(request.settings, recipe.language)?.fixes_standard()
    {
        recipes.extend(
            standards
                .into_iter()
                .map(|standard| Recipe { standard: Some(standard), ..recipe.clone() }),
        );
    }
    Ok(recipes.into_iter().map(|recipe| Setup { recipe, edits: edits.clone() }).collect())
}
