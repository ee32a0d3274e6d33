//! What a C or C++ program does with each name.

use super::c_types::last_part;
use super::{Context, NEARBY, Reader, name_of};
use crate::model::Language;
use crate::syntax::facts::{Argument, Binding, Role};
use crate::syntax::tree::Node;

/// The ends of the names of library functions that read a C string, and that otherwise use one.
const READERS: [&str; 3] = ["scanf", "gets", "getline"];
const TEXT_USERS: [&str; 5] = ["printf", "puts", "atoi", "open", "system"];

impl<'a> Reader<'a> {
    pub(super) fn c_name(&mut self, node: Node<'a>, context: &Context<'a>) {
        let name = name_of(node);
        match node.kind() {
            "identifier" | "field_identifier" => self.c_value(node, context),
            "type_identifier" | "namespace_identifier" => {
                let qualifier = qualifier(whole_name(node).1);
                // The grammar takes a variable for a type in `sizeof(string)` and `Game game(size)`.
                let may_be_value =
                    matches!(node.parent_kind(), "type_descriptor" | "parameter_declaration")
                        && node
                            .next_sibling()
                            .is_none_or(|next| next.kind().starts_with("abstract_"));
                if may_be_value && self.is_variable(name, context) {
                    self.uses(self.binding(name, context)).passed = true;
                } else {
                    self.mention(node, name, qualifier, Role::Type, context);
                }
            }
            "primitive_type" => self.mention(node, name, None, Role::Type, context),
            "sized_type_specifier" => {
                for keyword in node.children().filter(|child| !child.is_named()) {
                    self.mention(node, keyword.text(), None, Role::Type, context);
                }
            }
            "literal_suffix"
                if name == "s" && node.previous().is_some_and(|quote| quote.text() == "\"") =>
            {
                self.mention(node, "string", Some("std"), Role::Type, context);
            }
            _ => {}
        }
    }

    /// Notes a call of something that has no name, as in `(*action)(x)` and `table[i](x)`.
    pub(super) fn c_call(&mut self, node: Node<'a>, context: &Context<'a>) {
        let is_computed = |callee: Node| {
            matches!(
                callee.kind(),
                "parenthesized_expression" | "subscript_expression" | "call_expression"
            )
        };
        if node.child("function").is_some_and(is_computed) {
            self.call_indirectly(context);
        }
    }

    fn c_value(&mut self, node: Node<'a>, context: &Context<'a>) {
        let name = name_of(node);
        let (whole, scope) = whole_name(node);
        let qualifier = qualifier(scope);
        let is_member = node.kind() == "field_identifier";
        let binding = if is_member || scope.is_some() {
            (None, name.to_owned())
        } else {
            self.binding(name, context)
        };
        let is_variable = self.facts.declared.contains(&binding) && qualifier != Some("std");

        let call = whole.parent().filter(|_| whole.field() == "function");
        if let Some(arguments) = call.and_then(|call| call.child("arguments")) {
            if is_variable {
                self.call_indirectly(context);
            }
            let countable = self.language == Language::Cpp
                && arguments
                    .named_children()
                    .all(|argument| argument.kind() != "parameter_pack_expansion");
            let count = countable.then(|| arguments.named_children().count());
            self.note_arguments(name, arguments, context);
            let role = if is_member { Role::MethodCall } else { Role::Call(count) };
            self.mention(node, name, qualifier, role, context);
            return;
        }
        if !is_variable && !is_member {
            self.mention(node, name, qualifier, Role::Value, context);
        }
        self.note_use(whole, binding);
    }

    fn note_arguments(&mut self, callee: &str, arguments: Node<'a>, context: &Context<'a>) {
        for (position, argument) in arguments.named_children().enumerate() {
            let variable = match argument.child("field") {
                Some(field) => (None, name_of(field).to_owned()),
                None if argument.kind() == "identifier" => self.binding(name_of(argument), context),
                None => continue,
            };
            let uses = self.uses(variable.clone());
            uses.as_text |= takes_text(callee);
            uses.as_input |= is_of(&READERS, callee);
            uses.subscripts = uses.subscripts.max(usize::from(takes_many(callee)));
            self.facts.arguments.push(Argument { callee: callee.to_owned(), position, variable });
        }
    }

