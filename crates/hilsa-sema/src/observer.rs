//! What the checker tells a caller that asks: each declaration and each use of a name, with what the name means.
//!
//! Code in a template is reported once for each instance, and once more if the check ends by
//! [exploring](crate::Check::finish_and_explore). Nothing is reported from a substitution that failed. A report may
//! come more than once.

use hilsa_base::{Span, Symbol};

use crate::builtins::Builtin;
use crate::ids::{FunctionId, GlobalId, StructId};
use crate::tree::Constant;
use crate::types::TypeId;

pub trait Observer<'a> {
    fn observe(&mut self, occurrence: Occurrence<'a>);

    /// A name that nothing declares. Each name that is visible in its place is reported with [`Role::Completion`].
    fn completed_name(&self) -> Option<Symbol> {
        None
    }
}

/// One appearance of a name in the source.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence<'a> {
    pub span: Span,
    pub role: Role,
    pub referent: Referent<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A declaration or a definition, whether it is the first or a later one.
    Declaration,
    Use,
    /// One of the overloads that the name could mean, where no call chose among them.
    Candidate,
    /// This name could be written here instead.
    Completion(Symbol),
    /// The name after a `.` is missing, or is no member of the built-in type that is the referent.
    UnknownMember,
}

/// What a name refers to.
#[derive(Clone, Copy, Debug)]
pub struct Referent<'a> {
    pub kind: Kind,
    /// The name in its first declaration, which identifies it. [`Span::NONE`] for what is built in.
    pub declaration: Span,
    /// A value's type, a function's result, a built-in method's object, or the type that is named. Otherwise `void`.
    pub ty: TypeId,
    pub detail: Detail<'a>,
}

impl<'a> Referent<'a> {
    pub(crate) fn built_in(kind: Kind, ty: TypeId, detail: Detail<'a>) -> Self {
        Referent { kind, declaration: Span::NONE, ty, detail }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Local,
    Parameter,
    /// Also a static member.
    Global,
    /// Also the `Length`, `mips` and `sample` of built-in types.
    Field,
    Function,
    Method,
    Intrinsic,
    BuiltinMethod,
    Swizzle,
    Enumerator,
    Struct,
    Enum,
    Alias,
    BuiltinType,
    Namespace,
    /// A `cbuffer` or a `tbuffer`.
    Buffer,
    Template,
    TemplateParameter,
    Attribute,
}

/// Where to learn more: an entry in the program's tables, a row in the table of built-ins, or a value.
#[derive(Clone, Copy, Debug)]
pub enum Detail<'a> {
    None,
    Global(GlobalId),
    Field(StructId, u32),
    /// The chosen overload. For a template, it is the instance.
    Function(FunctionId),
    Builtin(&'static Builtin),
    Value(&'a [Constant]),
}
