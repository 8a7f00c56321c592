//! Expressions. Every operand already has exactly the type that its parent asks for.

use hilsa_base::Span;
use hilsa_ir::Op;
use smallvec::{SmallVec, smallvec};

use crate::builtins::ResolvedCall;
use crate::ids::{FunctionId, GlobalId, LocalId};
use crate::types::{Scalar, Shape, TypeId};

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub ty: TypeId,
    pub category: Category,
    pub span: Span,
    /// Whether the source has a floating-point literal here, perhaps with a sign, and not a computed constant.
    pub(crate) is_float_literal: bool,
}

impl<'a> Expr<'a> {
    /// The value of a constant that is one integer, `bool` or enum.
    pub(crate) fn as_integer(&self) -> Option<i64> {
        if let ExprKind::Constant([only]) = self.kind { only.as_int() } else { None }
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        self.as_integer().map(|value| value != 0)
    }

    pub(crate) fn is_constant(&self) -> bool {
        matches!(self.kind, ExprKind::Constant(_))
    }

    /// Visits the operands in the order in which they run. A left-nested chain of binary operators is flattened into
    /// one list of operands, so that a recursive walk stays shallow.
    pub fn for_each_operand(&self, mut visit: impl FnMut(&'a Expr<'a>)) {
        use ExprKind::*;
        match self.kind {
            Constant(_) | String(_) | Local(_) | Global(_) | This => {}
            Field { base: only, .. }
            | Swizzle { base: only, .. }
            | HeapElement { index: only, .. }
            | Contents(only)
            | Convert(_, only)
            | Unary(_, only) => visit(only),
            Index { base: first, index: second }
            | Assign { value: first, place: second }
            | Update { operand: first, place: second, .. } => [first, second].into_iter().for_each(visit),
            ResourceElement { resource, index, level } => {
                [resource].into_iter().chain(level).chain([index]).for_each(visit)
            }
            Construct(operands) | Sequence(operands) | Error(operands) => operands.iter().copied().for_each(visit),
            Conditional(operands) | Select(operands) => operands.iter().copied().for_each(visit),
            Call(&self::Call { this: object, arguments, .. }) | Builtin(&BuiltinCall { object, arguments, .. }) => {
                object.into_iter().chain(arguments.iter().map(Argument::expr)).for_each(visit)
            }
            Binary(_, mut left, right) | ShortCircuit(_, mut left, right) => {
                let mut later: SmallVec<[_; 8]> = smallvec![right];
                while let (Binary(..), Binary(_, first, second)) | (ShortCircuit(..), ShortCircuit(_, first, second)) =
                    (self.kind, left.kind)
                {
                    later.push(second);
                    left = first;
                }
                later.into_iter().chain([left]).rev().for_each(visit)
            }
        }
    }
}

/// The value category. A *place* is an lvalue. It is read implicitly where a value is needed: there are no load nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Value,
    ReadOnlyPlace,
    Place,
}

/// One scalar of a constant, already rounded or wrapped to its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// An integer, sign- or zero-extended from its own width; or a `bool`, as 0 or 1.
    Int(i64),
    Float(f64),
}

impl Constant {
    pub(crate) fn as_int(self) -> Option<i64> {
        if let Constant::Int(value) = self { Some(value) } else { None }
    }

    /// Its bit pattern in the IR, as a constant of type `scalar`.
    #[inline]
    pub fn bits(self, scalar: hilsa_ir::Scalar) -> u64 {
        match self {
            Constant::Int(value) => value as u64 & scalar.mask(),
            Constant::Float(value) => scalar.encode(value),
        }
    }
}

