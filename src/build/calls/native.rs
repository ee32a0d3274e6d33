//! Writes a driver in C or C++.

use super::draft::{self, Draft, Owner};
use super::inventory::Listing;
use super::salvage::Salvage;
use super::{FENCE, OURS, RECORD, Suite, frameworks};
use crate::build::native::standard;
use crate::build::project::Target as Included;
use crate::model::{Language, path};
use crate::spec::calls::{self, Call, Probe, Target, Throws, Value};
use crate::syntax::items::{Item, Shape};
use crate::syntax::lexer::{self, Kind};
use crate::text::listed;

const PRELUDE: [(&str, &str); 3] = [
    ("calls.h", include_str!("prelude/calls.h")),
    ("values.h", include_str!("prelude/values.h")),
    ("values.hpp", include_str!("prelude/values.hpp")),
];
/// Standard names that a call may use with or without `std::`, by their header.
const LIBRARY: [(&str, &str); 14] = [
    ("string", "string to_string"),
    ("vector", "vector"),
    ("map", "map multimap"),
    ("set", "set multiset"),
    ("unordered_map", "unordered_map"),
    ("unordered_set", "unordered_set"),
    ("deque", "deque"),
    ("list", "list"),
    ("queue", "queue priority_queue"),
    ("stack", "stack"),
    ("utility", "pair make_pair"),
    ("iostream", "cin cout cerr endl"),
    ("sstream", "stringstream istringstream ostringstream"),
    (
        "stdexcept",
        "logic_error invalid_argument domain_error length_error out_of_range \
                   runtime_error range_error overflow_error underflow_error",
    ),
];
const FLUSH: &str = "static void ttygrade_flush_streams(void) {
#if defined _GLIBCXX_IOSTREAM || defined _LIBCPP_IOSTREAM
std::cout.flush();
#endif
}";
/// In C, a call that does not fit its function is only warned of.
const STRICT_CALLS: &str = "#ifndef __cplusplus
#pragma GCC diagnostic error \"-Wimplicit-function-declaration\"
#pragma GCC diagnostic error \"-Wint-conversion\"
#pragma GCC diagnostic error \"-Wincompatible-pointer-types\"
#endif";

pub fn draft(salvage: &Salvage) -> Draft {
    let mut draft = match salvage.suite {
        Suite::Calls(_) => of_calls(salvage),
        Suite::File(file) => frameworks::draft(salvage, file),
    };
    for (symbol, number) in &salvage.stubs {
        let (head, body) =
            (format!("void {OURS}stub_{number}(void)"), draft::trap(*number, Language::C));
        draft.write(Owner::Driver, &format!("{head} __asm__({symbol:?});\n{head} {body}"));
    }
    let (entry, text) = (draft.entry.clone(), std::mem::take(&mut draft.text));
    draft.supply(&entry, &text);
    draft
}

