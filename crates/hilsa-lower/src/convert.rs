//! Conversions and constructors, which take values apart into their leaves (scalars and objects) and assemble others.

use hilsa_ir::{Op, Scalar, SpirvOp, Type, TypeKind, Value, Values};
use hilsa_sema::tree::{Constant, Conversion, Expr};
use hilsa_sema::types::TypeId;
use smallvec::SmallVec;

use crate::function::Lowerer;
use crate::place::Place;
use crate::types::{as_array, starts_slot};

type Leaves = SmallVec<[Value; 16]>;

impl Lowerer<'_, '_> {
    pub fn constant(&mut self, leaves: &[Constant], ty: TypeId) -> Value {
        if let (&[leaf], Some(numeric)) = (leaves, ty.as_numeric()) {
            let ty = self.unit.types.numeric(numeric);
            return self.builder.context.bits(ty, leaf.bits(ty.scalar()));
        }
        let (mut scalars, mut constants) = (Leaves::new(), leaves.iter());
        self.unit.program.types.for_each_leaf(ty, &mut |leaf| {
            let leaf = self.ty(leaf);
            scalars.push(match constants.next() {
                Some(&constant) if leaf.is_scalar() => self.builder.context.bits(leaf, constant.bits(leaf.scalar())),
                _ => self.builder.context.undefined(leaf),
            });
        });
        self.assemble(ty, &mut scalars.into_iter())
    }

    pub fn convert(&mut self, conversion: Conversion, value: Value, from: TypeId, to: TypeId) -> Value {
        let ty = self.ty(to);
        match conversion {
            Conversion::Discard => Value::ABSENT,
            _ if self.builder.ty(value) == ty => value,
            Conversion::Elements if ty.is_numeric() => self.builder.convert(value, ty.scalar()),
            Conversion::Object if let Some(converted) = self.convert_leaf(value, ty) => converted,
            // The handle keeps the type that its resource was declared with.
            Conversion::Object => value,
            Conversion::Splat => {
                let word = self.first_word(value).unwrap_or(Value::FALSE);
                self.splat(word, ty)
            }
            Conversion::Submatrix => {
                let columns = self.builder.ty(value).lanes();
                let corner = (0..ty.rows().max(1)).flat_map(|row| (0..ty.lanes()).map(move |at| row * columns + at));
                let leaves: Leaves = corner.map(|lane| self.lane(value, lane)).collect();
                self.assemble_numeric(ty, &mut leaves.into_iter())
            }
            Conversion::Flatten if ty.is_scalar() => {
                let first = self.first_word(value);
                self.assemble_numeric(ty, &mut first.into_iter())
            }
            Conversion::Elements | Conversion::Flatten => {
                let leaves = self.leaves(value, from, self.unit.program.types.leaf_count(to) as usize);
                self.assemble(to, &mut leaves.into_iter())
            }
        }
    }

    /// Converts a scalar or an address to another. `None` if either is of some other type.
    fn convert_leaf(&mut self, leaf: Value, to: Type) -> Option<Value> {
        const REINTERPRET: Op = Op::Spirv(SpirvOp::Reinterpret);
        let (from, builder) = (self.builder.ty(leaf), &mut self.builder);
        let [is_from_address, is_to_address] = [from, to].map(|ty| builder.context.types.is_address(ty));
        Some(match (is_from_address, is_to_address) {
            (false, false) if from.is_scalar() && to.is_scalar() => builder.convert(leaf, to.scalar()),
            (true, true) if from == to => leaf,
            (true, true) => builder.emit(REINTERPRET, to, &[leaf]),
            (true, false) if to.is_scalar() => {
                let number = builder.emit(REINTERPRET, Type::U64, &[leaf]);
                builder.convert(number, to.scalar())
            }
            (false, true) if from.is_scalar() => {
                // A null pointer is made of two words, so that it asks no device for 64-bit integers.
                let bits = match builder.context.as_bits(leaf) {
                    Some(0) => builder.context.zero(Type::vector(Scalar::U32, 2)),
                    _ => builder.convert(leaf, Scalar::U64),
                };
                builder.emit(REINTERPRET, to, &[bits])
            }
            _ => return None,
        })
    }

    /// Stores a value through a cast, and leaves the rest of the cast's operand alone.
    pub fn store_leading(&mut self, whole: &Place, value: Value, ty: TypeId) {
        let leaves = self.leaves(value, ty, usize::MAX);
        self.store_leaves(whole.clone(), &leaves);
    }

    /// Fills the first leaves of a place.
    fn store_leaves(&mut self, place: Place, mut leaves: &[Value]) {
        let types = &self.unit.program.types;
        if types.leaf_count(place.ty) == leaves.len() as u64 {
            let value = self.assemble(place.ty, &mut leaves.iter().copied());
            return self.store(&place, value);
        }
        for index in 0.. {
            let part = match (leaves, place.ty.as_numeric(), as_array(types, place.ty)) {
                ([], ..) => return,
                (_, Some(numeric), _) => self.swizzle(place.clone(), &[index as u16], TypeId::scalar(numeric.scalar)),
                (.., Some((element, _))) => {
                    let index = self.builder.context.uint(index);
                    self.part(place.clone(), index, element)
                }
                _ => self.field(place.clone(), index),
            };
            let (own, later) = leaves.split_at(leaves.len().min(types.leaf_count(part.ty) as usize));
            self.store_leaves(part, own);
            leaves = later;
        }
    }

    /// The first scalar or address in memory. A cast to or from one scalar takes a run of bit-fields as one integer.
    fn first_word(&mut self, value: Value) -> Option<Value> {
        let ty = self.builder.ty(value);
        let Some(count) = self.builder.context.types.count(ty) else {
            return (ty.is_scalar() || self.builder.context.types.is_address(ty)).then_some(value);
        };
        (0..count).find_map(|index| {
            let part = self.builder.extract(value, index);
            self.first_word(part)
        })
    }

