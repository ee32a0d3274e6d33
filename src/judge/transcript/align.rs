//! Which printed lines answer to which expected ones. No I/O.

use crate::spec::transcript::{Expected, Line, LinePattern};

/// Of a screen that does not match, this many lines after the first difference are lined up.
const WINDOW: usize = 200;
/// Two lines that are this alike are versions of one line.
const ALIKE: f64 = 0.5;

/// A printed line that counts, and its index among all the lines.
pub type Numbered<'a> = (usize, &'a str);

/// The lines that count. A last line with no line break is one; the emptiness after a break is not,
/// unless input is typed there.
pub fn lines<'a>(expected: &Expected, screen: &'a str) -> Vec<Numbered<'a>> {
    let trimmed = screen.split('\n').map(|line| line.trim_end_matches([' ', '\t']));
    let mut lines: Vec<Numbered> = trimmed
        .enumerate()
        .filter(|(_, line)| expected.matching.blank_lines || !line.is_empty())
        .collect();
    if !expected.takes_input && lines.last().is_some_and(|(_, line)| line.is_empty()) {
        lines.pop();
    }
    lines
}

pub fn matches(expected: &Expected, screen: &str) -> bool {
    let patterns = &expected.lines;
    // `places` holds every place in the expected lines that the lines so far can lead to, rising.
    let reach = |places: &mut Vec<usize>, from: usize| {
        let skippable =
            patterns[from..].iter().take_while(|line| matches!(line, Line::Many(_))).count();
        let first_new = places.last().map_or(from, |last| from.max(last + 1));
        places.extend(first_new..=from + skippable);
    };
    let (mut places, mut next) = (Vec::new(), Vec::new());
    reach(&mut places, 0);
    for (_, line) in lines(expected, screen) {
        for place in places.drain(..) {
            match patterns.get(place) {
                Some(Line::One(pattern)) if pattern.matches(line) => reach(&mut next, place + 1),
                Some(Line::Many(pattern)) if pattern.matches(line) => reach(&mut next, place),
                _ => {}
            }
        }
        std::mem::swap(&mut places, &mut next);
    }
    places.last() == Some(&patterns.len())
}

/// Whether the screen ends in much the question that the expected one does.
pub fn ends_alike(expected: &Expected, screen: &str) -> bool {
    let question = screen.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    let mut wanted = expected.lines.iter().map(|(Line::One(line) | Line::Many(line))| line);
    wanted.rfind(|line| !line.is_blank()).is_none_or(|wanted| {
        wanted.matches(question) || likeness(&wanted.shown(), question) >= ALIKE
    })
}

fn likeness(wanted: &str, printed: &str) -> f64 {
    strsim::sorensen_dice(wanted, &crate::text::shorten(printed, 400))
}

#[derive(Debug, Clone, Copy)]
pub enum Aligned<'a> {
    /// The expected line with this index takes the printed one.
    Match(usize, Numbered<'a>),
    Missing(&'a LinePattern),
    Extra(Numbered<'a>),
}

impl<'a> Aligned<'a> {
    pub fn missing(&self) -> Option<&'a LinePattern> {
        if let Self::Missing(pattern) = self { Some(pattern) } else { None }
    }
}

/// Lines up as many lines as can be, and counts the printed lines that lie beyond the window.
pub fn align<'a>(expected: &'a Expected, screen: &'a str) -> (Vec<Aligned<'a>>, usize) {
    let printed = lines(expected, screen);
    let agrees = |(line, (_, text)): &(&Line, &Numbered)| matches!(line, Line::One(pattern) if pattern.matches(text));
    let same = expected.lines.iter().zip(&printed).take_while(agrees).count();
    let mut aligned: Vec<Aligned> = printed[..same]
        .iter()
        .enumerate()
        .map(|(index, line)| Aligned::Match(index, *line))
        .collect();
    let patterns = &expected.lines[same..expected.lines.len().min(same + WINDOW)];
    let window = &printed[same..printed.len().min(same + WINDOW)];

    // cost[p][w]: the fewest lines left unmatched from pattern p and printed line w on.
    let mut cost = vec![vec![0; window.len() + 1]; patterns.len() + 1];
    let best_step = |cost: &[Vec<usize>], p: usize, w: usize| {
        let fits =
            |pattern: &LinePattern| window.get(w).is_some_and(|(_, text)| pattern.matches(text));
        let extra = (w < window.len()).then_some((p, w + 1, 1));
        let steps = match patterns.get(p) {
            Some(Line::One(pattern)) => {
                [fits(pattern).then_some((p + 1, w + 1, 0)), Some((p + 1, w, 1)), extra]
            }
            Some(Line::Many(pattern)) => {
                [Some((p + 1, w, 0)), fits(pattern).then_some((p, w + 1, 0)), extra]
            }
            None => [None, None, extra],
        };
        steps
            .into_iter()
            .flatten()
            .map(|(p, w, price)| (cost[p][w] + price, p, w, price))
            .min_by_key(|step| step.0)
    };
    for p in (0..=patterns.len()).rev() {
        for w in (0..=window.len()).rev() {
            cost[p][w] = best_step(&cost, p, w).map_or(0, |step| step.0);
        }
    }
    let (mut p, mut w) = (0, 0);
    while let Some((_, next_p, next_w, price)) = best_step(&cost, p, w) {
        match (patterns.get(p), window.get(w).filter(|_| next_w > w)) {
            (_, Some(line)) if price == 0 => aligned.push(Aligned::Match(same + p, *line)),
            (_, Some(line)) => aligned.push(Aligned::Extra(*line)),
            (Some(Line::One(pattern)), None) => aligned.push(Aligned::Missing(pattern)),
            _ => {}
        }
        (p, w) = (next_p, next_w);
    }
    reclaim_swallowed(expected, &mut aligned, printed.last().copied().filter(|_| expected.open));
    (aligned, printed.len() - same - window.len())
}

/// A wildcard for whole lines swallows a wrong line beside it. A line that is much like a missing one,
/// or that is the prompt where the prompt is missing, is the wrong version of that line.
fn reclaim_swallowed(expected: &Expected, aligned: &mut [Aligned], prompt: Option<Numbered>) {
    let swallowed = |step: &Aligned| matches!(step, Aligned::Match(index, _) if matches!(expected.lines[*index], Line::Many(_)));
    let is_loose = |step: &Aligned| swallowed(step) || step.missing().is_some();
    for stretch in aligned.chunk_by_mut(|a, b| is_loose(a) && is_loose(b)) {
        let missing: Vec<&LinePattern> = stretch.iter().filter_map(Aligned::missing).collect();
        for wanted in missing {
            let is_prompt = matches!(expected.lines.last(), Some(Line::One(last)) if std::ptr::eq(last, wanted));
            let wanted = wanted.shown();
            let fit = |step: &Aligned| match step {
                Aligned::Match(_, line) if is_prompt && Some(*line) == prompt => 1.0,
                Aligned::Match(_, (_, line)) => likeness(&wanted, line),
                _ => 0.0,
            };
            let nearest = stretch.iter().map(fit).zip(0..).max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((ALIKE.., at)) = nearest
                && let Aligned::Match(_, line) = stretch[at]
            {
                stretch[at] = Aligned::Extra(line);
            }
        }
        // Missing lines stand beside the first reclaimed one, so that they are compared.
        if let Some(first) = stretch.iter().position(|step| matches!(step, Aligned::Extra(_))) {
            stretch[..first].sort_by_key(|step| step.missing().is_some());
            stretch[first..].sort_by_key(|step| step.missing().is_none());
        }
    }
}
