//! What a student sent, and the submission that it makes.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::regex;
use serde::{Deserialize, Serialize};

use crate::model::{File, Language, Reason, Result, path};
use crate::spec::Spec;
use crate::submission::Submission;
use crate::syntax::is_code;
use crate::syntax::lexer::{self, Kind};
use crate::text;

/// Two files that share this part of their lines are versions of one file, whatever their names.
const ALIKE: f64 = 0.6;
/// More loose files than this are a whole project, and not mends to one.
const MOST_MENDED: usize = 50;
const MOST_PROGRAMS: usize = 50;

/// As it was sent, so that a page can offer it again.
#[derive(Default, Serialize, Deserialize)]
pub struct Work {
    #[serde(with = "in_base64")]
    pub files: Vec<File>,
    pub pasted: String,
    /// The files were chosen after the text was last changed.
    #[serde(default)]
    pub files_are_newer: bool,
}

pub struct Gathered {
    pub submission: Submission,
    /// The file that holds `main`, where it is one that the student added last.
    pub main: Option<String>,
    /// Each says which of two versions is checked.
    pub notices: Vec<String>,
    is_lab: bool,
}

/// The names of a lab's programs, and none where the assignment is one program.
pub fn lab_programs(spec: &Spec) -> Vec<&str> {
    let all = spec.programs();
    if all.len() > 1 { all.into_iter().flatten().collect() } else { Vec::new() }
}

impl Work {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.pasted.is_empty()
    }

    /// A file that comes by itself, or is pasted, takes the place of its old version in a folder or
    /// an archive. `limit` bounds what was sent, and three times that what it unpacks to.
    pub fn gather(&self, languages: &[Language], is_lab: bool, limit: u64) -> Result<Gathered> {
        // One request cannot send more, but files that are added to kept ones can add up to it.
        if self.files.iter().map(|file| file.bytes.len() as u64).sum::<u64>() > 2 * limit {
            return Err(Reason::TooLarge(limit).about("the upload").into());
        }
        let submission = Submission::from_files_within(self.files.clone(), Some(3 * limit))?;
        let mut gathered = Gathered { submission, main: None, notices: Vec::new(), is_lab };
        let sent: HashSet<_> = self.files.iter().flat_map(|f| path::confined(&f.path)).collect();
        gathered.prefer_loose(|file| !file.path.contains('/') && sent.contains(&file.path));
        if !self.pasted.is_empty() {
            gathered.add_pasted(&self.pasted, languages, self.files_are_newer);
        }
        gathered.main.take_if(|_| is_lab);
        gathered.submission.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(gathered)
    }
}

impl Gathered {
    /// The files that hold a `main`, among which a student may have to choose.
    pub fn programs(&self, languages: &[Language]) -> Vec<String> {
        let is_program = |file: &&File| {
            !self.is_lab
                && Language::of_path(&file.path)
                    .is_some_and(|language| languages.contains(&language))
                && path::name(&file.path) != "build.rs"
                && defines_main(file)
        };
        let programs = self.submission.files.iter().filter(is_program);
        programs.take(MOST_PROGRAMS).map(|file| file.path.clone()).collect()
    }

    fn prefer_loose(&mut self, is_loose: impl Fn(&File) -> bool) {
        let (loose, packed): (Vec<_>, Vec<_>) =
            self.submission.files.iter().cloned().partition(is_loose);
        // Folders without a program in them are parts of the one that the loose files make.
        if loose.is_empty() || loose.len() > MOST_MENDED || !packed.iter().any(defines_main) {
            return;
        }
        self.submission.files = packed;
        let mut others = Vec::new();
        for file in loose {
            if !self.replace_old_version(&file, &format!("The file {} that you added", file.path)) {
                others.push(file);
            }
        }
        match self.main.as_deref().map(path::folder) {
            // A new header belongs beside the mended file that includes it.
            Some(folder) => {
                others.iter_mut().for_each(|file| file.path = path::join(folder, &file.path));
            }
            None => {
                let programs: Vec<_> = others.iter().filter(|file| defines_main(file)).collect();
                if let [only] = programs[..] {
                    self.main = Some(only.path.clone());
                }
            }
        }
        self.submission.files.extend(others);
    }

