//! Holds the files that a run has left against a transcript's.

use super::{diff, differs};
use crate::judge::evidence::Observation;
use crate::judge::wrong_byte::WrongByte;
use crate::model::FindingCode;
use crate::play::stage::Run;
use crate::spec::transcript::{Expected, Transcript};
use crate::text;

pub fn wrong_file(run: &Run, transcript: &Transcript) -> Option<Observation> {
    let judged = |name: &str, judge: &dyn Fn(&[u8]) -> Option<Observation>| {
        let Some(bytes) = run.read_file(name) else {
            let message = format!("The program should write the file {name}, and there is none.");
            return Some(Observation::of(FindingCode::MissingFile, message, run));
        };
        judge(&bytes)
    };
    let mut texts = transcript.writes.iter();
    let mut binaries = transcript.binary_writes.iter();
    texts
        .find_map(|(name, wanted)| judged(name, &|found| wrong_text(run, name, wanted, found)))
        .or_else(|| {
            binaries.find_map(|(name, wanted)| {
                judged(name, &|found| wrong_byte(run, name, wanted, found))
            })
        })
}

fn opening(name: &str) -> String {
    format!("The file {name} differs from what it should hold")
}

fn wrong_text(run: &Run, name: &str, wanted: &Expected, found: &[u8]) -> Option<Observation> {
    // Decoding would drop the null bytes that a stray `fwrite` leaves.
    let text = match text::is_plain(found) {
        true => text::decode(&run.stage().program().code_page.decoded(found)),
        false => String::from_utf8_lossy(found).into(),
    };
    Some(differs(FindingCode::WrongFile, &opening(name), diff(wanted, &text)?, "", run.mark()))
}

fn wrong_byte(run: &Run, name: &str, wanted: &[u8], found: &[u8]) -> Option<Observation> {
    let place = WrongByte::first(wanted, found)?;
    Some(Observation::of(FindingCode::WrongFile, format!("{}{place}.", opening(name)), run))
}
