//! Selecting the parts of places, and loading and storing them.

use hilsa_base::{Stage, error};
use hilsa_ir::interface::SignaturePoint::{self, MeshIndicesOut, MeshPrimitiveOut, MeshVertexOut};
use hilsa_ir::{Folding, GlobalKind, Op, Root, Scalar, Type, TypeKind, Value, Values};
use hilsa_sema::tree::Conversion;
use hilsa_sema::types::{BitRange, TypeId};

use crate::function::Lowerer;
use crate::place::{Lanes, Node, Place, PlaceKind};
use crate::types::{as_array, is_precise, starts_slot};

impl Lowerer<'_, '_> {
    /// The source's field `index` of a struct.
    pub fn field(&mut self, base: Place, index: u32) -> Place {
        let field = &self.unit.types.fields(base.ty)[index as usize];
        let slot = self.unit.types.slot(self.builder.context, base.ty, index);
        let slot = self.builder.context.uint(slot);
        let mut place = self.part(base, slot, field.variable.ty);
        place.precise |= is_precise(&field.variable);
        match field.bits {
            Some(bits) => Place::new(PlaceKind::Bits(Box::new(place), bits), field.variable.ty),
            None => place,
        }
    }

    /// A lane, a row, an element or one of the IR's fields, which is a `ty`.
    pub fn part(&mut self, base: Place, index: Value, ty: TypeId) -> Place {
        let precise = base.precise;
        let kind = match base.kind {
            PlaceKind::Pointer(pointer) => PlaceKind::Pointer(self.builder.access(pointer, index)),
            PlaceKind::Value(whole) => self.part_of_value(whole, index),
            PlaceKind::Scattered(node, ref pending) => match self.scattered_part(node, pending, base.ty, index) {
                Some(kind) => kind,
                None => {
                    let whole = self.load(&base);
                    self.part_of_value(whole, index)
                }
            },
            PlaceKind::Swizzle(_, ref lanes) => match self.builder.context.as_index(index) {
                Some(lane) if (lane as usize) < lanes.len() => {
                    return self.swizzle(base, &[lane as u16], ty);
                }
                _ => PlaceKind::Part(Box::new(base), index),
            },
            _ => PlaceKind::Part(Box::new(base), index),
        };
        Place { kind, ty, precise }
    }

    fn part_of_value(&mut self, whole: Value, index: Value) -> PlaceKind {
        let ty = self.builder.ty(whole);
        let count = self.builder.context.types.count(ty).unwrap_or(1);
        PlaceKind::Value(match (self.builder.context.as_index(index), self.builder.context.types.kind(ty)) {
            (Some(index), _) if index < count => self.builder.extract(whole, index),
            (_, TypeKind::Scalar(_)) => whole,
            (_, TypeKind::Vector(scalar, _)) => self.builder.emit(Op::ExtractAt, Type::of(scalar), &[whole, index]),
            // Where code is to be true to the source, an index must stay one, so that it can be checked.
            (_, TypeKind::Matrix(..)) if self.builder.mode != Folding::Constants => {
                let rows = self.builder.parts(whole);
                self.builder.choose(index, &rows)
            }
            _ => {
                let pointer = self.address_of_value(whole);
                return PlaceKind::Pointer(self.builder.access(pointer, index));
            }
        })
    }

    /// A pointer through which `value` can be read.
    pub fn address_of_value(&mut self, value: Value) -> Value {
        if value.is_constant() && !self.builder.context.is_undefined(value) {
            return self.unit.statics.table(self.builder.context, value, "table", self.builder.span);
        }
        self.temporary(value)
    }

    /// A new variable that holds `value`.
    pub fn temporary(&mut self, value: Value) -> Value {
        let variable = self.builder.variable(self.builder.ty(value));
        self.builder.store(variable, value);
        variable
    }

    pub fn swizzle(&mut self, base: Place, lanes: &[u16], ty: TypeId) -> Place {
        let precise = base.precise;
        let kind = match (base.kind, lanes) {
            (PlaceKind::Value(whole), _) => PlaceKind::Value(self.pick(whole, lanes)),
            (PlaceKind::Pointer(pointer), &[lane]) => PlaceKind::Pointer(self.lane_pointer(pointer, lane)),
            (PlaceKind::Swizzle(inner, first), lanes) => {
                let composed: Lanes = lanes.iter().map(|&lane| first[usize::from(lane)]).collect();
                return self.swizzle(*inner, &composed, ty);
            }
            (kind, _) => PlaceKind::Swizzle(Box::new(Place { kind, ..base }), lanes.into()),
        };
        Place { kind, ty, precise }
    }

    fn pick(&mut self, whole: Value, lanes: &[u16]) -> Value {
        let lanes: Values = lanes.iter().map(|&lane| self.lane(whole, lane)).collect();
        self.builder.vector(&lanes)
    }

