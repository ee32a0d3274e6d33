//! Visual Studio's `rand`, which the handout's sample was played with.

use std::time::{SystemTime, UNIX_EPOCH};

pub struct Generator {
    state: u32,
}

impl Generator {
    pub fn seeded(seed: u32) -> Self {
        Self { state: seed }
    }

    pub fn from_clock() -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        // Seconds alone would give two games that start together the same dice.
        Self::seeded(now.as_secs() as u32 ^ now.subsec_nanos())
    }

    pub fn roll(&mut self) -> i32 {
        i32::from(self.draw() % 6 + 1)
    }

    pub fn either<T>(&mut self, even: T, odd: T) -> T {
        if self.draw().is_multiple_of(2) { even } else { odd }
    }

    fn draw(&mut self) -> u16 {
        self.state = self.state.wrapping_mul(214_013).wrapping_add(2_531_011);
        (self.state >> 16) as u16 & 0x7fff
    }
}
