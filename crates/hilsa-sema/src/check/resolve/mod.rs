//! From types, qualifiers and template arguments as they are written, to what they mean.

mod arguments;
mod built_in;
mod path;

use hilsa_base::{Reported, Span, Warning, error};
use hilsa_syntax::ast::{self, ScalarName, TypeKind};
use hilsa_syntax::lookup::Key;

use super::Checked;
use super::body::Body;
use super::declarations::State;
use super::limits::grown_extent;
use super::modifiers::clashing_modifiers;
use super::scope::Entity;
use super::unit::Unit;
use crate::observer::Kind;
use crate::types::{
    Extent, Modifiers, NORMALIZATION, ORIENTATION, Object, Qualified, Scalar, ScalarClass, Shape, TemplateArgument,
    Type, TypeId,
};

/// The modifiers that suit only some types.
const CHECKED_MODIFIERS: Modifiers = ORIENTATION.union(NORMALIZATION).union(Modifiers::COHERENCE);

pub struct TypeResolver<'u, 'a> {
    unit: &'u mut Unit<'a>,
    body: &'u mut Body<'a>,
}

impl<'a> Unit<'a> {
    pub fn resolver<'u>(&'u mut self, body: &'u mut Body<'a>) -> TypeResolver<'u, 'a> {
        TypeResolver { unit: self, body }
    }
}

