//! Finds one program of a lab among a submission's files.

use crate::build::demerits;
use crate::model::{File, Language, path};
use crate::spec::Spec;
use crate::submission::Submission;

pub enum Found {
    /// The path of the file that holds `main`.
    File(String),
    /// The files in the program's own folder.
    Folder(Submission),
}

/// The file that holds one program's `main`, where that is known, and the files that its build may use.
/// There are none where the program is missing.
pub fn pick(
    spec: &Spec,
    all: &Submission,
    supplied: &[File],
    name: Option<&str>,
) -> (Option<String>, Submission) {
    let find = |name| find(all, supplied, name, &spec.languages);
    let programs = spec.programs();
    let main = match name.map(find) {
        Some(Some(Found::Folder(own))) => return (None, own),
        Some(Some(Found::File(path))) => Some(path),
        Some(None) if programs.len() > 1 => return (None, Submission { files: Vec::new() }),
        // A spec's only program may have any name.
        Some(None) | None => None,
    };
    let is_whole = |other: &&str| {
        spec.parts().any(|(.., part)| part.program.as_deref() == Some(other) && part.needs_main())
    };
    let mut files = all.files.clone();
    let others = programs.into_iter().flatten().filter(|it| Some(*it) != name);
    for other in others.filter(is_whole).filter_map(find) {
        match other {
            Found::File(path) if main.as_ref() != Some(&path) && !is_used(all, &path) => {
                files.retain(|file| file.path != path)
            }
            Found::Folder(own) if name.is_none() => {
                files.retain(|file| own.files.iter().all(|it| it.path != file.path))
            }
            _ => {}
        }
    }
    let has_source = files.iter().any(|file| Language::of_path(&file.path).is_some());
    (main, if has_source { Submission { files } } else { all.clone() })
}

/// Whether another file may include it, declare its functions or build it.
fn is_used(all: &Submission, program: &str) -> bool {
    let signs = [format!("{}\"", path::name(program)), format!("mod {};", path::stem(program))];
    all.files.iter().filter(|file| file.path != program).any(|file| {
        (crate::syntax::is_header(&file.path) && path::stem(&file.path) == path::stem(program))
            || path::name(&file.path).to_lowercase().contains("make")
            || signs.iter().any(|sign| memchr::memmem::find(&file.bytes, sign.as_bytes()).is_some())
    })
}

/// `name` is a file's name, with or without its folder or its extension, or else a folder's.
pub fn find(
    submission: &Submission,
    supplied: &[File],
    name: &str,
    languages: &[Language],
) -> Option<Found> {
    let is_source =
        |file: &&File| Language::of_path(&file.path).is_some_and(|it| languages.contains(&it));
    let sources = || submission.files.iter().chain(supplied).filter(is_source);
    let ranked = sources().filter_map(|file| {
        Some((demerits(path::folder(&file.path)), likeness(&file.path, name)?, file))
    });
    if let Some((.., file)) =
        ranked.min_by_key(|(doubt, likeness, file)| (*doubt, *likeness, file.path.len()))
    {
        return Some(Found::File(file.path.clone()));
    }
    let is_named =
        |folder: &&str| ends_with(&folder.to_lowercase(), &without_extension(name).to_lowercase());
    let folders = sources().filter_map(|file| path::folders(&file.path).find(is_named));
    let folder = format!("{}/", folders.min_by_key(|folder| (demerits(folder), folder.len()))?);
    let files = submission.files.iter().filter(|file| file.path.starts_with(&folder));
    Some(Found::Folder(Submission { files: files.cloned().collect() }))
}

/// How far a path is from the name, if it could be meant. The least is the nearest.
fn likeness(file: &str, name: &str) -> Option<usize> {
    let (lower, wanted) = (file.to_lowercase(), name.to_lowercase());
    let (stem, wanted_stem) = (without_extension(&lower), without_extension(&wanted));
    // A browser or an LMS numbers a second copy: `ex2 (1).c`, `ex2-1.c`.
    let numbered = stem.trim_end_matches(')').trim_end_matches(|c: char| c.is_ascii_digit());
    let original = numbered.strip_suffix('(').map(str::trim_end).or(numbered.strip_suffix('-'));
    let fits = [
        ends_with(file, name),
        ends_with(&lower, &wanted),
        ends_with(stem, wanted_stem),
        original.is_some_and(|original| ends_with(original, wanted_stem)),
        // An LMS may drop the folders.
        !file.contains('/') && lower == path::name(&wanted),
    ];
    fits.iter().position(|fits| *fits)
}

fn without_extension(file: &str) -> &str {
    Language::of_path(file).and(file.rsplit_once('.')).map_or(file, |(stem, _)| stem)
}

/// By whole parts of the path.
fn ends_with(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|before| before.is_empty() || before.ends_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_found_under_the_names_that_students_give_it() {
        for (paths, found) in [
            ("ex1.c old/ex2.c lab/ex2.c", "lab/ex2.c"),
            ("EX2.C ex22.c", "EX2.C"),
            ("ex2.cpp ex2-1.c", "ex2.cpp"),
            ("ex2(1).c hex2.c", "ex2(1).c"),
            ("ex1/main.c ex2/main.c ex2/a.h", "ex2/main.c ex2/a.h"),
            ("ex21.c ex2.txt", ""),
        ] {
            let file = |path: &str| File::new(path, "");
            let submission = Submission { files: paths.split(' ').map(file).collect() };
            let told = match find(&submission, &[], "ex2.c", &[Language::C, Language::Cpp]) {
                Some(Found::File(path)) => path,
                Some(Found::Folder(own)) => {
                    Vec::from_iter(own.files.into_iter().map(|it| it.path)).join(" ")
                }
                None => String::new(),
            };
            assert_eq!(told, found, "{paths}");
        }
    }
}