fn of_calls(salvage: &Salvage) -> Draft {
    let (inventory, numbered) = (salvage.inventory, salvage.calls());
    let homes = inventory.homes(&numbered.iter().map(|(_, call)| *call).collect::<Vec<_>>());
    let reached: Vec<_> = inventory.reach(&homes).collect();
    let languages = reached.iter().filter(|it| it.is_own).map(|it| inventory.tree[it.id].language);
    let language = languages.flatten().max().unwrap_or(inventory.language);
    let mut draft =
        Draft::new(&format!("{OURS}calls.{}", if language == Language::C { "c" } else { "cpp" }));
    draft.cuts = salvage.cuts();
    for header in reached.iter().filter(|file| needs_guard(file)) {
        let guard = (header.text.len()..header.text.len(), "\n#pragma once\n".to_owned());
        draft.cuts.entry(header.path.to_owned()).or_default().push(guard);
    }
    PRELUDE.iter().for_each(|(name, text)| draft.supply(&format!("{OURS}{name}"), text));

    // A precompiled header serves only what comes first.
    for home in homes.iter().filter(|home| home.is_own && language == Language::Cpp).take(1) {
        let leading =
            inventory.tree.code(home.id).includes().take_while(|(include, _)| include.leading);
        for (_, target) in leading {
            if let Included::System(name) = target
                && !name.contains('.')
            {
                draft.write(Owner::Driver, &format!("#include <{name}>"));
            }
        }
    }
    let mut opening = format!(
        "#define TTYGRADE_RECORD {RECORD:?}\n#define TTYGRADE_FENCE {FENCE:?}\n#include \"{OURS}calls.h\""
    );
    opening.extend(homes.iter().map(|home| format!("\n#include \"{}\"", home.path)));
    draft.write(Owner::Driver, &opening);
    let library = library_names(salvage, &reached, language);
    for (header, _) in library.iter().filter(|_| salvage.has_extras) {
        draft.write(Owner::Extras, &format!("#include <{header}>"));
    }
    draft.write(Owner::Driver, FLUSH);
    draft.write(Owner::Extras, &structs(salvage, &reached));
    draft.write(Owner::Driver, STRICT_CALLS);
    let mut main = "signed main(signed ttygrade_count, char **ttygrade_words) {\n\
                    switch (ttygrade_start(ttygrade_words)) {\n"
        .to_owned();
    let usings: String = library.iter().flat_map(|(_, using)| using).map(|it| &it[..]).collect();
    let usings = if salvage.has_extras { &usings[..] } else { "" };
    for (number, call) in numbered {
        let function =
            format!("static void {OURS}call_{number}(void) {{ {usings}{{\n{}}} }}", body(call));
        draft.write(Owner::Call(number), &function);
        main += &format!("case {number}: {OURS}call_{number}(); break;\n");
    }
    draft.write(Owner::Driver, &(main + "}\nttygrade_finish();\nreturn 0;\n}"));
    draft
}

/// Two source files may each include it, and now they are one.
fn needs_guard(file: &Listing) -> bool {
    !file.is_source
        && path::extension(file.path).starts_with('h')
        && !file.items.is_empty()
        && !file.text.contains("#ifndef")
}

/// The standard headers that the calls need, each with any `using` that goes with it. The model may
/// include what the student does not.
fn library_names(
    salvage: &Salvage,
    reached: &[&Listing],
    language: Language,
) -> Vec<(&'static str, Option<String>)> {
    let mut words = salvage.words();
    words.retain(|word| !reached.iter().any(|file| file.declares(word)));
    let header = |word: &String| match LIBRARY.iter().find(|(_, names)| listed(names, word)) {
        Some((header, _)) if language == Language::Cpp => {
            Some((*header, Some(format!("using std::{word}; "))))
        }
        _ if listed("NULL size_t", word) => Some(("stddef.h", None)),
        _ => standard::header_for(word, language).map(|header| (header, None)),
    };
    let prints_itself =
        reached.iter().flat_map(|file| &file.items).any(|it| it.name == "operator<<");
    words.iter().filter_map(header).chain(prints_itself.then_some(("sstream", None))).collect()
}

/// Lets the driver print the program's plain structs, field by field.
fn structs(salvage: &Salvage, reached: &[&Listing]) -> String {
    let (mut names, mut declarations, mut definitions) =
        (String::new(), String::new(), String::new());
    let items = reached.iter().flat_map(|file| file.items.iter().map(move |item| (*file, item)));
    let usable =
        items.filter(|(file, item)| salvage.has_extras && !salvage.is_touched(file.path, item));
    for (number, (name, fields)) in
        usable.filter_map(|(file, it)| plain_struct(file, it)).enumerate()
    {
        let field =
            |(at, name)| format!("TTYGRADE_FIELD({:?}, {name}) ", if at == 0 { "[" } else { ", " });
        let fields: String = fields.into_iter().enumerate().map(field).collect();
        names += &format!(" X(s{number})");
        declarations += &format!("TTYGRADE_DECLARE(s{number}, {name})\n");
        definitions += &format!("TTYGRADE_STRUCT(s{number}, {fields})\n");
    }
    format!("#define TTYGRADE_STRUCTS(X){names}\n{declarations}{definitions}")
}

