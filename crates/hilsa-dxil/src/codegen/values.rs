//! The map from values of the IR to LLVM values, of which there is one for each scalar.
//!
//! So `Construct`, `Extract` and a change of sign cost no instruction. A [long vector](super::vectors) is the exception:
//! it is one LLVM value, and counts as one scalar here.

use cranelift_entity::EntityRef;
use half::f16;
use hilsa_base::error;
use hilsa_ir::debug::Record;
use hilsa_ir::{Body, Constant, Context, Op, RegionKind, Scalar, TypeKind, Value};

use super::Generator;
use super::flow::negation;
use super::vectors::Recipe;
use crate::llvm::{self, Operation, Type};
use crate::scalars::llvm_scalar;

/// A set of a value's scalars, a bit for each.
type LaneSet = u32;

pub struct Lanes {
    /// Where each instruction's scalars start in `values`. A matrix lies row by row.
    starts: Vec<u32>,
    values: Vec<llvm::Value>,
    /// The scalars of each instruction that are used.
    used: Vec<LaneSet>,
}

impl Lanes {
    pub fn new(context: &Context, body: &Body) -> Lanes {
        let mut used: Vec<LaneSet> = vec![0; body.len()];
        for binding in body.records().iter().filter(|_| context.debug.keeps_variables).filter_map(Record::binding) {
            if let Some(id) = binding.value.as_inst() {
                let is_lane = body[id].ty.is_vector() && !body[id].ty.is_long_vector();
                used[id.index()] |= binding.within.first().filter(|_| is_lane).map_or(LaneSet::MAX, |lane| 1 << lane);
            }
        }
        for (id, inst) in body.insts().rev() {
            let operands = body.operands(id);
            let (lanes, operands) = match inst.op {
                Op::Construct if inst.ty.is_long_vector() => {
                    let recipe = Recipe::of(context, body, operands);
                    let inserted = recipe.inserted().map(|(_, lane)| lane).chain(recipe.source);
                    inserted.filter_map(Value::as_inst).for_each(|part| used[part.index()] = LaneSet::MAX);
                    continue;
                }
                Op::Extract(index) if !body.ty(context, operands[0]).is_long_vector() => {
                    let width = width_of(context, inst.ty);
                    let wanted = (0..width).filter(|&lane| used[id.index()] & 1 << lane != 0);
                    (wanted.fold(0, |lanes, lane| lanes | 1 << (index * width + lane)), operands)
                }
                // A status comes from the struct behind a read, and not from its scalars.
                Op::Status => continue,
                // The branch tests what is negated, and the negation itself marks that as used.
                Op::Open(region) if body[region].kind == RegionKind::If && negation(body, operands[0]).is_some() => {
                    continue;
                }
                // One `getelementptr` starts from the root, so it does not use the pointer that it extends.
                Op::Access => (LaneSet::MAX, &operands[1..]),
                _ => (LaneSet::MAX, operands),
            };
            operands.iter().filter_map(|operand| operand.as_inst()).for_each(|operand| used[operand.index()] |= lanes);
        }
        Lanes { starts: vec![0; body.len()], values: Vec::with_capacity(2 * body.len()), used }
    }
}

/// How many LLVM values stand for a value of the type.
fn width_of(context: &Context, ty: hilsa_ir::Type) -> u32 {
    if ty.is_numeric() {
        return if ty.is_long_vector() { 1 } else { ty.components().into() };
    }
    match context.types.kind(ty) {
        TypeKind::Void => 0,
        TypeKind::Array(_, length) => length.unwrap_or(0),
        _ => 1,
    }
}

/// Where a part of a numeric type begins among its scalars.
pub fn first_lane(ty: hilsa_ir::Type, path: &[u32]) -> u32 {
    let strides = if ty.is_matrix() { [ty.lanes().into(), 1] } else { [1, 0] };
    path.iter().zip(strides).map(|(index, stride)| index * stride).sum()
}

/// A scalar constant's bits in the type that DXIL computes it in.
pub fn dxil_bits(scalar: Scalar, bits: u64) -> u64 {
    if scalar == Scalar::MinF16 { f16::from_f32(f32::from_bits(bits as u32)).to_bits().into() } else { bits }
}

pub fn scalar_constant(llvm: &mut llvm::Module, scalar: Scalar, bits: u64) -> llvm::Value {
    if scalar.is_float() {
        llvm.constant(llvm_scalar(scalar), llvm::Constant::Float(dxil_bits(scalar, bits)))
    } else {
        llvm.integer(llvm_scalar(scalar), bits)
    }
}

