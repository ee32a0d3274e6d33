//! What a program defines and uses, in terms that are the same for every language.

use std::collections::{HashMap, HashSet};

use super::gaps::Gap;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// An index into the program's sources.
    pub file: usize,
    pub line: usize,
}

/// An index into `Facts::functions`.
pub type FunctionId = usize;

#[derive(Default)]
pub struct Facts {
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    pub variables: Vec<Variable>,
    pub arrays: Vec<Array>,
    pub mentions: Vec<Mention>,
    pub arguments: Vec<Argument>,
    /// Included headers, and Rust's paths.
    pub headers: Vec<(String, Place)>,
    /// Whole numbers written outside any constant.
    pub loose_numbers: Vec<(i64, Place)>,
    pub constant_numbers: HashSet<i64>,
    /// The binding of every variable.
    pub declared: HashSet<Binding>,
    pub uses: HashMap<Binding, Uses>,
    /// The types, namespaces and modules that the program itself names.
    pub own_types: HashSet<String>,
    /// Functions that may be called with more or fewer arguments than they have parameters.
    pub flexible_functions: HashSet<String>,
    /// Functions that call through a pointer or a variable.
    pub indirect_callers: HashSet<FunctionId>,
    /// In order of files and lines.
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    Free,
    Method,
    /// A named lambda, or a function, inside another function.
    Nested,
    /// `macro_rules!`: no function, but calls go through it.
    Macro,
}

pub struct Function {
    pub name: String,
    /// Its class, namespace or module.
    pub owner: Option<String>,
    pub kind: FunctionKind,
    pub place: Place,
    pub last_line: usize,
    /// Indices into `Facts::variables`. A parameter with no name has one too.
    pub parameters: Vec<usize>,
    /// Types whose use may call it unnamed, as with an operator or a destructor.
    pub implied_by: Vec<String>,
}

impl Function {
    pub fn is_main(&self) -> bool {
        self.name == "main" && self.kind == FunctionKind::Free
    }

    /// Whether a spec means it by `draw` or `Board::draw`.
    pub fn answers_to(&self, wanted: &str) -> bool {
        let (owner, name) = split_name(wanted);
        self.kind != FunctionKind::Macro
            && self.name == name
            && (name != "main" || owner.is_some() || self.is_main())
            && owner.is_none_or(|owner| self.owner.as_deref() == Some(owner))
    }

    /// It stands by itself in a file or a class.
    pub fn is_outermost(&self) -> bool {
        matches!(self.kind, FunctionKind::Free | FunctionKind::Method)
    }
}

/// The last two parts of a name such as `std::ranges::sort`.
pub fn split_name(path: &str) -> (Option<&str>, &str) {
    let mut parts = path.rsplit("::");
    let name = parts.next().unwrap_or(path);
    (parts.next(), name)
}

pub struct Class {
    pub name: String,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Scope {
    Global,
    Local(FunctionId),
    /// A member of the class so named.
    Field(String),
}

/// A name, and the function that it is local to. Globals and fields have none.
pub type Binding = (Option<FunctionId>, String);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mutability {
    Constant,
    /// `const char *name`: meant as a constant unless the program assigns to it.
    PointsToConstant,
    Mutable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Single,
    /// Its type is not written: `auto`, a template's parameter, or a bare `let`.
    Inferred,
    Pointer,
    Array,
    /// `char *` or `char []`: a C string, one character, or an array of them.
    Characters,
    /// A vector.
    Growable,
}

pub struct Variable {
    pub name: String,
    pub place: Place,
    pub scope: Scope,
    pub mutability: Mutability,
    pub shape: Shape,
    /// Its type without pointers, dimensions and qualifiers.
    pub base: String,
    /// It is declared in the head of a `for` loop.
    pub is_counter: bool,
}

impl Variable {
    pub fn binding(&self) -> Binding {
        self.scope.binding(&self.name)
    }
}

impl Scope {
    pub fn binding(&self, name: &str) -> Binding {
        (if let Self::Local(function) = self { Some(*function) } else { None }, name.to_owned())
    }
}

/// Storage for many values. A parameter is none.
pub struct Array {
    /// Empty for one that is made and handed on, as in `return new int[n]`.
    pub name: String,
    pub place: Place,
    /// Absent where it is unknown who keeps it.
    pub scope: Option<Scope>,
    /// The type of its elements.
    pub base: String,
    /// Outermost first. An absent one is not known from the source.
    pub dimensions: Vec<Option<u64>>,
    /// Its last dimension may be the letters of a text, and no data.
    pub holds_text: bool,
    pub is_constant: bool,
}

/// All that is done with one variable.
#[derive(Debug, Clone, Copy, Default)]
pub struct Uses {
    /// How many subscripts it is given at most. `[0]` alone is none, and pointer arithmetic is one.
    pub subscripts: usize,
    /// It, an element or a member is assigned to.
    pub assigned: bool,
    /// It may be changed under another name: as an argument, by its address, or by a method.
    pub passed: bool,
    /// It is printed, read or measured as a C string.
    pub as_text: bool,
    /// Typed text is read into it.
    pub as_input: bool,
    /// It is copied into an array.
    pub stored: bool,
}

/// A variable that is passed whole to a function.
pub struct Argument {
    pub callee: String,
    pub position: usize,
    pub variable: Binding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Type,
    /// With the number of arguments, in a language where that picks among functions.
    Call(Option<usize>),
    MethodCall,
    MacroCall,
    /// Any other use of a name that is no local variable.
    Value,
}

/// One use of a name.
pub struct Mention {
    pub name: String,
    /// What comes before its last `::`.
    pub qualifier: Option<String>,
    pub role: Role,
    pub place: Place,
    pub within: Option<FunctionId>,
    /// It is in a lambda that has no name, and so may run wherever that is passed.
    pub in_lambda: bool,
    /// The alias in whose definition it stands.
    pub alias: Option<String>,
}

impl Facts {
    pub fn uses_of(&self, binding: &Binding) -> Uses {
        self.uses.get(binding).copied().unwrap_or_default()
    }

    pub fn functions_named(&self, wanted: &str) -> Vec<FunctionId> {
        (0..self.functions.len()).filter(|id| self.functions[*id].answers_to(wanted)).collect()
    }

    pub fn gap_at(&self, place: Place) -> Option<&Gap> {
        let next = self
            .gaps
            .partition_point(|gap| (gap.file, *gap.lines.end()) < (place.file, place.line));
        self.gaps.get(next).filter(|gap| gap.file == place.file && gap.lines.contains(&place.line))
    }

    pub fn is_read(&self, place: Place) -> bool {
        self.gap_at(place).is_none()
    }

    pub fn gap_mentioning(&self, words: &[&str]) -> Option<&Gap> {
        self.gaps.iter().find(|gap| words.iter().any(|word| gap.mentions(word)))
    }

    pub fn outer_gap(&self) -> Option<&Gap> {
        self.gaps.iter().find(|gap| gap.outer)
    }
}
