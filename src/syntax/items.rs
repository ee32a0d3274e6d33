//! Cuts a file into its functions, types and declarations. It goes by brackets alone, so it also
//! serves where the code does not compile.

use std::ops::Range;

use super::conditions::{Conditions, Holds};
use super::lexer::{self, Kind, Token};
use crate::model::Language;
use crate::text::listed;

/// Classes and modules inside more than this many others are taken whole.
const DEEPEST: usize = 16;
const RUST_KEYWORDS: &str = "mod impl trait struct enum union use const static type macro_rules";
const STATEMENTS: &str = "if else for while do switch case default return break continue let loop \
                          match public private protected";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Function,
    Prototype,
    /// Also a Rust `impl`.
    Type,
    Module,
    /// A Rust `use`.
    Import,
    Variable,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub shape: Shape,
    /// Empty where it has none.
    pub name: String,
    /// The name that `typedef` gives a type.
    pub alias: Option<String>,
    /// The namespaces or modules around it.
    pub modules: Vec<String>,
    /// The class that it is a member of.
    pub class: Option<String>,
    pub span: Range<usize>,
    /// Where it starts, without Rust's attributes.
    pub opening: usize,
    /// A function's body with its initializers, a type's braces, or those of an import.
    pub body: Option<Range<usize>>,
    /// It lacks a brace or its last `;`, so its end is a guess.
    pub is_ragged: bool,
}

impl Item {
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.alias.as_deref() == Some(name)
    }

    pub fn is_main(&self) -> bool {
        self.shape == Shape::Function
            && listed("main _tmain", &self.name)
            && self.class.is_none()
            && self.modules.is_empty()
    }

    /// All that comes before its body.
    pub fn head(&self) -> Range<usize> {
        self.span.start..self.body.as_ref().map_or(self.span.end, |body| body.start)
    }

    /// Its head on one line, without comments.
    pub fn signature(&self, text: &str, language: Language) -> String {
        let (mut signature, mut end) = (String::new(), 0);
        for token in lexer::code_tokens(&text[self.opening..self.head().end], language) {
            signature.extend((token.start > end && end > 0).then_some(' '));
            signature.push_str(token.text);
            end = token.end();
        }
        signature.trim_end_matches([';', ' ']).to_owned()
    }
}

/// Each item comes before those inside it.
pub fn of(text: &str, language: Language) -> Vec<Item> {
    let tokens = live_tokens(text, language);
    let mut reader =
        Reader { is_rust: language == Language::Rust, modules: Vec::new(), items: Vec::new() };
    if pairs_up(&tokens) {
        reader.level(&tokens, None, 0);
        return reader.items;
    }
    // Where a brace is missing, the left margin still shows where each function starts.
    let at_margin = |token: &Token| text[..token.start].ends_with('\n');
    let opens_item = |before: &Token, token: &Token| {
        at_margin(token)
            && (token.kind == Kind::Word || token.text == "#")
            && !listed(STATEMENTS, token.text)
            && matches!(before.text, ";" | "}")
    };
    for stretch in tokens.chunk_by(|before, token| !opens_item(before, token)) {
        if pairs_up(stretch) { reader.level(stretch, None, 0) } else { reader.ragged(stretch) }
    }
    reader.items
}

/// The code, without directives and what `#if 0` turns off.
fn live_tokens(text: &str, language: Language) -> Vec<Token<'_>> {
    let all: Vec<_> = lexer::code_tokens(text, language).collect();
    let (mut live, mut conditions) = (Vec::new(), Conditions::default());
    for stretch in lexer::stretches(&all) {
        match stretch {
            [hash, name, operands @ ..] if hash.in_directive => {
                let is_off = matches!(operands, [only] if only.text == "0");
                conditions.follow(name.text, || if is_off { Holds::Never } else { Holds::Maybe });
            }
            [first, ..] if first.in_directive || conditions.reached() == Holds::Never => {}
            code => live.extend(code),
        }
    }
    live
}

fn pairs_up(tokens: &[Token]) -> bool {
    let step = |depth: usize, token: &Token| match token.text {
        "{" => Some(depth + 1),
        "}" => depth.checked_sub(1),
        _ => Some(depth),
    };
    tokens.iter().try_fold(0, step) == Some(0)
}

