//! What a Rust program does with each name.

use super::{Context, NEARBY, Reader, name_of};
use crate::syntax::facts::Role;
use crate::syntax::tree::Node;

/// A name with what stands around it, whether in an expression or among a macro's arguments.
struct Occurrence<'a> {
    qualifier: Option<&'a str>,
    role: Role,
    whole: Node<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn rust_name(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        match node.kind() {
            "use_declaration" | "extern_crate_declaration" => {
                context.ignored = true;
                let ends = node.subtree().filter(|part| {
                    matches!(part.kind(), "identifier" | "self") && part.field() != "alias"
                });
                let paths: Vec<_> = ends.map(|end| (imported_path(end), self.place(end))).collect();
                self.facts.headers.extend(paths);
            }
            "scoped_identifier" | "scoped_type_identifier" if node.field() != "path" => {
                self.facts
                    .headers
                    .push((name_of(node).split_whitespace().collect(), self.place(node)));
            }
            "call_expression" => {
                let is_computed = |callee: Node| {
                    matches!(
                        callee.kind(),
                        "parenthesized_expression" | "index_expression" | "call_expression"
                    )
                };
                if node.child("function").is_some_and(is_computed) {
                    self.call_indirectly(context);
                }
            }
            "primitive_type" => self.mention(node, name_of(node), None, Role::Type, context),
            "string_content" => {
                // `"{score}"` in a format string uses the variable.
                for name in
                    node.text().split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next())
                {
                    self.uses(self.binding(name, context));
                }
            }
            "identifier" | "type_identifier" | "field_identifier" => {
                self.rust_occurrence(node, context)
            }
            _ => {}
        }
    }

    fn rust_occurrence(&mut self, node: Node<'a>, context: &Context<'a>) {
        let Occurrence { qualifier, role, whole } = if node.parent_kind() == "token_tree" {
            among_tokens(node)
        } else {
            in_expression(node)
        };
        let original = |name| self.renamed.get(name).copied().unwrap_or(name);
        let (name, qualifier) = (original(name_of(node)), qualifier.map(original));
        let is_field = node.kind() == "field_identifier";
        let binding = if is_field { (None, name.to_owned()) } else { self.binding(name, context) };
        let is_variable = qualifier.is_none() && self.facts.declared.contains(&binding);
        match role {
            Role::Value | Role::Type if is_variable || is_field => {}
            Role::Value if node.field() == "path" => {}
            Role::MacroCall if name == "vec" => {
                self.mention(node, "Vec", None, Role::Type, context);
                self.mention(node, name, qualifier, role, context);
            }
            _ => self.mention(node, name, qualifier, role, context),
        }
        if is_variable && matches!(role, Role::Call(_)) {
            self.call_indirectly(context);
        }
        let uses = self.uses(binding);
        uses.assigned |= whole.field() == "left"
            && matches!(whole.parent_kind(), "assignment_expression" | "compound_assignment_expr");
        uses.passed |= matches!(
            whole.parent_kind(),
            "arguments" | "reference_expression" | "field_expression"
        );
        uses.stored |= whole.parent_kind() == "array_expression";
    }
}

fn in_expression(name: Node<'_>) -> Occurrence<'_> {
    let (mut whole, mut qualifier) = (name, None);
    for above in name.ancestors().take(3) {
        match (above.kind(), whole.field()) {
            ("scoped_identifier" | "scoped_type_identifier", "name") => {
                let path = above.child("path").map(|path| path.child("type").unwrap_or(path));
                qualifier = path.map(|path| name_of(path.child("name").unwrap_or(path)));
            }
            ("field_expression", "field") | ("generic_function", "function") => {}
            _ => break,
        }
        whole = above;
    }
    let role = match (whole.field(), name.kind()) {
        ("macro", _) => Role::MacroCall,
        ("function", "field_identifier") => Role::MethodCall,
        _ if is_type(name) => Role::Type,
        ("function", _) => Role::Call(None),
        _ => Role::Value,
    };
    Occurrence { qualifier, role, whole }
}

/// The grammar leaves a macro's arguments as bare tokens.
fn among_tokens(name: Node<'_>) -> Occurrence<'_> {
    let before = name.previous();
    let (previous, next) =
        (before.map_or("", Node::text), name.next_sibling().map_or("", Node::text));
    let role = match next.chars().next() {
        Some('!') if next == "!" => Role::MacroCall,
        Some('(') if previous == "." => Role::MethodCall,
        _ if is_type(name) => Role::Type,
        Some('(') => Role::Call(None),
        _ => Role::Value,
    };
    let qualifier = before.filter(|_| previous == "::").and_then(Node::previous).map(name_of);
    Occurrence { qualifier, role, whole: name }
}

/// In a path such as `Vec::new`, only its capital tells a type from a module.
fn is_type(name: Node) -> bool {
    name.kind() == "type_identifier" || name.text().starts_with(char::is_uppercase)
}

/// The path up to a name in a `use` item: `std::io::Read` for `Read` in `use std::{io::Read}`.
fn imported_path(end: Node) -> String {
    let mut parts = vec![name_of(end)];
    let mut inner = end;
    for above in end.ancestors().take(NEARBY) {
        if matches!(inner.field(), "name" | "list") && above.kind().starts_with("scoped_") {
            parts.extend(above.child("path").map(name_of));
        }
        inner = above;
    }
    parts.reverse();
    parts.join("::").split_whitespace().collect()
}
