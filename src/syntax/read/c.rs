//! What a C or C++ program defines.

use super::c_types::{Declared, Layer, Type, last_part};
use super::{Context, NEARBY, Reader, name_of};
use crate::syntax::facts::{
    Array, Class, FunctionId, FunctionKind, Mutability, Scope, Shape, Variable,
};
use crate::syntax::tree::Node;

impl<'a> Reader<'a> {
    pub(super) fn visit_c(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        match node.kind() {
            "function_definition" => self.c_function(node, context),
            "lambda_expression" => self.lambda(node, context),
            "declaration" | "field_declaration" | "for_range_loop" => {
                self.declaration(node, context)
            }
            "parameter_declaration" | "optional_parameter_declaration" => {
                // A prototype's parameter declares nothing, and its name is no use of anything.
                let name = self.declarator(&Type::default(), node.child("declarator")).name;
                self.settled.extend(name.map(|name| name.index));
            }
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                self.class(node, context)
            }
            "type_definition" | "alias_declaration" => self.alias(node, context),
            "type_parameter_declaration" | "optional_type_parameter_declaration" => {
                if let Some(name) = node.named_children().next() {
                    self.facts.own_types.insert(name_of(name).to_owned());
                    self.c_aliases.insert(name_of(name), Type { base: "auto", ..Type::default() });
                }
            }
            "namespace_definition" => {
                context.namespace = node.child("name").map(name_of).or(context.namespace);
                let parts =
                    node.child("name").into_iter().flat_map(|name| name_of(name).split("::"));
                self.facts
                    .own_types
                    .extend(parts.map(str::trim).filter(|name| *name != "std").map(str::to_owned));
            }
            "namespace_alias_definition" => {
                let mut names = node.named_children().map(name_of);
                if let (Some(alias), Some(target)) = (names.next(), names.next())
                    && self.facts.own_types.contains(target)
                {
                    self.facts.own_types.insert(alias.to_owned());
                }
            }
            "using_declaration" => context.ignored = true,
            "enumerator" => {
                context.in_constant = true;
                if let Some(name) = node.child("name") {
                    self.settled.insert(name.index);
                    self.facts.declared.insert((None, name_of(name).to_owned()));
                    self.remember(name_of(name), node.child("value"));
                }
            }
            "number_literal" => self.number(node, context),
            "new_expression" | "call_expression" => {
                self.allocation(node, context);
                self.c_call(node, context);
            }
            _ => self.c_name(node, context),
        }
    }

    fn c_function(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        let declared = self.declarator(&Type::default(), node.child("declarator"));
        let Some(written) = declared.name else { return };
        self.settled.insert(written.index);
        if !node
            .children()
            .any(|child| matches!(child.kind(), "compound_statement" | "try_statement"))
        {
            return;
        }
        let name = last_part(written);
        let scope = name.parent().and_then(|parent| parent.child("scope"));
        context.class =
            scope.map(|scope| name_of(scope.child("name").unwrap_or(scope))).or(context.class);
        let id = self.enter_function(node, name_of(name), context);
        self.c_parameters(id, declared.parameters, context);

        let function = &mut self.facts.functions[id];
        if node.parent_kind() == "friend_declaration" {
            function.kind = FunctionKind::Free;
        }
        if matches!(name.kind(), "operator_name" | "operator_cast" | "destructor_name") {
            let operands = function
                .parameters
                .iter()
                .map(|parameter| self.facts.variables[*parameter].base.clone());
            let own = operands.filter(|base| self.facts.own_types.contains(base));
            function.implied_by = own.chain(context.class.map(str::to_owned)).collect();
        }
    }

    fn lambda(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        let parameters =
            node.child("declarator").and_then(|declarator| declarator.child("parameters"));
        let declarator = node.parent().filter(|parent| parent.kind() == "init_declarator");
        match self.declarator(&Type::default(), declarator).name {
            Some(name) => {
                let id = self.enter_function(node, name_of(last_part(name)), context);
                self.c_parameters(id, parameters, context);
            }
            None => {
                (context.in_lambda, context.in_constant) = (true, false);
                if context.outermost.is_none() {
                    // Its variables are no globals, so it needs a function to be local to.
                    let id = self.enter_function(node, "", context);
                    self.facts.functions[id].kind = FunctionKind::Nested;
                    (context.function, context.in_lambda) = (None, true);
                }
                for parameter in parameters.into_iter().flat_map(Node::named_children) {
                    self.c_parameter(parameter, context);
                }
            }
        }
    }

    fn c_parameters(&mut self, id: FunctionId, list: Option<Node<'a>>, context: &Context<'a>) {
        let Some(list) = list else { return };
        self.note_flexible(self.facts.functions[id].name.clone(), list);
        for parameter in list.named_children().filter(|parameter| parameter.text() != "void") {
            let variable = self.c_parameter(parameter, context);
            self.facts.functions[id].parameters.push(variable);
        }
    }

    fn c_parameter(&mut self, parameter: Node<'a>, context: &Context<'a>) -> usize {
        let declared =
            self.declarator(&self.specified(parameter, 0), parameter.child("declarator"));
        self.declare(Variable {
            name: declared.name.map_or("", name_of).to_owned(),
            place: self.place(parameter),
            scope: context.scope(),
            mutability: declared.kind.mutability(),
            shape: declared.kind.shape(),
            base: declared.kind.base.to_owned(),
            is_counter: false,
        })
    }

    fn note_flexible(&mut self, function: String, parameters: Node) {
        let flexible = |parameter: Node| {
            matches!(
                parameter.kind(),
                "optional_parameter_declaration" | "variadic_parameter_declaration" | "..."
            )
        };
        if parameters.children().any(flexible) {
            self.facts.flexible_functions.insert(function);
        }
    }

    fn declaration(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        let specified = self.specified(node, 0);
        let constexpr = node.has_child("constexpr");
        let (is_static, is_extern) = (node.has_child("static"), node.has_child("extern"));
        let is_inline = node.has_child("inline");
        let is_loop = node.kind() == "for_range_loop";
        for declarator in node.children().filter(|child| child.field() == "declarator") {
            let mut declared = self.declarator(&specified, Some(declarator));
            let Some(name) = declared.name else { continue };
            self.settled.insert(name.index);
            let after =
                std::iter::successors(declarator.next_sibling(), |next| next.next_sibling());
            declared.value =
                declared.value.or(after.take(2).find(|next| next.field().ends_with("value")));
            if declared.kind.is_function() && !self.is_constructed(&declared, context) {
                if let Some(parameters) = declared.parameters {
                    self.note_flexible(name_of(last_part(name)).to_owned(), parameters);
                }
                // A prototype uses its types, but calls nothing.
                continue;
            }
            if declared.kind.is_function() {
                declared.kind.layers.remove(0);
            }
            let mutability =
                if constexpr { Mutability::Constant } else { declared.kind.mutability() };
            context.in_constant = mutability == Mutability::Constant && !is_loop;
            let is_lambda = declared.value.is_some_and(|value| value.kind() == "lambda_expression");
            // A static member that is not inline is defined again outside its class.
            let is_member = node.kind() == "field_declaration";
            let defined_elsewhere =
                declared.value.is_none() && (is_extern || (is_member && is_static && !is_inline));
            if defined_elsewhere || (is_lambda && !is_member) {
                continue;
            }
            let scope = match context.class {
                _ if is_member && is_static => Scope::Global,
                Some(class) if is_member => Scope::Field(class.to_owned()),
                _ => context.scope(),
            };
            let is_counter = is_loop || node.parent_kind() == "for_statement";
            let names = match name.kind() {
                "structured_binding_declarator" => name.named_children().collect(),
                _ => vec![last_part(name)],
            };
            for name in names {
                self.remember(
                    name_of(name),
                    declared.value.filter(|_| mutability == Mutability::Constant),
                );
                let variable = Variable {
                    name: name_of(name).to_owned(),
                    place: self.place(name),
                    scope: scope.clone(),
                    mutability,
                    shape: declared.kind.shape(),
                    base: declared.kind.base.to_owned(),
                    is_counter,
                };
                self.facts.arrays.extend(array(&variable, &declared));
                self.declare(variable);
            }
        }
    }

    /// `Game game(size);` parses as a prototype whose parameter has the type `size`.
    fn is_constructed(&self, declared: &Declared, context: &Context) -> bool {
        let first =
            declared.parameters.and_then(|list| list.named_children().next()?.child("type"));
        // So does `mt19937 dice(time(NULL))`, and `Game game(roll())`.
        let is_call = |name: Node| {
            let inner = name
                .ancestors()
                .take(NEARBY)
                .find(|above| above.kind() == "parameter_declaration")?
                .child("declarator")?;
            Some(matches!(
                inner.kind(),
                "abstract_function_declarator" | "parenthesized_declarator"
            ))
        };
        first.map(last_part).is_some_and(|name| {
            name.kind() == "type_identifier"
                && !self.facts.own_types.contains(name_of(name))
                && (self.is_variable(name_of(name), context)
                    || context.function.is_some()
                    || is_call(name) == Some(true))
        })
    }

    fn class(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        let name = node.child("name").map(|name| name_of(last_part(name)));
        if node.child("body").is_none() {
            return;
        }
        self.facts.own_types.extend(name.map(str::to_owned));
        self.settled.extend(node.child("name").map(|name| name.index));
        if node.kind() != "enum_specifier" {
            let tag = name.or(context.alias).unwrap_or("");
            for name in [name, context.alias].into_iter().flatten() {
                self.facts.classes.push(Class { name: name.to_owned(), place: self.place(node) });
            }
            *context =
                Context { class: Some(tag), namespace: context.namespace, ..Context::default() };
        }
    }

    fn alias(&mut self, node: Node<'a>, context: &mut Context<'a>) {
        let aliases: Vec<_> = match (node.child("name"), node.child("type")) {
            (Some(name), Some(descriptor)) => vec![(name, self.described(descriptor, 0))],
            _ => {
                let specified = self.specified(node, 0);
                let declarators = node.children().filter(|child| child.field() == "declarator");
                let declared =
                    declarators.map(|declarator| self.declarator(&specified, Some(declarator)));
                declared.filter_map(|declared| Some((declared.name?, declared.kind))).collect()
            }
        };
        context.alias = aliases.first().map(|(name, _)| name_of(*name));
        for (name, mut kind) in aliases {
            if kind.base.is_empty() {
                kind.base = context.alias.unwrap_or("");
            }
            self.settled.insert(name.index);
            self.facts.own_types.insert(name_of(name).to_owned());
            self.c_aliases.insert(name_of(name), kind);
        }
    }

    /// `new int[n]`, `malloc(n * size)`, `std::array{...}` and their kin.
    fn allocation(&mut self, node: Node<'a>, context: &Context<'a>) {
        let callee = node.child("function").map_or("", |function| name_of(last_part(function)));
        let first_argument = || node.child("arguments")?.named_children().next();
        let size = match (node.child("declarator"), callee) {
            (Some(brackets), _) if brackets.named_children().count() == 1 => {
                self.size_of(brackets.child("length"))
            }
            (Some(_), _) | (_, "realloc" | "array" | "to_array" | "vector") => None,
            (_, "malloc" | "alloca")
                if first_argument().is_some_and(|size| size.kind() != "sizeof_expression") =>
            {
                None
            }
            (_, "calloc") => self.size_of(first_argument()),
            (_, "make_unique" | "make_shared")
                if node
                    .subtree()
                    .take(NEARBY)
                    .any(|part| part.kind() == "abstract_array_declarator") =>
            {
                self.size_of(first_argument())
            }
            _ => return,
        };
        let target = node.ancestors().take(3).find_map(|above| match above.kind() {
            "init_declarator" => self.declarator(&Type::default(), Some(above)).name,
            "field_initializer" => above.named_children().next(),
            "assignment_expression" => {
                above.child("left").map(|left| left.child("field").unwrap_or(left))
            }
            _ => None,
        });
        let name = target.map_or("", name_of);
        let binding = self.binding(name, context);
        let is_global = binding.0.is_none()
            && context.class.is_none()
            && target.is_some_and(|name| name.kind() == "identifier");
        self.facts.arrays.push(Array {
            name: name.to_owned(),
            place: self.place(node),
            scope: is_global.then_some(Scope::Global),
            base: self.specified(node, 0).base.to_owned(),
            dimensions: vec![size],
            holds_text: false,
            is_constant: false,
        });
    }
}

