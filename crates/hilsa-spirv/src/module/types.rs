//! Types. One IR type has a SPIR-V type for each way in which it is stored.
//!
//! HLSL's rows are SPIR-V's columns, so a `row_major` matrix is `ColMajor`.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#appendix-a-matrix-representation>

use hilsa_base::config::MatrixOrder;
use hilsa_base::error;
use hilsa_ir::layout::Rule;
use hilsa_ir::{Field, InlineOperand, InlineType, Scalar, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Decoration, Op, StorageClass};

use super::{Emitter, offsets};
use crate::words::{Id, Words};

/// Where a value is stored, as far as that changes its type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Storage {
    /// The same type as a value has.
    Plain,
    /// Between stages, where a `bool` is a `uint`.
    Varying,
    /// In a buffer, where a `bool` is a `uint` too, and everything has an offset.
    Buffer(Rule),
    /// In a field of a buffer that Vulkan would not let lie where it does if it were declared as usual. Here a vector
    /// is an array of scalars, which may straddle rows, or else a `row_major` matrix is an array of rows, which has no
    /// padding at its end.
    Split(Rule),
}

impl Storage {
    pub fn rule(self) -> Option<Rule> {
        if let Storage::Buffer(rule) | Storage::Split(rule) = self { Some(rule) } else { None }
    }

    /// Whether a struct's field of this type is a vector that is declared as an array.
    pub fn splits_field(self, ty: Type) -> bool {
        let is_vector = ty.is_numeric() && (ty.rows() > 1) != (ty.lanes() > 1) && !ty.is_long_vector();
        is_vector && matches!(self, Storage::Split(rule) if !rule.packs_rows())
    }
}

/// What stands for a matrix, since SPIR-V's own are of floats and at least two by two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatrixForm {
    Native,
    /// A single row or column, as one vector or scalar.
    Vector,
    /// A single row or column, as an array of scalars that each start a row of a cbuffer.
    Scalars,
    /// An array of the rows.
    Rows,
    /// An array of the columns.
    Columns,
}

impl MatrixForm {
    pub fn of(matrix: Type, storage: Storage, order: MatrixOrder) -> MatrixForm {
        let (rows, columns) = (matrix.rows(), matrix.lanes());
        let stored_vectors = if order == MatrixOrder::RowMajor { rows } else { columns };
        let packs_rows = storage.rule().is_some_and(Rule::packs_rows);
        match storage {
            _ if rows.min(columns) == 1 && stored_vectors > 1 && packs_rows => MatrixForm::Scalars,
            _ if rows.min(columns) == 1 => MatrixForm::Vector,
            Storage::Split(_) if packs_rows && order == MatrixOrder::RowMajor => MatrixForm::Rows,
            _ if matrix.is_native_matrix() => MatrixForm::Native,
            Storage::Buffer(_) | Storage::Split(_) if order == MatrixOrder::ColumnMajor => MatrixForm::Columns,
            _ => MatrixForm::Rows,
        }
    }
}

#[derive(Default)]
pub struct Cache {
    /// Indexed by the scalar, and then by the number of lanes minus one.
    vectors: [[Id; Type::SHORT_LANES as usize]; Scalar::ALL.len()],
    /// Keyed by element, length and stride.
    arrays: FxHashMap<(Id, Option<u32>, Option<u32>), Id>,
    structs: FxHashMap<(Type, Storage), Id>,
    /// The fields, by struct, layout and index, that are stored split although their struct is not.
    split_fields: FxHashSet<(Type, Rule, u32)>,
    /// The plain structs that have been given their fields' offsets.
    addressed: FxHashSet<Id>,
}

/// A struct's member, as SPIR-V sees it.
pub struct Member<'a> {
    pub field: &'a Field,
    pub ty: Id,
    pub offset: u32,
    pub storage: Storage,
}

impl<'a> Emitter<'a> {
    /// The one type with this opcode and these operands.
    pub fn declare_type(&mut self, op: Op, operands: &[u32]) -> Id {
        self.declare(op, None, operands)
    }