impl<'a> TypeResolver<'_, 'a> {
    /// The type, with its own modifiers and those of any `typedef` that it names.
    #[inline]
    pub fn ty(&mut self, written: &ast::Type<'a>) -> Checked<Qualified> {
        match *written {
            ast::Type { kind: TypeKind::Numeric(numeric), modifiers, pack_matrix: None, .. }
                if !modifiers.intersects(CHECKED_MODIFIERS) && !self.unit.log.is_observed() =>
            {
                self.unit.budget.spend(1);
                Ok(Qualified { ty: numeric_type(numeric, self.unit.settings.native_16bit_types), modifiers })
            }
            _ => self.any_type(written),
        }
    }

    #[inline(never)]
    fn any_type(&mut self, written: &ast::Type<'a>) -> Checked<Qualified> {
        self.unit.step(written.span)?;
        let mut qualified: Qualified = match written.kind {
            TypeKind::Void => TypeId::VOID.into(),
            TypeKind::Numeric(numeric) => numeric_type(numeric, self.unit.settings.native_16bit_types).into(),
            TypeKind::Builtin(name, arguments) => {
                let made = self.built_in(name, arguments, written.span)?;
                self.unit.name_parts(&[TemplateArgument::Type(made)], written.span).map(|_| made)?
            }
            TypeKind::Named(path) => {
                let entity = match written.tag {
                    Some(tag) => self.elaborated(tag, path)?,
                    None => self.path(path, Key::Type)?,
                };
                self.entity(entity, &path.last)?
            }
            TypeKind::JustDefined => self.unit.declarations.just_defined.ok_or(Reported)?.into(),
            TypeKind::Array { element, length } => return self.array(element, length),
            TypeKind::Decltype(operand) => self.unit.expressions(self.body).decltype(operand)?,
            TypeKind::Recovered(inner) => {
                self.observe_only(inner);
                return Err(Reported);
            }
            TypeKind::Error => return Err(Reported),
        };
        if qualified.ty == TypeId::ERROR {
            return Err(Reported);
        } else if let TypeKind::Numeric(_) | TypeKind::Builtin(..) = written.kind {
            self.unit.lookup(self.body).observe_built_in(written.span, Kind::BuiltinType, qualified.ty);
        }
        if !written.modifiers.is_empty() {
            self.apply_modifiers(&mut qualified, written)?;
        }
        // In DXC `#pragma pack_matrix` acts as the text is parsed, when a dependent type is not yet a matrix.
        if let Some(order) = written.pack_matrix
            && !self.unit.lookup(self.body).is_dependent_type(written)
        {
            qualified = self.unit.types().oriented(qualified, order);
        }
        Ok(qualified)
    }

    /// Resolves a type for the observer's sake, and drops any diagnostics.
    #[cold]
    pub fn observe_only(&mut self, written: &ast::Type<'a>) {
        let checkpoint = self.unit.log.checkpoint();
        let _ = self.ty(written);
        self.unit.log.roll_back_diagnostics(checkpoint);
    }

    /// The type that `entity` is, or that it makes from the arguments of `segment` if it is a template.
    pub fn entity(&mut self, entity: Entity<'a>, segment: &ast::Segment<'a>) -> Checked<Qualified> {
        let name = segment.name;
        let entity = match entity {
            Entity::Template(template) => self.unit.instantiator(self.body).instance(template, segment)?,
            Entity::BuiltinTemplate(builtin) => return self.built_in(builtin, segment.arguments, name.span),
            Entity::Type(_) if segment.arguments.is_some() => {
                return self.unit.fail(name.span, error::not_a_template(self.unit.quote(name.symbol)));
            }
            other => other,
        };
        match entity {
            Entity::Type(Qualified { ty: TypeId::ERROR, .. }) | Entity::Error => Err(Reported),
            Entity::Type(qualified) => Ok(qualified),
            Entity::Ambiguous => Err(self.unit.lookup(self.body).ambiguous(name)),
            _ => self.unit.fail(name.span, error::not_a_type(self.unit.quote(name.symbol))),
        }
    }

    /// Fails unless values of the type can exist: it is not `void`, and a struct in it has been defined.
    #[inline]
    pub fn require_complete(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        if ty.is_numeric() { Ok(()) } else { self.require_complete_other(ty, span) }
    }

    fn require_complete_other(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        let is_complete = match self.unit.types().get(ty) {
            Type::Void => false,
            Type::Struct(id) => self.unit.instantiator(self.body).complete_record(id, span)?,
            Type::Array(element, length) => {
                self.require_complete(element, span)?;
                return self.check_array(element, length, span);
            }
            Type::Object(Object::Resource(resource)) if resource.element.ty != TypeId::VOID => {
                return self.check_element(resource.name, resource.element.ty, span);
            }
            Type::Object(Object::Spirv(spirv)) => return self.check_spirv_operands(spirv, span),
            _ => true,
        };
        if is_complete { Ok(()) } else { self.unit.fail(span, error::incomplete_type(self.unit.show(ty))) }
    }

    /// Whether it is an instance of a struct that nothing has needed yet, or an array of one. Naming a buffer of it
    /// must not define it, since it may yet be specialised.
    fn awaits_instantiation(&self, ty: TypeId) -> bool {
        let (types, declarations) = (self.unit.types(), &self.unit.declarations);
        let record = types.as_struct(types.innermost(ty)).map(|id| declarations.record(id));
        record.is_some_and(|record| record.state == State::Declared && record.template.is_some())
    }

    /// Also fails for an abstract type: an interface, or a struct that does not define all the methods of one.
    #[inline]
    pub fn require_concrete(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        if ty.is_numeric() {
            return Ok(());
        }
        self.require_complete_other(ty, span)?;
        let (unit, types) = (&*self.unit, self.unit.types());
        match types.as_struct(types.innermost(ty)).and_then(|id| unit.declarations.record(id).missing_methods.first()) {
            Some(&name) => unit.fail(span, error::abstract_type(unit.show(ty), unit.quote(name))),
            None => Ok(()),
        }
    }

    /// Warns where a declaration's type of minimum precision is stored as another type.
    #[inline]
    pub fn warn_of_promotion(&self, ty: TypeId, written: &ast::Type<'a>) {
        let Some(scalar) = ty.as_numeric().map(|it| it.scalar).filter(|it| it.is_min_precision()) else { return };
        let stored = match (scalar.class(), self.unit.settings.native_16bit_types) {
            (ScalarClass::Float, true) => Scalar::Float16,
            (ScalarClass::Float, false) => Scalar::Min16Float,
            (ScalarClass::Signed, true) => Scalar::Int16,
            (ScalarClass::Signed, false) => Scalar::Min16Int,
            (_, true) => Scalar::Uint16,
            (_, false) => Scalar::Min16Uint,
        };
        if stored != scalar && !self.unit.lookup(self.body).is_dependent_type(written) {
            let message = format!("'{}' is promoted to '{}'", scalar.name(), stored.name());
            self.unit.report().warn(Warning::Conversion, written.span, message);
        }
    }

    fn apply_modifiers(&self, qualified: &mut Qualified, written: &ast::Type<'a>) -> Checked<()> {
        let (unit, added, span) = (&*self.unit, written.modifiers, written.span);
        let element = unit.types().innermost(qualified.ty);
        if added.intersects(ORIENTATION) {
            if !element.is_matrix() {
                return unit.fail(span, error::orientation_on_non_matrix((added & ORIENTATION).keyword()));
            }
            qualified.modifiers -= ORIENTATION;
        }
        if added.intersects(NORMALIZATION) && !element.as_numeric().is_some_and(|numeric| numeric.scalar.is_float()) {
            return unit.fail(span, error::normalization_on_non_float());
        }
        // As in C++, `const` does nothing to a reference.
        let is_reference = qualified.modifiers.contains(Modifiers::REFERENCE);
        qualified.modifiers |= if is_reference { added - Modifiers::CONST } else { added };
        if let Some(both) = [ORIENTATION, NORMALIZATION].into_iter().find(|&pair| qualified.modifiers.contains(pair)) {
            return unit.fail(span, clashing_modifiers(both));
        }
        let is_uav = || unit.types().as_resource(element).is_some_and(|resource| resource.kind().is_writable());
        if added.intersects(Modifiers::COHERENCE) {
            if !is_uav() {
                let keyword = (added & Modifiers::COHERENCE).keyword();
                return unit.fail(span, error::coherence_on_non_uav(keyword, unit.show(element)));
            } else if added.contains(Modifiers::REORDERCOHERENT) && !unit.settings.is_6_9() {
                return unit.fail(span, error::needs_model_6_9("'reordercoherent'"));
            } else if qualified.modifiers.contains(Modifiers::COHERENCE) {
                unit.report().warn(Warning::IgnoredAttributes, span, "'globallycoherent' implies 'reordercoherent'");
            }
        }
        Ok(())
    }

    fn array(&mut self, element: &ast::Type<'a>, length: Option<&ast::Expression<'a>>) -> Checked<Qualified> {
        let (resolved, length) = (self.ty(element), length.map(|length| self.array_length(length)).transpose());
        let (Qualified { ty, modifiers }, span) = (resolved?, element.span);
        if matches!(self.unit.types().get(ty), Type::Void | Type::String | Type::Array(_, None)) {
            return self.unit.fail(span, error::invalid_array_element(self.unit.show(ty)));
        } else if modifiers.contains(Modifiers::REFERENCE) {
            return self.unit.fail(span, error::reference_type());
        }
        // DXC takes an array of no resources to be unbounded.
        let length = length?.filter(|&length| length != 0 || self.unit.types().as_resource(ty).is_none());
        self.check_array(ty, length, span)?;
        Ok(Qualified { ty: self.unit.program.types.intern(Type::Array(ty, length)), modifiers })
    }

    fn check_array(&self, element: TypeId, length: Option<u32>, span: Span) -> Checked<()> {
        if length == Some(0) && self.unit.types().holds_objects(element) {
            return self.unit.fail(span, error::zero_length_resource_array(self.unit.show(element)));
        }
        let extent = grown_extent(self.unit.types(), Extent::default(), element, length.unwrap_or(1));
        extent.map(drop).map_err(|error| self.unit.error(span, error))
    }

    fn array_length(&mut self, written: &ast::Expression<'a>) -> Checked<u32> {
        match self.unit.expressions(self.body).integer_constant(written, "an array's length")? {
            length @ 0.. => Ok(length.try_into().unwrap_or(u32::MAX)),
            length => self.unit.fail(written.span, error::negative_array_length(length)),
        }
    }
}

