//! Building typed expressions from operands that are already known to be valid. Nothing here fails or reports.
//!
//! Constants are folded as the nodes are built, so a constant expression is one that comes out as
//! [`ExprKind::Constant`].

mod fold;
mod literal;
mod place;
mod range;

use bumpalo::Bump;
use hilsa_base::Span;

pub use self::range::Range;
use super::Node;
use super::constant::Evaluator;
use crate::Settings;
use crate::tree::{Category, Constant, Conversion, Expr, ExprKind, GlobalId, Program, Storage, Variable};
use crate::types::{Modifiers, Scalar, Shape, StructId, TypeId};

pub struct Builder<'u, 'a> {
    arena: &'a Bump,
    program: &'u Program<'a>,
    evaluator: Evaluator,
}

impl<'u, 'a> Builder<'u, 'a> {
    pub fn new(arena: &'a Bump, program: &'u Program<'a>, settings: &Settings) -> Self {
        Builder { arena, program, evaluator: Evaluator::new(settings) }
    }

    #[inline]
    pub fn node(&self, kind: ExprKind<'a>, ty: TypeId, category: Category, span: Span) -> Node<'a> {
        self.arena.alloc(Expr { kind, ty, category, span, is_float_literal: false })
    }

    #[inline]
    pub fn value(&self, kind: ExprKind<'a>, ty: TypeId, span: Span) -> Node<'a> {
        self.node(kind, ty, Category::Value, span)
    }

    pub fn constant(&self, leaves: &[Constant], ty: TypeId, span: Span) -> Node<'a> {
        self.value(ExprKind::Constant(self.arena.alloc_slice_copy(leaves)), ty, span)
    }

    pub fn integer(&self, value: i64, ty: TypeId, span: Span) -> Node<'a> {
        self.value(ExprKind::Constant(self.arena.alloc([Constant::Int(value)])), ty, span)
    }

    /// What stands in the tree for an expression that failed, with those of its operands that were checked.
    pub fn error(&self, operands: &[Node<'a>], span: Span) -> Node<'a> {
        self.value(ExprKind::Error(self.arena.alloc_slice_copy(operands)), TypeId::ERROR, span)
    }

    /// `value`, wrapped to fit an integer type or an enum.
    pub fn wrapped_integer(&self, value: i64, ty: TypeId, span: Span) -> Node<'a> {
        self.coerce(self.integer(value, TypeId::scalar(Scalar::Int64), span), ty)
    }

    /// A use of a global. A numeric `static const` is replaced by its value.
    pub fn global(&self, id: GlobalId, span: Span) -> Node<'a> {
        let global = &self.program.globals[id];
        let Variable { ty, modifiers, .. } = global.variable;
        let is_writable = !modifiers.contains(Modifiers::CONST)
            && matches!(global.storage, Storage::Static | Storage::GroupShared | Storage::StageVariable);
        let category = if is_writable { Category::Place } else { Category::ReadOnlyPlace };
        let place = self.node(ExprKind::Global(id), ty, category, span);
        match self.leaves_of(place) {
            Some(leaves) if !self.program.types.is_aggregate(ty) => self.value(ExprKind::Constant(leaves), ty, span),
            _ => place,
        }
    }

    pub fn field(&self, base: Node<'a>, index: u32, span: Span) -> Node<'a> {
        let types = &self.program.types;
        let (earlier, rest) = types.fields(base.ty).split_at(index as usize);
        let (ty, span) = (rest[0].variable.ty, base.span.to(span));
        let start = || earlier.iter().map(|field| types.leaf_count(field.variable.ty)).sum();
        let folded = if rest[0].bits.is_none() { self.constant_part(base, start, ty, span) } else { None };
        folded.unwrap_or_else(|| self.node(ExprKind::Field { base, index }, ty, base.category, span))
    }

    /// The part of `object` that is the struct `base`, if it has one.
    pub fn base_object(&self, object: Node<'a>, base: StructId, span: Span) -> Option<Node<'a>> {
        let path = self.program.types.base_path(self.program.types.as_struct(object.ty)?, base)?;
        Some(path.into_iter().rfold(object, |object, index| self.field(object, index, span)))
    }

    pub fn element(&self, base: Node<'a>, index: Node<'a>, ty: TypeId, category: Category, span: Span) -> Node<'a> {
        let start = |position| move || self.program.types.leaf_count(ty).saturating_mul(position as u64);
        let folded = index.as_integer().and_then(|position| self.constant_part(base, start(position), ty, span));
        folded.unwrap_or_else(|| self.node(ExprKind::Index { base, index }, ty, category, span))
    }

    pub fn swizzle(&self, base: Node<'a>, components: &'a [u16], ty: TypeId, span: Span) -> Node<'a> {
        if let ExprKind::Constant(leaves) = base.kind {
            let picked = self.arena.alloc_slice_fill_iter(components.iter().map(|&index| leaves[usize::from(index)]));
            return self.value(ExprKind::Constant(picked), ty, span);
        }
        let is_read_only = base.category == Category::Place && place::repeats(components);
        let category = if is_read_only { Category::ReadOnlyPlace } else { base.category };
        self.node(ExprKind::Swizzle { base, components }, ty, category, span)
    }