/// The index of the bracket that closes the one at `open`.
pub fn closer(tokens: &[Token], open: usize) -> Option<usize> {
    /// A round or square bracket that stays open for longer is a slip.
    const LONGEST_LIST: usize = 2000;
    let (opening, closing, reach) = match tokens.get(open)?.text {
        "{" => ("{", "}", usize::MAX),
        "(" => ("(", ")", LONGEST_LIST),
        "[" => ("[", "]", LONGEST_LIST),
        _ => return None,
    };
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i64::from(token.text == opening) - i64::from(token.text == closing);
        depth == 0
    };
    tokens[open..].iter().take(reach).position(closes).map(|length| open + length)
}

/// What stands before a `{` or a `;`, with only the first token of each bracketed stretch.
#[derive(Default)]
struct Head<'a> {
    tokens: Vec<Token<'a>>,
    angles: usize,
    /// Indices into `tokens`.
    parameters: Option<usize>,
    operator: Option<usize>,
    value: Option<usize>,
    initializers: Option<usize>,
}

impl<'a> Head<'a> {
    fn push(&mut self, token: Token<'a>) {
        let (at, before) = (self.tokens.len(), self.tokens.last().map_or("", |it| it.text));
        let is_named = self.parameters.or(self.value).is_some();
        match token.text {
            "operator" if !is_named && self.angles == 0 => self.operator = Some(at),
            "(" if is_named || self.angles > 0 => {}
            "(" if listed("operator __attribute__ __declspec alignas decltype pub", before) => {}
            "(" => self.parameters = Some(at),
            ":" if self.parameters.is_some() => drop(self.initializers.get_or_insert(at)),
            _ if is_named || self.operator.is_some() => {}
            "<" => return self.angles += 1,
            ">" | ">>" => return self.angles = self.angles.saturating_sub(token.text.len()),
            _ if self.angles > 0 => return,
            "=" => self.value = Some(at),
            _ => {}
        }
        self.tokens.extend((self.angles == 0).then_some(token));
    }

    fn find(&self, words: &str) -> Option<usize> {
        self.tokens.iter().position(|token| listed(words, token.text))
    }

    fn word(&self, at: usize) -> Option<&'a str> {
        self.tokens.get(at).filter(|token| token.kind == Kind::Word).map(|token| token.text)
    }

    fn last_word(&self, end: usize) -> &'a str {
        (0..end).rev().find_map(|at| self.word(at)).unwrap_or_default()
    }

    /// A C or C++ function's name, and the class that qualifies it.
    fn function(&self) -> Option<(String, Option<&'a str>)> {
        let end = self.parameters?;
        let mut start = self.operator.unwrap_or(end.checked_sub(1)?);
        start -= usize::from(start > 0 && self.tokens[start - 1].text == "~");
        let is_qualified = start > 1 && self.tokens[start - 1].text == "::";
        let name = self.tokens[start..end].iter().map(|token| token.text).collect();
        Some((name, is_qualified.then(|| self.word(start - 2)).flatten()))
    }

    /// What a Rust item is, and its name.
    fn rust(&self) -> (Shape, &'a str) {
        if let Some(name) = self.find("fn").and_then(|at| self.word(at + 1)) {
            return (Shape::Function, name);
        }
        let Some(at) = self.find(RUST_KEYWORDS) else { return (Shape::Variable, "") };
        let next =
            (at + 1..self.tokens.len()).find_map(|at| self.word(at).filter(|it| *it != "mut"));
        let last = self.last_word(self.find("where").unwrap_or(self.tokens.len()));
        match self.tokens[at].text {
            "mod" => (Shape::Module, next.unwrap_or_default()),
            "use" => (Shape::Import, last),
            "impl" => (Shape::Type, last),
            "const" | "static" => (Shape::Variable, next.unwrap_or_default()),
            _ => (Shape::Type, next.unwrap_or_default()),
        }
    }

    /// The same in C or C++.
    fn native(&self, has_body: bool) -> (Shape, String) {
        let declared = || self.last_word(self.value.unwrap_or(self.tokens.len())).to_owned();
        let keyword = self.tokens.iter().rposition(|it| listed("class struct union enum", it.text));
        let is_linkage = matches!(self.tokens[..], [_, text] if text.kind == Kind::Text);
        match self.function() {
            _ if !has_body && self.find("typedef using").is_some() => (Shape::Type, declared()),
            Some((name, _)) if has_body && name == "TEST_SUITE" => (Shape::Module, String::new()),
            Some((name, _)) => (if has_body { Shape::Function } else { Shape::Prototype }, name),
            None if !has_body || self.value.is_some() => (Shape::Variable, declared()),
            None if is_linkage => (Shape::Module, String::new()),
            None => match (self.find("namespace"), keyword) {
                (Some(at), _) => (Shape::Module, self.word(at + 1).unwrap_or_default().to_owned()),
                (_, Some(at)) => (Shape::Type, self.word(at + 1).unwrap_or_default().to_owned()),
                _ => (Shape::Variable, declared()),
            },
        }
    }
}

