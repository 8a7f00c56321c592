//! What ties the IR to the source: scopes, inlined calls, variables and their declared types.
//!
//! Every instruction has a [`Location`]. As in rustc's MIR, its scope also stands for the chain of calls through which
//! it was inlined, so a location is copied with no table lookup. Variables are described by [`Record`]s, which lie
//! beside a body's instructions as LLVM's debug records do: <https://llvm.org/docs/RemoveDIsDebugInfo.html>. A record
//! is not a use of its value, so it cannot change what is optimised. Only [`DebugInfo::keeps_variables`] lets it change
//! the code at all.
//!
//! Every compile has the scopes of functions and inlined calls, for its diagnostics. Lowering adds the rest on request.

use cranelift_entity::PrimaryMap;
use hilsa_base::{Diagnostics, Error, Reported, Span};
use smallvec::SmallVec;

use crate::{DeclaredTypeId, InstId, ScopeId, Type, Value, VariableId};

/// The most calls that the notes of one diagnostic name.
const MOST_NOTED_CALLS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    pub span: Span,
    pub scope: ScopeId,
}

#[derive(Clone, Debug)]
pub enum Scope {
    /// The scope of statics, and of code that the source does not have, such as an entry point's wrapper.
    Global,
    Function {
        name: String,
        span: Span,
    },
    Block {
        parent: ScopeId,
        span: Span,
    },
    /// One inlined copy of a function's or block's scope, and the call that it replaces.
    Inlined {
        scope: ScopeId,
        at: Location,
    },
}

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: DeclaredTypeId,
    pub kind: VariableKind,
    /// Its declaration. The scope is never an inlined one.
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Local,
    Parameter {
        index: u32,
        is_in: bool,
        is_out: bool,
    },
    This,
    /// A static or groupshared variable.
    Global,
}

/// A type as HLSL has it. The IR's own types lose enums, bit-fields, `half`, and vectors of one component.
#[derive(Clone, Debug)]
pub struct DeclaredType {
    pub name: String,
    pub ty: Type,
    /// Of an array.
    pub element: Option<DeclaredTypeId>,
    /// Of a struct.
    pub members: Vec<Member>,
    /// Of an enum.
    pub enumerators: Vec<(String, i64)>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub ty: DeclaredTypeId,
    /// The field of the IR's struct that holds it.
    pub field: u32,
    /// The offset and width of a bit-field.
    pub bits: Option<(u8, u8)>,
}

/// Something that a debugger should know each time that control comes to the instruction `before`.
#[derive(Clone, Debug)]
pub struct Record {
    pub before: InstId,
    /// For a binding, the scope says which inlined copy of the variable is meant.
    pub location: Location,
    pub event: Event,
}

impl Record {
    pub fn binding(&self) -> Option<&Binding> {
        if let Event::Binding(binding) = &self.event { Some(binding) } else { None }
    }
}

#[derive(Clone, Debug)]
pub enum Event {
    /// A statement begins.
    Statement,
    Binding(Binding),
}

impl Event {
    /// The same event, with its value as `new` gives it.
    pub fn map(&self, new: impl FnOnce(Value) -> Value) -> Event {
        match self {
            Event::Statement => Event::Statement,
            Event::Binding(binding) => Event::Binding(Binding { value: new(binding.value), ..binding.clone() }),
        }
    }
}

/// Lanes, rows, elements and fields of the IR's types, from the outermost.
pub type Indices = SmallVec<[u32; 4]>;

/// From here on, a part of a variable has this value, or lies where this pointer points.
#[derive(Clone, Debug)]
pub struct Binding {
    pub variable: VariableId,
    /// From the variable to the part.
    pub path: Indices,
    /// Absent where it has been optimised away.
    pub value: Value,
    /// From the value to what the part holds, where no instruction extracts that.
    pub within: Indices,
}

impl Binding {
    /// In a path, all the elements at once. What is bound is then an array, with that part of each.
    pub const EVERY: u32 = u32::MAX;

    pub fn new(variable: VariableId, value: Value) -> Binding {
        Binding { variable, path: Indices::new(), value, within: Indices::new() }
    }

    /// For a part of what the path leads to, with no value yet.
    pub fn inner(&self, index: u32) -> Binding {
        Binding {
            path: self.path.iter().copied().chain([index]).collect(),
            ..Binding::new(self.variable, Value::ABSENT)
        }
    }

