//! HLSL's types as the IR's.

use std::fmt::Write;

use hilsa_base::config::MatrixOrder;
use hilsa_base::{Config, Names};
use hilsa_ir::{
    Context, Field, InlineOperand, InlineType, InlineTypeId, Normalization, ResourceShape, ResourceType, Spelling,
    Struct, Type, TypeKind,
};
use hilsa_sema::builtins::texel_type;
use hilsa_sema::tree::{AttributeKind, Program, Variable};
use hilsa_sema::types::{
    self as source, Modifiers, Numeric, Object, Resource, Shape, SpirvOperand, SpirvType, StructId, TypeId,
    matrix_order,
};
use rustc_hash::FxHashMap;

/// What lies somewhere within a value.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    pub arrays: bool,
    pub precise_fields: bool,
    /// Ray queries and hit objects, which have a first value even where the source gives none.
    pub constructed: bool,
    pub bit_fields: bool,
}

struct Record {
    ty: Type,
    /// The IR's field for each of the source's. A run of bit-fields shares one.
    slots: Vec<u32>,
    contents: Contents,
}

pub struct TypeMap<'a> {
    source: &'a source::Types<'a>,
    names: &'a Names,
    native_16bit: bool,
    default_order: MatrixOrder,
    records: FxHashMap<StructId, Record>,
    others: FxHashMap<TypeId, Type>,
    numbered: FxHashMap<u32, InlineTypeId>,
    /// The addresses whose pointees have not been translated yet.
    addresses: Vec<(InlineTypeId, TypeId)>,
    /// The structs that have been translated, in that order.
    pub used_structs: Vec<StructId>,
}

/// Whether a field begins one of the IR's, rather than sharing the integer of the bit-field before it.
pub fn starts_slot(field: &source::Field) -> bool {
    field.bits.is_none_or(|bits| bits.offset == 0)
}

/// The type of the IR's field that a field begins.
pub fn slot_type(field: &source::Field) -> TypeId {
    if field.bits.is_some() && field.variable.ty == TypeId::BOOL { TypeId::UINT } else { field.variable.ty }
}

/// The element and length of an array or a patch.
pub fn as_array(types: &source::Types, id: TypeId) -> Option<(TypeId, Option<u32>)> {
    match types.get(id) {
        source::Type::Array(element, length) => Some((element, length)),
        source::Type::Object(Object::InputPatch(point, length) | Object::OutputPatch(point, length)) => {
            Some((point.ty, Some(length)))
        }
        _ => None,
    }
}

