//! What a screen asks, by its form and in any language. What is read here only orders the tries.

use regex::{bytes, regex};

use super::{choices, prompts};

/// What we answer where a program asks for a name.
pub const NAME: &str = "Ada";

fn pause() -> &'static bytes::Regex {
    bytes::regex!(
        r#"(?xi-u)
    [\[<('"](?:enter|return|intro)[\]>)'"] [^:?]*$
  | (?-i:[a-z]\ (?:Enter|ENTER|RETURN)\b) [^:?>]*$
  | \b(?:press|hit|push|tap|puls\w+|presion\w+|pression\w+|appuyez|premi|dr\S+ck\w*|druk|tryck)\b .*
      \b(?:enter|return|intro|entr\S+e|invio|key|tecla|touche|tasto|\w*taste)\b
  | (?:\b(?:enter|intro|\w*taste)|(?:^|[^a-z\ ])\ ?return)\ (?:key|to|para|pour|per|um|when|for|dr\S+cken)\b
  | \bany\ key | \.\.\.\W*$"#
    )
}

/// Short answers that a question spells out: `y/n`, `(yes or no)`, `'done'`.
fn spelt_out() -> &'static bytes::Regex {
    bytes::regex!(
        r#"(?x-u)
    (?:^|[\s(\[]) (?<listed> [^\s/|()\[\]]{1,4} (?:\ ?[/|]\ ?[^\s/|()\[\]:?,.]{1,4})+ ) (?:[\s)\]:?,.]|$)
  | [(\[] (?<either> \w{1,3}\ \w{1,4}\ \w{1,4} ) [)\]]
  | ['"] (?<quoted> \w{1,12} ) ['"]"#
    )
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// It wants Enter alone.
    Pause,
    /// It spells out its answers.
    Closed,
    Name,
    Open,
    /// The program reads without having asked anything.
    Unasked,
}

#[derive(Debug, Clone)]
pub struct Question {
    pub text: String,
    pub form: Form,
    /// The answers that it spells out.
    pub offers: Vec<String>,
}

impl Question {
    pub fn read(screen: &str) -> Self {
        let text = crate::text::shorten(&prompts::question(screen), 400).into_owned();
        let (mut offers, mut is_closed) = options(&text);
        if let Some(menu) = choices::menu(screen).filter(|menu| menu.lines_below <= 1) {
            let mut keys: Vec<_> = menu.choices.into_iter().map(|choice| choice.key).collect();
            // The last entry of a longer menu is mostly the way back.
            let back = usize::from(keys.len() > 2);
            keys.rotate_right(back);
            is_closed |= keys.len() == 2;
            offers.extend(keys);
        }
        // In `Amount (Enter to cancel):` the remark is not what is asked.
        let asked = text.split_once(" (").filter(|_| text.ends_with(':')).map_or(&*text, |s| s.0);
        let lower = text.to_lowercase();
        let mut words = lower.split(|c: char| !c.is_alphabetic());
        let form = if pause().is_match(asked.as_bytes()) {
            Form::Pause
        } else if is_closed {
            Form::Closed
        } else if words.any(|word| ["name", "nombre", "nom", "nome", "naam"].contains(&word)) {
            Form::Name
        } else if screen.is_empty() || (screen.ends_with('\n') && !text.ends_with([':', '?', '>']))
        {
            Form::Unasked
        } else {
            Form::Open
        };
        Self { text, form, offers }
    }

    /// What to try at it, the likeliest first. Numbers come before letters, because a letter sends a
    /// careless read of a number into an endless loop.
    pub fn tries(&self) -> Vec<String> {
        let stated = regex!("(?:^|[ (])(-?[0-9]{1,9})").captures_iter(&self.text);
        let stated: Vec<String> = stated.take(2).map(|found| found[1].to_owned()).collect();
        let owned = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
        let offers = self.offers.clone();
        match self.form {
            Form::Pause => [owned(&["", "c"]), offers].concat(),
            Form::Closed => {
                let small = offers.iter().map(|offer| offer.to_lowercase()).collect();
                [offers, small].concat()
            }
            Form::Name => [owned(&[NAME]), offers, owned(&["1"])].concat(),
            Form::Open => {
                [offers, owned(&["1"]), stated, owned(&["", "0", NAME, "y", "n", "1234"])].concat()
            }
            Form::Unasked => [offers, owned(&["", "1", NAME, "y", "n"])].concat(),
        }
    }
}

/// The answers that a question spells out, and whether it allows no others.
fn options(text: &str) -> (Vec<String>, bool) {
    let (mut offers, mut is_closed) = (Vec::new(), false);
    for found in spelt_out().captures_iter(text.as_bytes()) {
        let group = |name| found.name(name).map(|group| crate::text::decode(group.as_bytes()));
        if let Some(listed) = group("listed") {
            let listed: Vec<&str> = listed.split(['/', '|']).map(str::trim).collect();
            // In `$/unit` and `EUR/kg` the stroke means "per".
            let is_answer = |word: &&str| word.chars().count() == 1 || is_yes_or_no(word);
            if listed.iter().all(|word| word.chars().all(char::is_alphanumeric))
                && (listed.iter().any(is_answer) || text.contains('?'))
            {
                offers.extend(listed.into_iter().map(str::to_owned));
            }
        } else if let Some(either) = group("either") {
            offers.extend(either.split(' ').step_by(2).map(str::to_owned));
        }
        is_closed |= offers.iter().any(|offer| offer.starts_with(char::is_alphabetic))
            && group("quoted").is_none();
        offers.extend(group("quoted"));
    }
    (offers, is_closed)
}

fn is_yes_or_no(word: &str) -> bool {
    crate::text::listed("yes no ja oui non sim si nie nee", &word.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_known_by_its_form() {
        let cases = [
            ("Done.\nPress Enter to continue", Form::Pause, ""),
            ("Pulse una tecla para continuar . . . ", Form::Pause, ""),
            ("[Enter] to go on", Form::Pause, ""),
            ("Weiter mit Enter", Form::Pause, ""),
            ("Book to return to the shelf: ", Form::Open, "1"),
            ("Price ($/unit): ", Form::Open, "1"),
            ("Another one? (y/n): ", Form::Closed, "y"),
            ("¿Seguro? [s/N] ", Form::Closed, "s"),
            ("Again (yes or no)? ", Form::Closed, "yes"),
            ("Sure?\n1) Yes\n2) No\n> ", Form::Closed, "1"),
            ("What is your name? ", Form::Name, NAME),
            ("Enter the amount: ", Form::Open, "1"),
            ("Amount (press Enter to cancel): ", Form::Open, "1"),
            ("Title, or 'done': ", Form::Open, "done"),
            ("Your balance is 5\n", Form::Unasked, ""),
        ];
        for (screen, form, first) in cases {
            let question = Question::read(screen);
            assert_eq!((question.form, &*question.tries()[0]), (form, first), "{screen}");
        }
    }
}
