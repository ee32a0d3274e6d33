//! What a program's executable says about how it starts.

use std::fs::File;
use std::path::Path;

use object::{Object, ObjectSection, ObjectSymbol, ReadCache};

use super::Program;

type Elf<'a> = object::File<'a, &'a ReadCache<File>>;

/// False for a file that is no executable.
fn holds(path: &Path, test: impl Fn(Elf) -> bool) -> bool {
    File::open(path).is_ok_and(|file| Elf::parse(&ReadCache::new(file)).is_ok_and(test))
}

fn names_loader(path: &Path, loader: &str) -> bool {
    holds(path, |elf| {
        let named = elf.section_by_name(".interp").and_then(|section| section.data().ok());
        named.is_some_and(|named| String::from_utf8_lossy(named).contains(loader))
    })
}

impl Program {
    /// Whether it, or a program that it may start, has AddressSanitizer in it, whoever built it.
    pub fn has_address_sanitizer(&self) -> bool {
        let is_marked = |elf: Elf| {
            let mut symbols = elf.dynamic_symbols().chain(elf.symbols());
            symbols.any(|it| matches!(it.name(), Ok("__asan_init" | "__sanitizer_malloc_hook")))
        };
        self.readable.iter().any(|path| holds(path, is_marked))
    }

    /// Whether it, or a program that it may start, names musl's loader, which cannot load the world.
    pub(super) fn needs_musl(&self) -> bool {
        self.readable.iter().any(|path| names_loader(path, "/ld-musl-"))
    }

    /// Whether it is started by glibc's loader, which brings in the world's library.
    pub(super) fn has_usual_loader(&self) -> bool {
        names_loader(&self.path, "/ld-linux-") && !self.needs_musl()
    }
}