impl<'a> TypeMap<'a> {
    pub fn new(program: &'a Program<'a>, names: &'a Names, config: &Config) -> TypeMap<'a> {
        TypeMap {
            source: &program.types,
            names,
            native_16bit: config.native_16bit_types,
            default_order: config.matrix_order,
            records: FxHashMap::default(),
            others: FxHashMap::default(),
            numbered: FxHashMap::default(),
            addresses: Vec::new(),
            used_structs: Vec::new(),
        }
    }

    pub fn numeric(&self, numeric: Numeric) -> Type {
        let scalar = numeric.scalar.stored(self.native_16bit);
        match numeric.shape {
            Shape::Matrix { rows, columns } => Type::matrix(scalar, rows, columns),
            shape => Type::vector(scalar, shape.components()),
        }
    }

    pub fn get(&mut self, context: &mut Context, id: TypeId) -> Type {
        if let Some(shape) = id.as_numeric() {
            return self.numeric(shape);
        }
        if let Some(&known) = self.others.get(&id) {
            return known;
        }
        let ty = self.translate(context, id);
        self.others.insert(id, ty);
        ty
    }

    /// As [`get`](Self::get), but a buffer of a struct, or an array of such, holds a word instead.
    pub fn hollow(&mut self, context: &mut Context, id: TypeId) -> Type {
        if let Some((element, length)) = as_array(self.source, id) {
            let element = self.hollow(context, element);
            return context.types.intern(TypeKind::Array(element, length));
        }
        match self.source.as_resource(id) {
            Some(buffer) if !buffer.kind().shape.is_typed() && self.source.as_struct(buffer.element.ty).is_some() => {
                context.types.intern(TypeKind::Resource(ResourceType::new(buffer.kind(), Type::U32)))
            }
            _ => self.get(context, id),
        }
    }

    /// Whether the module may have the type. Numbers are not tracked.
    pub fn is_used(&self, id: TypeId) -> bool {
        id.as_numeric().is_some() || self.others.contains_key(&id)
    }

    fn translate(&mut self, context: &mut Context, id: TypeId) -> Type {
        if let Some((element, length)) = as_array(self.source, id) {
            let element = self.get(context, element);
            return context.types.intern(TypeKind::Array(element, length));
        }
        match self.source.get(id) {
            source::Type::Void => Type::VOID,
            source::Type::Struct(record) => self.record(context, id, record).ty,
            source::Type::Enum(id) => Type::of(self.source.enums[id].underlying.stored(self.native_16bit)),
            source::Type::Object(Object::Resource(resource)) => self.resource(context, resource),
            source::Type::Object(Object::RayQuery(flags)) => context.types.intern(TypeKind::RayQuery(flags)),
            source::Type::Object(Object::Hit) => context.types.intern(TypeKind::HitObject),
            source::Type::Object(Object::BufferPointer { pointee, .. }) => {
                let address = context.types.inline.push(InlineType::address(Type::VOID));
                self.addresses.push((address, pointee.ty));
                context.types.intern(TypeKind::Inline(address))
            }
            source::Type::Object(Object::Spirv(spirv)) => self.spirv_type(context, spirv),
            source::Type::Object(Object::ExtType(number)) => {
                let id = self.numbered_type(context, number);
                context.types.intern(TypeKind::Inline(id))
            }
            source::Type::Object(Object::ExtResultId(held)) => self.get(context, held),
            // Streams and strings have no value at run time.
            _ => context.types.add_struct(Struct { name: self.name(id), fields: Vec::new() }),
        }
    }

    /// Gives each address its pointee. That comes last, since a struct may point to itself.
    pub fn finish_addresses(&mut self, context: &mut Context) {
        while let Some((address, pointee)) = self.addresses.pop() {
            context.types.inline[address] = InlineType::address(self.get(context, pointee));
        }
    }

    fn spirv_type(&mut self, context: &mut Context, spirv: SpirvType) -> Type {
        let operand = |operand: &SpirvOperand| match *operand {
            SpirvOperand::Type(ty) => InlineOperand::Type(self.get(context, ty)),
            SpirvOperand::Constant(ty, bits) => {
                let ty = self.get(context, ty);
                InlineOperand::Constant(context.bits(ty, bits.cast_unsigned()))
            }
            SpirvOperand::Literal(_, bits) => InlineOperand::Word(bits as u32),
        };
        let (SpirvType { opcode, size, alignment, .. }, operands) =
            (spirv, spirv.operands.iter().map(operand).collect());
        let id = context.types.inline.push(InlineType { opcode, operands, size, alignment });
        context.types.intern(TypeKind::Inline(id))
    }

    /// `vk::ext_type<number>`, which a call to a `vk::ext_type_def` function defines.
    pub fn numbered_type(&mut self, context: &mut Context, number: u32) -> InlineTypeId {
        *self.numbered.entry(number).or_insert_with(|| context.types.inline.push(InlineType::default()))
    }

    fn resource(&mut self, context: &mut Context, resource: Resource) -> Type {
        let (kind, modifiers) = (resource.kind(), resource.element.modifiers);
        let declared = self.get(context, resource.element.ty);
        let is_texel = kind.shape.is_typed() && declared != Type::VOID;
        let element = if is_texel { texel_type(&context.types, declared) } else { declared };
        let normalization = normalization(modifiers);
        let (order, samples) = (matrix_order(modifiers), resource.parameter as u8);
        let is_vector = kind.shape == ResourceShape::StructuredBuffer && self.is_vector_of_one(resource.element.ty);
        let resource = ResourceType { order, is_vector, normalization, samples, ..ResourceType::new(kind, element) };
        context.types.intern(TypeKind::Resource(resource))
    }

    fn record(&mut self, context: &mut Context, ty: TypeId, id: StructId) -> &Record {
        if !self.records.contains_key(&id) {
            let (count, mut contents) = (self.source.structs[id].fields.len(), Contents::default());
            let (mut fields, mut slots) = (Vec::with_capacity(count), Vec::with_capacity(count));
            for field in self.source.structs[id].fields {
                if starts_slot(field) {
                    let ty = self.get(context, slot_type(field));
                    fields.push(self.struct_field(&field.variable, ty));
                }
                if let (Some(bits), Some(slot)) = (field.bits, fields.last_mut()) {
                    slot.spelling.bit_fields.push((self.variable_name(&field.variable), bits.width));
                }
                slots.push(fields.len() as u32 - 1);
                let inner = self.contents(context, field.variable.ty);
                contents.arrays |= inner.arrays;
                contents.constructed |= inner.constructed;
                contents.bit_fields |= inner.bit_fields || field.bits.is_some();
                contents.precise_fields |= inner.precise_fields || is_precise(&field.variable);
            }
            let ty = context.types.add_struct(Struct { name: self.name(ty), fields });
            self.records.insert(id, Record { ty, slots, contents });
            self.used_structs.push(id);
        }
        &self.records[&id]
    }

    /// In a struct, DXC starts a row for a matrix that has several vectors in the default order, whatever its own.
    pub fn struct_field(&self, variable: &Variable, ty: Type) -> Field {
        let vectors = || if self.default_order == MatrixOrder::RowMajor { ty.rows() } else { ty.lanes() };
        Field { starts_row: ty.is_matrix() && vectors() > 1, ..self.field(variable, ty) }
    }

    /// A field of a struct or buffer that holds `variable` as a `ty`.
    pub fn field(&self, variable: &Variable, ty: Type) -> Field {
        use AttributeKind::{ConstantRegister, ExtDecorate, Offset, PackOffset, PayloadAccess};
        const OFFSET_DECORATION: u32 = 35;
        let offset = |vulkan| {
            variable.attributes.find(move |kind| match kind {
                Offset(bytes) | ExtDecorate(OFFSET_DECORATION, &[bytes]) if vulkan => Some(bytes),
                PackOffset(bytes) | ConstantRegister(bytes) if !vulkan => Some(bytes),
                _ => None,
            })
        };
        let access = |kind| if let PayloadAccess { read, write } = kind { Some((read, write)) } else { None };
        let payload_access = variable.attributes.find(access).map(|(stages, _)| stages);
        Field {
            spelling: Spelling {
                is_vector: self.is_vector_of_one(variable.ty),
                normalization: normalization(variable.modifiers),
                bit_fields: Vec::new(),
                payload_access,
            },
            order: matrix_order(variable.modifiers),
            offset: offset(true).or_else(|| offset(false)).map(|(bytes, _)| bytes),
            span: variable.span,
            ..Field::new(self.variable_name(variable), ty)
        }
    }

    /// Or an array of them.
    fn is_vector_of_one(&self, ty: TypeId) -> bool {
        self.source.innermost(ty).as_numeric().is_some_and(|numeric| numeric.shape == Shape::Vector(1))
    }

    /// A base struct goes by the name of its type.
    pub fn variable_name(&self, variable: &Variable) -> String {
        variable.name.map_or_else(|| self.name(variable.ty), |name| self.names[name].to_owned())
    }

    pub fn name(&self, id: TypeId) -> String {
        // It comes a piece at a time, and most fit in this.
        let mut name = String::with_capacity(24);
        write!(name, "{}", self.source.display(id, self.names)).expect("a string takes any text");
        name
    }

    /// The IR's field for the source's field `index` of the struct `ty`.
    pub fn slot(&mut self, context: &mut Context, ty: TypeId, index: u32) -> u32 {
        let id = self.source.as_struct(ty).expect("only a struct has fields");
        self.record(context, ty, id).slots[index as usize]
    }

    pub fn contents(&mut self, context: &mut Context, ty: TypeId) -> Contents {
        if ty.as_numeric().is_some() {
            return Contents::default();
        }
        if let Some((element, _)) = as_array(self.source, ty) {
            return Contents { arrays: true, ..self.contents(context, element) };
        }
        match self.source.get(ty) {
            source::Type::Struct(id) => self.record(context, ty, id).contents,
            source::Type::Object(Object::RayQuery(_) | Object::Hit) => {
                Contents { constructed: true, ..Contents::default() }
            }
            _ => Contents::default(),
        }
    }

    /// The fields of a struct. Other types have none.
    pub fn fields(&self, ty: TypeId) -> &'a [source::Field<'a>] {
        self.source.as_struct(ty).map_or(&[], |id| self.source.structs[id].fields)
    }
}

pub fn normalization(modifiers: Modifiers) -> Normalization {
    match modifiers & source::NORMALIZATION {
        Modifiers::UNORM => Normalization::Unorm,
        Modifiers::SNORM => Normalization::Snorm,
        _ => Normalization::None,
    }
}

pub fn is_precise(variable: &Variable) -> bool {
    variable.modifiers.contains(Modifiers::PRECISE)
}