fn numeric_type(written: ast::NumericType, native_16bit_types: bool) -> TypeId {
    let scalar = match written.scalar {
        ScalarName::Bool => Scalar::Bool,
        ScalarName::Int => Scalar::Int,
        ScalarName::Uint => Scalar::Uint,
        ScalarName::Float => Scalar::Float,
        ScalarName::Double => Scalar::Double,
        ScalarName::Half => Scalar::Half,
        ScalarName::Min10Float => Scalar::Min10Float,
        ScalarName::Min16Float => Scalar::Min16Float,
        ScalarName::Min12Int => Scalar::Min12Int,
        ScalarName::Min16Int => Scalar::Min16Int,
        ScalarName::Min16Uint => Scalar::Min16Uint,
        ScalarName::Int16 => Scalar::Int16,
        ScalarName::Uint16 => Scalar::Uint16,
        ScalarName::Float16 => Scalar::Float16,
        ScalarName::Int64 => Scalar::Int64,
        ScalarName::Uint64 => Scalar::Uint64,
        ScalarName::PackedInt8 => Scalar::Int8x4Packed,
        ScalarName::PackedUint8 => Scalar::Uint8x4Packed,
    };
    let shape = match written.shape {
        ast::Shape::Scalar => Shape::Scalar,
        ast::Shape::Vector(length) => Shape::Vector(length.into()),
        ast::Shape::Matrix { rows, columns } => Shape::Matrix { rows: rows.into(), columns: columns.into() },
    };
    TypeId::numeric(if native_16bit_types & (scalar == Scalar::Half) { Scalar::Float16 } else { scalar }, shape)
}