    fn add_pasted(&mut self, text: &str, languages: &[Language], is_older: bool) {
        let extension = extension_for(text, languages);
        let alone = self.submission.files.is_empty();
        let file =
            File::new(format!("{}.{extension}", if alone { "main" } else { "pasted" }), text);
        if is_older && defines_main(&file) && self.submission.files.iter().any(defines_main) {
            let notice = "The files that you chose were checked in place of the text that you had pasted before.";
            return self.notices.push(notice.into());
        }
        if self.replace_old_version(&file, "The text that you pasted") {
            return;
        }
        if !alone {
            self.notices.push(format!("The text that you pasted was added as {}.", file.path));
            self.main = defines_main(&file).then(|| file.path.clone()).or(self.main.take());
        }
        self.submission.files.retain(|other| other.path != file.path);
        self.submission.files.push(file);
    }

    /// Says whether there was one: a file of the same name, or else one with much the same lines.
    fn replace_old_version(&mut self, new: &File, what: &str) -> bool {
        let (name, new_lines) = (plain_name(&new.path), lines(new).collect::<HashSet<_>>());
        let is_lab = self.is_lab;
        let closeness = |old: &File| {
            let is_namesake = plain_name(&old.path) == name;
            let own: HashSet<_> = lines(old).collect();
            let shared = own.intersection(&new_lines).count() as f64;
            let likeness = shared / own.len().max(new_lines.len()).max(1) as f64;
            // The exercises of a lab are often copies of one another.
            let is_alike = likeness >= ALIKE && is_code(&new.path) && is_code(&old.path) && !is_lab;
            let is_version = is_namesake || is_alike;
            is_version.then_some(likeness + f64::from(u8::from(is_namesake)))
        };
        let files = &mut self.submission.files;
        let closeness: Vec<_> = files.iter().map(closeness).collect();
        let Some(best) = closeness.iter().flatten().copied().reduce(f64::max) else { return false };
        // A folder and a zip of it hold one old version twice.
        for (old, _) in files.iter_mut().zip(closeness).filter(|(_, close)| *close == Some(best)) {
            if old.bytes != new.bytes {
                self.notices.push(format!("{what} was checked in place of {}.", old.path));
                old.bytes = new.bytes.clone();
            }
            if defines_main(old) {
                self.main = Some(old.path.clone());
            }
        }
        true
    }
}

/// Without what a browser or a file manager adds to a second copy: `main (1).c`, `main - Copy.c`.
fn plain_name(file: &str) -> String {
    let copy = regex!(r"( ?\(\d+\)|( -)? copy( \d+)?)+$");
    format!("{}.{}", copy.replace(&path::stem(file).to_lowercase(), ""), path::extension(file))
}

/// Those that say more than a brace does.
fn lines(file: &File) -> impl Iterator<Item = &[u8]> {
    file.bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| line.len() > 3)
}

fn defines_main(file: &File) -> bool {
    let Some(language) = Language::of_path(&file.path) else { return false };
    let text = text::decode(&file.bytes);
    let tokens: Vec<_> = lexer::code_tokens(&text, language).map(|token| token.text).collect();
    tokens.windows(3).any(|words| matches!(words, ["int" | "void" | "auto" | "fn", "main", "("]))
}

pub fn extension_for(text: &str, accepted: &[Language]) -> &'static str {
    match language_of(text, accepted) {
        Language::C => "c",
        Language::Cpp => "cpp",
        Language::Rust => "rs",
    }
}

/// The one of the assignment's languages that a text is most likely written in.
fn language_of(text: &str, accepted: &[Language]) -> Language {
    use Language::{C, Cpp, Rust};
    let tokens: Vec<_> = lexer::code_tokens(text, Cpp).collect();
    let is_rust = tokens.windows(2).any(|pair| pair[0].text == "fn" && pair[1].kind == Kind::Word);
    let is_cpp = tokens.iter().any(|token| match token.kind {
        Kind::Header => !token.inside().ends_with(".h"),
        _ => matches!(token.text, "::" | "namespace" | "template" | "public" | "nullptr"),
    });
    let likeliest = match (is_rust, is_cpp) {
        (true, _) => [Rust, Cpp, C],
        (_, true) => [Cpp, C, Rust],
        _ => [C, Cpp, Rust],
    };
    likeliest.into_iter().find(|language| accepted.contains(language)).unwrap_or(likeliest[0])
}

