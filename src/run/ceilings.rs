//! The limits that the harness itself was started under, which no program of its can pass.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Takes all that the hard limits allow. Each open run takes about ten descriptors, and the usual
/// soft limit is 1,024.
pub fn lift() {
    for resource in [Resource::Nofile, Resource::As, Resource::Data] {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
}

/// Whether a program can have this many bytes of memory, or else the terabytes of addresses that a
/// sanitizer reserves. The error names the limit and how to lift it.
pub fn room_for(memory: Option<u64>) -> Result<(), String> {
    let needed = memory.unwrap_or(1 << 47);
    allows(Resource::As, needed, "address space", 'v')?;
    allows(Resource::Data, needed, "data", 'd')
}

pub fn room_for_stack(bytes: u64) -> Result<(), String> {
    allows(Resource::Stack, bytes, "stack", 's')
}

fn allows(resource: Resource, needed: u64, name: &str, flag: char) -> Result<(), String> {
    match getrlimit(resource).maximum {
        Some(most) if most < needed => Err(format!(
            "this machine limits each process's {name} to {} MB (`ulimit -{flag}`); start ttygrade without that limit",
            most >> 20
        )),
        _ => Ok(()),
    }
}
