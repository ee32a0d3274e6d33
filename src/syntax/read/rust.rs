//! What a Rust program defines.

use super::{Context, NEARBY, Reader, name_of};
use crate::syntax::facts::{Array, Class, FunctionKind, Mutability, Scope, Shape, Variable};
use crate::syntax::tree::Node;

impl<'a> Reader<'a> {
    /// Items may be used before they are defined, so these are gathered first.
    pub(super) fn look_ahead(&mut self, node: Node<'a>) {
        let name = || node.child("name").map(name_of);
        match node.kind() {
            "struct_item" | "enum_item" | "union_item" | "trait_item" | "mod_item"
            | "type_parameter" => {
                self.facts.own_types.extend(name().map(str::to_owned));
            }
            "type_item" => {
                self.facts.own_types.extend(name().map(str::to_owned));
                self.rust_aliases.extend(name().zip(node.child("type")));
            }
            "const_item" => {
                if let Some(name) = name() {
                    self.remember(name, node.child("value"));
                }
            }
            "use_as_clause" => {
                let original =
                    node.child("path").map(|path| name_of(path.child("name").unwrap_or(path)));
                self.renamed.extend(node.child("alias").map(name_of).zip(original));
            }
            _ => {}
        }
    }

    pub(super) fn visit_rust(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        if node.kind().ends_with("_item") || node.kind() == "macro_definition" {
            self.settled.extend(node.child("name").map(|name| name.index));
        }
        let name = || node.child("name").map_or("", name_of);
        match node.kind() {
            "attribute_item" => {
                context.ignored = true;
                self.settled.extend(test_item(node).map(|item| item.index));
            }
            "function_item" => self.rust_function(node, context),
            "macro_definition" => {
                let id = self.enter_function(node, name(), context);
                self.facts.functions[id].kind = FunctionKind::Macro;
            }
            "closure_expression" => self.closure(node, context),
            "mod_item" => context.namespace = Some(name()),
            "impl_item" | "trait_item" => {
                let class = node.child("type").map_or(name(), base_name);
                *context = Context { class: Some(class), ..Context::default() };
            }
            "struct_item" | "union_item" => {
                self.facts.classes.push(Class { name: name().to_owned(), place: self.place(node) });
                *context = Context { class: Some(name()), ..Context::default() };
            }
            "field_declaration" => {
                let scope = Scope::Field(context.class.unwrap_or("").to_owned());
                self.bind(node.child("name"), node, scope, Mutability::Mutable);
            }
            "ordered_field_declaration_list" => {
                node.named_children().for_each(|kind| self.unnamed_array(kind));
            }
            "const_item" | "static_item" => {
                let changes =
                    node.has_child("mut") || node.child("type").is_some_and(has_inner_mutability);
                let mutability = if changes && node.kind() == "static_item" {
                    Mutability::Mutable
                } else {
                    Mutability::Constant
                };
                context.in_constant = mutability == Mutability::Constant;
                let scope = context.outermost.map_or(Scope::Global, Scope::Local);
                self.bind(node.child("name"), node, scope, mutability);
            }
            "let_declaration" | "let_condition" | "for_expression" | "match_arm" => {
                let is_closure =
                    node.child("value").is_some_and(|value| value.kind() == "closure_expression");
                if is_closure && node.kind() == "let_declaration" {
                    self.settled.extend(node.child("pattern").map(|name| name.index));
                } else if let Some(function) = context.outermost {
                    self.bind(
                        node.child("pattern"),
                        node,
                        Scope::Local(function),
                        Mutability::Mutable,
                    );
                }
            }
            "type_item" => context.alias = Some(name()),
            "enum_variant" => context.in_constant = true,
            "integer_literal" => self.number(node, context),
            "macro_invocation" if context.outermost.is_none() => self.thread_locals(node),
            _ => self.rust_name(node, context),
        }
    }

    fn rust_function(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        let id = self.enter_function(node, node.child("name").map_or("", name_of), context);
        let implements_trait =
            node.ancestors().nth(1).is_some_and(|above| above.child("trait").is_some());
        if implements_trait {
            self.facts.functions[id].implied_by.extend(context.class.map(str::to_owned));
        }
        self.facts.functions[id].parameters = self.rust_parameters(node, context);
        if let Some(returned) = node.child("return_type") {
            self.unnamed_array(returned);
        }
    }

    fn closure(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        let declaration = node.parent().filter(|parent| parent.kind() == "let_declaration");
        match declaration.and_then(|declaration| declaration.child("pattern")) {
            Some(name) => {
                self.enter_function(node, name_of(name), context);
            }
            None => context.in_lambda = true,
        }
        if context.outermost.is_some() {
            self.rust_parameters(node, context);
        }
    }

    fn rust_parameters(&mut self, function: Node<'a>, context: &Context<'a>) -> Vec<usize> {
        let (first_variable, arrays) = (self.facts.variables.len(), self.facts.arrays.len());
        for parameter in function.child("parameters").into_iter().flat_map(Node::named_children) {
            let pattern = parameter.child("pattern").unwrap_or(parameter);
            self.bind(Some(pattern), parameter, context.scope(), Mutability::Mutable);
        }
        self.facts.arrays.truncate(arrays);
        (first_variable..self.facts.variables.len()).collect()
    }

