//! What must be known about a body before its first instruction is written.

use std::ops::RangeInclusive;

use cranelift_entity::EntityRef;
use hilsa_base::Stage;
use hilsa_ir::{Body, Context, Effect, HitOp, InstId, Op, RegionKind, ResourceAccess, Root, Type, Value};
use rustc_hash::FxHashSet;
use spirv::StorageClass;

use crate::module::Emitter;

#[derive(Clone, Copy, Default)]
struct Facts {
    /// How many uses need the value itself, and cannot absorb its definition.
    unabsorbed_uses: u8,
    is_non_uniform: bool,
    /// Whether an `Op::Status` asks about this read.
    has_status: bool,
}

pub struct Analysis {
    /// Indexed by instruction.
    facts: Vec<Facts>,
    /// Each pointer that is passed to another shader, with its type and the storage class that it needs.
    payloads: Vec<(Value, Type, StorageClass)>,
    /// The outermost instructions and regions that hold all accesses to rasterizer-ordered resources.
    pub interlock: Option<RangeInclusive<InstId>>,
}

impl Analysis {
    pub fn of(module: &mut Emitter, body: &Body) -> Analysis {
        let context = module.context;
        let mut analysis =
            Analysis { facts: vec![Facts::default(); body.len()], payloads: Vec::new(), interlock: None };
        let (mut has_non_uniform, mut has_ordered) = (false, false);
        for (id, inst) in body.insts() {
            let absorbs = matches!(inst.op, Op::Construct | Op::Mul | Op::Select);
            for operand in body.operands(id).iter().filter_map(|operand| operand.as_inst()) {
                let facts = &mut analysis.facts[operand.index()];
                facts.unabsorbed_uses = facts.unabsorbed_uses.saturating_add((!absorbs).into());
                facts.has_status |= inst.op == Op::Status;
            }
            let last = || *body.operands(id).last().expect("there is a payload");
            let payload = |class| (last(), body.ty(context, last()), class);
            match inst.op {
                Op::NonUniform => has_non_uniform = true,
                Op::Load | Op::HeapHandle(..) if !inst.ty.is_numeric() => has_ordered |= is_ordered(context, inst.ty),
                Op::TraceRay | Op::HitObject(HitOp::Trace | HitOp::Invoke) => {
                    analysis.payloads.push(payload(StorageClass::RayPayloadKHR))
                }
                Op::CallShader => analysis.payloads.push(payload(StorageClass::CallableDataKHR)),
                Op::DispatchMesh if !module.dialect.nvidia_meshes && body.is_group_shared(context, last()) => {
                    context.as_global(last()).into_iter().for_each(|global| module.share_with_meshes(global));
                }
                _ => {}
            }
        }
        // The second round propagates the values that a loop carries back to its header.
        let mut variables = FxHashSet::default();
        for _ in (0..2).filter(|_| has_non_uniform) {
            analysis.spread_non_uniform(context, body, &mut variables);
        }
        if has_ordered && module.stage == Stage::Pixel {
            analysis.interlock = interlock(context, body);
            module.require_interlock();
        }
        analysis
    }

    /// `variables` collects the variables in which a non-uniform value has been stored.
    fn spread_non_uniform(&mut self, context: &Context, body: &Body, variables: &mut FxHashSet<Root>) {
        for (id, inst) in body.insts() {
            match (inst.op, body.operands(id)) {
                (Op::NonUniform, _) => self.facts[id.index()].is_non_uniform = true,
                (Op::Load, &[pointer]) => {
                    self.facts[id.index()].is_non_uniform |= variables.contains(&body.root(context, pointer));
                }
                (Op::Store, &[pointer, value]) if self.is_non_uniform(value) => {
                    variables.insert(body.root(context, pointer));
                }
                _ => {}
            }
            for (index, &operand) in (0..).zip(body.operands(id)) {
                let receiver = match inst.op {
                    _ if !self.is_non_uniform(operand) => None,
                    Op::Exit(region) => Some(body.result(region, index)),
                    Op::Open(region) | Op::Repeat(region) if body[region].kind == RegionKind::Loop => {
                        Some(body.parameter(region, index))
                    }
                    op => (op.effect() != Effect::Convergent).then_some(id),
                };
                receiver.into_iter().for_each(|receiver| self.facts[receiver.index()].is_non_uniform = true);
            }
        }
    }

    pub fn has_many_uses(&self, id: InstId) -> bool {
        self.facts[id.index()].unabsorbed_uses > 1
    }

    /// Whether it is computed from a `NonUniformResourceIndex`.
    pub fn is_non_uniform(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|id| self.facts[id.index()].is_non_uniform)
    }

    /// The storage class of a local variable that can itself be the outgoing payload, with no copy, because no other
    /// payload has its type.
    pub fn payload_class(&self, body: &Body, variable: Value) -> Option<StorageClass> {
        let is_local = || body.variable(variable).map(Value::from) == Some(variable);
        let own = self.payloads.iter().find(|payload| payload.0 == variable && is_local())?;
        self.payloads.iter().all(|other| other.1 != own.1 || other == own).then_some(own.2)
    }

    pub fn has_status(&self, id: InstId) -> bool {
        self.facts[id.index()].has_status
    }
}

fn is_ordered(context: &Context, handle: Type) -> bool {
    context.types.resource(handle).is_some_and(|resource| resource.kind.access == ResourceAccess::RasterizerOrdered)
}

/// An interlock is entered once, so it can neither begin nor end inside a region.
fn interlock(context: &Context, body: &Body) -> Option<RangeInclusive<InstId>> {
    let names_ordered = |&operand: &Value| {
        let handle = if let Root::Element { handle, .. } = body.root(context, operand) { handle } else { operand };
        is_ordered(context, body.ty(context, handle))
    };
    let (mut outermost, mut found) = (InstId::new(0)..=InstId::new(0), None);
    for (id, inst) in body.insts() {
        if id.index() == 0 || id > *outermost.end() {
            outermost = id..=if let Op::Open(region) = inst.op { body[region].end } else { id };
        }
        if inst.op.effect() != Effect::Pure && body.operands(id).iter().any(names_ordered) {
            found = Some(*found.as_ref().unwrap_or(&outermost).start()..=*outermost.end());
        }
    }
    found
}
