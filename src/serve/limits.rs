//! Bounds on how much one sender may hold, and how often it may ask.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::jobs::lock;

/// Where requests come from: an IPv4 address, or an IPv6 network, since one user has a whole /64.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin(IpAddr);

impl From<IpAddr> for Origin {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

/// A number of places. One origin may take most of them, since it may be a whole campus, but a
/// quarter stays free for everyone else.
pub struct Slots {
    total: usize,
    taken: Arc<Mutex<HashMap<Origin, usize>>>,
}

/// Given back when dropped.
pub struct Slot {
    origin: Origin,
    taken: Arc<Mutex<HashMap<Origin, usize>>>,
}

impl Slots {
    pub fn new(total: usize) -> Self {
        Self { total, taken: Arc::default() }
    }

    pub fn take(&self, origin: Origin) -> Option<Slot> {
        let mut taken = lock(&self.taken);
        let own = taken.get(&origin).copied().unwrap_or(0);
        if taken.values().sum::<usize>() >= self.total || own >= self.total - self.total / 4 {
            return None;
        }
        taken.insert(origin, own + 1);
        Some(Slot { origin, taken: self.taken.clone() })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut taken = lock(&self.taken);
        match taken.get_mut(&self.origin) {
            Some(own) if *own > 1 => *own -= 1,
            _ => drop(taken.remove(&self.origin)),
        }
    }
}

/// So many times a minute for each key, all at once if it likes.
pub struct Rate<K> {
    /// When each key's allowance will be whole again.
    rested: HashMap<K, Instant>,
}

const MINUTE: Duration = Duration::from_secs(60);

impl<K: Eq + Hash> Rate<K> {
    pub fn new() -> Self {
        Self { rested: HashMap::new() }
    }

    /// How long the key must wait, if it has used its allowance.
    pub fn wait(&self, key: &K, a_minute: u32, now: Instant) -> Option<Duration> {
        let owed = self.rested.get(key)?.saturating_duration_since(now) + MINUTE / a_minute;
        (owed > MINUTE).then(|| owed - MINUTE)
    }

    pub fn count(&mut self, key: K, a_minute: u32, now: Instant) {
        self.rested.retain(|_, rested| *rested > now);
        *self.rested.entry(key).or_insert(now) += MINUTE / a_minute;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origin(address: &str) -> Origin {
        address.parse::<IpAddr>().unwrap().into()
    }

    #[test]
    fn one_origin_leaves_a_quarter_of_the_places_to_others() {
        let slots = Slots::new(8);
        let take_all = |from| std::iter::from_fn(|| slots.take(origin(from))).collect::<Vec<_>>();
        let campus = take_all("192.0.2.1");
        let home = take_all("192.0.2.2");
        assert_eq!((campus.len(), home.len()), (6, 2));
        drop(campus);
        assert_eq!(take_all("192.0.2.2").len(), 4);
    }

    #[test]
    fn an_ipv6_network_is_one_origin() {
        assert_eq!(origin("2001:db8::1"), origin("2001:db8::2"));
        assert_ne!(origin("2001:db8:0:1::1"), origin("2001:db8::1"));
        assert_ne!(origin("::ffff:192.0.2.1"), origin("::ffff:192.0.2.2"));
    }

    #[test]
    fn the_stated_wait_is_just_long_enough() {
        let (mut rate, now) = (Rate::new(), Instant::now());
        for _ in 0..3 {
            assert_eq!(rate.wait(&"ann", 3, now), None);
            rate.count("ann", 3, now);
        }
        assert_eq!(rate.wait(&"ann", 3, now), Some(Duration::from_secs(20)));
        assert_eq!(rate.wait(&"bob", 3, now), None);
        assert_eq!(rate.wait(&"ann", 3, now + Duration::from_secs(20)), None);
    }
}
