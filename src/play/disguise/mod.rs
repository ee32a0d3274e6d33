//! Dresses a program's screens in extras that a student might have added, without touching the program.

mod question;
mod wardrobe;

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;

use super::screen;
use crate::model::{Error, Input, Result};
use crate::run::{Ending, Stop, Stretch};
use crate::spec::{Extra, Freedoms, Spec};
use question::{Question, Reply};
use wardrobe::{Tongue, pick};

/// One combination of extras, which its number decides. It is the same in every run.
pub struct Disguise {
    freedoms: Freedoms,
    pub extras: Vec<Extra>,
    tongue: &'static Tongue,
    seed: u64,
}

impl Disguise {
    pub fn of(spec: &Spec, number: u64) -> Result<Self> {
        let freedoms = spec.freedoms.clone().ok_or_else(|| {
            Error::Usage(format!(
                "{} does not say what a program may add to its screens; list that under [verify.disguise]",
                spec.argument
            ))
        })?;
        let mut rng = Rng::with_seed(number);
        let mut extras = freedoms.extras.clone();
        rng.shuffle(&mut extras);
        extras.truncate(rng.usize(1..=4));
        Ok(Self { freedoms, extras, tongue: pick(&mut rng, &wardrobe::TONGUES), seed: rng.u64(..) })
    }

    /// The choices of an extra that is worn. They come out the same at every call.
    fn wears(&self, extra: Extra) -> Option<Rng> {
        self.extras.contains(&extra).then(|| Rng::with_seed(self.seed ^ extra as u64))
    }
}

enum Piece {
    Text(Vec<u8>),
    Ask(Question),
}

/// One run in disguise.
pub struct Dressed {
    disguise: Arc<Disguise>,
    /// What is still to be shown of the program's last stretch, and how that stopped.
    pieces: VecDeque<Piece>,
    stop: Option<Stop>,
    /// The last lines that told a move, and how many stretches have had one.
    told: VecDeque<String>,
    turns: usize,
}

impl Dressed {
    pub fn new(disguise: Arc<Disguise>) -> Self {
        Self { disguise, pieces: VecDeque::new(), stop: None, told: VecDeque::new(), turns: 0 }
    }

    /// Whether the next input goes to a question of the disguise, and not to the program.
    pub fn is_asking(&self) -> bool {
        !self.pieces.is_empty()
    }

    pub fn dress(&mut self, stretch: Stretch) -> Stretch {
        if !matches!(stretch.stop, Stop::Waiting { .. } | Stop::Ended(Ending::Exited(_))) {
            return stretch;
        }
        let disguise = self.disguise.clone();
        if self.stop.replace(stretch.stop).is_none() {
            self.open(&disguise);
        }
        let lines: Vec<&[u8]> = stretch.printed.split_inclusive(|byte| *byte == b'\n').collect();
        let texts: Vec<String> = lines.iter().map(|line| screen::render(line)).collect();
        let is_move = |text: &String| {
            text.strip_suffix('\n').is_some_and(|text| disguise.freedoms.moves.is_match(text))
        };
        let last_move = texts.iter().rposition(is_move);
        if last_move.is_some() {
            self.turns += 1;
            self.before_move(&disguise);
        }
        for (index, (line, text)) in lines.iter().zip(&texts).enumerate() {
            self.pieces.push_back(Piece::Text(decorated(&disguise, line, text)));
            self.told.extend(is_move(text).then(|| text.trim().to_owned()));
            if last_move == Some(index) {
                self.after_move(&disguise);
            }
        }
        Stretch { late_prompt: stretch.late_prompt, ..self.show() }
    }

    pub fn hear(&mut self, input: &Input) -> Stretch {
        let Some(Piece::Ask(question)) = self.pieces.pop_front() else { return self.show() };
        let reply = match input {
            Input::Line(text) | Input::Keys(text) => question.reply(text.trim()),
            Input::Press(key) => question.reply(key.sent(false).trim()),
            Input::Wait(_) | Input::End => &Reply::Leave,
        };
        match reply.clone() {
            Reply::GoOn(said) => self.pieces.push_front(Piece::Text(said.into())),
            Reply::Again(said) => {
                self.pieces.push_front(Piece::Ask(question));
                self.pieces.push_front(Piece::Text(said.into()));
            }
            Reply::Leave => {
                self.pieces =
                    [Piece::Text(format!("{}\n", self.disguise.tongue.bye).into())].into();
                self.stop = Some(Stop::Ended(Ending::Exited(0)));
            }
        }
        self.show()
    }

