//! Syntax trees to facts, in one pass over each tree.

mod c;
mod c_names;
mod c_types;
mod rust;
mod rust_names;

use std::collections::{HashMap, HashSet};

use super::facts::{
    Binding, Facts, Function, FunctionId, FunctionKind, Mention, Place, Role, Scope, Uses, Variable,
};
use super::tree::{Node, Tree};
use super::{arithmetic, lexer};
use crate::model::Language;
pub use rust::test_item;

/// How far a search up or down from one node goes, which keeps the whole pass linear.
const NEARBY: usize = 64;

/// What surrounds a node. Children inherit it.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    /// The innermost function that has a name.
    function: Option<FunctionId>,
    /// The function whose local variables are in scope.
    outermost: Option<FunctionId>,
    class: Option<&'a str>,
    namespace: Option<&'a str>,
    alias: Option<&'a str>,
    in_lambda: bool,
    in_constant: bool,
    /// Nothing here is a use of anything.
    ignored: bool,
}

impl Context<'_> {
    fn scope(&self) -> Scope {
        match (self.outermost, self.class) {
            (Some(function), _) => Scope::Local(function),
            (None, Some(class)) => Scope::Field(class.to_owned()),
            (None, None) => Scope::Global,
        }
    }
}

struct Reader<'a> {
    language: Language,
    facts: Facts,
    file: usize,
    /// The values of the constants declared so far.
    values: HashMap<&'a str, i64>,
    /// Nodes of this tree that are dealt with: names being declared, and Rust's tests.
    settled: HashSet<usize>,
    c_aliases: HashMap<&'a str, c_types::Type<'a>>,
    rust_aliases: HashMap<&'a str, Node<'a>>,
    /// What Rust's `use ... as` renames.
    renamed: HashMap<&'a str, &'a str>,
}

/// `trees` holds each file's index and tree, a header before the files that include it.
pub fn facts(language: Language, trees: &[(usize, Tree)]) -> Facts {
    let mut reader = Reader {
        language,
        facts: Facts::default(),
        file: 0,
        values: HashMap::new(),
        settled: HashSet::new(),
        c_aliases: HashMap::new(),
        rust_aliases: HashMap::new(),
        renamed: HashMap::new(),
    };
    if language == Language::Rust {
        trees.iter().flat_map(|(_, tree)| tree.nodes()).for_each(|node| reader.look_ahead(node));
    }
    for (file, tree) in trees {
        reader.file = *file;
        reader.settled.clear();
        let mut contexts: Vec<Context> = Vec::new();
        for node in tree.nodes() {
            let mut context =
                node.parent().map_or_else(Context::default, |parent| contexts[parent.index]);
            context.ignored |= reader.settled.contains(&node.index);
            if node.is_named() && !context.ignored {
                match language {
                    Language::Rust => reader.visit_rust(node, &mut context),
                    Language::C | Language::Cpp => reader.visit_c(node, &mut context),
                }
            }
            contexts.push(context);
        }
    }
    reader.facts
}

impl<'a> Reader<'a> {
    fn place(&self, node: Node) -> Place {
        Place { file: self.file, line: node.line() }
    }

    /// Records the function that `node` spans, and makes it the context.
    fn enter_function(&mut self, node: Node, name: &str, context: &mut Context) -> FunctionId {
        let id = self.facts.functions.len();
        let signature = node.children().find(|child| !child.kind().starts_with("attribute_"));
        self.facts.functions.push(Function {
            name: name.to_owned(),
            owner: context.class.or(context.namespace).map(str::to_owned),
            kind: match context.scope() {
                Scope::Global => FunctionKind::Free,
                Scope::Field(_) => FunctionKind::Method,
                Scope::Local(_) => FunctionKind::Nested,
            },
            place: self.place(signature.unwrap_or(node)),
            last_line: node.last_line(),
            parameters: Vec::new(),
            implied_by: Vec::new(),
        });
        context.function = Some(id);
        context.outermost.get_or_insert(id);
        (context.in_lambda, context.in_constant) = (false, false);
        id
    }

    fn declare(&mut self, variable: Variable) -> usize {
        self.facts.declared.insert(variable.binding());
        self.facts.variables.push(variable);
        self.facts.variables.len() - 1
    }

    /// The local variable of that name, or else the global or field.
    fn binding(&self, name: &str, context: &Context) -> Binding {
        let local = (context.outermost, name.to_owned());
        if self.facts.declared.contains(&local) { local } else { (None, local.1) }
    }

    fn is_variable(&self, name: &str, context: &Context) -> bool {
        self.facts.declared.contains(&self.binding(name, context))
    }

    fn uses(&mut self, binding: Binding) -> &mut Uses {
        self.facts.uses.entry(binding).or_default()
    }

    fn mention(
        &mut self,
        node: Node,
        name: &str,
        qualifier: Option<&str>,
        role: Role,
        context: &Context,
    ) {
        self.facts.mentions.push(Mention {
            name: name.to_owned(),
            qualifier: qualifier.map(str::to_owned),
            role,
            place: self.place(node),
            within: context.function,
            in_lambda: context.in_lambda,
            alias: context.alias.map(str::to_owned),
        });
    }

    fn call_indirectly(&mut self, context: &Context) {
        self.facts.indirect_callers.extend(context.function);
    }

    fn number(&mut self, node: Node, context: &Context) {
        let Some(value) = arithmetic::integer(node.text()) else { return };
        if context.in_constant {
            self.facts.constant_numbers.insert(value);
        } else {
            self.facts.loose_numbers.push((value, self.place(node)));
        }
    }

    fn value_of(&self, expression: Node) -> Option<i64> {
        let tokens = lexer::code_tokens(expression.text(), self.language).take(NEARBY);
        arithmetic::evaluate(tokens.map(|token| token.text), |name| self.values.get(name).copied())
    }

    fn size_of(&self, expression: Option<Node>) -> Option<u64> {
        self.value_of(expression?)?.try_into().ok()
    }

    /// Remembers a constant's value, or forgets that of an earlier one of the same name.
    fn remember(&mut self, name: &'a str, value: Option<Node>) {
        match value.and_then(|value| self.value_of(value)) {
            Some(value) => self.values.insert(name, value),
            None => self.values.remove(name),
        };
    }
}

/// A name's text. No real name is long, and a cut keeps the copies of a hostile one small.
fn name_of(node: Node<'_>) -> &str {
    let name = node.text().trim_start_matches("r#");
    name.char_indices().nth(100).map_or(name, |(end, _)| &name[..end])
}