    /// The contents of a `ConstantBuffer<T>` or a `TextureBuffer<T>`. Any other value is returned as it is.
    #[inline]
    pub fn buffer_contents(&self, expr: Node<'a>) -> Node<'a> {
        match self.program.types.buffer_contents(expr.ty) {
            Some(ty) => self.node(ExprKind::Contents(expr), ty, Category::ReadOnlyPlace, expr.span),
            None => expr,
        }
    }

    /// A static member that is named through an object. The object is still evaluated, for its effects.
    pub fn after_object(&self, object: Node<'a>, member: Node<'a>) -> Node<'a> {
        if names_variable(object) {
            return member;
        }
        self.node(ExprKind::Sequence(self.arena.alloc([object, member])), member.ty, member.category, member.span)
    }

    /// An expression that is evaluated only for its effects, with nothing left in it that lowering cannot take.
    pub fn discarded(&self, expr: Node<'a>) -> Node<'a> {
        match expr.kind {
            ExprKind::HeapElement { index, .. } => index,
            ExprKind::String(_) => self.integer(0, TypeId::INT, expr.span),
            ExprKind::Convert(Conversion::Discard, operand) => self.discarded(operand),
            _ => self.concrete(expr),
        }
    }

    /// Converts between numeric types or enums whose shapes are known to allow it.
    #[inline]
    pub fn coerce(&self, expr: Node<'a>, to: TypeId) -> Node<'a> {
        if expr.ty == to { expr } else { self.coerce_other(expr, to) }
    }

    #[inline(never)]
    fn coerce_other(&self, expr: Node<'a>, to: TypeId) -> Node<'a> {
        let shape = |ty| self.program.types.arithmetic(ty).map_or(Shape::Scalar, |numeric| numeric.shape);
        self.convert(expr, Conversion::between(shape(expr.ty), shape(to)), to)
    }

    /// Converts the elements of a numeric value, and keeps its shape.
    pub fn with_scalar(&self, expr: Node<'a>, scalar: Scalar) -> Node<'a> {
        match self.program.types.arithmetic(expr.ty) {
            Some(numeric) => self.coerce(expr, TypeId::numeric(scalar, numeric.shape)),
            None => expr,
        }
    }

    pub fn convert(&self, expr: Node<'a>, conversion: Conversion, to: TypeId) -> Node<'a> {
        if expr.ty == to {
            expr
        } else if let Some(folded) = self.fold_scalar(expr, to) {
            folded
        } else if expr.ty.is_literal() || to.is_literal() || self.leaves_of(expr).is_some() {
            self.convert_constant_or_literal(expr, conversion, to)
        } else {
            self.value(ExprKind::Convert(conversion, expr), to, expr.span)
        }
    }

    #[inline(never)]
    fn convert_constant_or_literal(&self, expr: Node<'a>, conversion: Conversion, to: TypeId) -> Node<'a> {
        let fold = |operand| self.fold_conversion(operand, conversion, to);
        let stays_literal = to.is_literal() && conversion == Conversion::Elements;
        if let Some(folded) = if stays_literal { self.fold_each_side(expr, fold) } else { fold(expr) } {
            return folded;
        }
        let operand = match self.program.types.arithmetic(to) {
            Some(wanted) => self.retype_literal(expr, wanted.scalar),
            None => self.concrete(expr),
        };
        if operand.ty == to { operand } else { self.value(ExprKind::Convert(conversion, operand), to, expr.span) }
    }

    /// A conversion to or from an object. A buffer pointer converts to and from numbers by way of `uint64_t`.
    pub fn convert_object(&self, expr: Node<'a>, to: TypeId) -> Node<'a> {
        const ADDRESS: TypeId = TypeId::scalar(Scalar::Uint64);
        let operand = if expr.ty.is_numeric() { self.coerce(expr, ADDRESS) } else { expr };
        let result = if to.is_numeric() { ADDRESS } else { to };
        self.coerce(self.value(ExprKind::Convert(Conversion::Object, operand), result, expr.span), to)
    }
}

/// Whether an expression only names a variable or a part of one, and so has no effects.
fn names_variable(expr: Node) -> bool {
    match expr.kind {
        ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Constant(_) => true,
        ExprKind::Field { base, .. } | ExprKind::Contents(base) => names_variable(base),
        ExprKind::Index { base, index } | ExprKind::ResourceElement { resource: base, index, level: None } => {
            names_variable(base) && names_variable(index)
        }
        _ => false,
    }
}