    /// One of the leaves of a scalar, vector or matrix.
    pub fn lane(&mut self, whole: Value, lane: u16) -> Value {
        let ty = self.builder.ty(whole);
        let row = if ty.is_matrix() { self.builder.extract(whole, (lane / ty.lanes()).into()) } else { whole };
        self.builder.extract(row, (lane % ty.lanes()).into())
    }

    fn lane_pointer(&mut self, whole: Value, lane: u16) -> Value {
        let ty = self.builder.pointee(whole);
        let row = if ty.is_matrix() { self.builder.field(whole, (lane / ty.lanes()).into()) } else { whole };
        self.builder.field(row, (lane % ty.lanes()).into())
    }

    /// The memory that a place lies in, if it has an address.
    pub fn root(&self, place: &Place) -> Option<Root> {
        match &place.kind {
            PlaceKind::Pointer(pointer) => Some(self.builder.body().root(self.builder.context, *pointer)),
            PlaceKind::Part(base, _)
            | PlaceKind::Swizzle(base, _)
            | PlaceKind::Bits(base, _)
            | PlaceKind::Leading(base) => self.root(base),
            _ => None,
        }
    }

    pub fn load(&mut self, place: &Place) -> Value {
        match place.kind {
            PlaceKind::Value(value) => value,
            PlaceKind::Pointer(pointer) => {
                match self.mesh_output(pointer) {
                    Some(MeshIndicesOut) => self.error(error::mesh_indices_read()),
                    Some(MeshVertexOut | MeshPrimitiveOut) if self.unit.rules.stages.mesh_outputs_are_write_only => {
                        self.error(error::mesh_outputs_read())
                    }
                    _ => {}
                }
                self.builder.load(pointer)
            }
            PlaceKind::Scattered(node, _) if matches!(self.unit.nodes[node], Node::Nothing) => self.undefined(place.ty),
            PlaceKind::Scattered(..) => {
                let ty = self.ty(place.ty);
                let parts: Values = self.parts_of(place).iter().map(|part| self.load(part)).collect();
                self.builder.construct(ty, &parts)
            }
            PlaceKind::Texel { handle, coordinate, level } => {
                let ty = self.ty(place.ty);
                self.emitter().read_texel(handle, coordinate, level, ty)
            }
            PlaceKind::Part(ref base, index) => {
                let whole = self.load(base);
                let part = self.part_of_value(whole, index);
                self.load(&Place::new(part, place.ty))
            }
            PlaceKind::Swizzle(ref base, ref lanes) => {
                let whole = self.load(base);
                self.pick(whole, lanes)
            }
            PlaceKind::Leading(ref base) => {
                let whole = self.load(base);
                self.convert(Conversion::Flatten, whole, base.ty, place.ty)
            }
            PlaceKind::Bits(ref base, bits) => {
                let (word, ty) = (self.load(base), self.ty(place.ty));
                self.extract_bits(word, bits, ty.scalar())
            }
        }
    }

    pub fn store(&mut self, place: &Place, value: Value) {
        let value = self.mark_precise(value, place.ty, place.precise);
        self.store_marked(place, value);
    }

    fn store_marked(&mut self, place: &Place, value: Value) {
        match place.kind {
            PlaceKind::Value(_) => self.error(error::assignment_to_temporary()),
            PlaceKind::Pointer(pointer) => {
                if self.unit.has_direct3d_limits()
                    && self.mesh_output(pointer) == Some(MeshIndicesOut)
                    && self.builder.ty(value).is_scalar()
                {
                    self.error(error::mesh_indices_assigned_in_part());
                }
                self.require_handle(value, self.builder.pointee(pointer));
                self.builder.store(pointer, value);
            }
            PlaceKind::Scattered(..) => {
                for (index, part) in (0..).zip(self.parts_of(place)) {
                    let value = self.builder.extract(value, index);
                    self.store_marked(&part, value);
                }
            }
            PlaceKind::Texel { handle, coordinate, level } => {
                self.emitter().write_texel(handle, coordinate, level, value);
            }
            PlaceKind::Part(ref base, index) => {
                let whole = self.load(base);
                let mut parts = self.builder.parts(whole);
                for (at, part) in (0..).zip(&mut parts) {
                    if self.builder.ty(*part) == self.builder.ty(value) {
                        let is_chosen = self.builder.is_index(index, at);
                        *part = self.builder.select(is_chosen, value, *part);
                    }
                }
                let whole = self.builder.construct(self.builder.ty(whole), &parts);
                self.store_marked(base, whole);
            }
            PlaceKind::Leading(ref base) => self.store_leading(base, value, place.ty),
            PlaceKind::Swizzle(ref base, ref lanes) => self.store_lanes(base, lanes, value),
            PlaceKind::Bits(ref base, bits) => {
                let word = self.load(base);
                let word = self.insert_bits(word, bits, value);
                self.store_marked(base, word);
            }
        }
    }

