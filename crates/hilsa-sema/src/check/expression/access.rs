//! Parts of values: fields, swizzles and subscripts.

use hilsa_base::config::HlslVersion;
use hilsa_base::{Error, Reported, Span, Warning, error};
use hilsa_syntax::ast::{self, ExpressionKind, Identifier, Operator};
use hilsa_syntax::lookup::{Key, Qualifier};

use super::{ExprChecker, swizzle};
use crate::builtins::{self, SubscriptKind};
use crate::check::scope::Entity;
use crate::check::{Checked, Node};
use crate::observer::Kind;
use crate::tree::{Category, ExprKind};
use crate::types::{Numeric, Object, Scalar, Shape, StructId, Type, TypeId};

/// What is reported for a constant index that is out of bounds. DXC's answer depends on the expression around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    /// An error.
    Strict,
    /// A warning.
    Lenient,
    /// A warning, but an error for a row of a matrix.
    LenientForArrays,
    /// Nothing, unless it is negative: a field that is an array of one may stand for whatever follows it.
    Flexible,
}

impl<'a> ExprChecker<'_, 'a> {
    /// The operand of `.` or `[]`. `bounds` applies if that is a subscript itself.
    pub(super) fn base(&mut self, written: &ast::Expression<'a>, bounds: Bounds) -> Checked<Node<'a>> {
        match written.kind {
            ExpressionKind::Index { base, index } => {
                self.nested(written.span, |checker| checker.index(base, index, bounds, written.span))
            }
            _ => self.check(written),
        }
    }

    pub(super) fn member(&mut self, base: Node<'a>, path: &ast::Path<'a>) -> Checked<Node<'a>> {
        let name = path.last.name;
        if let Some(numeric) = base.ty.as_numeric() {
            return self.swizzle(base, numeric, name);
        }
        let base = self.unit.build().buffer_contents(base);
        let is_length = || &self.unit.names[name.symbol] == "Length";
        let length = match self.unit.types().get(base.ty) {
            Type::Struct(id) => {
                let member = self.find_member(base, id, path)?;
                return self.member_value(base, member, name);
            }
            Type::Object(Object::InputPatch(_, length) | Object::OutputPatch(_, length)) if is_length() => length,
            Type::Array(_, Some(length)) if is_length() => {
                if self.unit.settings.version != HlslVersion::V2016 {
                    return self.unit.fail(name.span, error::array_length_member());
                }
                let message = "an array's 'Length' is gone after HLSL 2016";
                self.unit.report().warn(Warning::DeprecatedDeclarations, name.span, message);
                length
            }
            _ => {
                let error = error::no_such_field(self.unit.show(base.ty), self.unit.quote(name.symbol));
                return Err(self.unknown_member(base.ty, name, error));
            }
        };
        self.unit.lookup(self.body).observe_built_in(name.span, Kind::Field, TypeId::UINT);
        Ok(self.unit.build().integer(length.into(), TypeId::UINT, name.span))
    }

    /// What `path` names in the struct of `object`.
    pub(super) fn find_member(&mut self, object: Node<'a>, id: StructId, path: &ast::Path<'a>) -> Checked<Entity<'a>> {
        self.unit.resolver(self.body).require_complete(object.ty, object.span)?;
        let qualifier = match path.is_qualified() {
            true => self.unit.resolver(self.body).qualifier(path)?,
            false => Qualifier::Scope(self.unit.declarations.record(id).scope),
        };
        self.unit.lookup(self.body).require(qualifier, Key::Value(path.last.name.symbol), path.last.name.span)
    }

    pub(super) fn member_value(&mut self, object: Node<'a>, member: Entity<'a>, name: Identifier) -> Checked<Node<'a>> {
        match member {
            Entity::Field(owner, index) => self.field(object, owner, index, name.span),
            _ => self.entity(member, name).map(|member| self.unit.build().after_object(object, member)),
        }
    }

    /// A field of `owner`, which is the struct of `object` or a base of it.
    pub(super) fn field(&self, object: Node<'a>, owner: StructId, index: u32, span: Span) -> Checked<Node<'a>> {
        let is_own = self.unit.types().as_struct(object.ty) == Some(owner);
        let base = if is_own { object } else { self.base_object(object, owner, span)? };
        match self.unit.types().structs[owner].fields.get(index as usize) {
            Some(field) if field.variable.ty == TypeId::ERROR => Err(Reported),
            Some(_) => Ok(self.unit.build().field(base, index, span)),
            None => self.unit.fail(span, error::member_of_incomplete_type(self.unit.show(base.ty))),
        }
    }

    fn swizzle(&self, base: Node<'a>, numeric: Numeric, name: Identifier) -> Checked<Node<'a>> {
        let unit = &*self.unit;
        let components = swizzle::components(unit.names[name.symbol].as_bytes(), numeric.shape, unit.arena)
            .map_err(|fault| self.unknown_member(base.ty, name, fault(unit.quote(name.symbol), unit.show(base.ty))))?;
        let ty = TypeId::numeric(numeric.scalar, Shape::with_length(components.len() as u16));
        unit.lookup(self.body).observe_built_in(name.span, Kind::Swizzle, ty);
        Ok(unit.build().swizzle(base, components, ty, base.span.to(name.span)))
    }

    #[cold]
    fn unknown_member(&self, ty: TypeId, name: Identifier, error: Error) -> Reported {
        self.unit.lookup(self.body).observe_unknown_member(name.span, ty);
        self.unit.error(name.span, error)
    }

    pub(super) fn index(
        &mut self,
        base: &ast::Expression<'a>,
        index: &ast::Expression<'a>,
        bounds: Bounds,
        span: Span,
    ) -> Checked<Node<'a>> {
        let (base, index) = match base.kind {
            // Perhaps `texture.mips[level][index]` or `texture.sample[level][index]`.
            ExpressionKind::Index { base: levels, index: level }
                if let ExpressionKind::Member { base: owner, member } = levels.kind
                    && let name @ ("mips" | "sample") = &self.unit.names[member.last.name.symbol] =>
            {
                let kind = if name == "mips" { SubscriptKind::Mips } else { SubscriptKind::Sample };
                let [owner, level, index] = [owner, level, index].map(|operand| self.check(operand));
                let (owner, level, index) = (owner?, level?, index?);
                if self.is_indexed_resource(owner.ty) {
                    self.unit.lookup(self.body).observe_built_in(member.last.name.span, Kind::Field, TypeId::VOID);
                    let level = self.exact_index(level, TypeId::UINT)?;
                    return self.resource_element(owner, kind, index, Some(level), span);
                }
                let field = self.member(owner, member)?;
                let row = self.subscript(field, level, Bounds::Strict, base.span)?;
                return self.subscript(row, index, Bounds::Strict, span);
            }
            _ => (self.base(base, Bounds::LenientForArrays), self.check(index)),
        };
        self.subscript(base?, index?, bounds, span)
    }

    fn is_indexed_resource(&self, ty: TypeId) -> bool {
        self.unit.types().as_resource(ty).is_some() && self.unit.types().buffer_contents(ty).is_none()
    }

    fn resource_element(
        &mut self,
        resource: Node<'a>,
        kind: SubscriptKind,
        index: Node<'a>,
        level: Option<Node<'a>>,
        span: Span,
    ) -> Checked<Node<'a>> {
        let found = self.unit.types().as_resource(resource.ty).and_then(|it| builtins::subscript(it, kind));
        let Some(subscript) = found else {
            return self.unit.fail(span, error::invalid_resource_subscript(self.unit.show(resource.ty)));
        };
        let kind = ExprKind::ResourceElement { resource, index: self.exact_index(index, subscript.index)?, level };
        let category = if subscript.is_writable { Category::Place } else { Category::ReadOnlyPlace };
        Ok(self.unit.build().node(kind, subscript.element, category, span))
    }

    pub(super) fn subscript(
        &mut self,
        base: Node<'a>,
        index: Node<'a>,
        mut bounds: Bounds,
        span: Span,
    ) -> Checked<Node<'a>> {
        let mut category = base.category;
        let (element, length) = match self.unit.types().get(base.ty) {
            Type::Array(element, length) => {
                if index.ty.is_numeric() && index.ty.as_scalar().is_none() {
                    return self.unit.fail(index.span, error::vector_array_index(self.unit.show(index.ty)));
                }
                if length == Some(1) && matches!(base.kind, ExprKind::Field { .. }) {
                    bounds = Bounds::Flexible;
                } else if self.unit.settings.version == HlslVersion::V2016 {
                    bounds = Bounds::Lenient;
                }
                (element, length)
            }
            Type::Numeric(Numeric { scalar, shape: Shape::Vector(length) }) => {
                (TypeId::scalar(scalar), Some(length.into()))
            }
            Type::Numeric(Numeric { scalar, shape: Shape::Matrix { rows, columns } }) => {
                if bounds == Bounds::LenientForArrays {
                    bounds = Bounds::Strict;
                }
                (TypeId::vector(scalar, columns), Some(rows.into()))
            }
            Type::Object(Object::InputPatch(point, _) | Object::OutputPatch(point, _)) => {
                category = category.min(Category::ReadOnlyPlace);
                (point.ty, None)
            }
            Type::Object(Object::Heap { samplers }) => {
                let index = self.exact_index(index, TypeId::UINT)?;
                let ty = self.unit.program.types.intern(Type::Object(Object::HeapElement));
                let kind = ExprKind::HeapElement { index, sampler_heap: samplers, coherence: Default::default() };
                return Ok(self.unit.build().value(kind, ty, span));
            }
            _ if self.is_indexed_resource(base.ty) => {
                return self.resource_element(base, SubscriptKind::Plain, index, None, span);
            }
            _ => {
                let call = self.overloaded_operator(Operator::Index, base, &[index], span);
                return call.unwrap_or_else(|| self.unit.fail(span, error::not_indexable(self.unit.show(base.ty))));
            }
        };
        let index = self.integer_index(index, length, bounds)?;
        Ok(self.unit.build().element(base, index, element, category, span))
    }

    /// Converts an index as an argument is converted, except that it is neither truncated nor splatted.
    fn exact_index(&mut self, index: Node<'a>, ty: TypeId) -> Checked<Node<'a>> {
        let unit = &*self.unit;
        if index.ty.is_numeric() && unit.types().leaf_count(index.ty) != unit.types().leaf_count(ty) {
            return unit.fail(index.span, error::invalid_index_type(unit.show(ty), unit.show(index.ty)));
        }
        self.convert(index, ty)
    }

    /// Converts an index to an integer scalar. A constant that is out of bounds becomes zero, if it is no error.
    fn integer_index(&mut self, index: Node<'a>, length: Option<u32>, bounds: Bounds) -> Checked<Node<'a>> {
        let index = match self.unit.types().arithmetic(index.ty) {
            Some(_) if self.unit.types().is_scoped_enum(index.ty) => self.convert(index, TypeId::UINT)?,
            Some(Numeric { scalar, shape }) if scalar.is_integer() && shape.components() == 1 => {
                self.unit.build().concrete(self.unit.build().coerce(index, TypeId::scalar(scalar)))
            }
            Some(Numeric { scalar: Scalar::Bool, .. }) => self.convert(index, TypeId::INT)?,
            _ => self.exact_index(index, TypeId::UINT)?,
        };
        let is_outside = |&position: &i64| position < 0 || length.is_some_and(|length| position >= length.into());
        let Some(position) = index.as_integer().filter(is_outside) else { return Ok(index) };
        let error = error::index_out_of_bounds(position);
        match bounds {
            _ if self.body.flow.is_unreachable => {}
            Bounds::Flexible if position > 0 => return Ok(index),
            Bounds::Strict => return self.unit.fail(index.span, error),
            _ => self.unit.report().warn(Warning::ArrayBounds, index.span, error.message()),
        }
        Ok(self.unit.build().integer(0, index.ty, index.span))
    }
}
