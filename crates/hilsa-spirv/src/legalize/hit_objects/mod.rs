//! Hit objects, which are values in HLSL and variables in [`SPV_EXT_shader_invocation_reorder`].
//!
//! Each operation becomes an instruction on a pointer. Where HLSL defines what a miss or an empty hit object gives, and
//! Vulkan does not, the instruction is guarded.
//!
//! [`SPV_EXT_shader_invocation_reorder`]: https://github.com/KhronosGroup/SPIRV-Registry/blob/main/extensions/EXT/SPV_EXT_shader_invocation_reorder.asciidoc

mod variables;

use hilsa_base::config::FlowHint;
use hilsa_base::{Diagnostics, Error, error};
use hilsa_ir::{Body, Builder, Context, Copier, Folding, HitOp, InstId, Module, Op, RayValue, Scalar, SpirvOp};
use hilsa_ir::{Type, TypeKind, Value, Values};
use rustc_hash::FxHashMap;
use spirv::Op as Sp;

use self::variables::{Variables, is_recordable, receiver};

pub fn rewrite(module: &mut Module, diagnostics: &mut Diagnostics) {
    for function in module.live_functions() {
        rewrite_body(&mut module.context, &mut module.functions[function].body, diagnostics);
    }
}

fn rewrite_body(context: &mut Context, body: &mut Body, diagnostics: &mut Diagnostics) {
    if !body.insts().any(|(_, inst)| matches!(inst.op, Op::HitObject(_))) {
        return;
    }
    let hit = context.types.intern(TypeKind::HitObject);
    let variables = Variables::new(body, hit);
    let unsupported = body.ids().find_map(|id| Some((id, unsupported(context, body, id)?)));
    match unsupported.or_else(|| Some((variables.first_conflict()?, error::spirv_hit_object_copied()))) {
        Some((id, fault)) => _ = context.debug.error(diagnostics, body[id].location(), fault),
        None => *body = Rewriter::new(context, body, hit, &variables).run(),
    }
}

fn unsupported(context: &Context, body: &Body, id: InstId) -> Option<Error> {
    let is_hit = |ty| context.types.kind(ty) == TypeKind::HitObject;
    match body[id].op {
        Op::HitObject(HitOp::FromQuery) => Some(error::spirv_unsupported_operation()),
        Op::Load | Op::Store => context
            .types
            .holds(body.pointee(context, body.operands(id)[0]), &is_hit)
            .then(error::spirv_hit_object_copied),
        _ => None,
    }
}

struct Rewriter<'a> {
    builder: Builder<'a>,
    copier: Copier<'a>,
    hit: Type,
    variables: &'a Variables<'a>,
    pointers: FxHashMap<InstId, Value>,
    /// Where a miss or an empty hit object is recorded for one use.
    scratch: Value,
}

