//! The typed tree: a checked program in which every name is resolved, every template instantiated and every
//! conversion written out, so that lowering decides nothing about what HLSL means.
//!
//! A program with errors is never lowered. It keeps its broken statements, with [`ExprKind::Error`] for what failed.

mod expr;

use hilsa_base::config::FlowHint;
use hilsa_base::layered::LayeredTable;
use hilsa_base::subobject::Subobject;
use hilsa_base::{Span, Symbol};

pub use expr::{Argument, BinaryOp, BuiltinCall, Call, Category, Constant, Conversion, Expr, ExprKind, UnaryOp};

pub use crate::attribute::{Attribute, AttributeKind, Attributes};
pub use crate::ids::{BlockId, BufferId, FunctionId, GlobalId, LocalId, OperandsId};
pub use crate::types::Variable;
use crate::types::{Modifiers, Path, StructId, TemplateArgument, TypeId, Types};

/// Each table is in declaration order.
#[derive(Clone, Debug, Default)]
pub struct Program<'a> {
    pub types: Types<'a>,
    pub functions: LayeredTable<FunctionId, Function<'a>>,
    pub globals: LayeredTable<GlobalId, Global<'a>>,
    pub buffers: LayeredTable<BufferId, Buffer<'a>>,
    pub attribute_operands: LayeredTable<OperandsId, &'a [&'a Expr<'a>]>,
    pub subobjects: Vec<Subobject>,
    /// The type of each alias that has attributes. Inline SPIR-V names the capabilities of a type in that way.
    pub alias_attributes: Vec<(TypeId, Attributes<'a>)>,
    /// The function that `-E` names, which has a body. `None` in a library.
    pub entry: Option<FunctionId>,
}

impl Program<'_> {
    pub(crate) fn freeze(&mut self) {
        self.types.freeze();
        self.functions.freeze();
        self.globals.freeze();
        self.buffers.freeze();
        self.attribute_operands.freeze();
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Global<'a> {
    pub variable: Variable<'a>,
    pub path: Path<'a>,
    pub storage: Storage,
    /// That of a `Static` runs before the entry point, in declaration order, and uses no locals. That of a
    /// `SpecializationConstant` is a constant. No other global has one.
    pub initializer: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Static globals, members and locals. With no initialiser, its numbers start as zero.
    Static,
    GroupShared,
    /// A member of `$Globals`. A struct here may hold resources as well, or nothing else.
    Uniform,
    /// A member of a `cbuffer` or `tbuffer`. A struct here may hold resources as well.
    BufferMember(BufferId),
    /// A resource or a sampler, or an array of them, wherever it is declared.
    Resource,
    /// A struct or a `ConstantBuffer<T>`.
    PushConstant,
    /// A struct or a `ConstantBuffer<T>`.
    ShaderRecord,
    SpecializationConstant,
    /// Has `vk::ext_builtin_input` or `vk::ext_builtin_output`.
    StageVariable,
}

/// A `cbuffer` or `tbuffer` block.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub name: Symbol,
    pub path: Path<'a>,
    pub is_texture_buffer: bool,
    /// Its data, and the resources that are declared among it.
    pub members: &'a [GlobalId],
    /// The id that the next global after its opening brace got, or would have got.
    pub position: GlobalId,
    pub attributes: Attributes<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// An operator is named as it is written, with no spaces: `operator+`.
    pub name: Symbol,
    pub path: Path<'a>,
    pub template_arguments: &'a [TemplateArgument],
    /// The struct of a method that is not static.
    pub this: Option<StructId>,
    /// The parameters, then the variables of the body.
    pub locals: &'a [Variable<'a>],
    pub parameter_count: usize,
    /// The lexical scopes within the body, parents before their children.
    pub blocks: &'a [Block],
    /// For debuggers.
    pub constants: &'a [LocalConstant<'a>],
    pub result: TypeId,
    /// The function's own (`static`, `export`, `inline`) and its result's.
    pub modifiers: Modifiers,
    /// The function's own and its result's, from all of its declarations.
    pub attributes: Attributes<'a>,
    pub patch_constant_function: Option<FunctionId>,
    /// Control may reach the end of the body, even in a function with a result.
    pub body: Option<&'a [Stmt<'a>]>,
    /// The functions that the body calls. No entry point or export reaches a cycle.
    pub callees: &'a [FunctionId],
    pub span: Span,
}

impl<'a> Function<'a> {
    /// Each has `Modifiers::IN`, `Modifiers::OUT` or both. A `groupshared` one has both, and is never copied.
    pub fn parameters(&self) -> &'a [Variable<'a>] {
        &self.locals[..self.parameter_count]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// That of the statement that opens it.
    pub span: Span,
    pub parent: Option<BlockId>,
}

/// A `const` local whose value has taken its place wherever it is used, so that no statement declares it.
#[derive(Clone, Copy, Debug)]
pub struct LocalConstant<'a> {
    pub local: LocalId,
    pub block: Option<BlockId>,
    pub leaves: &'a [Constant],
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    /// The innermost block around it. `None` in the function's outermost scope.
    pub block: Option<BlockId>,
    pub span: Span,
}

/// Nested blocks are spliced into their parents, and a `for` follows its initialiser.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Expr(&'a Expr<'a>),
    /// Comes before every use of the local in the text, though a `case` label may jump past it.
    Declare(LocalId, Option<&'a Expr<'a>>),
    /// `if`, each `else if`, and `else`.
    If(&'a [IfArm<'a>], &'a [Stmt<'a>]),
    Loop(&'a Loop<'a>),
    Switch(&'a Switch<'a>),
    Break,
    Continue,
    /// Has a value exactly when the function has a result.
    Return(Option<&'a Expr<'a>>),
    Discard,
}

#[derive(Clone, Copy, Debug)]
pub struct IfArm<'a> {
    pub hint: FlowHint,
    /// One `bool`.
    pub condition: &'a Expr<'a>,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    pub hint: FlowHint,
    /// One `bool`.
    pub condition: Option<&'a Expr<'a>>,
    /// False for `do`.
    pub tests_first: bool,
    pub body: &'a [Stmt<'a>],
    pub step: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub hint: FlowHint,
    /// An integer scalar of 32 bits or more.
    pub selector: &'a Expr<'a>,
    /// In source order. A case whose end is reached falls through.
    pub cases: &'a [Case<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// Extended as in [`Constant::Int`]. No value is in two cases.
    pub values: &'a [i64],
    pub is_default: bool,
    pub body: &'a [Stmt<'a>],
}
