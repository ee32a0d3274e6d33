//! What a report has to say, in the order in which to act on it. Each cause is told once, with what
//! follows from it.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use super::causes::{Told, causes};
use crate::model::{BUILD, COMPLETES, Criterion, Finding, FindingCode, Points, Report, Status};

/// In the order of a report's sections.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The program asks something that the checks could not answer.
    Question,
    Mistake,
    /// A person has decided its points. What they took off is no failed check.
    Marked,
    /// Any other reason why there is no verdict.
    Unchecked,
    /// Points on top of the total that were not earned.
    Bonus,
    Advice,
    /// A person has yet to mark it.
    Manual,
    /// Something that was said of a criterion that lost nothing.
    Remark,
}

#[derive(Serialize)]
pub struct Topic<'a> {
    pub kind: Kind,
    /// The criterion whose findings these are.
    pub criterion: &'a Criterion,
    pub findings: Vec<&'a Finding>,
    /// The criteria that it costs points, or keeps from being checked.
    pub consequences: Vec<Consequence<'a>>,
}

#[derive(Serialize)]
pub struct Consequence<'a> {
    pub criterion: &'a Criterion,
    pub unchecked: bool,
    /// Those of its findings that show something more than the cause does.
    pub findings: Vec<&'a Finding>,
    /// The criterion has no topic of its own, and is named here first.
    pub is_first_mention: bool,
}

impl Topic<'_> {
    /// Whether it is about one criterion. A question or a doubt is about all that it leaves open.
    pub fn is_of_criterion(&self) -> bool {
        !matches!(self.kind, Kind::Question | Kind::Unchecked)
    }

    /// Whether the student can do something about it that earns points.
    pub fn is_next_step(&self) -> bool {
        matches!(self.kind, Kind::Question | Kind::Mistake)
    }

    /// A program that does not run comes first, then what costs most. What is hidden cannot be acted on.
    fn urgency(&self) -> impl Ord + use<> {
        let breaks =
            [BUILD, COMPLETES].contains(&self.criterion.id.as_str()) && self.kind != Kind::Marked;
        let is_hidden = self.findings.iter().all(|found| found.code == FindingCode::Hidden);
        let criteria = self.consequences.iter().map(|next| next.criterion);
        let own = Some(self.criterion).filter(|_| self.is_of_criterion());
        let at_stake: Points = criteria.chain(own).map(|each| each.max_score - each.score).sum();
        (!breaks, self.kind, is_hidden, Reverse(at_stake))
    }
}

pub fn topics(report: &Report) -> Vec<Topic<'_>> {
    let told = causes(report);
    let mut topics = Vec::new();
    for criterion in &report.criteria {
        let own = || told.iter().enumerate().filter(|(_, it)| it.criterion.id == criterion.id);
        let (doubts, verdicts): (Vec<_>, Vec<_>) =
            own().filter(|(at, it)| it.cause == *at).partition(|(_, it)| it.is_doubt);
        let kind = match criterion.status {
            _ if criterion.marked.is_some() => Kind::Marked,
            Status::Fail if criterion.advice => Kind::Advice,
            Status::Fail if criterion.bonus => Kind::Bonus,
            Status::Fail => Kind::Mistake,
            Status::Manual => Kind::Manual,
            _ => Kind::Remark,
        };
        if !verdicts.is_empty() || (kind != Kind::Remark && criterion.findings.is_empty()) {
            topics.push(topic(kind, criterion, &verdicts, &told));
        }
        topics.extend(doubts.iter().map(|doubt| {
            let asks = doubt.1.finding.question.is_some();
            topic(if asks { Kind::Question } else { Kind::Unchecked }, criterion, &[*doubt], &told)
        }));
    }
    // Once a person has set the score, nothing is open.
    let is_open = |kind| matches!(kind, Kind::Question | Kind::Unchecked | Kind::Manual);
    topics.retain(|topic| !(report.overridden && is_open(topic.kind)));
    topics.sort_by_cached_key(Topic::urgency);

    let with_topic = topics.iter().filter(|topic| topic.is_of_criterion());
    let mut named: HashSet<&str> = with_topic.map(|topic| topic.criterion.id.as_str()).collect();
    for consequence in topics.iter_mut().flat_map(|topic| &mut topic.consequences) {
        let criterion = consequence.criterion;
        consequence.is_first_mention = named.insert(&criterion.id);
    }
    topics
}