/// A value's *leaves* are its scalars and objects in declaration order: matrices row by row, whatever their
/// orientation, base structs first, and each bit-field as a scalar of its declared type.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// All the leaves of a numeric value, or of an array or struct of them.
    Constant(&'a [Constant]),
    /// Only as an argument of a built-in.
    String(&'a str),
    Local(LocalId),
    Global(GlobalId),
    /// The object that a method was called on.
    This,

    /// A field, or a base struct. This and the next two are places exactly when their base is one.
    Field {
        base: &'a Expr<'a>,
        index: u32,
    },
    /// An element of an array or a patch, a component of a vector or a row of a matrix. The index is any integer.
    Index {
        base: &'a Expr<'a>,
        index: &'a Expr<'a>,
    },
    /// Picks leaves of a scalar, vector or matrix. One component gives a scalar.
    Swizzle {
        base: &'a Expr<'a>,
        components: &'a [u16],
    },
    /// `resource[index]`, `resource.mips[level][index]` or `resource.sample[level][index]`: a place.
    ResourceElement {
        resource: &'a Expr<'a>,
        index: &'a Expr<'a>,
        level: Option<&'a Expr<'a>>,
    },
    /// The `T` of a `ConstantBuffer<T>`, a `TextureBuffer<T>` or a `vk::BufferPointer<T>`: a place.
    Contents(&'a Expr<'a>),
    /// An element of a descriptor heap, as the resource or sampler that is the expression's type.
    HeapElement {
        index: &'a Expr<'a>,
        sampler_heap: bool,
        coherence: hilsa_ir::Coherence,
    },

    /// As a `Category::Place`, the first leaves of its operand, which have the types of its own.
    Convert(Conversion, &'a Expr<'a>),
    /// A constructor or an initialiser list: the operands' leaves in order, each converted to the leaf that it fills.
    Construct(&'a [&'a Expr<'a>]),
    /// Element by element. `Not` takes `bool`s.
    Unary(UnaryOp, &'a Expr<'a>),
    /// Element by element, on operands of one type, shifts included. A machine-written sum may nest 100,000 deep on
    /// the left, here and in `ShortCircuit`: walk that side with a loop.
    Binary(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// `&&` (`BinaryOp::And`) or `||` (`BinaryOp::Or`) on two `bool`s; the second runs only if it is needed.
    ShortCircuit(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// `?:` on one `bool`; only the chosen side runs. The sides may be of any type.
    Conditional(&'a [&'a Expr<'a>; 3]),
    /// `?:` before HLSL 2021: all three run. The condition is one `bool`, or has the shape of the result.
    Select(&'a [&'a Expr<'a>; 3]),
    /// Evaluates the value and then the place. Its result is the value.
    Assign {
        place: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    /// Compound assignment, `++` and `--`. Runs the operand, then the place, once. The place's elements are converted
    /// to the operand's type, which has the same shape, and the result's are converted back.
    Update {
        op: BinaryOp,
        place: &'a Expr<'a>,
        operand: &'a Expr<'a>,
        gives_old_value: bool,
    },
    /// Runs each in turn and gives the last, which may be a place.
    Sequence(&'a [&'a Expr<'a>]),
    Call(&'a Call<'a>),
    Builtin(&'a BuiltinCall<'a>),
    /// An expression with a reported error. In a check that has an observer, it keeps the operands that were checked.
    Error(&'a [&'a Expr<'a>]),
}

/// Which leaves of the operand fill the result. Each is then converted to the type of the leaf that it fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Numeric types or enums of one shape, or twice the same type of any kind.
    Elements,
    /// The only leaf fills every leaf, and every word of bit-fields.
    Splat,
    /// The upper left corner of a matrix.
    Submatrix,
    /// The first leaves, in order: truncation, reshaping, and casts of arrays and structs. A lone scalar takes a
    /// whole word of bit-fields.
    Flatten,
    /// An object as a type that differs only in its element's modifiers; an array of resources to or from its
    /// unbounded form; or a `vk::BufferPointer` from or to a `uint64_t` or another pointer.
    Object,
    /// To `void`.
    Discard,
}

impl Conversion {
    /// The conversion between two numeric shapes, of which the first converts to the second.
    pub(crate) fn between(from: Shape, to: Shape) -> Conversion {
        match (from, to) {
            _ if from == to => Conversion::Elements,
            _ if from.components() == 1 => Conversion::Splat,
            (Shape::Matrix { .. }, Shape::Matrix { .. }) => Conversion::Submatrix,
            _ => Conversion::Flatten,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

/// `And`, `Or` and `Xor` take integers or `bool`s. Comparisons take `bool`s too, and give `bool`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// Lowering masks the count to the width of the type.
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual)
    }

    /// For operands of a numeric type.
    pub(crate) fn result_type(self, operands: TypeId) -> TypeId {
        if self.is_comparison() { operands.with_scalar(Scalar::Bool) } else { operands }
    }

    /// The IR's operation, and its operands. It has no "greater", which is "less" the other way round.
    pub fn applied_to<T>(self, [left, right]: [T; 2]) -> (Op, [T; 2]) {
        let op = match self {
            BinaryOp::Add => Op::Add,
            BinaryOp::Subtract => Op::Sub,
            BinaryOp::Multiply => Op::Mul,
            BinaryOp::Divide => Op::Div,
            BinaryOp::Remainder => Op::Rem,
            BinaryOp::ShiftLeft => Op::Shl,
            BinaryOp::ShiftRight => Op::Shr,
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            BinaryOp::Xor => Op::Xor,
            BinaryOp::Less | BinaryOp::Greater => Op::Lt,
            BinaryOp::LessEqual | BinaryOp::GreaterEqual => Op::Le,
            BinaryOp::Equal => Op::Eq,
            BinaryOp::NotEqual => Op::Ne,
        };
        (op, if matches!(self, BinaryOp::Greater | BinaryOp::GreaterEqual) { [right, left] } else { [left, right] })
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub function: FunctionId,
    /// The object of a method that is not static, of exactly the method's struct. A `Category::Place` is passed by
    /// reference; anything else is copied first.
    pub this: Option<&'a Expr<'a>>,
    /// One for each parameter.
    pub arguments: &'a [Argument<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct BuiltinCall<'a> {
    pub callee: ResolvedCall<'a>,
    /// The object of a method.
    pub object: Option<&'a Expr<'a>>,
    pub arguments: &'a [Argument<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    In(&'a Expr<'a>),
    /// `out`, or `inout` when it is copied in too. `ty` is the parameter's type.
    Out {
        place: &'a Expr<'a>,
        ty: TypeId,
        copy_in: Option<Conversion>,
        copy_out: Conversion,
    },
    /// The place itself, with no copy: an atomic's destination, a stream, a ray query, a mesh's output.
    Reference(&'a Expr<'a>),
}

impl<'a> Argument<'a> {
    pub fn expr(&self) -> &'a Expr<'a> {
        let (Argument::In(expr) | Argument::Out { place: expr, .. } | Argument::Reference(expr)) = *self;
        expr
    }
}
