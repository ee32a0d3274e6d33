//! Holds a program against cases, written or generated.

pub mod compare;
pub mod generated;
mod line;
mod pairing;
pub mod show;
mod shrink;

use std::sync::Arc;

use super::rules::functions;
use crate::model::{Finding, FindingCode, Result};
use crate::play::diagnosis::Mishap;
use crate::play::feeder::{self, Fed, Feeder};
use crate::play::pause;
use crate::run::{Habit, Program};
use crate::spec::Spec;
use crate::spec::cases::{Case, Content, Wanted};
use crate::text::{harmless, shorten};
use compare::Difference;

/// What the model solution made of a case.
#[derive(Debug, Default)]
pub struct Answer {
    pub output: Arc<[u8]>,
    pub exit: i32,
    /// One for each file that the case expects to be written.
    pub files: Vec<Arc<[u8]>>,
}

/// The model's answer, or else a sentence on why it has none.
pub type Answered = std::result::Result<Arc<Answer>, String>;

pub struct Judge<'a> {
    pub spec: &'a Spec,
    pub model: &'a (dyn Fn(&Case) -> Result<Answered> + Sync),
}

/// One playing of a case.
pub struct Attempt {
    pub case: Case,
    pub fed: Fed,
    pub wrong: Option<Wrong>,
    /// How many lines the right output has.
    answer_lines: usize,
}

/// The first thing that was wrong.
pub enum Wrong {
    Mishap(Mishap),
    Output(Difference),
    /// By the checker, for this reason.
    Rejected(Option<String>),
    Exit {
        found: i32,
        wanted: i32,
    },
    MissingFile(String),
    File(String, Difference),
}

impl Judge<'_> {
    /// The model's answer, where the case needs one. A model that has none is the spec's fault.
    pub fn answer(&self, case: &Case, subject: &str) -> Result<Arc<Answer>> {
        if !case.needs_model() {
            return Ok(Arc::default());
        }
        (self.model)(case)?.map_err(|reason| {
            let message = format!("the model solution has no answer to {subject}. {reason}");
            self.spec.mistake(case.span.clone(), message).help(show::given(case)).into()
        })
    }

    pub fn attempt(&self, feeder: &mut Feeder, case: &Case, answer: &Answer) -> Result<Attempt> {
        let fed = feeder.feed(case, wanted(&case.output, Some(&answer.output)).map(<[u8]>::len))?;
        self.judge(feeder.program(), case, answer, fed)
    }

    fn judge(&self, program: &Program, case: &Case, answer: &Answer, fed: Fed) -> Result<Attempt> {
        let output = wanted(&case.output, Some(&answer.output));
        let mut wrong = match &fed.mishap {
            Some(mishap) => Some(Wrong::Mishap(mishap.clone())),
            None => self.wrong_output(case, &fed.output, output)?,
        };
        if let (Some(_), None, true) = (&wrong, &fed.mishap, program.windows_console)
            && let Some(length) = pause::before_request(&fed.output)
            && self.wrong_output(case, &fed.output[..length], output)?.is_none()
        {
            program.history.note(Habit::ClosingPause);
            wrong = None;
        }
        let wrong = wrong.or_else(|| wrong_exit(case, answer, &fed));
        let wrong = wrong.or_else(|| wrong_file(case, answer, &fed));
        let answer_lines = output.filter(|_| wrong.is_some()).map_or(0, show::line_count);
        Ok(Attempt { case: case.clone(), fed, wrong, answer_lines })
    }

    fn wrong_output(
        &self,
        case: &Case,
        found: &[u8],
        wanted: Option<&[u8]>,
    ) -> Result<Option<Wrong>> {
        let Some(script) = &case.checker else {
            let differs = |wanted| compare::output(wanted, found, case.matching, case.order);
            return Ok(wanted.and_then(differs).map(Wrong::Output));
        };
        let expected = wanted.map(compare::as_saved);
        let expected = expected.as_deref().map(str::as_bytes);
        Ok(functions::check(self.spec, script, case, found, expected)?.err().map(Wrong::Rejected))
    }
}

fn wanted<'a>(wanted: &'a Wanted<Content>, models: Option<&'a Arc<[u8]>>) -> Option<&'a [u8]> {
    match wanted {
        Wanted::Anything => None,
        Wanted::Given(content) => Some(&content.bytes),
        Wanted::AsModel => models.map(|bytes| &bytes[..]),
    }
}

fn wrong_exit(case: &Case, answer: &Answer, fed: &Fed) -> Option<Wrong> {
    let wanted = match case.exit {
        Wanted::Anything => return None,
        Wanted::Given(code) => code,
        Wanted::AsModel => answer.exit,
    };
    fed.exit.filter(|found| *found != wanted).map(|found| Wrong::Exit { found, wanted })
}

fn wrong_file(case: &Case, answer: &Answer, fed: &Fed) -> Option<Wrong> {
    case.writes.iter().zip(&fed.files).enumerate().find_map(|(index, ((name, content), found))| {
        let Some(found) = found else { return Some(Wrong::MissingFile(name.clone())) };
        let expected = wanted(content, answer.files.get(index))?;
        let difference = compare::file(expected, found, case.matching, case.order)?;
        Some(Wrong::File(name.clone(), difference))
    })
}

impl Attempt {
    /// What went wrong, with all that shows it.
    pub fn finding(&self) -> Option<Finding> {
        let wrong = self.wrong.as_ref()?;
        let mut finding = wrong.finding(&self.fed);
        // Where each line of input has its line of output, the wrong line points into the input.
        let line = match wrong {
            Wrong::Output(difference) => difference.line().map(|line| (line, self.answer_lines)),
            _ => None,
        };
        show::attach(&mut finding, &self.case, &self.fed, line);
        Some(finding)
    }
}

impl Wrong {
    pub fn finding(&self, fed: &Fed) -> Finding {
        match self {
            Self::Mishap(mishap) => mishap_finding(mishap),
            Self::Output(difference) => {
                let mut finding = difference.finding(FindingCode::WrongOutput, "The output");
                if fed.output.trim_ascii().is_empty() {
                    finding.message = "The program printed nothing.".to_owned();
                    if !fed.errors.is_empty() {
                        finding.message += " What goes to standard error does not count.";
                    }
                }
                finding
            }
            Self::Rejected(Some(reason)) => {
                let reason = harmless(&shorten(reason, 600)).into_owned();
                Finding::new(FindingCode::WrongOutput, format!("The output is not right: {reason}"))
            }
            Self::Rejected(None) => Finding::new(
                FindingCode::WrongOutput,
                "The output is not one of the right answers.",
            ),
            Self::Exit { found, wanted } => Finding::new(
                FindingCode::WrongExitCode,
                format!("The program ended with exit code {found}, and should end with {wanted}."),
            ),
            Self::MissingFile(name) => Finding::new(
                FindingCode::MissingFile,
                format!("The program should write the file {name}, and there is none."),
            ),
            Self::File(name, difference) => {
                difference.finding(FindingCode::WrongFile, &format!("The file {name}"))
            }
        }
    }
}

pub fn mishap_finding(mishap: &Mishap) -> Finding {
    let location =
        if let Mishap::BadAccess(fault) = mishap { fault.location.clone() } else { None };
    Finding { location, ..Finding::new(mishap.code(), feeder::told(mishap)) }
}
