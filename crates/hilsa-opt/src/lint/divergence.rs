//! Warns of barriers and derivatives in divergent control flow, and of divergent resource indices.

use hilsa_base::Warning::{DivergentBarrier, DivergentDerivative, DivergentIndex};
use hilsa_base::{Diagnostics, Stage};
use hilsa_ir::interface::EntryPoint;
use hilsa_ir::{
    BarrierFlags, BarrierSemantics, Body, Context, InstId, Lod, Module, Op, Root, TextureOperands, Value, Values,
};

use crate::analysis::{Flow, PerInst, Uniformity, Variation};

/// The fewest lanes that a wave may have.
const SMALLEST_WAVE: u32 = 4;

/// Looks through the entry points of a module that has been prepared.
pub fn divergence(module: &Module, diagnostics: &mut Diagnostics) {
    for entry in &module.entry_points {
        let (context, body) = (&module.context, &module.functions[entry.function].body);
        let uniformity = Uniformity::new(context, body, &Flow::new(body), Some(entry), Variation::Uniform);
        let mut is_marked = PerInst::new(body, false);
        for (id, inst) in body.insts() {
            let has_mark = |value: &Value| value.as_inst().is_some_and(|id| is_marked[id]);
            let varies = |value| uniformity.of(value) >= Variation::PerQuad;
            if resource_indices(context, body, id).iter().any(|index| varies(*index) && !has_mark(index)) {
                let message = "this index of a resource may differ between lanes, but has no 'NonUniformResourceIndex'";
                diagnostics.warning(DivergentIndex, inst.span, message);
            }
            is_marked[id] = inst.op == Op::NonUniform || body.operands(id).iter().any(has_mark);

            let (name, least, message) = if is_group_barrier(context, body, id) {
                (
                    DivergentBarrier,
                    splits_group(entry),
                    "every thread of the group must reach this barrier, but some may not",
                )
            } else if differentiated(body, id).is_some_and(|value| uniformity.of(value) == Variation::PerLane) {
                (
                    DivergentDerivative,
                    Variation::PerLane,
                    "this takes a derivative, but only some lanes of a quad may reach it",
                )
            } else {
                continue;
            };
            if let Some(branch) = uniformity.divergences(id).branch(least) {
                diagnostics.warning(name, inst.span, message);
                diagnostics.note(body[branch].span, "they may part here");
            }
        }
    }
}

/// The indices by which an instruction takes a handle from an array or a heap.
fn resource_indices(context: &Context, body: &Body, id: InstId) -> Values {
    match body[id].op {
        Op::HeapHandle(..) => body.operands(id).into(),
        Op::Load if context.types.resource(body[id].ty).is_some() => {
            let path = body.path(context, body.operands(id)[0]);
            if matches!(path.root, Root::Global(_)) { path.indices } else { Values::new() }
        }
        _ => Values::new(),
    }
}

fn is_group_barrier(context: &Context, body: &Body, id: InstId) -> bool {
    matches!(body[id].op, Op::Barrier(_) | Op::ScopedBarrier)
        && BarrierFlags::of(context, body, id, Stage::Library)
            .is_ok_and(|flags| flags.semantics.contains(BarrierSemantics::GROUP_SYNC))
}

/// The least variation of a branch at which the threads of a group may diverge.
fn splits_group(entry: &EntryPoint) -> Variation {
    let wave = entry.wave_size.map_or(SMALLEST_WAVE, |size| size.min);
    let is_one_wave = entry.threads.is_some_and(|threads| threads.iter().product::<u32>() <= wave);
    if is_one_wave { Variation::PerQuad } else { Variation::PerWave }
}

/// The value whose differences across the quad an instruction needs.
fn differentiated(body: &Body, id: InstId) -> Option<Value> {
    match body[id].op {
        Op::Derivative(..) => Some(body.operands(id)[0]),
        Op::Sample(Lod::Implicit | Lod::Bias) | Op::WriteFeedback(Lod::Implicit | Lod::Bias) | Op::QueryLod(_) => {
            Some(TextureOperands::from_slice(body.operands(id)).coordinate)
        }
        _ => None,
    }
}
