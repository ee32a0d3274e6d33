//! `ttygrade record`: a run of the model solution, stored as a transcript.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{self, CandidateArgs};
use super::console::Console;
use super::{by_hand, full_screen, output, review};
use crate::author::recording::{Recording, Variation};
use crate::author::{free, screen};
use crate::check::Prepared;
use crate::model::path::stays_inside;
use crate::model::{Error, Exit, Input, Launch, Result, Steer};
use crate::play::plan::Plan;
use crate::play::stage::Stage;
use crate::spec::{MANIFEST, Spec};
use crate::{files, text};

#[derive(clap::Args)]
pub struct Args {
    /// The spec's folder
    spec: String,
    /// The transcript's name
    name: String,
    /// Records this source, not the spec's model solution
    #[arg(value_name = "PATH", conflicts_with = "program")]
    paths: Vec<PathBuf>,
    /// The file that holds main, or a lab's program [default: that of the transcript's criterion]
    #[arg(long, value_name = "FILE", conflicts_with = "program")]
    main: Option<String>,
    /// Records this ready-made program
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<std::ffi::OsString>,
    /// Takes the typed lines from a file, not from the keyboard
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Writes what a person does and must see, so that students may use their own words and menus
    #[arg(long)]
    free: bool,
    /// Stores the whole screen after each key, for a full-screen program
    #[arg(long, conflicts_with = "free")]
    screen: bool,
    /// The keys to press and, with --screen, the waits, as in "right down*2 200ms q"
    #[arg(long, value_name = "KEYS", allow_hyphen_values = true, conflicts_with_all = ["free", "input"])]
    press: Option<String>,
    /// An argument for the program
    #[arg(long = "arg", value_name = "TEXT", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// A file to lay in the program's folder
    #[arg(long = "file", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A file that the program writes, to be checked too
    #[arg(long, value_name = "NAME")]
    writes: Vec<String>,
    /// Requires the exit code too
    #[arg(long)]
    exit: bool,
    /// Decides the clock and all chance in this transcript
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Takes the wildcards offered, and replaces an older transcript, without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let name = args.name.strip_suffix(".txt").unwrap_or(&args.name);
    let mut names = args.writes.iter().map(String::as_str).chain([name]);
    if let Some(bad) = names.find(|name| !stays_inside(name)) {
        let why = format!("`{bad}` must be a plain name, not a path that leads elsewhere");
        return Err(Error::Usage(why));
    }
    let spec = Spec::open_without_transcripts(&args.spec)?;
    let path = review::transcript_path(&spec, name)?;
    if path.exists() && !args.yes && !review::agrees(&format!("Replace {}?", path.display()))? {
        let path = path.display();
        return Err(Error::Usage(format!("{path} is there already; pass --yes to replace it")));
    }
    let (paths, program) = (args.paths.clone(), args.program.clone());
    let loaded = CandidateArgs { spec: args.spec.clone(), paths, program, main: None }
        .load_or_model(&spec)?;
    let user = spec.criteria.iter().find(|it| it.transcripts().any(|used| used == name));
    let main = args.main.as_deref().or(user.and_then(|criterion| criterion.program.as_deref()));
    let prepared = Prepared::new(&spec, loaded.candidate(), main)?;
    let stage = args::stage(&spec, &prepared, false)?;
    let recording =
        Recording::make(&stage, plan(&args, &stage)?, &args.writes)?.map_err(|why| {
            Error::Usage(format!("this run is no model for others, so nothing was stored. {why}"))
        })?;

    if recording.is_unanswered(&stage)? {
        return Err(Error::Usage(
            "the program had not yet answered when the input ran out, so nothing was stored. \
             If it reads to the end of its input, use `cases`, whose input is piped and then ends: \
             see `ttygrade new --help` and docs/cases.md"
                .to_owned(),
        ));
    }
    let is_blank = recording.screens.concat().trim().is_empty() && recording.plan.inputs.is_empty();
    if is_blank && !args.exit && args.writes.is_empty() {
        return Err(Error::Usage(
            "the program printed nothing, so nothing was stored. \
             To check its exit code or a file, pass --exit or --writes"
                .to_owned(),
        ));
    }
    let transcript = match args.free {
        true => with_free_wording(&args, &spec, &stage, &recording)?,
        false => with_wildcards(&args, &path, &stage, &recording)?,
    };
    review::save(&path, &transcript)?;
    let advice =
        format!("To use it, add \"{name}\" to a criterion's `transcripts` in spec.toml.\n");
    let advice = if user.is_none() { &advice } else { "" };
    output::done(&format!("Stored {}.\n{advice}", path.display()))
}

