//! Types as diagnostics spell them.

use std::fmt::{self, Formatter};

use hilsa_base::{Names, Symbol};

use super::{BuiltinType, Object, Path, PathSegment, StructId, TemplateArgument, Type, TypeId, Types};

#[derive(Clone, Copy)]
pub struct TypeDisplay<'t> {
    types: &'t Types<'t>,
    names: &'t Names,
    id: TypeId,
}

impl Types<'_> {
    pub fn display<'t>(&'t self, id: TypeId, names: &'t Names) -> TypeDisplay<'t> {
        TypeDisplay { types: self, names, id }
    }

    /// A qualified name, followed by its template arguments if it has any.
    pub fn display_instance(
        &self,
        path: Path,
        name: Symbol,
        arguments: &[TemplateArgument],
        names: &Names,
    ) -> impl fmt::Display {
        fmt::from_fn(move |f| self.display(TypeId::VOID, names).instance(f, path, Some(name), arguments))
    }
}

impl TypeDisplay<'_> {
    fn of(self, id: TypeId) -> Self {
        TypeDisplay { id, ..self }
    }

    fn name(self, f: &mut Formatter, path: Path, name: Option<Symbol>) -> fmt::Result {
        for &segment in path {
            match segment {
                PathSegment::Namespace(name) => f.write_str(&self.names[name])?,
                PathSegment::Struct(id) => self.record(f, &[], id)?,
            }
            f.write_str("::")?;
        }
        f.write_str(name.map_or("(unnamed)", |name| &self.names[name]))
    }

    fn record(self, f: &mut Formatter, path: Path, id: StructId) -> fmt::Result {
        let record = &self.types.structs[id];
        self.instance(f, path, record.name, record.template_arguments)
    }

    fn instance(
        self,
        f: &mut Formatter,
        path: Path,
        name: Option<Symbol>,
        arguments: &[TemplateArgument],
    ) -> fmt::Result {
        self.name(f, path, name)?;
        for (position, argument) in arguments.iter().enumerate() {
            f.write_str(if position == 0 { "<" } else { ", " })?;
            match argument {
                TemplateArgument::Type(argument) => write!(f, "{}", self.of(argument.ty))?,
                TemplateArgument::Value(value) => write!(f, "{value}")?,
                TemplateArgument::Template(template) => f.write_str(template.text(self.names))?,
            }
        }
        f.write_str(if arguments.is_empty() { "" } else { ">" })
    }

    fn object(self, f: &mut Formatter, object: Object) -> fmt::Result {
        let mut template = |name: BuiltinType, argument| write!(f, "{}<{}>", name.name(), self.of(argument));
        match object {
            Object::Resource(resource) if resource.element.ty == TypeId::VOID => f.write_str(resource.name.name()),
            Object::Resource(resource) => template(resource.name, resource.element.ty),
            Object::Stream(name, vertex) => template(name, vertex.ty),
            Object::BufferPointer { pointee, .. } => template(BuiltinType::BufferPointer, pointee.ty),
            Object::ExtResultId(ty) => template(BuiltinType::ExtResultId, ty),
            Object::Literal(ty) => template(BuiltinType::Literal, ty),
            Object::InputPatch(point, count) => write!(f, "InputPatch<{}, {count}>", self.of(point.ty)),
            Object::OutputPatch(point, count) => write!(f, "OutputPatch<{}, {count}>", self.of(point.ty)),
            Object::RayQuery(flags) if flags.query == 0 => write!(f, "RayQuery<{}>", flags.ray),
            Object::RayQuery(flags) => write!(f, "RayQuery<{}, {}>", flags.ray, flags.query),
            Object::Hit => f.write_str("dx::HitObject"),
            Object::Spirv(spirv) => write!(f, "SpirvType<{}, …>", spirv.opcode),
            Object::IntegralConstant(ty, value) => write!(f, "integral_constant<{}, {value}>", self.of(ty)),
            Object::ExtType(id) => write!(f, "ext_type<{id}>"),
            Object::Heap { .. } => f.write_str("descriptor heap"),
            Object::HeapElement => f.write_str("element of a descriptor heap"),
            Object::Subobject(name) => f.write_str(name.name()),
        }
    }
}

impl fmt::Display for TypeDisplay<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.types.get(self.id) {
            Type::Void => f.write_str("void"),
            Type::String => f.write_str("string"),
            Type::Error => f.write_str("(invalid)"),
            Type::Numeric(numeric) => numeric.fmt(f),
            Type::Array(..) => {
                self.of(self.types.innermost(self.id)).fmt(f)?;
                let mut id = self.id;
                while let Type::Array(element, length) = self.types.get(id) {
                    write!(f, "[{}]", length.map_or_else(String::new, |length| length.to_string()))?;
                    id = element;
                }
                Ok(())
            }
            Type::Struct(id) => self.record(f, self.types.structs[id].path, id),
            Type::Enum(id) => self.name(f, self.types.enums[id].path, self.types.enums[id].name),
            Type::Object(object) => self.object(f, object),
        }
    }
}