impl<'a> Rewriter<'a> {
    fn new(context: &'a mut Context, body: &'a Body, hit: Type, variables: &'a Variables) -> Rewriter<'a> {
        let mut builder = Builder::with_capacity(context, Folding::Fast, body.len());
        let owners = body.ids().filter(|&id| variables.is_held(id) && variables.of(id) == id);
        let pointers = owners.map(|id| (id, builder.variable(hit))).collect();
        Rewriter { scratch: builder.variable(hit), builder, copier: Copier::new(body), hit, variables, pointers }
    }

    /// The results and parameters that were hit objects are left with no uses.
    fn run(mut self) -> Body {
        let (body, nothing) = (self.copier.source, self.builder.context.undefined(self.hit));
        for (id, inst) in body.insts() {
            let mut operands = self.copier.operands(id);
            self.copier.locate(&mut self.builder, id);
            match (inst.op, body.operands(id)) {
                _ if !self.builder.is_reachable() => self.copier.copy_with(&mut self.builder, id, &operands),
                (Op::HitObject(op), _) => {
                    let value = self.operation(id, op, &operands);
                    self.copier.replace(id, if inst.ty == self.hit { nothing } else { value });
                }
                (Op::Select, &[_, if_true, if_false]) if inst.ty == self.hit => {
                    self.choose(operands[0], |this, truth| _ = this.pass(if truth { if_true } else { if_false }, id));
                    self.copier.replace(id, nothing);
                }
                (_, sources) => {
                    for (index, &source) in sources.iter().enumerate() {
                        if let Some(phi) = receiver(body, id, index).filter(|&phi| body[phi].ty == self.hit) {
                            self.pass(source, phi);
                            operands[index] = nothing;
                        }
                    }
                    self.copier.copy_with(&mut self.builder, id, &operands);
                }
            }
        }
        self.builder.finish()
    }

    fn instruction(&mut self, op: Sp, ty: Type, pointer: Value, operands: &[Value]) -> Value {
        let operands: Values = [pointer].iter().chain(operands).copied().collect();
        self.builder.emit(Op::Spirv(SpirvOp::Inline { opcode: op as u16, literals: 0, set_words: 0 }), ty, &operands)
    }

    fn variable(&self, hit: InstId) -> Value {
        self.pointers[&self.variables.of(hit)]
    }

    /// A pointer to a hit object of the old body. One that has no variable is recorded in `spare`.
    fn pointer(&mut self, hit: Value, spare: Value) -> Value {
        let body = self.copier.source;
        match hit.as_inst() {
            Some(id) if !is_recordable(body, hit) => return self.variable(id),
            Some(id) if body[id].op == Op::HitObject(HitOp::Miss) => {
                self.instruction(Sp::HitObjectRecordMissEXT, Type::VOID, spare, &self.copier.operands(id))
            }
            _ => self.instruction(Sp::HitObjectRecordEmptyEXT, Type::VOID, spare, &[]),
        };
        spare
    }

    /// Sees that a hit object lies in the variable of the one that it becomes.
    fn pass(&mut self, hit: Value, receiver: InstId) -> Value {
        self.pointer(hit, self.variable(receiver))
    }

    fn choose(&mut self, condition: Value, mut arm: impl FnMut(&mut Self, bool)) {
        let region = self.builder.open_if(condition, FlowHint::None);
        arm(self, true);
        self.builder.exit(region, &[]);
        self.builder.otherwise();
        arm(self, false);
        self.builder.exit(region, &[]);
        self.builder.close();
    }

    /// `condition ? read() : otherwise`.
    fn guard(&mut self, condition: Value, read: impl FnOnce(&mut Self) -> Value, otherwise: Value) -> Value {
        let region = self.builder.open_if(condition, FlowHint::Branch);
        let value = read(self);
        self.builder.exit(region, &[value]);
        self.builder.otherwise();
        self.builder.exit(region, &[otherwise]);
        self.builder.close()[0]
    }

    fn is_hit(&mut self, pointer: Value) -> Value {
        self.instruction(Sp::HitObjectIsHitEXT, Type::BOOL, pointer, &[])
    }

    fn is_hit_or_miss(&mut self, pointer: Value) -> Value {
        let is_empty = self.instruction(Sp::HitObjectIsEmptyEXT, Type::BOOL, pointer, &[]);
        self.builder.not(is_empty)
    }

    fn operation(&mut self, id: InstId, op: HitOp, operands: &[Value]) -> Value {
        let (ty, first) = (self.copier.source[id].ty, self.copier.source.operands(id).first().copied());
        let (pointer, rest) = match (op, first) {
            (HitOp::Nop | HitOp::Miss | HitOp::FromQuery, _) | (_, None) => return Value::ABSENT,
            (HitOp::Trace, _) => (self.variable(id), operands),
            (HitOp::WithTableIndex, Some(hit)) => (self.pass(hit, id), &operands[1..]),
            (_, Some(hit)) => (self.pointer(hit, self.scratch), &operands[1..]),
        };
        // The code generator puts payloads and attributes in their storage classes.
        let keep = |this: &mut Self| {
            let operands: Values = [pointer].iter().chain(rest).copied().collect();
            this.builder.emit(Op::HitObject(op), Type::VOID, &operands)
        };
        match op {
            HitOp::Nop | HitOp::Miss | HitOp::FromQuery => {}
            HitOp::Trace | HitOp::Invoke => _ = keep(self),
            HitOp::Attributes => {
                let is_hit = self.is_hit(pointer);
                self.choose(is_hit, |this, truth| if truth { _ = keep(this) } else { this.clear(rest[0]) });
            }
            HitOp::Reorder => {
                let hint = if self.builder.context.as_index(rest[1]) == Some(0) { &[] } else { rest };
                self.instruction(Sp::ReorderThreadWithHitObjectEXT, Type::VOID, pointer, hint);
            }
            HitOp::WithTableIndex => {
                let (has_record, set) =
                    (self.is_hit_or_miss(pointer), Sp::HitObjectSetShaderBindingTableRecordIndexEXT);
                self.choose(has_record, |this, truth| {
                    _ = truth.then(|| this.instruction(set, Type::VOID, pointer, rest))
                });
            }
            HitOp::IsHit => return self.is_hit(pointer),
            HitOp::IsMiss => return self.instruction(Sp::HitObjectIsMissEXT, ty, pointer, &[]),
            HitOp::IsNop => return self.instruction(Sp::HitObjectIsEmptyEXT, ty, pointer, &[]),
            HitOp::Value(value) => return self.ray_value(value, ty, pointer),
            HitOp::TableIndex => return self.of_any_ray(Sp::HitObjectGetShaderBindingTableRecordIndexEXT, ty, pointer),
            HitOp::RootConstant => {
                let (has_record, zero) = (self.is_hit_or_miss(pointer), self.builder.context.uint(0));
                return self.guard(has_record, |this| this.root_constant(pointer, rest[0]), zero);
            }
        }
        Value::ABSENT
    }

    /// Stores zero, a leaf at a time.
    fn clear(&mut self, pointer: Value) {
        let ty = self.builder.pointee(pointer);
        if ty.is_numeric() && !ty.is_matrix() {
            let zero = self.builder.context.zero(ty);
            return self.builder.store(pointer, zero);
        }
        for index in 0..self.builder.context.types.count(ty).unwrap_or(0) {
            let part = self.builder.field(pointer, index);
            self.clear(part);
        }
    }

    fn root_constant(&mut self, pointer: Value, offset: Value) -> Value {
        let record =
            self.instruction(Sp::HitObjectGetShaderRecordBufferHandleEXT, Type::vector(Scalar::U32, 2), pointer, &[]);
        let record = super::numeric::reinterpret(&mut self.builder, record, Type::U64);
        let offset = self.builder.convert(offset, Scalar::U64);
        let (address, ty) = (self.builder.add(record, offset), self.builder.context.types.pointer(Type::U32));
        let constant = self.builder.emit(Op::Spirv(SpirvOp::BufferAddress { alignment: 4 }), ty, &[address]);
        self.builder.load(constant)
    }

    /// What a hit or a miss has, and is zero in an empty hit object.
    fn of_any_ray(&mut self, op: Sp, ty: Type, pointer: Value) -> Value {
        let (has_ray, zero) = (self.is_hit_or_miss(pointer), self.builder.context.zero(ty));
        self.guard(has_ray, |this| this.instruction(op, ty, pointer, &[]), zero)
    }

    fn ray_value(&mut self, value: RayValue, ty: Type, pointer: Value) -> Value {
        use RayValue::*;
        let zero = self.builder.context.zero(ty);
        let (op, otherwise) = match value {
            Flags => return self.of_any_ray(Sp::HitObjectGetRayFlagsEXT, ty, pointer),
            TMin => return self.of_any_ray(Sp::HitObjectGetRayTMinEXT, ty, pointer),
            T => return self.of_any_ray(Sp::HitObjectGetRayTMaxEXT, ty, pointer),
            WorldOrigin => return self.of_any_ray(Sp::HitObjectGetWorldRayOriginEXT, ty, pointer),
            WorldDirection => return self.of_any_ray(Sp::HitObjectGetWorldRayDirectionEXT, ty, pointer),
            ObjectOrigin => (Sp::HitObjectGetObjectRayOriginEXT, self.ray_value(WorldOrigin, ty, pointer)),
            ObjectDirection => (Sp::HitObjectGetObjectRayDirectionEXT, self.ray_value(WorldDirection, ty, pointer)),
            ObjectToWorld => return self.transform(Sp::HitObjectGetObjectToWorldEXT, ty, pointer),
            WorldToObject => return self.transform(Sp::HitObjectGetWorldToObjectEXT, ty, pointer),
            InstanceIndex => (Sp::HitObjectGetInstanceIdEXT, zero),
            InstanceId => (Sp::HitObjectGetInstanceCustomIndexEXT, zero),
            GeometryIndex => (Sp::HitObjectGetGeometryIndexEXT, zero),
            PrimitiveIndex => (Sp::HitObjectGetPrimitiveIndexEXT, zero),
            HitKind => (Sp::HitObjectGetHitKindEXT, zero),
            _ => unreachable!("a hit object has no method for {value:?}"),
        };
        let is_hit = self.is_hit(pointer);
        self.guard(is_hit, |this| this.instruction(op, ty, pointer, &[]), otherwise)
    }

    /// Vulkan's is the transpose of HLSL's. Where nothing was hit, it is the identity.
    fn transform(&mut self, op: Sp, ty: Type, pointer: Value) -> Value {
        let identity = self.builder.build(ty, |builder, row| {
            let lanes = builder.context.types.element(ty, row);
            builder.build(lanes, |builder, column| builder.context.number(Type::F32, f64::from(row == column)))
        });
        let read = |this: &mut Self| {
            let transposed = this.instruction(op, Type::matrix(Scalar::F32, ty.lanes(), ty.rows()), pointer, &[]);
            this.builder.emit(Op::Transpose, ty, &[transposed])
        };
        let is_hit = self.is_hit(pointer);
        self.guard(is_hit, read, identity)
    }
}