impl Generator<'_> {
    pub(super) fn width(&self, value: Value) -> u32 {
        width_of(self.context, self.ty(value))
    }

    /// A scalar, handle or pointer.
    pub(super) fn scalar(&mut self, value: Value) -> llvm::Value {
        self.lane(value, 0)
    }

    pub(super) fn lane(&mut self, value: Value, lane: u32) -> llvm::Value {
        let Some(id) = value.as_constant() else {
            let start = value.as_inst().map_or(0, |id| self.lanes.starts[id.index()]);
            return self.lanes.values[(start + lane) as usize];
        };
        if let Some(known) = self.shared.constants[id] {
            return known;
        }
        let ty = self.context.constant_type(id);
        let made = match self.context.constant(value) {
            _ if ty.is_long_vector() => self.initializer(value),
            Some(Constant::Composite(parts)) => {
                let width = self.width(parts[0]);
                return self.lane(parts[(lane / width) as usize], lane % width);
            }
            Some(&Constant::Global(global)) => return self.global(global),
            Some(&Constant::Bits(bits)) => scalar_constant(self.llvm, ty.scalar(), bits),
            // Zero is a valid choice for an undefined number, and the validator refuses most uses of `undef`.
            _ if ty.is_numeric() => scalar_constant(self.llvm, ty.scalar(), 0),
            _ if self.context.types.resource(ty).is_none() => {
                let ty = self.lane_type(ty);
                self.llvm.constant(ty, llvm::Constant::Null)
            }
            _ => {
                self.error(error::unassigned_resource());
                return self.llvm.undefined(self.handle_type);
            }
        };
        self.shared.constants[id] = Some(made);
        made
    }

    /// A scalar of a number, if it is an LLVM value without any further instruction.
    pub(super) fn existing_lane(&mut self, value: Value, lane: u32) -> Option<llvm::Value> {
        let exists = !self.ty(value).is_long_vector()
            && !self.context.is_undefined(value)
            && value.as_inst().is_none_or(|id| self.lanes.used[id.index()] & 1 << lane != 0);
        exists.then(|| self.lane(value, lane))
    }

    /// The type of each LLVM value that stands for a `ty`. DXIL's handle of a ray query is an `i32`.
    #[inline]
    pub(super) fn lane_type(&mut self, ty: hilsa_ir::Type) -> Type {
        match ty {
            hilsa_ir::Type::VOID => Type::VOID,
            _ if ty.is_long_vector() => self.llvm_type(ty),
            _ if ty.is_numeric() => llvm_scalar(ty.scalar()),
            _ => match self.context.types.kind(ty) {
                TypeKind::Array(element, _) => self.lane_type(element),
                TypeKind::HitObject => self.llvm_type(ty),
                _ => Type::I32,
            },
        }
    }

    /// Whether one of the current instruction's scalars is used.
    pub(super) fn is_used(&self, lane: u32) -> bool {
        self.lanes.used[self.id.index()] & 1 << lane != 0
    }

    /// Gives the current instruction its one value.
    pub(super) fn define(&mut self, value: llvm::Value) {
        self.define_at(self.id, value);
    }

    pub(super) fn define_at(&mut self, id: hilsa_ir::InstId, value: llvm::Value) {
        self.lanes.starts[id.index()] = self.lanes.values.len() as u32;
        self.lanes.values.push(value);
    }

    /// Gives the current instruction a value for each scalar that is used.
    pub(super) fn define_lanes(&mut self, mut make: impl FnMut(&mut Self, u32) -> llvm::Value) {
        self.lanes.starts[self.id.index()] = self.lanes.values.len() as u32;
        for lane in 0..self.width(self.id.into()) {
            // An unused scalar gets a placeholder that nothing reads.
            let value = if self.is_used(lane) { make(self, lane) } else { llvm::Value::Constant(0) };
            self.lanes.values.push(value);
        }
    }

    /// Defines the current instruction by the first fields of a struct, and keeps the struct for its status.
    pub(super) fn define_fields(&mut self, whole: llvm::Value) {
        let ty = self.result;
        self.define_lanes(|this, lane| this.emit(Operation::ExtractValue, ty, &[whole, llvm::Value::Index(lane)]));
        self.lanes.values.push(whole);
    }

    /// The struct that [`define_fields`](Self::define_fields) took a value from.
    pub(super) fn result_struct(&mut self, value: Value) -> llvm::Value {
        self.lane(value, self.width(value))
    }

    pub(super) fn define_zero(&mut self) {
        let ty = Some(self.result).filter(|&ty| ty != Type::VOID).unwrap_or(Type::I32);
        let zero = self.llvm.constant(ty, llvm::Constant::Null);
        self.define_lanes(|_, _| zero);
    }

    /// Makes the current instruction the scalars of `parts`, in order.
    pub(super) fn define_as(&mut self, parts: &[Value]) {
        self.lanes.starts[self.id.index()] = self.lanes.values.len() as u32;
        for &part in parts {
            for lane in 0..self.width(part) {
                let value = self.lane(part, lane);
                self.lanes.values.push(value);
            }
        }
    }

    /// Makes the current instruction a lane or row of `composite`.
    pub(super) fn define_part(&mut self, composite: Value, index: u32) {
        let first = index * self.width(self.id.into());
        match composite.as_inst() {
            Some(id) => self.lanes.starts[self.id.index()] = self.lanes.starts[id.index()] + first,
            None => self.define_lanes(|this, lane| this.lane(composite, first + lane)),
        }
    }

    /// Defines the current instruction by a value from a call or from memory, where a vector is one LLVM value.
    pub(super) fn define_unpacked(&mut self, whole: llvm::Value) {
        if self.width(self.id.into()) <= 1 {
            return self.define(whole);
        }
        let ty = self.result;
        self.define_lanes(|this, lane| {
            let index = this.llvm.i32(lane);
            this.emit(Operation::ExtractElement, ty, &[whole, index])
        });
    }

    /// A value for a call or for memory, where a vector is one LLVM value.
    pub(super) fn packed(&mut self, value: Value) -> llvm::Value {
        let ty = self.ty(value);
        if self.width(value) == 1 {
            return self.scalar(value);
        }
        let lanes: Vec<_> = (0..ty.lanes().into()).map(|lane| self.lane(value, lane)).collect();
        self.vector_of(&lanes)
    }
}