    fn note_use(&mut self, whole: Node<'a>, binding: Binding) {
        // Climb from `a` to `a[i][j].x`.
        let (mut top, mut subscripts, mut is_element, mut in_member) = (whole, 0, false, false);
        for above in whole.ancestors().take(NEARBY) {
            match above.kind() {
                "subscript_expression" if top.field() == "argument" && in_member => {}
                "subscript_expression" if top.field() == "argument" => {
                    let index = above.child("index").or(above.child("indices"));
                    subscripts += usize::from(
                        index.is_some_and(|index| !matches!(index.text(), "0" | "[0]")),
                    );
                    is_element = true;
                }
                "pointer_expression" if above.text().starts_with('*') => is_element = true,
                "field_expression" if top.field() == "argument" => {
                    let is_at = above.child("field").is_some_and(|field| field.text() == "at");
                    subscripts += usize::from(is_at && !in_member && above.has_child("."));
                    in_member = true;
                }
                "parenthesized_expression" if above.field() != "condition" => {}
                _ => break,
            }
            top = above;
        }
        let Some(parent) = top.parent() else { return };
        let operator = operator(parent);
        let is_bare = top.index == whole.index;
        let is_target = parent.kind() == "update_expression"
            || (parent.kind() == "assignment_expression" && top.field() == "left")
            || (operator == ">>" && top.field() == "right");
        let is_address = parent.kind() == "pointer_expression";
        let value = if is_address { parent } else { top };

        let uses = self.uses(binding);
        let steps = is_bare && matches!(operator, "+" | "++" | "+=");
        uses.subscripts = uses.subscripts.max(subscripts).max(usize::from(steps));
        uses.assigned |= is_target;
        uses.passed |= is_address
            || matches!(parent.kind(), "argument_list" | "conditional_expression")
            || top.field() == "function";
        uses.as_input |= is_bare && operator == ">>";
        uses.as_text |=
            (is_bare && matches!(operator, "<<" | ">>")) || (is_element && ends_loop_at_zero(top));
        uses.stored |= is_stored(value);
    }
}

/// Whether the value goes into an array: `{a, b}` or `all[0] = a`.
fn is_stored(value: Node) -> bool {
    value.parent().is_some_and(|parent| match parent.kind() {
        "initializer_list" => true,
        "assignment_expression" if value.field() == "right" => {
            parent.child("left").is_some_and(|left| left.kind() == "subscript_expression")
        }
        _ => false,
    })
}

/// The expression that a name ends, such as `std::sort` or `game.move`, and the scope before it.
fn whole_name(name: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    let (mut whole, mut scope) = (name, None);
    for above in name.ancestors().take(NEARBY) {
        match (above.kind(), whole.field()) {
            ("qualified_identifier", "name") => scope = scope.or(Some(above)),
            // In `std::string::npos`, the scope `string` has the scope `std`.
            ("qualified_identifier", "scope") => {
                return (
                    whole,
                    above
                        .parent()
                        .filter(|_| above.field() == "name" && above.parent_kind() == above.kind()),
                );
            }
            ("template_function" | "template_method" | "template_type", "name")
            | ("field_expression", "field") => {}
            _ => break,
        }
        whole = above;
    }
    (whole, scope)
}

/// Looks only at the first children, since the node may be a list of any length.
fn operator(expression: Node<'_>) -> &str {
    expression.children().take(2).find(|child| child.field() == "operator").map_or("", Node::text)
}

fn qualifier(qualified: Option<Node<'_>>) -> Option<&str> {
    let scope = qualified?.child("scope")?;
    Some(name_of(last_part(scope.child("name").unwrap_or(scope))))
}

/// Whether the library function treats its `char *` arguments as C strings.
fn takes_text(callee: &str) -> bool {
    callee.starts_with("str") || is_of(&READERS, callee) || is_of(&TEXT_USERS, callee)
}

/// `fscanf` and `scanf_s` are of the family `scanf`.
fn is_of(families: &[&str], callee: &str) -> bool {
    families.iter().any(|family| callee.trim_end_matches("_s").ends_with(family))
}

/// Whether the library function goes through the elements that its arguments point to.
fn takes_many(callee: &str) -> bool {
    matches!(callee, "fill" | "fill_n" | "copy_n" | "qsort")
}

/// Whether the element is what a loop tests for the end of a C string: `s[i]` or `s[i] != '\0'`.
fn ends_loop_at_zero(element: Node) -> bool {
    let mut tested = element;
    for above in element.ancestors().take(6) {
        let operator = operator(above);
        match above.kind() {
            "for_statement" | "while_statement" | "do_statement" => {
                return tested.field() == "condition";
            }
            "binary_expression" if operator == "&&" => {}
            "binary_expression"
                if operator == "!=" && ["'\\0'", "0"].iter().any(|zero| above.has_child(zero)) => {}
            "parenthesized_expression" | "condition_clause" => {}
            _ => return false,
        }
        tested = above;
    }
    false
}
