//! The ids by which the parts of a module refer to each other, and [`Value`], which names an operand.

use cranelift_entity::entity_impl;
use smallvec::SmallVec;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    /// A position in a body.
    InstId "%",
    RegionId "^",
    FunctionId "function",
    GlobalId "@",
    ConstantId "constant",
    StructId "struct",
    InlineTypeId "inline",
    ScopeId "scope",
    VariableId "variable",
    DeclaredTypeId "declared",
}

impl InstId {
    pub fn next(self) -> InstId {
        InstId(self.0 + 1)
    }

    pub fn previous(self) -> InstId {
        InstId(self.0 - 1)
    }

    /// From this position up to, but without, `end`.
    pub fn until(self, end: InstId) -> impl DoubleEndedIterator<Item = InstId> + ExactSizeIterator + Clone {
        (self.0..end.0).map(InstId)
    }
}

/// The result of an instruction, or a constant. Constants order after instructions.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);

pub type Values = SmallVec<[Value; 4]>;

const CONSTANT: u32 = 1 << 31;

impl Value {
    /// An optional operand that is left out. It is a constant of type void, so passes need no case for it.
    pub const ABSENT: Value = Value(CONSTANT);
    pub const FALSE: Value = Value(CONSTANT | 1);
    pub const TRUE: Value = Value(CONSTANT | 2);

    pub fn as_inst(self) -> Option<InstId> {
        (!self.is_constant()).then_some(InstId(self.0))
    }

    pub fn as_constant(self) -> Option<ConstantId> {
        self.is_constant().then(|| ConstantId::from_u32(self.0 & !CONSTANT))
    }

    pub fn is_constant(self) -> bool {
        self.0 & CONSTANT != 0
    }

    /// Its place in a table that has an entry for each instruction, and a last one that all constants share. Such a
    /// table is read without a branch, which matters since the processor cannot predict which operands are constants.
    #[inline(always)]
    pub fn slot(self, entries: usize) -> usize {
        (self.0 as usize).min(entries - 1)
    }

    /// This operand, unless it is left out.
    pub fn present(self) -> Option<Value> {
        (self != Value::ABSENT).then_some(self)
    }
}

impl Default for Value {
    fn default() -> Value {
        Value::ABSENT
    }
}

impl From<InstId> for Value {
    fn from(id: InstId) -> Value {
        Value(id.0)
    }
}

impl From<ConstantId> for Value {
    fn from(id: ConstantId) -> Value {
        Value(id.as_u32() | CONSTANT)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        if truth { Value::TRUE } else { Value::FALSE }
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.is_constant() { "constant" } else { "%" }, self.0 & !CONSTANT)
    }
}