fn with_wildcards(
    args: &Args,
    path: &Path,
    stage: &Arc<Stage>,
    recording: &Recording,
) -> Result<String> {
    let mut transcript = recording.exact(args.exit)?;
    match recording.variation(stage, args.exit)? {
        Variation::None => {}
        Variation::Wildcards(general) => {
            output::plain(
                "Under other seeds some of the output differs. These wildcards would allow for that:\n",
            )?;
            review::show_change(path, &transcript, &general)?;
            if args.yes || review::agrees("Use them?")? {
                transcript = general;
            } else {
                output::plain("The exact text is kept. Pass --yes to take the wildcards.\n")?;
            }
        }
        Variation::Course => output::plain(
            "Under other seeds this input does not fit: chance decides the course of the run. Only programs that\n\
             draw numbers just as this one does will match the transcript. A rule script can judge the others.\n",
        )?,
    }
    Ok(transcript)
}

/// Adds the actions that the spec lacks to it, since it would not open without them.
fn with_free_wording(
    args: &Args,
    spec: &Spec,
    stage: &Arc<Stage>,
    recording: &Recording,
) -> Result<String> {
    let draft = free::draft(spec, stage, recording, args.exit)?;
    let manifest = spec.disk_path(MANIFEST).zip(spec.document(MANIFEST));
    if let Some((path, old)) = manifest.filter(|_| !draft.new_actions.is_empty()) {
        let new = draft.added_to(&old.text)?;
        review::show_change(&path, &old.text, &new)?;
        if !args.yes && !review::agrees("Add these actions?")? {
            let message =
                "the transcript needs these actions, so nothing was stored; pass --yes to add them";
            return Err(Error::Usage(message.to_owned()));
        }
        review::save(&path, &new)?;
    }
    output::plain(
        "Each value that the model showed is a {{shows}} now. Delete those that the handout does not ask for.\n",
    )?;
    Ok(draft.text)
}

fn plan(args: &Args, stage: &Arc<Stage>) -> Result<Plan> {
    let named = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok((name.into_owned(), files::read(path)?.into()))
    };
    let files = args.files.iter().map(named).collect::<Result<_>>()?;
    let launch =
        Launch { seed: args.seed.into(), args: args.arguments.clone(), files, ..Launch::default() };
    let pressed = args.press.as_deref().map(full_screen::read_steps).transpose()?;
    if args.screen {
        let launch = Launch { screen: Some(stage.screen.size()), ..launch };
        return plan_on_screen(args, stage, launch, pressed);
    }
    let inputs = match (pressed, args.input.as_deref()) {
        (Some(pressed), _) if pressed.iter().any(is_wait) => {
            return Err(Error::Usage("a wait needs --screen".to_owned()));
        }
        (Some(pressed), _) => pressed,
        (None, None) if std::io::stdin().is_terminal() => return plan_by_hand(stage, launch),
        (None, path) => {
            let typed = text::decode(&files::read(path.unwrap_or(Path::new("/dev/stdin")))?);
            typed.lines().map(|line| Input::Line(line.to_owned())).collect()
        }
    };
    Ok(Plan { launch, inputs: inputs.into_iter().map(|it| (it, Steer::default())).collect() })
}

fn is_wait(input: &Input) -> bool {
    matches!(input, Input::Wait(_))
}

fn plan_on_screen(
    args: &Args,
    stage: &Arc<Stage>,
    launch: Launch,
    pressed: Option<Vec<Input>>,
) -> Result<Plan> {
    let is_by_hand = pressed.is_none() && args.input.is_none() && Console::is_there();
    let steps = match pressed {
        Some(steps) => steps,
        None if is_by_hand => full_screen::play(&mut stage.start(launch.clone())?)?,
        None => full_screen::read_steps_from(args.input.as_deref())?,
    };
    let keys: Vec<Input> = steps.iter().filter(|step| !is_wait(step)).cloned().collect();
    let steps = match (is_by_hand, screen::runs_by_itself(stage, &launch, &keys)?) {
        // The person's time to think is no part of a game of turns.
        (true, false) => keys,
        (false, true) if keys == steps => {
            output::plain(
                "The model runs by itself, so a wait for its next frame follows each key.\n\
                 To choose the waits yourself, put them among the keys, as in \"up 200ms*3 q\".\n",
            )?;
            screen::with_waits(stage, &launch, &keys)?
        }
        _ => steps,
    };
    Ok(screen::plan(launch, steps))
}

fn plan_by_hand(stage: &Arc<Stage>, launch: Launch) -> Result<Plan> {
    output::plain("── Recording. Ctrl-D stops the program.\n")?;
    let mut run = stage.start(launch)?;
    by_hand::play(&mut run, |_, _| {})?;
    Ok(run.mark().plan())
}