struct Reader {
    is_rust: bool,
    modules: Vec<String>,
    items: Vec<Item>,
}

impl Reader {
    fn level(&mut self, mut tokens: &[Token], class: Option<&str>, depth: usize) {
        while !tokens.is_empty() {
            let length = match tokens {
                [stray, ..] if stray.text == ";" => 1,
                [access, colon, ..] if colon.text == ":" && listed(STATEMENTS, access.text) => 2,
                _ => self.item(tokens, class, depth),
            };
            tokens = &tokens[length.clamp(1, tokens.len())..];
        }
    }

    /// The head, the index of its first token after any attributes, and that of the `{` or `;` that ends it.
    fn head<'a>(&self, tokens: &[Token<'a>]) -> (Head<'a>, usize, usize) {
        let (mut head, mut opening) = (Head::default(), 0);
        while self.is_rust && tokens.get(opening).is_some_and(|token| token.text == "#") {
            let bracket = (opening + 1..=opening + 2).find_map(|at| closer(tokens, at));
            opening = bracket.unwrap_or(opening) + 1;
        }
        let mut at = opening;
        while let Some(token) = tokens.get(at) {
            let initializes = !self.is_rust
                && head.initializers.is_some()
                && (tokens[at - 1].kind == Kind::Word || tokens[at - 1].text == ">");
            if token.text == ";" || (token.text == "{" && !initializes) {
                break;
            }
            head.push(*token);
            at = closer(tokens, at).unwrap_or(at) + 1;
        }
        (head, opening.min(tokens.len() - 1), at.min(tokens.len() - 1))
    }

    /// The item as far as its head tells, taken to reach over all these tokens.
    fn begun(&self, head: &Head, tokens: &[Token], has_body: bool, class: Option<&str>) -> Item {
        let (shape, name) = match head.rust() {
            _ if !self.is_rust => head.native(has_body),
            (Shape::Function, name) if !has_body => (Shape::Prototype, name.to_owned()),
            (shape, name) => (shape, name.to_owned()),
        };
        let qualifier = head.function().filter(|_| !self.is_rust).and_then(|(_, class)| class);
        Item {
            shape,
            name,
            alias: None,
            modules: self.modules.clone(),
            class: class.or(qualifier).map(str::to_owned),
            span: tokens[0].start..tokens[tokens.len() - 1].end(),
            opening: tokens[0].start,
            body: None,
            is_ragged: false,
        }
    }

    /// Reads the item at the start, and says how many tokens it has.
    fn item(&mut self, tokens: &[Token], class: Option<&str>, depth: usize) -> usize {
        let (head, opening, open) = self.head(tokens);
        let close = closer(tokens, open).filter(|_| tokens[open].text == "{");
        let mut item = self.begun(&head, tokens, close.is_some(), class);
        let mut last = close.unwrap_or(open);
        let has_tail = matches!(item.shape, Shape::Variable | Shape::Import)
            || (item.shape == Shape::Type && !self.is_rust);
        if let Some(close) = close {
            let initializers = head.initializers.filter(|_| !self.is_rust);
            let start = initializers.map_or(tokens[open], |at| head.tokens[at]).start;
            item.body = Some(start..tokens[close].end());
            if has_tail && open > opening {
                let on_line =
                    tokens[close..].iter().take_while(|it| it.line == tokens[close].line).count();
                let semicolon = tail_end(tokens, close);
                item.is_ragged = semicolon.is_none() && item.shape == Shape::Type;
                last =
                    semicolon.unwrap_or(if item.is_ragged { close + on_line - 1 } else { close });
            }
            if let [alias, rest @ ..] = &tokens[close + 1..=last]
                && head.find("typedef").is_some()
                && alias.kind == Kind::Word
                && rest.first().is_none_or(|next| matches!(next.text, ";" | ","))
            {
                item.alias = Some(alias.text.to_owned());
            }
        }
        (item.span.end, item.opening) = (tokens[last].end(), tokens[opening.min(open)].start);
        let (shape, name) = (item.shape, item.name.clone());
        let name = if name.is_empty() { item.alias.clone().unwrap_or_default() } else { name };
        self.items.push(item);
        let has_members = head.find(if self.is_rust { "impl trait" } else { "class struct" });
        match (close.filter(|_| depth < DEEPEST).map(|close| &tokens[open + 1..close]), shape) {
            (Some(inside), Shape::Module) => {
                let outer = self.modules.len();
                self.modules.extend((!name.is_empty()).then_some(name));
                self.level(inside, None, depth + 1);
                self.modules.truncate(outer);
            }
            (Some(inside), Shape::Type) if has_members.is_some() && head.find("enum").is_none() => {
                self.level(inside, Some(&name), depth + 1);
            }
            _ => {}
        }
        last + 1
    }

    fn ragged(&mut self, tokens: &[Token]) {
        let (head, opening, open) = self.head(tokens);
        let mut item = self.begun(&head, tokens, tokens[open].text == "{", None);
        item.body = (item.shape == Shape::Function).then(|| tokens[open].start..item.span.end);
        let opening = tokens[opening.min(open)].start;
        self.items.push(Item { opening, is_ragged: true, ..item });
    }
}

