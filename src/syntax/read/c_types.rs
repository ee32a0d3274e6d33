//! The type of a C or C++ declaration, with aliases seen through.

use super::{NEARBY, Reader, name_of};
use crate::syntax::facts::{Mutability, Shape};
use crate::syntax::tree::Node;

const MAX_LAYERS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    /// `[N]`.
    Brackets(Option<u64>),
    /// `std::array` or `std::span`.
    LibraryArray(Option<u64>),
    Growable,
    Pointer {
        constant: bool,
    },
    Reference,
    Function,
}

#[derive(Debug, Clone, Default)]
pub struct Type<'a> {
    /// From the name outwards: `int *a[3]` is brackets, then a pointer.
    pub layers: Vec<Layer>,
    pub base: &'a str,
    /// What the layers lead to is constant.
    pub constant: bool,
}

/// One declarator of a declaration.
pub struct Declared<'a> {
    /// Absent for a parameter with no name.
    pub name: Option<Node<'a>>,
    pub kind: Type<'a>,
    pub value: Option<Node<'a>>,
    /// Those of the function that it declares.
    pub parameters: Option<Node<'a>>,
}

impl Type<'_> {
    pub fn is_function(&self) -> bool {
        self.layers.first() == Some(&Layer::Function)
    }

    pub fn is_character(&self) -> bool {
        matches!(self.base, "char" | "wchar_t")
    }

    pub fn shape(&self) -> Shape {
        match self.layers.strip_prefix(&[Layer::Reference]).unwrap_or(&self.layers) {
            [] if self.base == "auto" => Shape::Inferred,
            [Layer::Brackets(_), ..] if self.layers.first() == Some(&Layer::Reference) => {
                Shape::Array
            }
            [] | [Layer::Pointer { .. }, Layer::Function, ..] => Shape::Single,
            [Layer::Brackets(_) | Layer::Pointer { .. }] if self.is_character() => {
                Shape::Characters
            }
            [Layer::Brackets(_) | Layer::LibraryArray(_), ..]
            | [Layer::Pointer { .. }, Layer::Brackets(_) | Layer::LibraryArray(_), ..] => {
                Shape::Array
            }
            [Layer::Pointer { .. }, Layer::Growable, ..] | [Layer::Growable, ..] => Shape::Growable,
            [Layer::Pointer { .. }, ..] => Shape::Pointer,
            [Layer::Reference | Layer::Function, ..] => Shape::Single,
        }
    }

    pub fn mutability(&self) -> Mutability {
        let pointer = self.layers.iter().find_map(|layer| match layer {
            Layer::Pointer { constant } => Some(*constant),
            _ => None,
        });
        match (pointer, self.constant) {
            (Some(true), _) | (None, true) => Mutability::Constant,
            (Some(false), true) => Mutability::PointsToConstant,
            (_, false) => Mutability::Mutable,
        }
    }

    /// The sizes of the arrays that it begins with.
    pub fn dimensions(&self) -> Vec<Option<u64>> {
        let size = |layer: &Layer| match layer {
            Layer::Brackets(size) | Layer::LibraryArray(size) => Some(*size),
            Layer::Growable => Some(None),
            _ => None,
        };
        self.layers.iter().map_while(size).collect()
    }

    /// Applies `const` to the whole of it.
    fn make_constant(&mut self) {
        match self.layers.iter_mut().find(|layer| matches!(layer, Layer::Pointer { .. })) {
            Some(pointer) => *pointer = Layer::Pointer { constant: true },
            None => self.constant = true,
        }
    }
}

/// The last part of a name such as `std::array<int, 4>` or `game::move`.
pub fn last_part(node: Node) -> Node {
    let inner = |node: &Node<'_>| {
        matches!(node.kind(), "qualified_identifier" | "template_function" | "template_method")
    };
    let parts =
        std::iter::successors(Some(node), |node| node.child("name").filter(|_| inner(node)));
    parts.take(NEARBY).last().unwrap_or(node)
}

impl<'a> Reader<'a> {
    /// The type before the declarators of a declaration, a parameter or a type descriptor.
    pub(super) fn specified(&self, declaration: Node<'a>, depth: usize) -> Type<'a> {
        let specifier = declaration.child("type").filter(|_| depth < MAX_LAYERS).map(last_part);
        let mut kind =
            specifier.map(|specifier| self.named_type(specifier, depth)).unwrap_or_default();
        if declaration.has_child("const") {
            kind.make_constant();
        }
        kind
    }

    fn named_type(&self, specifier: Node<'a>, depth: usize) -> Type<'a> {
        let name = match specifier.kind() {
            "sized_type_specifier" => specifier.child("type").map_or("int", name_of),
            "placeholder_type_specifier" | "decltype" => "auto",
            _ if specifier.child("body").is_some() => specifier.child("name").map_or("", name_of),
            _ => name_of(specifier.child("name").unwrap_or(specifier)),
        };
        let from_std = specifier
            .parent()
            .and_then(|parent| parent.child("scope"))
            .is_some_and(|scope| scope.text() == "std");
        let plain = Type { base: name, ..Type::default() };
        if !from_std && self.facts.own_types.contains(name) {
            return self.c_aliases.get(name).cloned().unwrap_or(plain);
        }
        let mut arguments = specifier.child("arguments").into_iter().flat_map(Node::named_children);
        let element = arguments.next();
        let layer = match name {
            "array" => Layer::LibraryArray(self.size_of(arguments.next())),
            "span" => Layer::LibraryArray(None),
            "vector" | "valarray" => Layer::Growable,
            _ => return plain,
        };
        let mut kind =
            element.map(|element| self.described(element, depth + 1)).unwrap_or_default();
        kind.layers.insert(0, layer);
        kind
    }

    /// A type that is written with no name, as after `using Board =`.
    pub(super) fn described(&self, descriptor: Node<'a>, depth: usize) -> Type<'a> {
        self.declarator(&self.specified(descriptor, depth), descriptor.child("declarator")).kind
    }

    pub(super) fn declarator(
        &self,
        specified: &Type<'a>,
        declarator: Option<Node<'a>>,
    ) -> Declared<'a> {
        let mut declared =
            Declared { name: None, kind: specified.clone(), value: None, parameters: None };
        let mut next = declarator;
        for _ in 0..NEARBY {
            let Some(node) = next else { break };
            let layer = match node.kind().trim_start_matches("abstract_") {
                "array_declarator" => Some(Layer::Brackets(self.size_of(node.child("size")))),
                "pointer_declarator" => Some(Layer::Pointer { constant: node.has_child("const") }),
                "reference_declarator" => Some(Layer::Reference),
                "function_declarator" => {
                    declared.parameters = node.child("parameters");
                    Some(Layer::Function)
                }
                "init_declarator" => {
                    declared.value = node.child("value");
                    None
                }
                "parenthesized_declarator" | "attributed_declarator" | "variadic_declarator" => {
                    None
                }
                _ => {
                    declared.name = Some(node);
                    break;
                }
            };
            declared.kind.layers.splice(0..0, layer);
            let unlabelled = |child: &Node| {
                child.field().is_empty()
                    && (child.kind().ends_with("declarator")
                        || child.kind().ends_with("identifier")
                        || child.kind().ends_with("_name"))
            };
            next = node.child("declarator").or_else(|| node.named_children().find(unlabelled));
        }
        declared.kind.layers.truncate(MAX_LAYERS);
        declared
    }
}
