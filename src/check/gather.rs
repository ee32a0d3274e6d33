//! Gathers all the evidence about one candidate, on several threads, in a fixed order.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

use super::piped::{PipedParts, Placed};
use super::{Candidate, Options, Prepared, Scope, distinct, tidiness};
use crate::jobs;
use crate::judge::evidence::{Evidence, Examples, Risk, Tally};
use crate::judge::rules::Referee;
use crate::judge::source::Verdict;
use crate::judge::transcript;
use crate::model::{Finding, FindingCode, Points, Result};
use crate::play::disguise::Disguise;
use crate::play::feeder::Feeder;
use crate::play::prompts;
use crate::play::stage::{Mark, Stage};
use crate::run::Program;
use crate::spec::{Basis, Criterion, Memory, Part, PartId, Spec};
use crate::syntax::Code;

const DEFAULT_SPREAD: usize = 12;

enum Task<'a> {
    Script(&'a str),
    Transcript(&'a str),
    /// Plays all the cases, one after another.
    Piped,
    /// Those with free wording, which are settled together.
    FreeTranscripts(Vec<&'a str>),
    Calls,
    /// Warnings and layout.
    Tidiness,
    Source,
}

struct Gatherer<'a> {
    spec: &'a Spec,
    prepared: &'a Prepared<'a>,
    scope: &'a Scope<'a>,
    options: &'a Options,
    runs: &'a Arc<AtomicU64>,
    /// Absent where the build failed.
    stage: Option<Arc<Stage>>,
    sanitized: OnceLock<Program>,
}

pub fn evidence(
    prepared: &Prepared,
    scope: &Scope,
    options: &Options,
    runs: &Arc<AtomicU64>,
) -> Result<Evidence> {
    let spec = prepared.spec;
    let disguise = options.disguise.map(|number| Disguise::of(spec, number)).transpose()?;
    let stage =
        |program: &Program| Stage::disguised(spec, program.clone(), &[], runs.clone(), disguise);
    let (stage, sanitized) = (prepared.program().map(stage).transpose()?, OnceLock::new());
    let gatherer = Gatherer { spec, prepared, scope, options, runs, stage, sanitized };
    let plain_runs = prepared.program().map(|program| program.history.expect_plain_runs());
    let play_plain = || {
        let _until_played = plain_runs;
        gatherer.perform_all(&gatherer.tasks())
    };
    let (plain, sanitized) = jobs::join(options.jobs, play_plain, || gatherer.sanitize());
    let mut evidence = Evidence::merged([plain?, sanitized?]);
    let played = std::mem::take(&mut evidence.runs);
    for (part, _, memory) in gatherer.memory_parts().filter(|(.., it)| it.script.is_none()) {
        evidence.merge(gatherer.play_spread(part, memory, &played)?);
        evidence.merge(gatherer.pipe_sanitized(part, memory)?);
        if let Some(request) = prepared.request() {
            let code = (request, prepared.sources());
            evidence.merge(prepared.calls.play_sanitized(spec, code, (part, memory), runs)?);
        }
    }
    gatherer.excuse_damage(&mut evidence)?;
    if let Some(build) = &prepared.build {
        super::places::add(&mut evidence, build);
    }
    Ok(evidence)
}

impl<'a> Gatherer<'a> {
    fn parts(&self) -> impl Iterator<Item = Placed<'a>> {
        self.spec.parts().filter(|(_, criterion, part)| self.scope.has_part(criterion, part))
    }

    fn memory_parts(&self) -> impl Iterator<Item = (PartId, &'a Criterion, &'a Memory)> {
        self.parts().filter_map(|(id, criterion, part)| match &part.basis {
            Basis::Memory(memory) => Some((id, criterion, memory)),
            _ => None,
        })
    }

    /// The longest come first.
    fn tasks(&self) -> Vec<Task<'a>> {
        let has = |fits: fn(&Part) -> bool| self.parts().any(|(.., part)| fits(part));
        let mut tasks = Vec::new();
        if self.stage.is_some() {
            // A spread for the sanitizer is drawn from the runs of every criterion.
            let needs_all = has(Part::replays);
            let own = self.spec.criteria.iter().filter(|it| it.judges(self.scope.program));
            let criteria: Vec<_> = own.filter(|it| needs_all || self.scope.has(it)).collect();
            tasks.extend(plays(self.spec, &criteria));
            tasks.extend(has(|part| part.basis.is_piped()).then_some(Task::Piped));
        }
        tasks.extend(has(|part| part.basis.trial().is_some()).then_some(Task::Calls));
        tasks.extend([Task::Tidiness, Task::Source]);
        tasks
    }

    fn perform_all(&self, tasks: &[Task]) -> Result<Evidence> {
        Ok(Evidence::merged(jobs::try_map(tasks, self.options.jobs, |task| self.perform(task))?))
    }

    fn perform(&self, task: &Task) -> Result<Evidence> {
        match (task, &self.stage) {
            (Task::Script(script), Some(stage)) => self.referee(script, stage.clone(), None),
            (Task::Transcript(name), Some(stage)) => self.transcript(name, stage),
            (Task::Piped, _) => self.pipe(),
            (Task::Calls, _) => self.calls(),
            (Task::Tidiness, _) => self.tidiness(),
            (Task::FreeTranscripts(names), Some(stage)) => self.free_transcripts(names, stage),
            _ => Ok(self.source()),
        }
    }

    fn pipe(&self) -> Result<Evidence> {
        let Some(program) = self.prepared.program() else { return Ok(Evidence::default()) };
        let feeder = || Feeder::new(self.spec, program.clone(), &[], self.runs.clone());
        PipedParts::new(self.spec, self.parts(), self.options.seed)?
            .play(&feeder, self.options.jobs)
    }

    fn calls(&self) -> Result<Evidence> {
        self.prepared.calls.play(self.spec, |id| self.scope.has(self.spec.part(id).0), self.runs)
    }

    fn tidiness(&self) -> Result<Evidence> {
        let mut evidence = Evidence::default();
        let Some((request, build)) = self.prepared.request().zip(self.prepared.build.as_ref())
        else {
            return Ok(evidence);
        };
        for (id, _, part) in self.parts() {
            let findings = match &part.basis {
                Basis::NoWarnings(flags) if build.outcome.is_ok() => {
                    tidiness::warnings(request, build, flags)?
                }
                Basis::Formatted(style) => tidiness::layout(request, build, style)?,
                _ => continue,
            };
            evidence.part(id).passed = findings.is_empty();
            evidence.part(id).against = Examples::distinct(findings);
        }
        Ok(evidence)
    }

    fn pipe_sanitized(&self, part: PartId, memory: &Memory) -> Result<Evidence> {
        let spec = self.spec;
        let Some(program) = self.sanitized_for(memory) else { return Ok(Evidence::default()) };
        let mut feeder = Feeder::new(spec, program, self.prepared.sources(), self.runs.clone())?;
        let all = self.prepared.scope(&[]);
        let parts = spec.parts().filter(|(_, criterion, part)| all.has_part(criterion, part));
        PipedParts::new(spec, parts, self.options.seed)?.play_sanitized(&mut feeder, part, memory)
    }

    fn referee(&self, script: &str, stage: Arc<Stage>, memory: Option<PartId>) -> Result<Evidence> {
        let spec = self.spec;
        let mut users = spec.criteria.iter().filter(|it| it.scripts().any(|used| used == script));
        let mut evidence = Referee {
            spec: spec.clone(),
            script: script.to_owned(),
            stage: Some(stage),
            memory,
            tracing: self.options.tracing,
            wanted: spec.criteria.iter().map(|criterion| self.scope.has(criterion)).collect(),
            hidden: users.any(|criterion| criterion.hidden),
            answers: self.options.answers.clone(),
            seed: self.options.seed,
            jobs: self.options.jobs,
        }
        .play()?;
        evidence.runs.retain(|(run, _)| !run.void);
        Ok(evidence)
    }

    fn transcript(&self, name: &str, stage: &Arc<Stage>) -> Result<Evidence> {
        let mut evidence = Evidence::default();
        if let Some(written) = self.spec.transcripts.get(name) {
            self.count(name, &transcript::play(stage, name, written)?, &mut evidence);
        }
        Ok(evidence)
    }

    fn free_transcripts(&self, names: &[&str], stage: &Arc<Stage>) -> Result<Evidence> {
        let played = transcript::free::play(stage, self.spec, &self.options.answers)?;
        let mut evidence = Evidence::default();
        for (name, attempt) in names.iter().filter_map(|name| played.attempts.get_key_value(*name))
        {
            self.count(name, attempt, &mut evidence);
            if let Some(at) = attempt.doubt.as_ref().and_then(|doubt| doubt.at.as_ref()) {
                evidence.meet_question(prompts::foot(&at.screen));
            }
        }
        evidence.notices.extend(played.notice);
        Ok(evidence)
    }

    fn count(&self, name: &str, attempt: &transcript::Attempt, evidence: &mut Evidence) {
        let is_it = |part: &Part| matches!(part.basis, Basis::Transcript) && part.id == name;
        let parts = || self.spec.parts().filter(|(.., part)| is_it(part));
        attempt.witness(parts().all(|(_, criterion, _)| criterion.hidden), evidence);
        parts().for_each(|(id, ..)| attempt.count(evidence.part(id)));
    }

    fn source(&self) -> Evidence {
        let mut evidence = Evidence::default();
        let (Some(build), Candidate::Submission(submission)) =
            (&self.prepared.build, self.prepared.candidate)
        else {
            return evidence;
        };
        let paths = submission.files.iter().map(|file| file.path.clone());
        let code = std::cell::LazyCell::new(|| {
            Code::parse(build.language, &build.sources).with_files(paths)
        });
        for (id, _, part) in self.parts() {
            let Basis::Source(rule) = &part.basis else { continue };
            match code.judge(rule) {
                // An empty file has no long function and no global, and has earned nothing by it.
                Verdict::Holds if build.outcome.is_err() && code.is_blank() => {
                    let message = "The source has no function, so there is nothing to check.";
                    let finding = Finding::new(FindingCode::MissingInSource, message);
                    evidence.part(id).against.add(finding.into());
                }
                Verdict::Holds => evidence.part(id).passed = true,
                Verdict::Broken(findings) => {
                    evidence.part(id).against = Examples::distinct(findings)
                }
                Verdict::Unread(finding) => evidence.part(id).doubts.add((*finding).into()),
            }
        }
        for (index, it) in self.spec.criteria.iter().enumerate().filter(|it| self.scope.has(it.1)) {
            for note in it.gather.iter().flat_map(|what| code.gather(*what)) {
                evidence.note(index, Finding { code: FindingCode::Note, ..note }.into());
            }
        }
        evidence
    }

    /// Builds with sanitizers, and plays the scripts that are about memory.
    fn sanitize(&self) -> Result<Evidence> {
        let mut evidence = Evidence::default();
        if self.stage.is_none() || self.memory_parts().next().is_none() {
            return Ok(evidence);
        }
        match self.prepared.sanitized()? {
            Some(Ok(program)) => drop(self.sanitized.set(program)),
            Some(Err(failure)) => {
                let finding = failure.finding();
                self.memory_parts()
                    .for_each(|(part, ..)| evidence.part(part).doubts.add(finding.clone().into()));
            }
            None => {}
        }
        for (part, _, memory) in self.memory_parts() {
            if let Some(script) = &memory.script
                && let Some(stage) = self.sanitized_stage(memory)?
            {
                evidence.merge(self.referee(script.get_ref(), stage, Some(part))?);
            }
        }
        Ok(evidence)
    }

    fn sanitized_for(&self, memory: &Memory) -> Option<Program> {
        Some(Program { leak_check: memory.leaks, ..self.sanitized.get()?.clone() })
    }

    fn sanitized_stage(&self, memory: &Memory) -> Result<Option<Arc<Stage>>> {
        let stage = |it| Stage::new(self.spec, it, self.prepared.sources(), self.runs.clone());
        self.sanitized_for(memory).map(stage).transpose()
    }

    /// A stray write that lands in another variable can break rules that the program has right. The
    /// sanitized build has room around its variables, so a part that holds there has only paid for
    /// the bad access a second time.
    fn excuse_damage(&self, evidence: &mut Evidence) -> Result<()> {
        let has_failed =
            |part: &PartId| evidence.parts.get(part).is_some_and(|tally| !tally.against.is_empty());
        let is_played = |part: &Part| matches!(part.basis, Basis::Script | Basis::Transcript);
        let suspects: Vec<_> =
            self.parts().filter(|(id, _, part)| is_played(part) && has_failed(id)).collect();
        // Where the bad access is free, its damage is not.
        let charged =
            self.memory_parts().find(|(id, it, _)| has_failed(id) && it.points > Points::ZERO);
        let (Some((memory, ..)), Some(sanitized), false) =
            (charged, self.sanitized.get(), suspects.is_empty())
        else {
            return Ok(());
        };
        let program = Program { forgiving: true, ..sanitized.clone() };
        let stage = Stage::new(self.spec, program, &[], self.runs.clone())?;
        let padded = Gatherer { stage: Some(stage), sanitized: OnceLock::new(), ..*self };
        let criteria: Vec<_> = suspects.iter().map(|(_, criterion, _)| *criterion).collect();
        let mut again = padded.perform_all(&plays(self.spec, &criteria))?;
        if !again.completes.is_clean() || again.over_budget {
            return Ok(());
        }
        for (part, criterion, _) in suspects {
            if let Some(tally) = again.parts.remove(&part).filter(Tally::is_clean) {
                evidence.parts.insert(part, tally);
                let id = &criterion.id;
                let message = format!(
                    "A bad access also spoiled what `{id}` checks. It is charged here alone."
                );
                evidence.note(memory.criterion, Finding::new(FindingCode::Note, message).into());
            }
        }
        Ok(())
    }

    /// Plays an even spread of the plain runs again.
    fn play_spread(
        &self,
        part: PartId,
        memory: &Memory,
        played: &[(Mark, bool)],
    ) -> Result<Evidence> {
        let Some(stage) = self.sanitized_stage(memory)? else { return Ok(Evidence::default()) };
        let size = memory.runs.map_or(DEFAULT_SPREAD, usize::from).min(played.len());
        let spread: Vec<_> = (0..size).map(|index| &played[index * played.len() / size]).collect();
        let replay = |(plain, hidden): &&(Mark, bool)| -> Result<Evidence> {
            let mut seen = Evidence::default();
            stage.follow(&plain.plan(), |_, run| {
                seen.witness_sanitized(run, part, Risk::Free, *hidden)
            })?;
            Ok(seen)
        };
        Ok(Evidence::merged(jobs::try_map(&spread, self.options.jobs, replay)?))
    }
}

/// The scripts and transcripts that judge these criteria.
fn plays<'a>(spec: &Spec, criteria: &[&'a Criterion]) -> Vec<Task<'a>> {
    let scripts = distinct(criteria.iter().filter_map(|criterion| criterion.script.as_deref()));
    let transcripts = distinct(criteria.iter().flat_map(|criterion| criterion.transcripts()));
    let is_free = |name: &&str| spec.transcripts.get(*name).is_some_and(|one| one.steps.is_some());
    let (free, exact): (Vec<_>, Vec<_>) = transcripts.into_iter().partition(is_free);
    let free = (!free.is_empty()).then_some(Task::FreeTranscripts(free));
    let scripts = scripts.into_iter().map(Task::Script);
    scripts.chain(free).chain(exact.into_iter().map(Task::Transcript)).collect()
}
