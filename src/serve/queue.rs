//! A queue in which clients take turns, however much each has waiting.

use std::collections::VecDeque;

pub struct FairQueue<C, T> {
    /// In the order of their next turns. No lane is empty.
    lanes: VecDeque<(C, VecDeque<T>)>,
}

impl<C: PartialEq, T> FairQueue<C, T> {
    pub fn new() -> Self {
        Self { lanes: VecDeque::new() }
    }

    pub fn push(&mut self, client: C, item: T) {
        match self.lanes.iter_mut().find(|(owner, _)| *owner == client) {
            Some((_, lane)) => lane.push_back(item),
            None => self.lanes.push_back((client, VecDeque::from([item]))),
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        let (client, mut lane) = self.lanes.pop_front()?;
        let item = lane.pop_front();
        if !lane.is_empty() {
            self.lanes.push_back((client, lane));
        }
        item
    }

    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.lanes.retain_mut(|(_, lane)| {
            lane.retain(&keep);
            !lane.is_empty()
        });
    }

    pub fn clients(&self) -> usize {
        self.lanes.len()
    }

    pub fn waiting_of(&self, client: &C) -> usize {
        self.lanes.iter().find(|(owner, _)| owner == client).map_or(0, |(_, lane)| lane.len())
    }

    /// How many items will be popped before the wanted one, unless more arrive.
    pub fn ahead_of(&self, wanted: impl Fn(&T) -> bool) -> Option<usize> {
        let lanes = || self.lanes.iter().map(|(_, lane)| lane).enumerate();
        let (own, round) =
            lanes().find_map(|(at, lane)| Some((at, lane.iter().position(&wanted)?)))?;
        Some(lanes().map(|(at, lane)| lane.len().min(round + usize::from(at < own))).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue(items: &[&'static str]) -> FairQueue<char, &'static str> {
        let mut queue = FairQueue::new();
        for item in items {
            queue.push(item.chars().next().unwrap(), *item);
        }
        queue
    }

    #[test]
    fn clients_take_turns_and_each_place_is_foretold() {
        let mut queue = queue(&["a1", "a2", "a3", "b1", "c1", "c2"]);
        let order = ["a1", "b1", "c1", "a2", "c2", "a3"];
        for (place, item) in order.iter().enumerate() {
            assert_eq!(queue.ahead_of(|queued| queued == item), Some(place));
        }
        assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), order);
    }

    #[test]
    fn a_withdrawn_item_frees_its_turn() {
        let mut queue = queue(&["a1", "b1"]);
        queue.retain(|item| *item != "a1");
        assert_eq!((queue.pop(), queue.pop()), (Some("b1"), None));
    }
}
