//! Which C library an executable needs.

use regex::bytes::regex;

/// A release of glibc 2, by the number after the dot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glibc(u16);

impl std::str::FromStr for Glibc {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let minor = text.strip_prefix("2.").and_then(|minor| minor.parse().ok());
        minor.map(Self).ok_or("write a version such as 2.35")
    }
}

impl std::fmt::Display for Glibc {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "2.{}", self.0)
    }
}

/// The oldest glibc that runs this executable; `None` if it is not one for x86-64 Linux.
///
/// The whole file is searched for symbol versions, so that those of the embedded library count.
pub fn needed_by(executable: &[u8]) -> Option<Glibc> {
    const X86_64: &[u8] = &[62, 0];
    /// Packed relocations have a version that is no number.
    const RELR: Glibc = Glibc(36);
    if !executable.starts_with(b"\x7fELF\x02") || executable.get(18..20) != Some(X86_64) {
        return None;
    }
    let versions = regex!(r"GLIBC_(?:(2\.[0-9]{1,3})(?:\.[0-9])?|ABI_DT_RELR)\x00");
    let needs = versions.captures_iter(executable).filter_map(|found| match found.get(1) {
        Some(version) => String::from_utf8_lossy(version.as_bytes()).parse().ok(),
        None => Some(RELR),
    });
    Some(needs.max().unwrap_or(Glibc(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn executable(machine: u8, versions: &str) -> Vec<u8> {
        [b"\x7fELF\x02".as_slice(), &[0; 13], &[machine, 0], versions.as_bytes()].concat()
    }

    #[test]
    fn the_newest_symbol_version_decides() {
        let needs = |versions| needed_by(&executable(62, versions));
        assert_eq!(needs("GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.4\0"), Some(Glibc(34)));
        assert_eq!(needs("GLIBC_2.34\0GLIBC_ABI_DT_RELR\0"), Some(Glibc(36)));
    }

    #[test]
    fn an_arm_executable_and_a_script_are_none() {
        assert_eq!(needed_by(&executable(183, "GLIBC_2.17\0")), None);
        assert_eq!(needed_by(b"#!/bin/sh\n"), None);
    }
}