/// The array that a variable is, if it is one. A string is an array of its letters.
fn array(variable: &Variable, declared: &Declared) -> Option<Array> {
    let is_text = |node: Node| {
        matches!(node.kind(), "string_literal" | "concatenated_string" | "raw_string_literal")
    };
    let list = declared.value.filter(|value| value.kind() == "initializer_list");
    let first_value = list.map_or(declared.value, |list| list.named_children().next());
    let is_string = matches!(declared.kind.base, "string" | "wstring");
    let points_to_text = declared.kind.is_character()
        && variable.mutability == Mutability::PointsToConstant
        && variable.shape == Shape::Array;
    let holds_text = is_string || points_to_text || first_value.is_some_and(is_text);

    let mut dimensions = declared.kind.dimensions();
    if let (Some(Layer::Brackets(None)), Some(list), Some(outer)) =
        (declared.kind.layers.first(), list, dimensions.first_mut())
        && !(holds_text && variable.shape == Shape::Characters)
        && list.named_children().all(|element| element.kind() != "initializer_pair")
    {
        *outer = Some(list.named_children().count() as u64);
    }
    let ends_in_pointer =
        matches!(declared.kind.layers.get(dimensions.len()), Some(Layer::Pointer { .. }));
    if is_string || (ends_in_pointer && (holds_text || !dimensions.is_empty())) {
        dimensions.push(None);
    }
    if let (Some(text), [size @ None]) =
        (first_value.filter(|value| is_text(*value)), &mut dimensions[..])
        && !is_string
    {
        // Without its two quotation marks, and with the final zero.
        *size = Some((text.text().len() as u64).saturating_sub(1));
    }
    let is_reference = declared.kind.layers.first() == Some(&Layer::Reference);
    (!dimensions.is_empty() && !is_reference).then(|| Array {
        name: variable.name.clone(),
        place: variable.place,
        scope: Some(variable.scope.clone()),
        base: variable.base.clone(),
        dimensions,
        holds_text,
        is_constant: variable.mutability != Mutability::Mutable
            && !(ends_in_pointer && declared.value.is_none()),
    })
}