/// The type's name and its fields, where all of them are public and of a usual kind.
fn plain_struct<'a>(file: &Listing<'a>, item: &Item) -> Option<(String, Vec<&'a str>)> {
    let is_outermost = item.shape == Shape::Type && item.class.is_none() && item.modules.is_empty();
    let body = item.body.clone().filter(|_| is_outermost)?;
    let head = item.signature(file.text, Language::Cpp);
    let name = match (head.trim_start_matches("typedef "), &item.alias) {
        ("struct", Some(alias)) => alias.clone(),
        (named, _) => (named == format!("struct {}", item.name)).then(|| named.to_owned())?,
    };
    if lexer::code_tokens(&file.text[body.clone()], Language::Cpp)
        .any(|it| listed("private protected", it.text))
    {
        return None;
    }
    let mut fields = Vec::new();
    for member in file.items.iter().filter(|member| body.contains(&member.span.start)) {
        let tokens: Vec<_> =
            lexer::code_tokens(&file.text[member.span.clone()], Language::Cpp).collect();
        let has = |texts: &str| tokens.iter().any(|token| listed(texts, token.text));
        match member.shape {
            Shape::Variable if has("static friend") => {}
            Shape::Variable
                if has(":")
                    || tokens.windows(2).any(|it| (it[0].text, it[1].text) == ("[", "]")) =>
            {
                return None;
            }
            Shape::Variable if has("<") => {
                fields.extend(tokens.iter().find(|it| it.text == member.name).map(|it| it.text))
            }
            Shape::Variable => fields.extend(declared_names(&tokens)),
            Shape::Type if member.body.is_some() => return None,
            _ => {}
        }
    }
    (!fields.is_empty()).then_some((name, fields))
}

/// `x` and `y` in `int x = 0, y[2];`.
fn declared_names<'a>(tokens: &[lexer::Token<'a>]) -> Vec<&'a str> {
    let name = |declarator: &[lexer::Token<'a>]| {
        let before = declarator.iter().take_while(|token| !listed("= [ { ;", token.text));
        before.filter(|token| token.kind == Kind::Word).last().map(|token| token.text)
    };
    tokens.split(|token| token.text == ",").filter_map(name).collect()
}

fn body(call: &Call) -> String {
    // Its own line, in case it ends in a comment.
    let enclosed = |code: &str| format!("({code}\n)");
    let code = enclosed(&call.code);
    let (mut during, mut after) = (String::new(), String::new());
    for (number, probe) in call.probes.iter().enumerate() {
        match &probe.target {
            Target::Returned => during += &look_at(number, probe, &code),
            Target::Member(member) => {
                during.extend((number == 0).then(|| format!("TTYGRADE_KEEP({code})\n")));
                during += &look_at(number, probe, &enclosed(&format!("{OURS}result{member}")));
            }
            Target::After(value) => after += &look_at(number, probe, &enclosed(value)),
        }
    }
    if during.is_empty() {
        during = format!("(void){code};");
    }
    let caught =
        if let Throws::Named(name) = &call.throws { name } else { "ttygrade::NeverThrown" };
    let (setup, cleanup) = (&call.setup, call.cleanup.as_deref().unwrap_or_default());
    format!(
        "{setup}\n;\nttygrade_fence(1);\nTTYGRADE_TRY {{ {during} }} TTYGRADE_CATCH({caught})\n\
         ttygrade_fence(0);\n{after}{cleanup}\n;"
    )
}

/// A wanted value keeps its own type, so that 2.5 is not cut to fit a function that returns 2.
fn look_at(number: usize, probe: &Probe, value: &str) -> String {
    let wanted = probe.wanted.as_deref();
    let items = wanted.and_then(calls::list_items);
    let count = items.as_ref().map_or(-1, |items| items.len() as i64);
    let got = format!("TTYGRADE_GOT({number}, {count}, {value})\n");
    match wanted.filter(|wanted| Value::literal(wanted).is_none()) {
        None => got,
        Some(list) if items.is_some() => {
            format!(
                "{got}ttygrade_line(\"want\", {number}); {} TTYGRADE_SAY(\"\\n\");\n",
                shown(list)
            )
        }
        Some(wanted) => format!("TTYGRADE_BOTH({number}, {value}, ({wanted}\n))\n"),
    }
}

/// A list in braces has no type, so it is printed item by item.
fn shown(value: &str) -> String {
    match calls::list_items(value) {
        Some(items) => {
            let items: Vec<_> = items.into_iter().map(shown).collect();
            format!(
                "TTYGRADE_SAY(\"[\"); {} TTYGRADE_SAY(\"]\");",
                items.join(" TTYGRADE_SAY(\", \"); ")
            )
        }
        None => format!("TTYGRADE_SHOW(-1, ({value}\n));"),
    }
}