    /// The pieces up to the next question, or else to the program's own stop.
    fn show(&mut self) -> Stretch {
        let mut printed = Vec::new();
        while let Some(Piece::Text(text)) =
            self.pieces.pop_front_if(|p| matches!(p, Piece::Text(_)))
        {
            printed.extend(text);
        }
        let asking = Stop::Waiting { raw: false, echo: true, unflushed: false };
        let stop = match self.pieces.front() {
            Some(Piece::Ask(question)) => {
                printed.extend(question.text.as_bytes());
                asking
            }
            _ => self.stop.clone().unwrap_or(asking),
        };
        Stretch { printed, late_prompt: false, stop }
    }

    fn say(&mut self, text: String) {
        self.pieces.push_back(Piece::Text(text.into()));
    }

    fn ask(&mut self, question: Question) {
        self.pieces.push_back(Piece::Ask(question));
    }

    fn open(&mut self, disguise: &Disguise) {
        let tongue = disguise.tongue;
        if let Some(mut rng) = disguise.wears(Extra::Banners) {
            self.say(pick(&mut rng, &wardrobe::TITLES).to_string());
        }
        if let Some(mut rng) = disguise.wears(Extra::Pictures) {
            self.say(pick(&mut rng, &wardrobe::DRAWINGS).to_string());
        }
        if let Some(mut rng) = disguise.wears(Extra::StartMenu) {
            self.ask(Question::start_menu(&mut rng, tongue));
        }
        if let Some(mut rng) =
            disguise.wears(Extra::Question).filter(|_| place_of_question(disguise) == 0)
        {
            self.ask(Question::before_play(&mut rng, tongue));
        }
        if disguise.wears(Extra::Pauses).is_some_and(|mut rng| rng.bool()) {
            self.ask(Question::pause(tongue));
        }
    }

    fn before_move(&mut self, disguise: &Disguise) {
        if let Some(mut rng) = disguise.wears(Extra::Question)
            && place_of_question(disguise) == 1
            && self.turns == 1
        {
            self.ask(Question::before_play(&mut rng, disguise.tongue));
        }
        if let Some(mut rng) = disguise.wears(Extra::Banners) {
            self.say(wardrobe::banner(&mut rng, disguise.tongue, self.turns));
        }
    }

    fn after_move(&mut self, disguise: &Disguise) {
        const MOST_RECALLED: usize = 5;
        self.told.drain(..self.told.len().saturating_sub(MOST_RECALLED));
        let tongue = disguise.tongue;
        if let Some(mut rng) = disguise.wears(Extra::Emoji) {
            self.say(format!("{} {}\n", pick(&mut rng, &wardrobe::EMOJI), tongue.cheer));
        }
        if let Some(mut rng) = disguise.wears(Extra::Pictures) {
            self.say(wardrobe::picture(&mut rng, self.turns));
        }
        if let Some(mut rng) = disguise.wears(Extra::Recaps) {
            self.say(wardrobe::recap(&mut rng, tongue, &self.told));
        }
        if let Some(mut rng) = disguise.wears(Extra::Question)
            && place_of_question(disguise) == 2
            && self.turns.is_multiple_of(rng.usize(3..=12))
        {
            self.ask(Question::in_play(&mut rng, tongue, self.turns));
        }
        if let Some(mut rng) = disguise.wears(Extra::Pauses)
            && self.turns.is_multiple_of(*pick(&mut rng, &[1, 1, 2, 7]))
        {
            self.ask(Question::pause(tongue));
        }
    }
}

/// At the start, after the first move's key, or now and then during play.
fn place_of_question(disguise: &Disguise) -> u64 {
    disguise.seed % 3
}

fn decorated(disguise: &Disguise, line: &[u8], text: &str) -> Vec<u8> {
    let mut line = line.to_vec();
    let is_own =
        disguise.freedoms.own_lines.as_ref().is_some_and(|own| own.is_match(text.trim_end()));
    if let Some(mut rng) = disguise.wears(Extra::Emoji).filter(|_| is_own) {
        line.splice(..0, format!("{} ", pick(&mut rng, &wardrobe::EMOJI)).into_bytes());
    }
    if let Some(mut rng) = disguise.wears(Extra::Colour) {
        let colour = 31 + (rng.usize(..6) + text.len()) % 6;
        let end = line.trim_ascii_end().len();
        line.splice(end..end, *b"\x1b[0m");
        line.splice(..0, format!("\x1b[1;{colour}m").into_bytes());
    }
    line
}
