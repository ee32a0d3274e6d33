// What a driver of calls needs in Rust. It becomes a module of the student's crate, after the
// constants `RECORD` and `FENCE`.

use std::fmt::Debug;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{ExitCode, Termination};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

pub fn say(line: &str) {
    static FILE: OnceLock<std::fs::File> = OnceLock::new();
    let mut file = FILE.get_or_init(|| std::fs::File::create(RECORD).unwrap());
    writeln!(file, "{}", line.replace('\n', " ")).unwrap();
}

/// Gives the number of the call to make.
pub fn start() -> usize {
    say("");
    std::env::args().nth(1).unwrap().parse().unwrap()
}

/// Marks the start or the end of what the call itself prints.
pub fn fence(in_call: bool) {
    static IN_CALL: AtomicBool = AtomicBool::new(false);
    if IN_CALL.swap(in_call, Ordering::Relaxed) != in_call {
        print!("{}", FENCE);
    }
}

fn panic_of(work: impl FnOnce()) -> Option<String> {
    let payload = catch_unwind(AssertUnwindSafe(work)).err()?;
    let fixed = payload.downcast_ref::<&str>().map(|text| text.to_string());
    Some(fixed.or(payload.downcast_ref::<String>().cloned()).unwrap_or_default())
}

pub fn call(wanted_panic: &str, work: impl FnOnce()) {
    fence(true);
    let panic = panic_of(work);
    fence(false);
    if let Some(message) = panic {
        say(&format!("threw {} {:?}", u8::from(message.contains(wanted_panic)), message));
    }
}

pub fn test<T: Termination>(wanted_panic: Option<&str>, work: fn() -> T) {
    let mut succeeded = false;
    let panic = panic_of(|| succeeded = work().report() == ExitCode::SUCCESS);
    let passed = match (panic, wanted_panic) {
        (Some(message), wanted) => wanted.is_some_and(|wanted| message.contains(wanted)),
        (None, Some(_)) => {
            eprintln!("The test should panic, and did not.");
            false
        }
        (None, None) => succeeded,
    };
    say(if passed { "" } else { "failed" });
}

/// Gives a wanted value the type of the one that it is held against.
pub fn alike<T>(_: &T, wanted: T) -> T {
    wanted
}

/// A method call on `&Probe` picks the first trait of each pair where the type allows, and else the second.
pub struct Probe<'a, T: ?Sized>(pub &'a T, pub usize);

pub trait Printable {
    fn ttygrade_show(&self, key: &str);
}
impl<T: Debug + ?Sized> Printable for Probe<'_, T> {
    fn ttygrade_show(&self, key: &str) {
        fence(false);
        say(&format!("{} {} {:?}", key, self.1, self.0));
        say(if std::any::type_name::<T>().contains("f32") { "single" } else { "" });
    }
}
pub trait Unprintable {
    fn ttygrade_show(&self, key: &str);
}
impl<T: ?Sized> Unprintable for &Probe<'_, T> {
    fn ttygrade_show(&self, key: &str) {
        fence(false);
        say(&format!("{} {} ?", key, self.1));
    }
}

pub trait Comparable<T> {
    fn ttygrade_compare(&self, wanted: &T);
}
impl<T: PartialEq> Comparable<T> for Probe<'_, T> {
    fn ttygrade_compare(&self, wanted: &T) {
        say(&format!("same {} {}", self.1, u8::from(self.0 == wanted)));
    }
}
pub trait Incomparable<T> {
    fn ttygrade_compare(&self, _: &T) {}
}
impl<T> Incomparable<T> for &Probe<'_, T> {}
