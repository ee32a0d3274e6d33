use super::*;
use crate::model::File;
use crate::submission::Submission;

/// Functions that differ with the seed, as two students' would. `§` marks the start of each name.
fn functions(seed: u64) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut statement = || {
        let [a, b, c] = [(); 3].map(|()| format!("§{}", random.char('a'..='e')));
        let (operator, number) = (["+", "-", "*", "<", "=="][random.usize(..5)], random.u8(..50));
        match random.u8(..3) {
            0 => format!("{a} = {b} {operator} {number};\n"),
            1 => format!("if ({a} {operator} {b}) «{c} += {number};»\n"),
            _ => format!("while ({a} {operator} {number}) «§show(\"¶\", {b}--, {c});»\n"),
        }
    };
    let mut function = |n| {
        format!("int §f{n}(int §a) {{\n{}}}\n", (0..10).map(|_| statement()).collect::<String>())
    };
    (0..4).map(&mut function).collect()
}

fn submission(text: &str) -> Submission {
    Submission { files: vec![File::new("main.c", text)] }
}

fn plain(functions: &[String]) -> Submission {
    submission(&functions.concat().replace(['§', '«', '»'], ""))
}

/// Renamed, reformatted, reordered, with new comments, braces and texts.
fn disguised(functions: &[String]) -> Submission {
    let reversed: String = functions.iter().rev().cloned().collect();
    let text = reversed
        .replace('§', "my_")
        .replace('«', "\n{ // mine\n")
        .replace('»', "}")
        .replace('¶', "other");
    submission(&text.replace(' ', "\t "))
}

fn pairs(class: &[Submission], starter: &Submission) -> Vec<(usize, usize, u8)> {
    let prints: Vec<_> = class.iter().map(Fingerprints::of).collect();
    let ranking = rank(&prints, &Fingerprints::of(starter));
    ranking.pairs.iter().map(|pair| (pair.first, pair.second, pair.percent)).collect()
}

fn class(size: u64) -> Vec<Submission> {
    (0..size).map(|seed| plain(&functions(seed))).collect()
}

#[test]
fn a_disguised_copy_is_first_and_a_copied_function_second() {
    let mut class = class(12);
    class.push(disguised(&functions(3)));
    class.push(plain(&[functions(99), functions(5)[..1].to_vec()].concat()));
    let [(3, 12, whole), (5, 13, part)] = pairs(&class, &submission(""))[..] else {
        panic!("other pairs")
    };
    assert!(whole >= 85 && (15..=35).contains(&part), "{whole} {part}");
}

#[test]
fn starter_code_is_left_out() {
    let class = [1, 2].map(|seed| plain(&[functions(0), functions(seed)].concat()));
    assert_eq!(pairs(&class, &submission("")).len(), 1);
    assert_eq!(pairs(&class, &plain(&functions(0))), []);
}

#[test]
fn what_most_of_the_class_has_is_left_out() {
    let with_holders = |holders| {
        let sharing =
            (0..holders).map(|seed| plain(&[functions(100 + seed), functions(50)].concat()));
        let class: Vec<_> = sharing.chain(class(10 - holders)).collect();
        pairs(&class, &submission("")).len()
    };
    assert_eq!((with_holders(5), with_holders(6)), (10, 0));
}

#[test]
fn every_member_of_a_large_ring_is_in_a_pair() {
    let mut class = class(120);
    class.iter_mut().step_by(3).for_each(|member| *member = plain(&functions(500)));
    let members =
        pairs(&class, &submission("")).into_iter().flat_map(|(first, second, _)| [first, second]);
    assert!(members.collect::<std::collections::BTreeSet<_>>().into_iter().eq((0..120).step_by(3)));
}

#[test]
fn a_stretch_is_found_where_each_student_has_it() {
    let copied = functions(5)[..1].to_vec();
    let sides = [[copied.clone(), functions(1)], [functions(2), copied]]
        .map(|parts| fingerprint::sources(&plain(&parts.concat())));
    let [stretch] = &stretches::stretches([&sides[0], &sides[1]], &[])[..] else {
        panic!("other stretches")
    };
    let [first, second] = stretch.sides.each_ref().map(|side| side.lines.clone());
    assert!(*first.start() <= 2 && (11..=14).contains(first.end()), "{first:?}");
    assert!((48..=50).contains(second.start()) && *second.end() >= 59, "{second:?}");
}

#[test]
fn the_page_keeps_students_text_as_text() {
    let hostile = submission(
        &functions(0).concat().replace(['§', '«', '»'], "").replace('¶', "</div><img src=x>"),
    );
    let class = [hostile.clone(), hostile];
    let ranking = rank(&class.each_ref().map(Fingerprints::of), &Fingerprints::default());
    let load = |student: usize| class.get(student).cloned();
    let html = page("Game", &ranking, &["<b>Ann".into(), "Bo".into()], load);
    assert!(
        html.contains("&lt;b&gt;Ann (100%) and Bo (100%)") && html.contains("&lt;img src=x&gt;")
    );
    assert!(!html.contains("<img") && !html.contains("<b>"));
}

#[test]
fn a_reformatted_copy_stays_level_with_its_original() {
    let text = functions(0).concat().replace(['§', '«', '»'], "");
    // Line n of the original becomes line 3n - 2.
    let pair = [submission(&text), submission(&text.replace('\n', "\n\n// mine\n"))];
    let [first, second] = pair.each_ref().map(fingerprint::sources);
    let found = stretches::stretches([&first, &second], &[]);
    let anchors = &found[0].anchors;
    assert!(anchors.len() > text.lines().count() / 2, "{anchors:?}");
    assert!(anchors.iter().all(|[original, copy]| *copy == 3 * original - 2), "{anchors:?}");
}