mod in_base64 {
    use serde::{Deserializer, Serializer, de};

    use super::{Deserialize, Engine, File, STANDARD};

    pub fn serialize<S: Serializer>(files: &[File], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(files.iter().map(|file| (&file.path, STANDARD.encode(&file.bytes))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(stored: D) -> Result<Vec<File>, D::Error> {
        let file = |(path, text): (String, String)| {
            let bytes = STANDARD.decode(text).map_err(<D::Error as de::Error>::custom)?;
            Ok(File { path, bytes: bytes.into() })
        };
        Vec::<(String, String)>::deserialize(stored)?.into_iter().map(file).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str =
        "#include <stdio.h>\nint main(void) {\nint age;\nint year;\nputs(\"old\");\n}";
    const ALL: [Language; 3] = [Language::C, Language::Cpp, Language::Rust];

    /// Each file that is checked, with a star where it is new, and the program's file.
    fn checked(files: &[(&str, &str)], pasted: &str) -> (Vec<String>, Option<String>) {
        let files = files.iter().map(|(path, text)| File::new(*path, text)).collect();
        let work = Work { files, pasted: pasted.into(), files_are_newer: false };
        let Gathered { submission, main, .. } = work.gather(&ALL, false, 1 << 20).unwrap();
        let star = |file: &File| if text::decode(&file.bytes).contains("new") { "*" } else { "" };
        (submission.files.iter().map(|file| format!("{}{}", file.path, star(file))).collect(), main)
    }

    #[test]
    fn a_mended_file_takes_the_place_of_its_old_version() {
        let (mended, rewritten) = (OLD.replace("old", "new"), "int main() { /* new */ }");
        for (name, text) in [("main.c", rewritten), ("Main (2).c", rewritten), ("fixed.c", &mended)]
        {
            let found = checked(&[(name, text), ("lab/main.c", OLD), ("lab/a.h", "")], "");
            assert_eq!(found.0, ["lab/a.h", "lab/main.c*"], "{name}");
            assert_eq!(found.1.unwrap(), "lab/main.c");
        }
        let found = checked(&[("lab/main.c", OLD), ("lab/src/a.h", "old"), ("a.h", "new")], "");
        assert_eq!(found.0, ["lab/main.c", "lab/src/a.h*"]);
        assert_eq!(checked(&[("game.c", OLD)], &mended).0, ["game.c*"]);
        assert_eq!(checked(&[("game.c", OLD)], rewritten).1.unwrap(), "pasted.c");
    }

    #[test]
    fn new_files_join_the_mended_program_and_a_new_program_comes_first() {
        let mended = OLD.replace("old", "new");
        let found = checked(&[("main.c", &mended), ("b.h", "new"), ("lab/main.c", OLD)], "");
        assert_eq!(found.0, ["lab/b.h*", "lab/main.c*"]);
        let found = checked(&[("second.c", "int main() {}"), ("lab/main.c", OLD)], "");
        assert_eq!(found.1.unwrap(), "second.c");
    }

    #[test]
    fn the_parts_of_one_project_all_stay() {
        let files = [("a.h", "new"), ("lib/a.h", "old"), ("main.c", OLD)];
        assert_eq!(checked(&files, "").0, ["a.h*", "lib/a.h", "main.c"]);
    }

    #[test]
    fn pasted_text_is_named_by_its_language() {
        for (text, name) in [
            (OLD, "main.c"),
            ("#include <iostream>\nint main() {}", "main.cpp"),
            ("#include <bits/stdc++.h>\nusing namespace std;", "main.cpp"),
            ("use std::io;\nfn main() {}", "main.rs"),
        ] {
            assert_eq!(checked(&[], text).0, [name]);
        }
        assert_eq!(language_of(OLD, &[Language::Rust, Language::Cpp]), Language::Cpp);
    }
}
