//! `ttygrade replay --case`: one piped run.

use percent_encoding::percent_decode_str;

use super::args::{self, CandidateArgs};
use super::output;
use crate::check::Prepared;
use crate::judge::cases::{compare, show};
use crate::model::{Error, Exit, Finding, Result, suggestion};
use crate::play::feeder::{self, Fed, Feeder};
use crate::report::terminal::{self, DIM, RED, paint};
use crate::spec::cases::Case;
use crate::spec::{Basis, Criterion, Part, Spec};
use crate::text::harmless;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A case or a call, in place of --run
    #[arg(long = "case", value_name = "CRITERION/NAME", conflicts_with_all = ["run", "disguise"])]
    pub name: Option<String>,
    /// Pipes this in place of the case's input; %0A stands for a line break
    #[arg(long, value_name = "TEXT", requires = "name", allow_hyphen_values = true)]
    input: Option<String>,
    /// An argument for the program, in place of the case's
    #[arg(long = "arg", value_name = "TEXT", requires = "name", allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(spec: &Spec, candidate: &CandidateArgs, args: &Args, sanitized: bool) -> Result<Exit> {
    let (criterion, part) = find(spec, args.name.as_deref().unwrap_or_default())?;
    let mut case = match &part.basis {
        Basis::Case(case) => Case::clone(case),
        Basis::Generated(generator) if args.input.is_some() => generator.template.clone(),
        _ => {
            return Err(Error::Usage(
                "a generated input needs --input; copy the whole command from the report".into(),
            ));
        }
    };
    if let Some(input) = &args.input {
        case.input = percent_decode_str(input).collect();
    }
    if !args.arguments.is_empty() {
        case.args.clone_from(&args.arguments);
    }
    let loaded = candidate.load()?;
    let main = candidate.main.as_deref().or(criterion.program.as_deref());
    let prepared = Prepared::new(spec, loaded.candidate(), main)?;
    let program = args::program(spec, &prepared, sanitized)?;
    let fed =
        Feeder::new(spec, program, prepared.sources(), Default::default())?.feed(&case, None)?;
    output::styled(&told(&case, &fed))?;
    Ok(if fed.mishap.is_some() { Exit::Failed } else { Exit::Passed })
}

fn find<'a>(spec: &'a Spec, name: &str) -> Result<(&'a Criterion, &'a Part)> {
    let piped = spec.parts().filter(|(.., part)| part.basis.is_piped());
    let named: Vec<_> = piped
        .map(|(_, criterion, part)| (format!("{}/{}", criterion.id, part.id), (criterion, part)))
        .collect();
    named.iter().find(|(known, _)| known == name).map(|(_, found)| *found).ok_or_else(|| {
        let help = suggestion(name, named.iter().map(|(known, _)| known.as_str()));
        Error::Usage(format!("there is no case named `{name}`; {help}"))
    })
}

/// The input as a report shows it, and all of the output.
fn told(case: &Case, fed: &Fed) -> String {
    let mut finding = Finding::default();
    show::attach(&mut finding, case, fed, None);
    let mut run = finding.piped.unwrap_or_default();
    if fed.mishap.is_none() {
        run.output = Some(harmless(compare::as_printed(&fed.output, b"").trim_end()).into_owned());
    }
    let ending = match &fed.mishap {
        Some(mishap) => paint(RED, &format!("── {}", feeder::told(mishap))),
        None => {
            let code = fed.exit.unwrap_or_default();
            paint(DIM, &format!("── The program ended, with exit code {code}."))
        }
    };
    format!("{}{}{ending}\n", terminal::piped::given(&run), terminal::piped::printed(&run))
}