/// `causes` are entries of `told`, each with its index.
fn topic<'a>(
    kind: Kind,
    criterion: &'a Criterion,
    causes: &[(usize, &Told<'a>)],
    told: &[Told<'a>],
) -> Topic<'a> {
    let reasons = criterion.notes.iter().filter(|note| note.code == FindingCode::Marked);
    let findings: Vec<_> = reasons.chain(causes.iter().map(|(_, cause)| cause.finding)).collect();
    let mut topic = Topic { kind, criterion, findings, consequences: Vec::new() };
    let follows = |it: &&Told| {
        causes.iter().any(|(at, _)| it.cause == *at)
            && (it.criterion.id != criterion.id || !topic.is_of_criterion())
    };
    let following: Vec<_> = told.iter().filter(follows).collect();
    let shows_more = |found: &&Finding| {
        (found.run.is_some() || found.piped.is_some() || found.location.is_some())
            && topic.findings.iter().all(|cause| cause.message != found.message)
    };
    let consequences =
        following.chunk_by(|a, b| a.criterion.id == b.criterion.id).map(|same| Consequence {
            criterion: same[0].criterion,
            unchecked: same.iter().all(|it| it.is_doubt),
            findings: same.iter().map(|it| it.finding).filter(shows_more).collect(),
            is_first_mention: false,
        });
    topic.consequences = consequences.collect();
    topic
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::report::sample::of_criteria;

    /// Each topic as its kind, its criterion and the criteria under it.
    fn outline(criteria: Value) -> Vec<String> {
        let line = |topic: &Topic| {
            let under: Vec<_> =
                topic.consequences.iter().map(|c| c.criterion.id.as_str()).collect();
            format!("{:?} {}: {}", topic.kind, topic.criterion.id, under.join(" "))
        };
        topics(&of_criteria(criteria)).iter().map(line).collect()
    }

    #[test]
    fn one_question_is_one_topic_however_many_criteria_met_it() {
        let asks = |message| json!([{ "message": message, "question": "Tiles?" }]);
        let unseen = json!([{ "code": "no-verdict", "message": "No run got far enough." }]);
        let found = outline(json!([
            ["style", "fail", 5, [{ "message": "Too long." }]],
            ["a", "unjudged", 5, asks("Stuck.")],
            ["b", "unjudged", 5, unseen],
            ["c", "unjudged", 5, asks("Stuck again.")],
        ]));
        assert_eq!(found, ["Question a: a b c", "Mistake style: "]);
    }

    #[test]
    fn a_hang_comes_first_with_all_that_it_kept_from_being_checked() {
        let found = outline(json!([
            ["completes", "fail", 0, [{ "code": "hang", "message": "It loops." }]],
            ["text", "fail", 50, [{ "message": "No comma." }]],
            ["a", "unjudged", 5, [{ "code": "no-verdict", "message": "Not seen." }]],
            ["b", "fail", 5, [{ "code": "blocked", "message": "Not reached.", "cause": "completes" }]],
            ["look", "manual", 5, []],
        ]));
        assert_eq!(found, ["Mistake completes: a b", "Mistake text: ", "Manual look: "]);
    }

    #[test]
    fn a_repeat_stands_under_the_mistake_that_it_repeats() {
        let found = outline(json!([
            ["sample", "fail", 10, [{ "message": "The sample shows this too: A piece jumps." }]],
            ["small", "fail", 11, [{ "message": "No comma." }]],
            ["moves", "fail", 5, [{ "message": "A piece jumps." }]],
            ["secret", "fail", 90, [{ "code": "hidden", "message": "Hidden." }]],
            ["other", "fail", 1, [{ "code": "hidden", "message": "Hidden." }]],
        ]));
        let wanted = ["moves: sample", "small: ", "secret: ", "other: "];
        assert_eq!(found, wanted.map(|topic| format!("Mistake {topic}")));
    }

    #[test]
    fn a_text_that_a_flood_spoils_stands_under_the_flood() {
        let seen = |code, typed| {
            let run =
                json!({ "typed": [typed], "turns": [{ "number": 1, "printed": "Go\nGo\n" }] });
            json!([{ "code": code, "message": format!("{code} after {typed}."), "run": run }])
        };
        let found = outline(json!([
            ["completes", "fail", 0, seen("flood", "2")],
            ["sample", "fail", 5, seen("wrong-text", "2")],
            ["other", "fail", 5, seen("wrong-text", "3")],
        ]));
        assert_eq!(found, ["Mistake completes: sample", "Mistake other: "]);
    }

    #[test]
    fn wrong_answers_to_different_inputs_are_different_mistakes() {
        let given = |input| json!([{ "message": "Wrong.", "piped": { "input": input } }]);
        let found = outline(json!([["a", "fail", 1, given("1")], ["b", "fail", 1, given("2")]]));
        assert_eq!(found, ["Mistake a: ", "Mistake b: "]);
    }

    #[test]
    fn criteria_that_blame_each_other_are_both_told() {
        let blames = |other| json!([{ "message": format!("See {other}."), "cause": other }]);
        let found = outline(json!([["a", "fail", 1, blames("b")], ["b", "fail", 1, blames("a")]]));
        assert_eq!(found, ["Mistake a: ", "Mistake b: "]);
    }
}