    /// The one type, or constant of type `ty`, with this opcode and these operands.
    pub(super) fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let mut key = Words::from_slice(&[op as u32, ty.unwrap_or(0)]);
        key.extend_from_slice(operands);
        *self.declared.entry(key).or_insert_with(|| {
            let id = self.next_id;
            self.next_id += 1;
            let head = [ty.unwrap_or(0), id];
            self.sections.declarations.add_joined(op as u32, &head[usize::from(ty.is_none())..], operands);
            id
        })
    }

    /// A type distinct from every other, which can have decorations of its own.
    pub(super) fn distinct_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.sections.declarations.add_joined(op as u32, &[id], operands);
        id
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&mut self, ty: Type) -> Id {
        if !ty.is_numeric() || ty.is_matrix() || ty.is_long_vector() {
            return self.stored_type(ty, Storage::Plain, MatrixOrder::default());
        }
        match self.types.vectors[ty.scalar() as usize][usize::from(ty.lanes() - 1)] {
            0 => self.new_vector_type(ty.scalar(), ty.lanes()),
            id => id,
        }
    }

    fn new_vector_type(&mut self, scalar: Scalar, lanes: u16) -> Id {
        let id = if lanes == 1 {
            self.scalar_type(scalar)
        } else {
            let lane = self.ty(Type::of(scalar));
            self.declare_type(Op::TypeVector, &[lane, lanes.into()])
        };
        self.types.vectors[scalar as usize][usize::from(lanes - 1)] = id;
        id
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        match scalar {
            Scalar::Bool => self.declare_type(Op::TypeBool, &[]),
            _ if scalar.is_float() => self.enabled_type(Op::TypeFloat, &[scalar.bits()]),
            _ => self.enabled_type(Op::TypeInt, &[scalar.bits(), scalar.is_signed().into()]),
        }
    }

    /// Declares a type, with the capability that a number of its width needs.
    fn enabled_type(&mut self, op: Op, operands: &[u32]) -> Id {
        match (op, operands) {
            (Op::TypeInt, [16, _]) => self.require(Capability::Int16),
            (Op::TypeInt, [64, _]) => self.require(Capability::Int64),
            (Op::TypeFloat, [16]) => self.require(Capability::Float16),
            (Op::TypeFloat, [64]) => self.require(Capability::Float64),
            _ => {}
        }
        self.declare_type(op, operands)
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare_type(Op::TypePointer, &[class as u32, pointee])
    }

    /// `order` matters only to a matrix, or an array of them.
    pub fn stored_type(&mut self, ty: Type, storage: Storage, order: MatrixOrder) -> Id {
        let types = &self.context.types;
        let stride = || storage.rule().map(|rule| rule.layout(types, ty, order).stride);
        match types.kind(ty) {
            TypeKind::Void => self.declare_type(Op::TypeVoid, &[]),
            TypeKind::Vector(scalar, lanes) if ty.is_long_vector() => {
                let lane = self.stored_type(Type::of(scalar), storage, order);
                self.array_type(lane, Some(lanes.into()), stride())
            }
            TypeKind::Scalar(Scalar::Bool) | TypeKind::Vector(Scalar::Bool, _) if storage != Storage::Plain => {
                self.ty(ty.with_scalar(Scalar::U32))
            }
            TypeKind::Scalar(_) | TypeKind::Vector(..) => self.ty(ty),
            TypeKind::Matrix(scalar, rows, columns) => {
                let form = MatrixForm::of(ty, storage, order);
                let (count, lanes) = match form {
                    MatrixForm::Native | MatrixForm::Rows => (rows, columns),
                    MatrixForm::Columns => (columns, rows),
                    MatrixForm::Vector => (1, rows * columns),
                    MatrixForm::Scalars => (rows * columns, 1),
                };
                let vector = self.stored_type(Type::vector(scalar, lanes), storage, order);
                match form {
                    MatrixForm::Native => self.declare_type(Op::TypeMatrix, &[vector, count.into()]),
                    MatrixForm::Vector => vector,
                    _ => self.array_type(vector, Some(count.into()), stride()),
                }
            }
            // An array can have neither a length nor a stride of zero, and in a buffer such an array must take no room.
            TypeKind::Array(_, length) if stride().is_some_and(|stride| stride == 0 || length == Some(0)) => {
                self.declare_type(Op::TypeStruct, &[])
            }
            TypeKind::Array(_, Some(0)) if storage == Storage::Varying => {
                self.error_id(error::spirv_empty_array_between_stages())
            }
            TypeKind::Array(element, length) => {
                let element = self.stored_type(element, storage, order);
                self.array_type(element, length.map(|length| length.max(1)), stride())
            }
            TypeKind::Struct(_) => self.struct_type(ty, storage),
            TypeKind::Pointer(pointee) => {
                let pointee = self.ty(pointee);
                self.pointer_type(StorageClass::Function, pointee)
            }
            TypeKind::Inline(id) if let Some(pointee) = types.inline[id].pointee() => self.address_type(pointee),
            TypeKind::Inline(id) => self.inline_type(&types.inline[id], storage),
            TypeKind::RayQuery(_) => {
                self.require(Capability::RayQueryKHR);
                self.declare_type(Op::TypeRayQueryKHR, &[])
            }
            TypeKind::HitObject if self.dialect.nvidia_rays => self.error_id(error::spirv_unsupported_operation()),
            TypeKind::HitObject => {
                self.require(Capability::ShaderInvocationReorderEXT);
                // The extension depends on that one.
                self.require(Capability::PhysicalStorageBufferAddresses);
                self.declare_type(Op::TypeHitObjectEXT, &[])
            }
            TypeKind::Resource(_) => self.error_id(error::spirv_resource_in_memory()),
        }
    }

    fn inline_type(&mut self, definition: &InlineType, storage: Storage) -> Id {
        let Some(op) = Op::from_u32(definition.opcode).filter(|op| op.is_type()) else {
            return self.error_id(error::spirv_unknown_inline_type());
        };
        if let (Op::TypePointer, &[InlineOperand::Word(class), InlineOperand::Type(pointee)]) =
            (op, &definition.operands[..])
            && class == StorageClass::PhysicalStorageBuffer as u32
        {
            let pointee = self.addressed_type(pointee);
            return self.pointer_type(StorageClass::PhysicalStorageBuffer, pointee);
        }
        let operand = |operand: &InlineOperand| match *operand {
            InlineOperand::Type(ty) | InlineOperand::Pointee(ty) => {
                self.stored_type(ty, storage, MatrixOrder::default())
            }
            InlineOperand::Constant(constant) => self.constant(constant),
            InlineOperand::Word(word) => word,
        };
        let operands: Words = definition.operands.iter().map(operand).collect();
        self.enabled_type(op, &operands)
    }

    /// What an inline pointer to a buffer address points to. Inline loads and stores move it as a plain value, so its
    /// only layout is the offsets that its fields state.
    fn addressed_type(&mut self, ty: Type) -> Id {
        self.require(Capability::PhysicalStorageBufferAddresses);
        let id = self.ty(ty);
        if self.context.types.as_struct(ty).is_some() && self.types.addressed.insert(id) {
            for (index, field) in (0..).zip(self.definition(ty).1) {
                self.addressed_type(field.ty);
                if let Some(offset) = field.offset {
                    self.decorate_member(id, index, Decoration::Offset, &[offset]);
                }
            }
        }
        id
    }

    pub(super) fn array_type(&mut self, element: Id, length: Option<u32>, stride: Option<u32>) -> Id {
        if let Some(&id) = self.types.arrays.get(&(element, length, stride)) {
            return id;
        }
        let id = match length.map(|length| self.uint(length)) {
            Some(length) => self.distinct_type(Op::TypeArray, &[element, length]),
            None => self.distinct_type(Op::TypeRuntimeArray, &[element]),
        };
        if let Some(stride) = stride {
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        self.types.arrays.insert((element, length, stride), id);
        id
    }

    fn struct_type(&mut self, ty: Type, storage: Storage) -> Id {
        if let Some(&id) = self.types.structs.get(&(ty, storage)) {
            return id;
        }
        self.deferring_pointers(|emitter| {
            let id = emitter.new_struct_type(emitter.definition(ty).0, ty, storage);
            emitter.types.structs.insert((ty, storage), id);
            id
        })
    }

    /// A struct's fields, and its name as DXC gives it: without namespaces or a template's arguments.
    pub(super) fn definition(&self, ty: Type) -> (&'a str, &'a [Field]) {
        let definition = self.context.types.as_struct(ty).expect("the type is a struct");
        (definition.bare_name(), &definition.fields)
    }

    pub(super) fn new_struct_type(&mut self, name: &str, ty: Type, storage: Storage) -> Id {
        let (types, fields) = (&self.context.types, self.definition(ty).1);
        let mut places = vec![0; fields.len()];
        if let Some(rule) = storage.rule() {
            places = rule.offsets(types, fields);
            offsets::check(types, rule, fields, &places, self.config.spirv.is_trusting, self.diagnostics);
            let fields_to_split = offsets::fields_to_split(types, rule, fields, &places);
            self.types.split_fields.extend(fields_to_split.into_iter().map(|index| (ty, rule, index)));
        }
        let member = |(index, (field, offset)): (u32, (&'a Field, u32))| {
            let storage = self.field_storage(ty, storage, index);
            let ty = if storage.splits_field(field.ty) {
                self.scalar_array(field.ty, storage)
            } else {
                self.stored_type(field.ty, storage, field.order)
            };
            Member { field, ty, offset, storage }
        };
        let members: Vec<Member> = (0..).zip(fields.iter().zip(places)).map(member).collect();
        self.struct_of(name, &members)
    }

    /// How a field is stored, in a struct that has been declared.
    pub fn field_storage(&self, ty: Type, storage: Storage, index: u32) -> Storage {
        match storage {
            Storage::Buffer(rule) if self.types.split_fields.contains(&(ty, rule, index)) => Storage::Split(rule),
            _ => storage,
        }
    }

    fn scalar_array(&mut self, vector: Type, storage: Storage) -> Id {
        let scalar = self.stored_type(Type::of(vector.scalar()), storage, MatrixOrder::default());
        self.array_type(scalar, Some(vector.rows().max(vector.lanes()).into()), Some(vector.scalar().bytes()))
    }

    pub(super) fn struct_of(&mut self, name: &str, members: &[Member]) -> Id {
        const MAX_MEMBERS: usize = 16_383;
        if let Some(extra) = members.get(MAX_MEMBERS) {
            self.diagnostics.error(extra.field.span, error::spirv_too_many_fields(name, MAX_MEMBERS));
        }
        let types = &self.context.types;
        let id = self.distinct_type(Op::TypeStruct, &members.iter().map(|member| member.ty).collect::<Words>());
        self.name(id, name);
        for (index, &Member { field, offset, storage, .. }) in (0..).zip(members) {
            if !field.name.is_empty() {
                self.sections.names.add_text(Op::MemberName, &[id, index], &field.name);
            }
            let leaf = types.flatten_arrays(field.ty).0;
            if leaf.is_numeric() && leaf.scalar().is_min_precision() {
                self.decorate_member(id, index, Decoration::RelaxedPrecision, &[]);
            }
            let Some(rule) = storage.rule() else { continue };
            self.decorate_member(id, index, Decoration::Offset, &[offset]);
            if leaf.is_matrix() && MatrixForm::of(leaf, storage, field.order) == MatrixForm::Native {
                let stride = rule.layout(types, leaf, field.order).stride;
                self.decorate_member(id, index, Decoration::MatrixStride, &[stride]);
                let order =
                    if field.order == MatrixOrder::RowMajor { Decoration::ColMajor } else { Decoration::RowMajor };
                self.decorate_member(id, index, order, &[]);
            }
        }
        id
    }

    /// Requires `capability` if a 16-bit number lies anywhere in `ty`.
    pub(super) fn require_for_16_bits(&mut self, ty: Type, capability: Capability) {
        let is_narrow = |leaf: Type| leaf.is_numeric() && leaf.scalar().bytes() == 2;
        if self.config.native_16bit_types && self.context.types.holds(ty, &is_narrow) {
            self.require(capability);
        }
    }
}
