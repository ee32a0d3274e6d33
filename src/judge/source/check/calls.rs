//! Who calls whom. Where the source cannot tell, a call is taken to happen.

use std::collections::{HashMap, HashSet};

use crate::model::Language;
use crate::syntax::Code;
use crate::syntax::facts::{Facts, Function, FunctionId, FunctionKind, Mention, Role};

/// Bounds the search among overloads.
const MAX_NAMESAKES: usize = 256;

pub struct Calls<'a> {
    language: Language,
    facts: &'a Facts,
    by_name: HashMap<&'a str, Vec<FunctionId>>,
    by_caller: HashMap<Option<FunctionId>, Vec<&'a Mention>>,
}

impl<'a> Calls<'a> {
    pub fn of(code: &'a Code) -> Self {
        let Code { language, facts, .. } = code;
        let mut calls =
            Self { language: *language, facts, by_name: HashMap::new(), by_caller: HashMap::new() };
        for (id, function) in facts.functions.iter().enumerate() {
            for name in function.implied_by.iter().chain([&function.name]) {
                calls.by_name.entry(name).or_default().push(id);
            }
        }
        for mention in &facts.mentions {
            calls.by_caller.entry(mention.within).or_default().push(mention);
        }
        calls
    }

    /// Whether its qualifier leads into a library, as in `std::move`.
    pub fn is_foreign(&self, mention: &Mention) -> bool {
        // The source does not name its own crate, so any Rust module may be the student's.
        let may_be_own_path =
            |scope: &str| scope == "Self" || !scope.starts_with(char::is_uppercase);
        let is_own = |scope: &str| {
            self.facts.own_types.contains(scope)
                || (self.language == Language::Rust && may_be_own_path(scope))
        };
        mention.qualifier.as_deref().is_some_and(|scope| !is_own(scope))
    }

    /// The student's functions that a mention may mean.
    pub fn targets(&self, mention: &Mention) -> impl Iterator<Item = FunctionId> {
        let namesakes =
            self.by_name.get(mention.name.as_str()).filter(|_| !self.is_foreign(mention));
        let namesakes = namesakes.into_iter().flatten().copied().take(MAX_NAMESAKES);
        namesakes.filter(|id| self.may_mean(mention, &self.facts.functions[*id]))
    }

    fn may_mean(&self, mention: &Mention, function: &Function) -> bool {
        match mention.role {
            Role::MacroCall => function.kind == FunctionKind::Macro,
            _ if function.kind == FunctionKind::Macro => false,
            Role::MethodCall => function.kind == FunctionKind::Method,
            Role::Call(Some(count)) if function.name == mention.name => {
                count == function.parameters.len()
                    || self.facts.flexible_functions.contains(&function.name)
            }
            Role::Call(_) | Role::Type | Role::Value => true,
        }
    }

    /// The functions that these call, themselves or (unless `directly`) through others.
    pub fn reached(&self, callers: &[FunctionId], directly: bool) -> HashSet<FunctionId> {
        let mut reached = HashSet::new();
        let mut pending: Vec<_> = callers.iter().copied().map(Some).collect();
        // What initialises a global runs when the program does.
        if callers.iter().any(|caller| self.facts.functions[*caller].is_main()) {
            pending.push(None);
        }
        let is_handed_on = |it: &&Mention| it.role == Role::Value || it.in_lambda;
        let mut handed_on = self.facts.mentions.iter().filter(is_handed_on);
        while let Some(caller) = pending.pop() {
            let mut mentions = self.by_caller.get(&caller).cloned().unwrap_or_default();
            if caller.is_some_and(|caller| self.facts.indirect_callers.contains(&caller)) {
                mentions.extend(handed_on.by_ref());
            }
            for callee in mentions.into_iter().flat_map(|mention| self.targets(mention)) {
                let goes_on = !directly || self.facts.functions[callee].kind == FunctionKind::Macro;
                if reached.insert(callee) && goes_on {
                    pending.push(Some(callee));
                }
            }
        }
        reached
    }
}
