//! Precompiled standard headers, which are most of what a student's C++ costs to compile.
//!
//! A file gets one only if it includes every header in it anyway, before any code or macro of its
//! own. Standard headers may come in any order and twice, so nothing changes about what compiles.

use std::collections::BTreeSet;
use std::path::Path;

use crate::build::cache::{self, Cache, Entry};
use crate::build::project::{FileId, Target, Tree, system};
use crate::build::toolchain::Compiler;
use crate::build::workspace::Workspace;

const HEADER: &str = "standard.h";
const COMPILED: &str = "standard.h.gch";
/// Making one costs about as much as it saves over a near fit in this many files.
const WISHES_FOR_EXACT_FIT: u64 = 8;
/// Headers that add next to nothing once `<iostream>` is there.
const WITHIN_IOSTREAM: [&str; 4] = ["string", "istream", "ostream", "stdexcept"];
const MOST_HEADERS_FOLLOWED: usize = 16;

/// A set of the headers in `system::SLOW`, one bit for each.
type Headers = u64;

pub struct Precompiled(Entry);

impl Precompiled {
    /// The fullest one that fits the file, made now if that is worth it.
    pub fn find(compiler: &Compiler, flags: &[String], tree: &Tree, file: FileId) -> Option<Self> {
        // These could change what a standard header's name means.
        if flags.iter().any(|flag| flag.starts_with("-I") || flag.starts_with("-i")) {
            return None;
        }
        let wanted = wanted(tree, file);
        let cache = (wanted != 0).then(Cache::open)??;
        let family = cache::key("header", &(&compiler.identity, flags, system::SLOW)) + "-";
        let key = |headers: Headers| format!("{family}{headers:x}");
        let keys = cache.keys();
        let stored = keys
            .iter()
            .filter_map(|key| Headers::from_str_radix(key.strip_prefix(&family)?, 16).ok());
        let fullest = stored
            .filter(|headers| headers & !wanted == 0)
            .max_by_key(|headers| (headers.count_ones(), *headers));
        let found = fullest.and_then(|headers| cache.get(&key(headers)));
        if fullest == Some(wanted) && found.is_some() {
            return found.map(Self);
        }
        let claim =
            cache.claim(&key(wanted), if found.is_some() { WISHES_FOR_EXACT_FIT } else { 1 });
        let made = claim.as_ref().and_then(|_| make(compiler, flags, wanted));
        let made =
            made.and_then(|workspace| cache.put(&key(wanted), &workspace.path(Workspace::SOURCE)));
        made.or(found).map(Self)
    }

    pub fn flags(&self, compiler: &Compiler) -> Vec<String> {
        let place = |name| self.folder().join(name).display().to_string();
        if compiler.facts.is_clang {
            vec!["-include-pch".into(), place(COMPILED)]
        } else {
            vec!["-include".into(), place(HEADER)]
        }
    }

    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    pub fn discard(self) {
        self.0.discard();
    }
}

fn slow() -> impl Iterator<Item = (Headers, &'static str)> {
    system::SLOW.split_ascii_whitespace().enumerate().map(|(index, name)| (1 << index, name))
}

fn wanted(tree: &Tree, file: FileId) -> Headers {
    let mut names = BTreeSet::new();
    leading_headers(tree, file, &mut Vec::new(), &mut names);
    if names.contains("iostream") {
        names.retain(|name| !WITHIN_IOSTREAM.contains(name));
    }
    slow().filter(|(_, name)| names.contains(name)).map(|(bit, _)| bit).sum()
}

/// Collects the standard headers that come before anything else, in the student's headers too. Says
/// whether nothing else has come yet.
fn leading_headers<'a>(
    tree: &'a Tree,
    file: FileId,
    seen: &mut Vec<FileId>,
    names: &mut BTreeSet<&'a str>,
) -> bool {
    if seen.contains(&file) || seen.len() == MOST_HEADERS_FOLLOWED {
        return false;
    }
    seen.push(file);
    let code = tree.code(file);
    let all_lead = code.includes().all(|(include, target)| match target {
        _ if !include.leading => false,
        Target::System(name) => {
            names.insert(name);
            true
        }
        Target::Exact(header) | Target::Meant(header) => {
            leading_headers(tree, *header, seen, names)
        }
        Target::Unknown => false,
    });
    all_lead && !code.outline.has_body
}

/// Compiles the headers in a workspace that no student's file has been in.
fn make(compiler: &Compiler, flags: &[String], headers: Headers) -> Option<Workspace> {
    let workspace = Workspace::new().ok()?;
    let included = || slow().filter(|(bit, _)| headers & bit != 0).map(|(_, name)| name);
    let text: String = included().map(|name| format!("#include <{name}>\n")).collect();
    workspace.write(&format!("{}/{HEADER}", Workspace::SOURCE), text.as_bytes()).ok()?;
    let mut args: Vec<_> = flags.iter().map(String::as_str).collect();
    args.extend(["-o", COMPILED, "-x", "c++-header"]);
    if compiler.facts.is_clang {
        // Clang would later look for the file that it compiled, and the workspace will be gone.
        args.extend(included().flat_map(|name| ["-include", name]).chain(["/dev/null"]));
    } else {
        args.push(HEADER);
    }
    workspace.run(&compiler.tool(&workspace, args)).ok()?.succeeded().then_some(workspace)
}