    /// Declares each name in a pattern, with the type and value that `declaration` gives.
    fn bind(
        &mut self,
        pattern: Option<Node<'a>>,
        declaration: Node<'a>,
        scope: Scope,
        mutability: Mutability,
    ) {
        let Some(pattern) = pattern else { return };
        let is_counter = declaration.kind() == "for_expression";
        let written = declaration.child("type");
        let value =
            declaration.child("value").filter(|_| !is_counter && declaration.kind() != "match_arm");
        let (dimensions, element) =
            written.or(value).map_or((Vec::new(), ""), |node| self.rust_dimensions(node));
        let is_vector = written.is_some_and(|kind| base_name(kind) == "Vec");
        let shape = match written {
            _ if is_vector => Shape::Growable,
            _ if !dimensions.is_empty() => Shape::Array,
            Some(_) => Shape::Single,
            None if value.is_some_and(|value| value.kind().ends_with("_literal")) => Shape::Single,
            None => Shape::Inferred,
        };
        let guard = pattern.child("condition").map_or(usize::MAX, |guard| guard.index);
        let is_binding = |node: &Node| {
            matches!(node.kind(), "identifier" | "field_identifier" | "shorthand_field_identifier")
                && node.index < guard
                && (node.index == pattern.index && declaration.kind() != "match_arm"
                    || node.kind() != "field_identifier"
                        && !node.text().starts_with(char::is_uppercase)
                        && node.parent_kind() != "scoped_identifier")
        };
        for name in pattern.subtree().take(NEARBY).filter(is_binding) {
            self.settled.insert(name.index);
            let (name, place, base) =
                (name_of(name).to_owned(), self.place(name), element.to_owned());
            if !dimensions.is_empty() {
                self.facts.arrays.push(Array {
                    name: name.clone(),
                    place,
                    scope: Some(scope.clone()),
                    base: base.clone(),
                    dimensions: dimensions.clone(),
                    holds_text: false,
                    is_constant: mutability == Mutability::Constant,
                });
            }
            self.declare(Variable {
                name,
                place,
                scope: scope.clone(),
                mutability,
                shape,
                base,
                is_counter,
            });
        }
    }

    fn unnamed_array(&mut self, kind: Node<'a>) {
        let (dimensions, base) = self.rust_dimensions(kind);
        if !dimensions.is_empty() {
            self.facts.arrays.push(Array {
                name: String::new(),
                place: self.place(kind),
                scope: None,
                base: base.to_owned(),
                dimensions,
                holds_text: false,
                is_constant: false,
            });
        }
    }

    /// The sizes of the arrays that a type or a value begins with, and the type within them.
    fn rust_dimensions(&self, mut node: Node<'a>) -> (Vec<Option<u64>>, &'a str) {
        let mut dimensions = Vec::new();
        for _ in 0..8 {
            let length = node.child("length");
            let inner = match node.kind() {
                "reference_type" => node.child("type"),
                "reference_expression" => node.child("value"),
                "type_identifier" => self.rust_aliases.get(node.text()).copied(),
                "array_expression" if length.is_none() => {
                    dimensions.push(Some(node.named_children().count() as u64));
                    node.named_children().next()
                }
                "array_type" | "array_expression" => {
                    dimensions.push(self.size_of(length));
                    node.named_children().next()
                }
                _ => {
                    let method = node.child("function").and_then(|callee| {
                        callee.child("function").unwrap_or(callee).child("field")
                    });
                    let collects = method.is_some_and(|method| {
                        matches!(method.text(), "collect" | "to_vec" | "map")
                    });
                    if collects || matches!(base_name(node), "Vec" | "vec" | "array") {
                        dimensions.push(None);
                    }
                    None
                }
            };
            let Some(inner) = inner else { break };
            node = inner;
        }
        (dimensions, base_name(node))
    }

    fn thread_locals(&mut self, invocation: Node<'a>) {
        if invocation
            .child("macro")
            .is_none_or(|name| !matches!(base_name(name), "thread_local" | "lazy_static"))
        {
            return;
        }
        let tokens: Vec<_> =
            invocation.children().last().into_iter().flat_map(Node::children).collect();
        for item in tokens.split(|token| token.text() == ";") {
            let name = item
                .iter()
                .skip_while(|token| token.text() != "static")
                .skip(1)
                .find(|token| token.text() != "ref");
            if let Some(name) =
                name.filter(|_| item.iter().any(|token| has_inner_mutability(*token)))
            {
                self.bind(Some(*name), *name, Scope::Global, Mutability::Mutable);
            }
        }
    }
}

/// The item that a `#[test]` or `#[cfg(test)]` attribute is on.
pub fn test_item(attribute: Node) -> Option<Node> {
    let compact: String = attribute.text().split_whitespace().collect();
    let following = std::iter::successors(attribute.next_sibling(), |node| node.next_sibling());
    let is_item =
        |node: &Node| node.kind() != "attribute_item" && !node.kind().ends_with("comment");
    following
        .take(NEARBY)
        .find(is_item)
        .filter(|_| matches!(compact.as_str(), "#[test]" | "#[cfg(test)]"))
}

fn has_inner_mutability(kind: Node) -> bool {
    kind.subtree().take(NEARBY).map(name_of).any(|name| {
        name.starts_with("Atomic")
            || matches!(name, "Mutex" | "RwLock" | "Cell" | "RefCell" | "UnsafeCell")
    })
}

/// `Game` in `&mut Game<T>`, `Game::new()` and `Game { .. }`.
fn base_name(node: Node<'_>) -> &str {
    let inner = |node: &Node<'_>| match node.kind() {
        "reference_type" | "generic_type" => "type",
        "scoped_type_identifier" | "struct_expression" => "name",
        "call_expression" | "generic_function" => "function",
        "scoped_identifier" if node.field() == "function" => "path",
        "scoped_identifier" => "name",
        "macro_invocation" => "macro",
        _ => "none",
    };
    let steps = std::iter::successors(Some(node), |node| node.child(inner(node)));
    steps.take(NEARBY).last().map_or("", |node| match node.kind() {
        "char_literal" => "char",
        kind if kind.ends_with("identifier") || kind == "primitive_type" => name_of(node),
        _ => "",
    })
}
