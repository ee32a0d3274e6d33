//! A student's C macros, and their expansion.

use std::borrow::Cow;
use std::collections::HashMap;

use super::lexer::{Kind, Token};

/// A token on its way through expansion.
#[derive(Clone)]
pub struct Piece<'a> {
    pub text: Cow<'a, str>,
    /// For a token from a macro's body, the line where the macro was used.
    pub line: usize,
    /// A space must separate it from the piece before.
    pub spaced: bool,
    /// The expansion that made it, in `Expander::origins`.
    origin: Option<usize>,
}

struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: &'a [Token<'a>],
}

#[derive(Default)]
pub struct Macros<'a>(HashMap<&'a str, Macro<'a>>);

const VARIADIC: &str = "__VA_ARGS__";
const MAX_NESTING: usize = 64;

impl<'a> Macros<'a> {
    /// Takes the tokens after `#define`.
    pub fn define(&mut self, tokens: &'a [Token<'a>]) {
        let Some((name, rest)) = tokens.split_first() else { return };
        let takes_arguments =
            rest.first().is_some_and(|open| open.text == "(" && open.start == name.end());
        let definition = match rest.iter().position(|token| token.text == ")") {
            Some(close) if takes_arguments => {
                let names = rest[..close].iter().filter_map(|token| match token.text {
                    "..." => Some(VARIADIC),
                    name => (token.kind == Kind::Word).then_some(name),
                });
                Macro { parameters: Some(names.take(127).collect()), body: &rest[close + 1..] }
            }
            _ => Macro { parameters: None, body: rest },
        };
        self.0.insert(name.text, definition);
    }

    pub fn undefine(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The tokens with every macro expanded, or nothing once that has cost `budget` bytes.
    pub fn expand(&self, tokens: &[Token<'a>], budget: &mut usize) -> Option<Vec<Piece<'a>>> {
        let mut pending: Vec<_> = pieces(tokens).collect();
        pending.reverse();
        let mut expander = Expander { pending, origins: Vec::new(), budget };
        let mut expanded = Vec::with_capacity(tokens.len());
        while let Some(piece) = expander.pending.pop() {
            match self.0.get_key_value(&*piece.text) {
                Some((name, definition)) if expander.may_expand(name, definition, &piece) => {
                    expander.replace(name, definition, &piece)?;
                }
                _ => expanded.push(piece),
            }
        }
        Some(expanded)
    }
}

fn pieces<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = Piece<'a>> {
    let mut end = None;
    tokens.iter().map(move |token| Piece {
        text: token.text.into(),
        line: token.line,
        spaced: end.replace(token.end()) != Some(token.start),
        origin: None,
    })
}

struct Expander<'a, 'b> {
    /// What is still to be read, last first.
    pending: Vec<Piece<'a>>,
    /// Each expansion's macro, and the expansion that it happened in.
    origins: Vec<(&'a str, Option<usize>)>,
    budget: &'b mut usize,
}

impl<'a> Expander<'a, '_> {
    /// A macro is not expanded inside itself, nor without the arguments that it takes.
    fn may_expand(&self, name: &str, definition: &Macro, piece: &Piece) -> bool {
        let has_arguments = self.pending.last().is_some_and(|next| next.text == "(");
        let mut origins = std::iter::successors(piece.origin, |at| self.origins[*at].1).enumerate();
        (definition.parameters.is_none() || has_arguments)
            && origins.all(|(depth, at)| depth < MAX_NESTING && self.origins[at].0 != name)
    }

    fn replace(&mut self, name: &'a str, definition: &Macro<'a>, used: &Piece<'a>) -> Option<()> {
        let parameters = definition.parameters.as_deref();
        let arguments =
            parameters.map_or(Some(Vec::new()), |names| self.take_arguments(names.len()))?;
        let argument = |word: &str| {
            let position = parameters?.iter().position(|parameter| *parameter == word)?;
            Some(arguments.get(position).map_or(&[][..], Vec::as_slice))
        };
        let origin = Some(self.origins.len());
        self.origins.push((name, used.origin));

        let mut result: Vec<Piece> = Vec::new();
        let mut previous = "";
        for (token, piece) in definition.body.iter().zip(pieces(definition.body)) {
            let piece = Piece { line: used.line, origin, ..piece };
            let mut added = match argument(token.text) {
                _ if matches!(token.text, "#" | "##") => Vec::new(),
                Some(_) if previous == "#" => vec![Piece { text: "\"\"".into(), ..piece }],
                Some(given) => given.to_vec(),
                None => vec![piece],
            };
            self.spend(1 + added.iter().map(|piece| piece.text.len()).sum::<usize>())?;
            if let ("##", Some(left), Some(right)) = (previous, result.last_mut(), added.first())
                && left.text != ","
            {
                left.text.to_mut().push_str(&right.text);
                added.remove(0);
            }
            result.extend(added);
            previous = token.text;
        }
        for edge in result.first_mut().into_iter().chain(self.pending.last_mut()) {
            edge.spaced = true;
        }
        self.pending.extend(result.into_iter().rev());
        Some(())
    }

    /// Reads from `(` to its `)`. The last of `count` arguments takes any further commas.
    fn take_arguments(&mut self, count: usize) -> Option<Vec<Vec<Piece<'a>>>> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        self.pending.pop();
        while let Some(mut piece) = self.pending.pop() {
            self.spend(1)?;
            match &*piece.text {
                ")" if depth == 0 => break,
                "," if depth == 0 && arguments.len() + 1 < count => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            piece.spaced |= current.is_empty();
            current.push(piece);
        }
        arguments.push(current);
        Some(arguments)
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        *self.budget = self.budget.checked_sub(bytes)?;
        Some(())
    }
}
