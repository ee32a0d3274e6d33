//! Finds the pieces that chance puts down, such as food, in several versions of one screen.
//! A wildcard over their rows would hide the player too.

/// Those characters, and the rows of each version with them put where the first version has them.
pub fn gather(versions: &[&str]) -> (Vec<char>, Vec<Vec<String>>) {
    let Some(first) = versions.first() else { return Default::default() };
    let count = |screen: &str, character: char| match character {
        ' ' => usize::MAX,
        _ => screen.matches(character).count(),
    };
    let is_piece = |character: char| {
        let mut words = first.split(|other: char| !other.is_alphabetic());
        !character.is_ascii_digit()
            && !words.any(|word| word.contains(character) && word.chars().any(|it| it != character))
            && versions.iter().all(|other| count(other, character) == count(first, character))
    };
    // Of two characters that take turns in a cell, the commoner is the floor.
    let cells = versions.iter().flat_map(|other| paired(first, other));
    let cells = cells.filter(|row| !has_other_number(row)).flatten();
    let rarer = cells
        .filter(|(a, b)| a != b)
        .map(|(a, b)| if count(first, a) < count(first, b) { a } else { b });
    let mut pieces: Vec<char> = rarer.collect();
    pieces.sort_unstable();
    pieces.dedup();
    pieces.retain(|character| is_piece(*character));

    let put_back =
        |(own, other)| if pieces.contains(&own) || pieces.contains(&other) { own } else { other };
    let row = |cells: Vec<(char, char)>| {
        let is_kept = has_other_number(&cells);
        let cells = cells.into_iter().map(|pair| if is_kept { pair.1 } else { put_back(pair) });
        cells.collect::<String>().trim_end_matches(' ').to_owned()
    };
    let rows = versions.iter().map(|other| paired(first, other).map(row).collect()).collect();
    (pieces, rows)
}

/// A longer number moves all that follows it in its row.
fn has_other_number(row: &[(char, char)]) -> bool {
    row.iter().any(|(a, b)| a != b && (a.is_ascii_digit() || b.is_ascii_digit()))
}

/// The characters of two screens, row by row, with blanks where one is shorter.
fn paired<'a>(a: &'a str, b: &'a str) -> impl Iterator<Item = Vec<(char, char)>> {
    let height = a.lines().count().max(b.lines().count());
    let rows = |screen: &'a str| screen.lines().chain(std::iter::repeat(""));
    rows(a).zip(rows(b)).take(height).map(|(a, b)| {
        let width = a.chars().count().max(b.chars().count());
        let cells = |row: &'a str| row.chars().chain(std::iter::repeat(' '));
        cells(a).zip(cells(b)).take(width).collect()
    })
}
