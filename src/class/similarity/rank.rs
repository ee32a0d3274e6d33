//! The most alike pairs of a class, found without comparing every pair.

use std::cmp::Reverse;

use super::fingerprint::{Fingerprints, SPARE_BITS};

/// Of those who hold one fingerprint, each is tallied with only this many on either side. That
/// keeps the work linear, and the members of a large ring of copies still find each other.
const NEIGHBOURS: usize = 8;
/// Each submission is compared in full with this many of its likeliest partners.
const PARTNERS: usize = 8;
/// Fewer shared fingerprints, about 50 tokens' worth, happen by chance.
const MIN_SHARED: usize = 12;
/// Added to a program's size when ranking, so that all of very little is not first.
const SIZE_DAMPING: usize = 30;
/// So few holders are never "most of the class".
const SMALL_GROUP: usize = 3;

const HOLDER_MASK: u64 = (1 << SPARE_BITS) - 1;

pub struct Ranking {
    /// Most alike first.
    pub pairs: Vec<Pair>,
    /// Fingerprints of the starter code and of what most of the class has, sorted.
    pub(super) ignored: Vec<u64>,
    /// The median, over submissions with code of their own, of the best `Pair::percent`.
    pub(super) typical_percent: u8,
}

/// Two submissions, as indices into the class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pair {
    pub first: usize,
    pub second: usize,
    /// How much of the smaller program's own code is in the other.
    pub percent: u8,
    /// The same for the first program, and for the second.
    pub(super) percents: [u8; 2],
    weight: usize,
}

pub fn rank(class: &[Fingerprints], starter: &Fingerprints) -> Ranking {
    let (index, ignored) = index(class, starter);
    // For each submission, where its fingerprints are in the index, which is in their own order.
    let mut entries = vec![Vec::new(); class.len()];
    for (at, entry) in index.iter().enumerate() {
        entries[holder(*entry)].push(at as u32);
    }

    let mut candidates = Vec::new();
    let mut tally = Tally::new(class.len());
    for (student, own) in entries.iter().enumerate() {
        for at in own.iter().map(|at| *at as usize) {
            let near = &index[at.saturating_sub(NEIGHBOURS)..index.len().min(at + NEIGHBOURS + 1)];
            let shares = |other: &&u64| print(**other) == print(index[at]) && **other != index[at];
            near.iter().filter(shares).for_each(|other| tally.add(holder(*other)));
        }
        candidates
            .extend(tally.take_leaders().map(|other| (student.min(other), student.max(other))));
    }
    candidates.sort_unstable();
    candidates.dedup();

    let prints = |student: usize| entries[student].iter().map(|at| print(index[*at as usize]));
    let compare = |(first, second): (usize, usize)| {
        let shared = count_shared(prints(first), prints(second));
        let sizes = [entries[first].len(), entries[second].len()];
        let percents = sizes.map(|size| (shared * 100 / size.max(1)) as u8);
        let weight = shared * 10_000 / (sizes[0].min(sizes[1]) + SIZE_DAMPING);
        let percent = percents[0].max(percents[1]);
        (shared >= MIN_SHARED).then_some(Pair { first, second, percent, percents, weight })
    };
    let mut pairs: Vec<_> = candidates.into_iter().filter_map(compare).collect();
    pairs.sort_by_key(|pair| Reverse(pair.weight));
    Ranking { typical_percent: typical_percent(&pairs, &entries), pairs, ignored }
}

fn print(entry: u64) -> u64 {
    entry & !HOLDER_MASK
}

fn holder(entry: u64) -> usize {
    (entry & HOLDER_MASK) as usize
}

/// Every fingerprint that counts, with its holder in the low bits, sorted; and those left out.
fn index(class: &[Fingerprints], starter: &Fingerprints) -> (Vec<u64>, Vec<u64>) {
    let mut index = Vec::with_capacity(class.iter().map(|prints| prints.0.len()).sum());
    for (student, prints) in (0..=HOLDER_MASK).zip(class) {
        index.extend(prints.0.iter().map(|print| print | student));
    }
    index.sort_unstable();

    let with_code = class.iter().filter(|prints| !prints.0.is_empty()).count();
    let holders = index.chunk_by(|a, b| print(*a) == print(*b));
    let common = holders.filter(|holders| holders.len() > SMALL_GROUP.max(with_code / 2));
    let mut ignored: Vec<_> =
        common.map(|holders| print(holders[0])).chain(starter.0.iter().copied()).collect();
    ignored.sort_unstable();
    index.retain(|entry| ignored.binary_search(&print(*entry)).is_err());
    (index, ignored)
}

/// How many fingerprints one submission shares with each other.
struct Tally {
    counts: Vec<usize>,
    counted: Vec<usize>,
}

impl Tally {
    fn new(class_size: usize) -> Self {
        Self { counts: vec![0; class_size], counted: Vec::new() }
    }

    fn add(&mut self, other: usize) {
        if self.counts[other] == 0 {
            self.counted.push(other);
        }
        self.counts[other] += 1;
    }

    /// Those with the highest counts. It clears the tally.
    fn take_leaders(&mut self) -> impl Iterator<Item = usize> {
        let take = |other: usize| (Reverse(std::mem::take(&mut self.counts[other])), other);
        let mut ranked: Vec<_> = self.counted.drain(..).map(take).collect();
        if ranked.len() > PARTNERS {
            ranked.select_nth_unstable(PARTNERS);
        }
        ranked.into_iter().take(PARTNERS).map(|(_, other)| other)
    }
}

/// Both must be sorted.
fn count_shared(first: impl Iterator<Item = u64>, second: impl Iterator<Item = u64>) -> usize {
    let mut second = second.peekable();
    let is_shared = |print: &u64| {
        while second.next_if(|other| other < print).is_some() {}
        second.peek() == Some(print)
    };
    first.filter(is_shared).count()
}

fn typical_percent(pairs: &[Pair], entries: &[Vec<u32>]) -> u8 {
    let mut best = vec![0; entries.len()];
    for pair in pairs {
        for student in [pair.first, pair.second] {
            best[student] = pair.percent.max(best[student]);
        }
    }
    let with_code = best.into_iter().zip(entries).filter(|(_, own)| !own.is_empty());
    let mut best: Vec<_> = with_code.map(|(percent, _)| percent).collect();
    best.sort_unstable();
    best.get(best.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}
