//! Finds the inputs that a model refused by going back to its menu. A student's program may ask
//! again there, so a transcript must not have them as good ones.

use std::ops::Range;
use std::sync::Arc;

use super::free::refuses;
use super::recording::Recording;
use crate::model::Result;
use crate::play::stage::Stage;

/// A choice in the menu, and all that follows it up to the next.
pub struct Visit {
    /// Among the recording's inputs.
    pub inputs: Range<usize>,
    /// As the transcript has them.
    pub steps: Vec<String>,
}

impl Visit {
    /// Each typed line, with its place among the steps.
    fn typed(&self) -> impl Iterator<Item = (usize, &str)> {
        let steps = self.steps.iter().enumerate();
        steps.filter_map(|(at, step)| Some((at, step.strip_prefix("[[")?.strip_suffix("]]")?)))
    }

    /// The one line that a second try at the same action changed, and where it stands there.
    fn corrected_by(&self, next: &Self) -> Option<(&str, usize)> {
        let mut changes = self.typed().zip(next.typed()).filter(|(old, new)| old.1 != new.1);
        let ((_, old), (at, _)) = changes.next()?;
        (self.steps.first() == next.steps.first() && changes.next().is_none()).then_some((old, at))
    }

    /// Whether any later screen is different when the run is played without this visit.
    fn has_effect(&self, stage: &Arc<Stage>, recording: &Recording) -> Result<bool> {
        let (mut plan, mut screens) = (recording.plan.clone(), Vec::new());
        plan.inputs.drain(self.inputs.clone());
        stage.follow(&plan, |_, run| screens.push(run.screen().to_owned()))?;
        let recorded = recording.screens.iter().skip(self.inputs.end + 1);
        Ok(!screens.iter().skip(self.inputs.start + 1).eq(recorded))
    }
}

/// The steps of all visits. One without effect, whose second try has one, becomes a refusal in that.
pub fn fold(stage: &Arc<Stage>, recording: &Recording, visits: Vec<Visit>) -> Result<Vec<String>> {
    let mut later: Vec<Visit> = Vec::new();
    for visit in visits.into_iter().rev() {
        if let Some(next) = later.last_mut()
            && let Some((bad, at)) = visit.corrected_by(next)
            && !visit.has_effect(stage, recording)?
            && next.has_effect(stage, recording)?
        {
            let before = next.steps[..at].iter().rposition(|step| !step.starts_with("{{refuses"));
            next.steps.insert(before.map_or(0, |before| before + 1), refuses(bad));
        } else {
            later.push(visit);
        }
    }
    Ok(later.into_iter().rev().flat_map(|visit| visit.steps).collect())
}
