//! Pairs the lines of an answer with printed ones, in any order. No I/O.

use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};

use super::line;
use crate::spec::transcript::Matching;

/// Pairing lines up by trial costs the product of their counts.
const MOST_TRIALS: usize = 4_000_000;

/// The lines of each side that have no partner in the other.
pub fn unpaired(mut sides: [Vec<&str>; 2], matching: Matching) -> [Vec<&str>; 2] {
    let plain = |line| line::plain(line, matching);
    sides.iter_mut().for_each(|side| side.sort_by_cached_key(|line| plain(line)));
    let [mut wanted, mut shown] = sides.each_ref().map(|side| side.iter().copied().peekable());
    let (mut missing, mut extra) = (Vec::new(), VecDeque::new());
    while let Some((a, b)) = wanted.peek().zip(shown.peek()) {
        match plain(a).cmp(&plain(b)) {
            Ordering::Less => missing.extend(wanted.next()),
            Ordering::Greater => extra.extend(shown.next()),
            Ordering::Equal => drop((wanted.next(), shown.next())),
        }
    }
    missing.extend(wanted);
    extra.extend(shown);
    if matching.has_tolerance() {
        let fits = |line: &str, other: &str| line::difference(line, other, matching).is_none();
        // Both are sorted, so in long lists a line's partner is near its own place.
        let reach = (MOST_TRIALS / missing.len().max(1)).max(1);
        missing.retain(|line| {
            let partner = extra.iter().take(reach).position(|other| fits(line, other));
            partner.and_then(|at| extra.remove(at)).is_none()
        });
        if !missing.is_empty() && missing.len() == extra.len() && can_all_pair(&sides, fits) {
            return Default::default();
        }
    }
    [missing, extra.into()]
}

/// A line may have taken the only partner that another is near enough to. So where a line finds none
/// free, those who hold its partners look for others.
fn can_all_pair([wanted, shown]: &[Vec<&str>; 2], fits: impl Fn(&str, &str) -> bool) -> bool {
    let (mut holders, mut trials) = (vec![None; shown.len()], 0..MOST_TRIALS);
    (0..wanted.len()).all(|newcomer| {
        // For each printed line that was reached, the one whose holder would move to it.
        let mut movers = HashMap::new();
        let mut seekers = VecDeque::from([(newcomer, None)]);
        while let Some((seeker, held)) = seekers.pop_front() {
            for (mut at, _) in (seeker..shown.len()).chain(0..seeker).zip(&mut trials) {
                if movers.contains_key(&at) || !fits(wanted[seeker], shown[at]) {
                    continue;
                }
                movers.insert(at, held);
                if let Some(holder) = holders[at] {
                    seekers.push_back((holder, Some(at)));
                    continue;
                }
                while let Some(left) = movers[&at] {
                    (holders[at], at) = (holders[left], left);
                }
                holders[at] = Some(newcomer);
                return true;
            }
        }
        false
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        /// Numbers on a line pair up if, and only if, they do in the order of their size.
        #[test]
        fn lines_within_the_tolerance_pair_up_whenever_they_can(
            pairs in prop::collection::vec((998..1003, -2..=2), 1..6),
        ) {
            let mut numbers: [Vec<i32>; 2] =
                [0, 1].map(|share| pairs.iter().map(|(at, off)| at + share * off).collect());
            let written = |number: &i32| format!("{:.2}", f64::from(*number) / 100.0);
            let lines = numbers.each_ref().map(|side| Vec::from_iter(side.iter().map(written)));
            let sides = lines.each_ref().map(|side| side.iter().map(String::as_str).collect());
            let near = Matching { tolerance: Some(0.011), ..Matching::default() };
            numbers.iter_mut().for_each(|side| side.sort_unstable());
            let can = numbers[0].iter().zip(&numbers[1]).all(|(a, b)| (a - b).abs() <= 1);
            prop_assert_eq!(unpaired(sides, near)[0].is_empty(), can);
        }
    }
}
