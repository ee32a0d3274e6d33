//! Reads a sanitizer's report.

use std::fmt;

use regex::{Captures, regex};

use crate::model::{Location, Source, path};
use crate::text::{counted, shorten};

/// A bad access or a leak. `Display` words it as one sentence for a student.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// The innermost place in the student's own files.
    pub location: Option<Location>,
    /// Where the sanitizer's own text begins in what was printed.
    pub report_start: usize,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Kind {
    /// An index that the compiler or a library checked.
    Index {
        index: String,
        length: Option<u64>,
    },
    /// An index that the C++ library refused without giving it.
    ContainerIndex(String),
    EmptyContainer(String),
    Outside {
        access: Access,
        before: bool,
        object: Object,
    },
    Freed(Access),
    OutOfScope(Access),
    NullPointer(Access),
    WildPointer(Access),
    FreedTwice,
    NeverAllocated,
    WrongRelease,
    Overlap,
    Leak,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Object {
    Variable(String),
    Allocation,
    Unnamed,
}

/// The fault that the last output of an ended, sanitized run reports, if any. A crash of another
/// kind, such as a division by zero, is none.
pub fn read(printed: &str, sources: &[Source]) -> Option<Fault> {
    let readers: [Reader; 5] = [array_index, library_check, failed_at, rust_panic, sanitizer];
    let (report_start, kind) = readers.iter().find_map(|reader| reader(printed, sources))?;
    let location = innermost(printed.get(report_start..)?, sources);
    Some(Fault { location, report_start, kind })
}

type Reader = fn(&str, &[Source]) -> Option<(usize, Kind)>;

fn start(found: &Captures) -> usize {
    found.get_match().start()
}

/// Where a report begins that opens with a file's name and then `at`. The name may follow a prompt
/// on the same line.
fn start_of_name(printed: &str, at: usize, sources: &[Source]) -> usize {
    let before = printed.get(..at).unwrap_or_default();
    let without_name = sources.iter().filter_map(|source| before.strip_suffix(&source.path));
    let line_start = || before.rfind('\n').map_or(0, |end| end + 1);
    without_name.map(|rest| rest.trim_end_matches("./").len()).min().unwrap_or_else(line_start)
}

/// UBSan's bounds check.
fn array_index(printed: &str, sources: &[Source]) -> Option<(usize, Kind)> {
    let found = regex!(r":[0-9]+(?::[0-9]+)?: runtime error: index (-?[0-9]{1,20}) out of bounds for type '[^'\[]*(?:\[([0-9]+)\])?").captures(printed)?;
    let length = found.get(2).and_then(|length| length.as_str().parse().ok());
    let kind = Kind::Index { index: found[1].to_owned(), length };
    Some((start_of_name(printed, start(&found), sources), kind))
}

/// An assertion in the C++ library's containers. Its other assertions are not about memory.
fn library_check(printed: &str, _: &[Source]) -> Option<(usize, Kind)> {
    let found = regex!(r"/[!-~]*/c\+\+/[!-~]*/(?:stl_|basic_)?(vector|bvector|string|array|deque|list|stack|queue|span|string_view)(?:\.h)?:[0-9]+: .*[Aa]ssertion '?(.*) failed").captures(printed)?;
    let container = found[1].replace("bvector", "vector");
    let is_empty = found[2].contains("empty");
    let kind =
        if is_empty { Kind::EmptyContainer(container) } else { Kind::ContainerIndex(container) };
    Some((start(&found), kind))
}

/// The exception from a container's `at`, where nothing caught it.
fn failed_at(printed: &str, _: &[Source]) -> Option<(usize, Kind)> {
    let found = regex!(r"terminate called after throwing an instance of 'std::out_of_range'[\r\n ]+what\(\): +[a-z_<>]+::(?:at|_M_range_check): __n \(which is ([0-9]{1,20})\).*\(which is ([0-9]+)\)").captures(printed)?;
    Some((start(&found), checked_index(&found[1], &found[2])))
}

fn rust_panic(printed: &str, _: &[Source]) -> Option<(usize, Kind)> {
    let found = regex!(r"thread '[^'\n]*'(?: \([0-9]+\))? panicked at .*\n?(?:index out of bounds: the len is ([0-9]+) but the index is ([0-9]{1,20})|range (?:start|end) index ([0-9]{1,20}) out of range for slice of length ([0-9]+))").captures(printed)?;
    let either = |a, b| found.get(a).or(found.get(b)).map(|number| number.as_str());
    Some((start(&found), checked_index(either(2, 3)?, either(1, 4)?)))
}

/// A negative index reaches a library as a huge unsigned one.
fn checked_index(index: &str, length: &str) -> Kind {
    let signed = index.parse::<u64>().map(|index| index.cast_signed().to_string());
    Kind::Index { index: signed.unwrap_or_else(|_| index.to_owned()), length: length.parse().ok() }
}

/// AddressSanitizer and LeakSanitizer.
fn sanitizer(printed: &str, _: &[Source]) -> Option<(usize, Kind)> {
    let found = regex!(r"(?:AddressSanitizer:DEADLYSIGNAL[\r\n]+)?(?:={65}[\r\n]+)?==[0-9]+==ERROR: (?:Address|Leak)Sanitizer: (?:attempting )?([A-Za-z-]+)").captures(printed)?;
    let report = printed.get(start(&found)..)?;
    let access = match regex!(r"(READ|WRITE) (?:of size|memory access)").captures(report) {
        Some(access) if &access[1] == "READ" => Access::Read,
        Some(_) => Access::Write,
        None => Access::Unknown,
    };
    let kind = match &found[1] {
        "detected" => Kind::Leak,
        "heap-use-after-free" => Kind::Freed(access),
        "stack-use-after-scope" | "stack-use-after-return" => Kind::OutOfScope(access),
        "SEGV" if report.contains("points to the zero page") => Kind::NullPointer(access),
        "SEGV" | "BUS" | "unknown-crash" | "use-after-poison" => Kind::WildPointer(access),
        "double-free" => Kind::FreedTwice,
        "free" => Kind::NeverAllocated,
        "alloc-dealloc-mismatch" => Kind::WrongRelease,
        "negative-size-param" | "container-overflow" => outside(access, report),
        name if name.ends_with("-param-overlap") => Kind::Overlap,
        name if name.contains("-buffer-") => outside(access, report),
        _ => return None,
    };
    Some((start(&found), kind))
}

fn outside(access: Access, report: &str) -> Kind {
    let local = regex!(
        r"'([^'\n]+)'[^'\n]*<== Memory access at offset [0-9]+ (?:partially )?(under|over)flows"
    )
    .captures(report);
    // An address between two globals is put down to the nearer.
    let global = report.lines().filter_map(|line| {
        regex!(r"([0-9]+) bytes (?:to the )?(left of|before|right of|after|inside of) global variable '([^']+)'").captures(line)
    });
    let global = global.min_by_key(|found| found[1].parse::<u64>().ok());
    let block =
        regex!(r"bytes (?:to the )?(left of|before|right of|after|inside of) [0-9]+-byte region")
            .captures(report);
    let variable = |name: &str| match name.starts_with(['*', '<', '.'])
        || name.contains(".tmp")
        || name.starts_with("ttygrade_")
    {
        true => Object::Unnamed,
        false => Object::Variable(shorten(name, 60).into_owned()),
    };
    let (side, object) = match (&local, &global, &block) {
        (Some(local), ..) => (&local[2], variable(&local[1])),
        (_, Some(global), _) => (&global[2], variable(&global[3])),
        (.., Some(block)) => (&block[1], Object::Allocation),
        _ => ("", Object::Unnamed),
    };
    Kind::Outside { access, before: matches!(side, "under" | "left of" | "before"), object }
}

/// The first line of the student's that the report names, before it goes on to other stacks.
pub fn innermost(report: &str, sources: &[Source]) -> Option<Location> {
    let ends_stack = |line: &&str| line.contains(" is located ") || line.starts_with("SUMMARY");
    report.lines().take_while(|line| !ends_stack(line)).find_map(|line| {
        let named = sources.iter().filter_map(|source| Some((source, mention(line, source)?)));
        let (source, (_, number)) = named.max_by_key(|(_, (matched, _))| *matched)?;
        source.location(number)
    })
}

/// How much of the file's path a line gives, and the line number after it. A build that ran in an
/// inner folder gives only the end of the path.
fn mention(line: &str, source: &Source) -> Option<(usize, usize)> {
    let name = path::name(&source.path);
    let (before, after) = line.rsplit_once(&format!("{name}:"))?;
    let whole_name = before.is_empty() || before.ends_with(['/', ' ']);
    if !whole_name || before.contains("/usr/") || before.contains("/libsanitizer/") {
        return None;
    }
    let number = after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    let folders = source.path.strip_suffix(name)?.bytes().rev();
    Some((folders.zip(before.bytes().rev()).take_while(|(a, b)| a == b).count(), number))
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(place) => write!(out, "Line {} of {} {}.", place.line, place.file, self.kind),
            None => write!(out, "The program {}.", self.kind),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index { index, length: None } => {
                write!(out, "uses index {index}, which is outside the array")
            }
            Self::Index { index, length: Some(0) } => {
                write!(out, "uses index {index} where there are no elements")
            }
            Self::Index { index, length: Some(length) } => {
                let (elements, last) = (counted(*length as usize, "element"), length - 1);
                write!(out, "uses index {index} on {elements}, where only 0 to {last} are valid")
            }
            Self::ContainerIndex(name) => write!(out, "uses an index outside its std::{name}"),
            Self::EmptyContainer(name) => write!(out, "takes an element of an empty std::{name}"),
            Self::Outside { access, before, object } => {
                let side = if *before { "before the start" } else { "past the end" };
                write!(out, "{access} memory {side} of {object}")
            }
            Self::Freed(access) => write!(out, "{access} memory that has already been freed"),
            Self::OutOfScope(access) => {
                write!(out, "{access} a local variable whose block or function has ended")
            }
            Self::NullPointer(access) => write!(out, "{access} memory through a null pointer"),
            Self::WildPointer(access) => {
                write!(
                    out,
                    "{access} memory that is not its to use, through a bad pointer or index"
                )
            }
            Self::FreedTwice => out.write_str("frees memory that has already been freed"),
            Self::NeverAllocated => {
                out.write_str("frees memory that did not come from new or malloc")
            }
            Self::WrongRelease => out.write_str(
                "frees memory the wrong way: new goes with delete, new[] with delete[], and malloc \
                 with free",
            ),
            Self::Overlap => out.write_str("copies between two stretches of memory that overlap"),
            Self::Leak => out.write_str("allocates memory that is never freed"),
        }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Read => "reads",
            Self::Write => "writes to",
            Self::Unknown => "uses",
        })
    }
}

impl fmt::Display for Object {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(out, "`{name}`"),
            Self::Allocation => out.write_str("an allocated block"),
            Self::Unnamed => out.write_str("an array"),
        }
    }
}
