//! Makes a failing input smaller by making its script's random choices simpler. The script then makes
//! the input again, so that it stays valid. No I/O.

use crate::judge::rules::functions::Choice;
use crate::model::Result;

/// What the search asks of the script and the program.
pub trait Subject {
    /// The choices that the script makes when it is offered these values, unless it fails on them.
    fn replay(&mut self, values: &[i64]) -> Result<Option<Vec<Choice>>>;
    /// The same, but only if the input is smaller than the best so far and still fails. It is then the best.
    fn improve(&mut self, values: &[i64]) -> Result<Option<Vec<Choice>>>;
    fn is_tired(&self) -> bool;
}

/// The subject keeps the best input that was found.
pub fn shrink(subject: &mut dyn Subject, choices: Vec<Choice>) -> Result<()> {
    let mut search = Search { subject, choices };
    loop {
        let before = search.values();
        search.shorten_lists()?;
        search.delete_stretches()?;
        search.simplify_stretches()?;
        search.lower_each()?;
        if search.subject.is_tired() || search.values() == before {
            return Ok(());
        }
    }
}

struct Search<'a> {
    subject: &'a mut dyn Subject,
    choices: Vec<Choice>,
}

/// `from`, its half, its quarter and so on, down to 1.
fn halving(from: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), |size| Some(size / 2)).take_while(|size| *size > 0)
}

impl Search<'_> {
    fn values(&self) -> Vec<i64> {
        self.choices.iter().map(|choice| choice.value).collect()
    }

    fn has(&self, end: usize) -> bool {
        end <= self.choices.len() && !self.subject.is_tired()
    }

    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<i64>, &[Choice])) -> Result<bool> {
        let mut values = self.values();
        edit(&mut values, &self.choices);
        let better = self.subject.improve(&values)?;
        Ok(better.map(|choices| self.choices = choices).is_some())
    }

    /// A choice is a list's length if one less saves later choices. Items go with the length that counts them.
    fn shorten_lists(&mut self) -> Result<()> {
        /// In a long input, asking this of every choice would use up the whole search.
        const MOST_ASKED: usize = 64;
        let mut at = 0;
        while self.has(at + 1) && at < MOST_ASKED {
            let (choice, mut values) = (self.choices[at], self.values());
            values[at] = choice.nearer(1);
            let shorter = if choice.distance() > 0 { self.subject.replay(&values)? } else { None };
            let item = shorter.map_or(0, |shorter| values.len().saturating_sub(shorter.len()));
            let most = values.len().checked_div(item).unwrap_or(0).min(choice.distance() as usize);
            for items in halving(most) {
                let mut start = at + 1;
                while self.has(start + items * item) && self.choices[at].distance() >= items as u64
                {
                    let removed = self.attempt(|values, choices| {
                        values[at] = choices[at].nearer(items as u64);
                        values.drain(start..start + items * item);
                    })?;
                    if !removed {
                        start += if items == 1 { 1 } else { items * item };
                    }
                }
            }
            at += 1;
        }
        Ok(())
    }

    fn delete_stretches(&mut self) -> Result<()> {
        const SHORT: usize = 4;
        let long = halving(self.choices.len() / 2).take_while(|size| *size > SHORT);
        for size in long.chain((1..=SHORT).rev()) {
            let mut start = 0;
            while self.has(start + size) {
                if !self.attempt(|values, _| drop(values.drain(start..start + size)))? {
                    start += if size > SHORT || self.choices.len() > 10 * SHORT { size } else { 1 };
                }
            }
        }
        Ok(())
    }

    fn simplify_stretches(&mut self) -> Result<()> {
        for size in halving(self.choices.len()).take_while(|size| *size > 1) {
            let mut start = 0;
            while self.has(start + size) {
                self.attempt(|values, choices| {
                    (start..start + size).for_each(|at| values[at] = choices[at].simplest);
                })?;
                start += size;
            }
        }
        Ok(())
    }

    /// A mistake may need two values to be equal, so equal values are lowered together first.
    fn lower_each(&mut self) -> Result<()> {
        let mut at = 0;
        while self.has(at + 1) {
            let alike = |other: &usize| self.choices[*other] == self.choices[at];
            let twins: Vec<usize> = (at..self.choices.len()).filter(alike).collect();
            if twins.len() > 1 {
                self.lower(&twins)?;
            }
            self.lower(&[at])?;
            at += 1;
        }
        Ok(())
    }

    /// Finds how near to its simplest a value can be. A mistake that shows only on, say, even numbers
    /// would mislead a plain bisection, so the few nearest come first.
    fn lower(&mut self, places: &[usize]) -> Result<()> {
        const NEAREST: u64 = 8;
        let Some(choice) = places.first().and_then(|at| self.choices.get(*at)).copied() else {
            return Ok(());
        };
        let (mut passes, mut fails) = (None::<u64>, choice.distance());
        while !self.subject.is_tired() {
            let distance = match passes {
                None => 0,
                Some(passes) if passes < NEAREST => passes + 1,
                Some(passes) => passes.midpoint(fails).max(passes + 1),
            };
            if distance >= fails {
                break;
            }
            let value = choice.nearer(choice.distance() - distance);
            let set = |values: &mut Vec<i64>, _: &[Choice]| {
                let length = values.len();
                places.iter().filter(|at| **at < length).for_each(|at| values[*at] = value);
            };
            if self.attempt(set)? { fails = distance } else { passes = Some(distance) }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A length, and then that many numbers.
    struct List {
        best: Vec<i64>,
        fails: fn(&[i64]) -> bool,
    }

    impl Subject for List {
        fn replay(&mut self, values: &[i64]) -> Result<Option<Vec<Choice>>> {
            let choice = |at: usize, low, high| Choice::offered(values.get(at).copied(), low, high);
            let length = choice(0, 1, 50);
            let items = (1..=length.value as usize).map(|at| choice(at, -1000, 1000));
            Ok(Some(std::iter::once(length).chain(items).collect()))
        }

        fn improve(&mut self, values: &[i64]) -> Result<Option<Vec<Choice>>> {
            let choices = self.replay(values)?.unwrap();
            let list: Vec<i64> = choices[1..].iter().map(|choice| choice.value).collect();
            let size =
                |list: &[i64]| (list.len(), list.iter().map(|n| n.abs()).collect::<Vec<_>>());
            let is_better = size(&list) < size(&self.best) && (self.fails)(&list);
            Ok(is_better.then(|| self.best = list).map(|()| choices))
        }

        fn is_tired(&self) -> bool {
            false
        }
    }

    fn smallest(list: &[i64], fails: fn(&[i64]) -> bool) -> Vec<i64> {
        let mut subject = List { best: list.to_vec(), fails };
        let choices = subject.replay(&[&[list.len() as i64], list].concat()).unwrap().unwrap();
        shrink(&mut subject, choices).unwrap();
        subject.best
    }

    #[test]
    fn a_list_shrinks_to_the_items_that_matter() {
        let list = [5, -300, 812, 44, 977, -12, 44, 3, 640];
        assert_eq!(smallest(&list, |list| list.iter().any(|n| *n > 900)), [901]);
        assert_eq!(smallest(&list, |list| list.iter().any(|n| *n < 0)), [-1]);
        let has_twins =
            |list: &[i64]| (1..list.len()).any(|at| list[at] > 0 && list[..at].contains(&list[at]));
        assert_eq!(smallest(&list, has_twins), [1, 1]);
    }
}
