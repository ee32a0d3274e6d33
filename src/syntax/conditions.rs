//! Follows `#if`, `#else` and `#endif` through a file.

/// Whether a condition holds, or whether the compiler reaches a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    Never,
    Maybe,
    Always,
}

struct Chain {
    this_branch: Holds,
    later_branches: Holds,
}

#[derive(Default)]
pub struct Conditions(Vec<Chain>);

impl Conditions {
    pub fn reached(&self) -> Holds {
        self.0.last().map_or(Holds::Always, |chain| chain.this_branch)
    }

    /// `condition` is asked only where its answer matters.
    pub fn follow(&mut self, directive: &str, condition: impl FnOnce() -> Holds) {
        let open = match directive {
            "if" | "ifdef" | "ifndef" => self.reached(),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => match self.0.pop() {
                Some(chain) if directive != "endif" => chain.later_branches,
                _ => return,
            },
            _ => return,
        };
        let holds =
            if open == Holds::Never || directive == "else" { Holds::Always } else { condition() };
        let fails = match holds {
            Holds::Never => Holds::Always,
            Holds::Maybe => Holds::Maybe,
            Holds::Always => Holds::Never,
        };
        self.0.push(Chain { this_branch: open.min(holds), later_branches: open.min(fails) });
    }
}