    /// For an element or field of what is bound, with no value yet.
    pub fn part(&self, index: u32) -> Binding {
        let Some(open) = self.path.iter().position(|&step| step == Binding::EVERY) else { return self.inner(index) };
        let mut path = self.path.clone();
        path[open] = index;
        Binding { path, ..Binding::new(self.variable, Value::ABSENT) }
    }

    /// Likewise, bound to that element or field of the value.
    pub fn narrow(&self, index: u32) -> Binding {
        Binding { value: self.value, within: self.within.iter().copied().chain([index]).collect(), ..self.part(index) }
    }
}

pub struct DebugInfo {
    pub scopes: PrimaryMap<ScopeId, Scope>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub types: PrimaryMap<DeclaredTypeId, DeclaredType>,
    /// Each static or groupshared variable, with its address or its constant value, in order.
    pub statics: Vec<(VariableId, Value)>,
    /// Whether the code is to be stepped through, and so may grow for its variables and statements to be seen.
    pub keeps_variables: bool,
}

impl Default for DebugInfo {
    fn default() -> DebugInfo {
        let (variables, types, statics) = Default::default();
        DebugInfo { scopes: [Scope::Global].into_iter().collect(), variables, types, statics, keeps_variables: false }
    }
}

impl DebugInfo {
    pub fn type_of(&self, variable: VariableId) -> Type {
        self.types[self.variables[variable].ty].ty
    }

    /// The address or constant value of a variable, if it is a static.
    pub fn static_value(&self, variable: VariableId) -> Option<Value> {
        self.statics.binary_search_by_key(&variable, |known| known.0).ok().map(|position| self.statics[position].1)
    }

    /// The scope of the source that a scope is or is a copy of, and the call that it was inlined for.
    pub fn origin(&self, scope: ScopeId) -> (ScopeId, Option<Location>) {
        if let Scope::Inlined { scope, at } = self.scopes[scope] { (scope, Some(at)) } else { (scope, None) }
    }

    /// A scope of the source and those around it, out to its function's.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let parent =
            |&inner: &ScopeId| if let Scope::Block { parent, .. } = self.scopes[inner] { Some(parent) } else { None };
        std::iter::successors(Some(scope), parent)
    }

    /// Whether the call that `scope` was inlined for has yet to return, when control is in `now`.
    pub fn is_running(&self, scope: ScopeId, now: ScopeId) -> bool {
        self.origin(scope).1.is_none_or(|call| self.calls(now).any(|running| running == call))
    }

    /// The calls through which a scope was inlined, from the innermost.
    pub fn calls(&self, scope: ScopeId) -> impl Iterator<Item = Location> {
        std::iter::successors(self.origin(scope).1, |inner| self.origin(inner.scope).1)
    }

    /// The same, in the code of the function that is declared at `root`. The source has no call of a static's
    /// initialiser or of a patch-constant function, so that declaration stands in for one.
    pub fn calls_from(&self, root: Span, scope: ScopeId) -> impl Iterator<Item = Location> {
        let call = move |scope| {
            let is_other = |outer| matches!(self.scopes[outer], Scope::Function { span, .. } if span != root);
            let stand_in =
                || self.enclosing(scope).any(is_other).then_some(Location { span: root, scope: ScopeId::GLOBAL });
            self.origin(scope).1.or_else(stand_in)
        };
        std::iter::successors(call(scope), move |inner| call(inner.scope))
    }

    /// Which argument a parameter or `this` is, counting from one.
    pub fn argument_number(&self, id: VariableId) -> Option<u32> {
        match self.variables[id].kind {
            VariableKind::Local | VariableKind::Global => None,
            VariableKind::This => Some(1),
            VariableKind::Parameter { index, .. } => {
                // A function's arguments are described one after another.
                let before_first = id.0.checked_sub(index + 1).map(|before| &self.variables[VariableId(before)]);
                let is_own_this = |it: &Variable| {
                    it.kind == VariableKind::This && it.location.scope == self.variables[id].location.scope
                };
                Some(index + 1 + u32::from(before_first.is_some_and(is_own_this)))
            }
        }
    }

    /// Reports an error, with a note for each inlined call that leads to it.
    pub fn error(&self, diagnostics: &mut Diagnostics, location: Location, error: Error) -> Reported {
        let reported = diagnostics.error(location.span, error);
        for call in self.calls(location.scope).take(MOST_NOTED_CALLS) {
            diagnostics.note(call.span, "reached through this call");
        }
        reported
    }
}