/// The `;` that ends a declaration after its braces, unless it was forgotten.
fn tail_end(tokens: &[Token], close: usize) -> Option<usize> {
    let mut at = close + 1;
    loop {
        match tokens.get(at)?.text {
            ";" => return Some(at),
            "{" if tokens[at - 1].text != "=" && tokens[at].line > tokens[close].line => {
                return None;
            }
            _ => at = closer(tokens, at).unwrap_or(at) + 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn told(text: &str, language: Language) -> String {
        let one = |item: &Item| {
            let path =
                item.modules.iter().chain(&item.class).chain([&item.name]).chain(&item.alias);
            format!("{:?} {}", item.shape, path.cloned().collect::<Vec<_>>().join("."))
        };
        of(text, language).iter().map(one).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn c_and_cpp_are_cut_into_their_items() {
        let text = "#include <a>\ntypedef struct p { int x; } P; int t[] = {1, 2}; P mid(P a);\n\
                    #if 0\nvoid off() {}\n#endif\n\
                    namespace n { template <class T = int> class S { public: S() : a{1}, b(2) {} \
                    bool operator<(S o) const; }; }\n\
                    template <class T> std::vector<T> S<T>::all(int n = 1) { return {}; }";
        assert_eq!(
            told(text, Language::Cpp),
            "Type p.P, Variable p.x, Variable t, Prototype mid, Module n, Type n.S, \
             Function n.S.S, Prototype n.S.operator<, Function S.all"
        );
    }

    #[test]
    fn rust_is_cut_into_its_items() {
        let text = "use a::{b, c}; #[derive(Debug)] struct P { x: [i32; 2] }\n\
                    impl<T> Add for P<T> { fn add(self) -> P { self } }\n\
                    mod m { #[test] pub(crate) const fn t() {} }";
        assert_eq!(
            told(text, Language::Rust),
            "Import a, Type P, Type P, Function P.add, Module m, Function m.t"
        );
        let last = of(text, Language::Rust).pop().unwrap();
        assert_eq!(last.signature(text, Language::Rust), "pub(crate) const fn t()");
    }

    #[test]
    fn a_missing_brace_spoils_one_function() {
        let text = "int a() {\n  if (1) {\n  return 1;\n}\nint b() { return 2; }\n";
        let items = of(text, Language::C);
        let ragged: Vec<_> = items.iter().map(|item| (&item.name[..], item.is_ragged)).collect();
        assert_eq!(ragged, [("a", true), ("b", false)]);
        let text = "typedef enum { A } Kind\nint b() { return 2; }\n";
        assert_eq!(told(text, Language::C), "Type .Kind, Function b");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::testing::seeded() })]

        #[test]
        fn any_text_gives_items_that_lie_in_it(
            text in "(f|fn |mod |struct |typedef |operator|é|[#!(){}<>;:=~\n\\[\\]]){0,24}"
        ) {
            for language in [Language::Cpp, Language::Rust] {
                for item in of(&text, language) {
                    prop_assert!(text[item.span.clone()].len() >= item.head().len());
                    prop_assert!(item.signature(&text, language).len() <= item.span.len());
                }
            }
        }
    }
}