    /// Push constants and shader records have no handle, so they cannot be put where `ty` asks for one.
    pub fn require_handle(&mut self, value: Value, ty: Type) {
        let types = &self.builder.context.types;
        if types.resource(ty).is_some() && types.as_struct(self.builder.ty(value)).is_some() {
            self.error(error::push_constants_as_handle());
        }
    }

    /// Memory that other threads can see is written lane by lane, so that the other lanes are not rewritten.
    fn store_lanes(&mut self, base: &Place, lanes: &[u16], value: Value) {
        let ty = self.ty(base.ty);
        let count = ty.components();
        let is_whole = lanes.len() == usize::from(count);
        if let PlaceKind::Pointer(pointer) = base.kind
            && !is_whole
            && !matches!(self.builder.definition(pointer), Some((Op::Variable, _)))
        {
            for (index, &lane) in (0..).zip(lanes) {
                let (pointer, value) = (self.lane_pointer(pointer, lane), self.builder.extract(value, index));
                self.store_marked(&Place::pointer(pointer, base.ty), value);
            }
            return;
        }
        let old = if is_whole { Value::ABSENT } else { self.load(base) };
        let leaf = |lane| match lanes.iter().position(|&assigned| assigned == lane) {
            Some(index) => self.builder.extract(value, index as u32),
            None => self.lane(old, lane),
        };
        let leaves: Values = (0..count).map(leaf).collect();
        let whole = self.assemble_numeric(ty, &mut leaves.into_iter());
        self.store_marked(base, whole);
    }

    /// Where the output lies that `pointer` points into, if there is a mesh shader.
    fn mesh_output(&self, pointer: Value) -> Option<SignaturePoint> {
        let root =
            self.unit.stages.contains(Stage::Mesh).then(|| self.builder.body().root(self.builder.context, pointer))?;
        let global = pick!(root, Root::Global(global) => &self.builder.context.globals[global])?;
        pick!(&global.kind, GlobalKind::Output(output) => output.point)
    }

    /// Marks `value` if `precise`, and otherwise those of its fields that are declared so.
    pub fn mark_precise(&mut self, value: Value, ty: TypeId, precise: bool) -> Value {
        if value.is_constant() {
            return value;
        }
        if precise && !self.unit.program.types.holds_objects(ty) {
            return self.builder.emit(Op::Precise, self.builder.ty(value), &[value]);
        }
        let is_split = precise && self.unit.program.types.is_aggregate(ty);
        if !is_split && !self.contents(ty).precise_fields {
            return value;
        }
        let mut parts = self.builder.parts(value);
        let element = as_array(&self.unit.program.types, ty).map(|(element, _)| (element, false));
        let mut fields = self.unit.types.fields(ty).iter().filter(|field| starts_slot(field));
        for part in &mut parts {
            let field = fields.next().map(|field| (field.variable.ty, is_precise(&field.variable)));
            if let Some((ty, is_declared_precise)) = element.or(field) {
                *part = self.mark_precise(*part, ty, precise || is_declared_precise);
            }
        }
        self.builder.construct(self.builder.ty(value), &parts)
    }

    /// The bit-field of `word`, extended by the sign of `to`.
    pub fn extract_bits(&mut self, word: Value, bits: BitRange, to: Scalar) -> Value {
        let scalar = self.builder.ty(word).scalar();
        let (offset, width) = (u32::from(bits.offset), u32::from(bits.width).max(1));
        let value = if to.is_signed() {
            let word = self.builder.convert(word, scalar.to_signed());
            let raised = self.with_bits(Op::Shl, word, (scalar.bits() - offset - width).into());
            self.with_bits(Op::Shr, raised, (scalar.bits() - width).into())
        } else {
            let word = self.builder.convert(word, scalar.to_unsigned());
            let lowered = self.with_bits(Op::Shr, word, offset.into());
            self.with_bits(Op::And, lowered, low_bits(bits.width))
        };
        self.builder.convert(value, to)
    }

    /// `word` with a bit-field replaced.
    pub fn insert_bits(&mut self, word: Value, bits: BitRange, value: Value) -> Value {
        let value = self.builder.convert(value, self.builder.ty(word).scalar());
        let value = self.with_bits(Op::And, value, low_bits(bits.width));
        let value = self.with_bits(Op::Shl, value, bits.offset.into());
        let others = self.with_bits(Op::And, word, !(low_bits(bits.width) << bits.offset));
        self.builder.or(others, value)
    }

    /// `op` on an integer and a constant.
    pub fn with_bits(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let constant = self.builder.context.bits(self.builder.ty(value), bits);
        self.builder.apply(op, &[value, constant])
    }
}

fn low_bits(width: u8) -> u64 {
    ((1u128 << width) - 1) as u64
}
