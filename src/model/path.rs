//! Paths inside a submission: relative text, with `/` between the parts.

use unicode_normalization::UnicodeNormalization;

use super::Reason;

const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 1024;
const MOST_FOLDERS: usize = 40;

/// The plain form of a path from outside, provided that it stays below its root. Accents are
/// composed, because macOS stores them apart from their letters.
pub fn confined(path: &str) -> Result<String, Reason> {
    let parts: Vec<_> = parts(path).collect();
    if is_absolute(path) || parts.contains(&"..") {
        return Err(Reason::PathLeadsOut);
    }
    if parts.len() > MOST_FOLDERS + 1 {
        return Err(Reason::DeepPath(MOST_FOLDERS));
    }
    let plain: String = parts.join("/").nfc().collect();
    let overlong = plain.len() > LONGEST_PATH || plain.split('/').any(|p| p.len() > LONGEST_NAME);
    if overlong || plain.contains('\0') { Err(Reason::BadName) } else { Ok(plain) }
}

/// Where `relative` leads from `folder`, unless that is outside the root.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    if is_absolute(relative) {
        return None;
    }
    let mut reached: Vec<_> = parts(folder).collect();
    for part in parts(relative) {
        if part == ".." {
            reached.pop()?;
        } else {
            reached.push(part);
        }
    }
    Some(reached.join("/"))
}

/// The way from `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    let shared = parts(folder).zip(parts(path)).take_while(|(a, b)| a == b).count();
    let way_up = parts(folder).skip(shared).map(|_| "..");
    way_up.chain(parts(path).skip(shared)).collect::<Vec<_>>().join("/")
}

/// How far apart two files are: the folders to climb out of, then the folders to enter.
pub fn distance(from: &str, to: &str) -> (usize, usize) {
    let (from, to) = (folder(from), folder(to));
    let shared = parts(from).zip(parts(to)).take_while(|(a, b)| a == b).count();
    (parts(from).count() - shared, parts(to).count() - shared)
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

/// Empty at the top.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders around a path, from the innermost to the top.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn stem(path: &str) -> &str {
    name(path).rsplit_once('.').map_or(name(path), |(stem, _)| stem)
}

/// In lower case, and empty where there is none.
pub fn extension(path: &str) -> String {
    name(path).rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

/// Whether a file's name keeps it within the run's folder.
pub fn stays_inside(name: &str) -> bool {
    name.split('/').all(|part| !part.is_empty() && part != "..")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_could_leave_its_root_is_refused() {
        for path in ["../a", "a/../../b", "/etc/a", r"C:\a", r"a\..\..\b", r"\\host\a"] {
            assert_eq!(confined(path), Err(Reason::PathLeadsOut), "{path}");
        }
    }

    #[test]
    fn separators_and_accents_get_one_form() {
        assert_eq!(confined(".\\Jose\u{301}//a..b.c").unwrap(), "Jos\u{e9}/a..b.c");
    }

    #[test]
    fn resolving_undoes_relative() {
        assert_eq!(relative("game/src", "game/include/a.h"), "../include/a.h");
        assert_eq!(resolve("game/src", "../include/a.h").unwrap(), "game/include/a.h");
        assert_eq!(resolve("game", "../../a.h"), None);
    }
}
