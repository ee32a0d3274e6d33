//! What a path says about a file that is probably not the program to grade.

use crate::model::path;
use crate::submission::archive;
use crate::text::listed;

const TESTS: &str = "test tests testing tester unittest unittests gtest googletest doctest prueba \
    pruebas teste testes bench benches benchmark benchmarks";
const OLD: &str = "old older orig original previous prev backup backups bak bkp copy copia copie \
    kopie draft drafts scratch temp tmp unused deprecated legacy viejo antiguo respaldo 副本";
const NOT_OWN: &str = "example examples sample samples demo demos starter starting skeleton \
    template vendor external ejemplo";

/// How many signs the path gives of a test, an old version, an example or a packed copy.
pub fn demerits(file: &str) -> usize {
    let packed = file.split('/').filter(|part| archive::has_archive_name(part)).count();
    let is_sign = |word: &&String| [TESTS, OLD, NOT_OWN].iter().any(|list| listed(list, word));
    packed
        + usize::from(path::name(file) == "build.rs")
        + words(file).iter().filter(is_sign).count()
}

pub fn is_test(file: &str) -> bool {
    words(file).iter().any(|word| listed(TESTS, word))
}

/// `src/myTests2.cpp` has the words `src`, `my`, `tests` and `cpp`.
fn words(path: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for character in path.chars() {
        if !character.is_alphabetic() || (after_lower && character.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase().filter(|c| c.is_alphabetic()));
        after_lower = character.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::demerits;

    #[test]
    fn only_whole_words_count_against_a_path() {
        for path in ["tests/a.c", "BoardTest.cpp", "main_old2.c", "main - Copy.c", "a.zip/main.c"] {
            assert_eq!(demerits(path), 1, "{path}");
        }
        for path in ["latest/main.c", "Goldberg/contest.cpp", "src/folder.rs"] {
            assert_eq!(demerits(path), 0, "{path}");
        }
    }
}