    /// Zero, which is a constant unless it holds addresses.
    pub fn zero(&mut self, ty: Type) -> Value {
        self.splat(Value::FALSE, ty)
    }

    fn splat(&mut self, word: Value, ty: Type) -> Value {
        if ty.is_numeric() {
            let word = self.assemble_numeric(Type::of(ty.scalar()), &mut std::iter::once(word));
            return self.builder.splat(ty, word);
        }
        let context = &mut *self.builder.context;
        match context.types.kind(ty) {
            _ if context.as_bits(word) == Some(0) && !context.types.holds_addresses(ty) => context.zero(ty),
            TypeKind::Array(element, _) => {
                let element = self.splat(word, element);
                self.builder.build(ty, |_, _| element)
            }
            TypeKind::Struct(id) => {
                let fields: Vec<_> =
                    self.builder.context.types.structs[id].fields.iter().map(|field| field.ty).collect();
                let parts: Values = fields.into_iter().map(|field| self.splat(word, field)).collect();
                self.builder.construct(ty, &parts)
            }
            _ => self.convert_leaf(word, ty).unwrap_or_else(|| self.builder.context.undefined(ty)),
        }
    }

    /// A constructor or an initialiser list.
    pub fn construct(&mut self, operands: &[&Expr], to: TypeId) -> Value {
        let values: Values = operands.iter().map(|operand| self.value(operand)).collect();
        let ty = self.ty(to);
        let types = &self.builder.context.types;
        let fills = |(index, &value): (u32, &Value)| types.element(ty, index) == self.builder.ty(value);
        if types.count(ty) == Some(values.len() as u32)
            && (0..).zip(&values).all(fills)
            && !self.contents(to).bit_fields
        {
            return self.builder.construct(ty, &values);
        }
        let mut leaves = Leaves::new();
        for (operand, value) in operands.iter().zip(values) {
            self.push_leaves(value, operand.ty, &mut leaves, usize::MAX);
        }
        self.assemble(to, &mut leaves.into_iter())
    }

    /// At least the first `wanted` leaves of a value.
    fn leaves(&mut self, value: Value, ty: TypeId, wanted: usize) -> Leaves {
        let mut leaves = Leaves::new();
        self.push_leaves(value, ty, &mut leaves, wanted);
        leaves
    }

    fn push_leaves(&mut self, value: Value, source: TypeId, leaves: &mut Leaves, wanted: usize) {
        let (ty, types) = (self.builder.ty(value), &self.unit.program.types);
        if ty.is_numeric() {
            let count = usize::from(ty.components()).min(wanted.saturating_sub(leaves.len()));
            leaves.extend((0..count as u16).map(|lane| self.lane(value, lane)));
        } else if let Some((element, length)) = as_array(types, source) {
            for index in 0..length.unwrap_or(0) {
                if leaves.len() >= wanted {
                    break;
                }
                let part = self.builder.extract(value, index);
                self.push_leaves(part, element, leaves, wanted);
            }
        } else if types.as_struct(source).is_some() {
            let mut slots = 0;
            for field in self.unit.types.fields(source) {
                slots += u32::from(starts_slot(field));
                let mut part = self.builder.extract(value, slots - 1);
                if let Some(bits) = field.bits {
                    let to = self.ty(field.variable.ty).scalar();
                    part = self.extract_bits(part, bits, to);
                }
                self.push_leaves(part, field.variable.ty, leaves, wanted);
            }
        } else {
            leaves.push(value);
        }
    }

    /// A value of type `to`, from as many leaves as it needs, each converted to the one that it fills.
    pub fn assemble(&mut self, to: TypeId, leaves: &mut dyn Iterator<Item = Value>) -> Value {
        let (ty, types) = (self.ty(to), &self.unit.program.types);
        if ty.is_numeric() {
            return self.assemble_numeric(ty, leaves);
        }
        let mut parts = Values::new();
        if let Some((element, length)) = as_array(types, to) {
            parts.extend((0..length.unwrap_or(0)).map(|_| self.assemble(element, leaves)));
        } else if types.as_struct(to).is_some() {
            for field in self.unit.types.fields(to) {
                let mut part = self.assemble(field.variable.ty, leaves);
                if let Some(bits) = field.bits {
                    let word = if starts_slot(field) { None } else { parts.pop() };
                    let word = word.unwrap_or_else(|| {
                        let word = self.builder.context.types.element(ty, parts.len() as u32);
                        self.builder.context.zero(word)
                    });
                    part = self.insert_bits(word, bits, part);
                }
                parts.push(part);
            }
        } else {
            let leaf = leaves.next().map(|leaf| self.convert_leaf(leaf, ty).unwrap_or(leaf));
            let object = leaf.filter(|&leaf| !self.builder.ty(leaf).is_numeric());
            return object.unwrap_or_else(|| self.builder.context.undefined(ty));
        }
        self.builder.construct(ty, &parts)
    }

    pub fn assemble_numeric(&mut self, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Value {
        if ty.is_matrix() {
            let row = Type::vector(ty.scalar(), ty.lanes());
            let rows: Values = (0..ty.rows()).map(|_| self.assemble_numeric(row, leaves)).collect();
            return self.builder.construct(ty, &rows);
        }
        let scalar = Type::of(ty.scalar());
        let lane = |_| {
            let converted = leaves.next().and_then(|leaf| self.convert_leaf(leaf, scalar));
            converted.unwrap_or_else(|| self.builder.context.zero(scalar))
        };
        let lanes: Values = (0..ty.lanes()).map(lane).collect();
        self.builder.vector(&lanes)
    }
}
