//! Keeps debug records true: a variable that was bound to promoted memory is bound to each new value instead.

use hilsa_ir::debug::{Binding, Event, Indices, Location};
use hilsa_ir::{Body, Builder, InstId, Op, RegionKind, Type};
use rustc_hash::FxHashMap;

use super::Promoter;
use super::slots::Place;
use crate::passes::records::rebind;

/// A source variable or a part of one, where it is declared. Its value is that of a slot.
type Part = (Location, Binding);

/// The parts of source variables that each slot holds. There are several once it has been passed as `inout` or `this`.
#[derive(Default)]
pub(super) struct Bindings(FxHashMap<u32, Vec<Part>>);

impl Bindings {
    /// Takes over the records before an instruction that point into slots.
    pub fn before(&mut self, promoter: &Promoter, builder: &mut Builder, source: &Body, id: InstId) {
        rebind(builder, source, id, |builder, location, binding| {
            let (base, indices) = promoter.slots.base(source, binding.value);
            let within = indices.iter().map(|&index| builder.context.as_index(index)).collect();
            match (promoter.slots.place(base), within) {
                (Place::One(slot), Some(within))
                    if lies_within(builder, source.pointee(builder.context, base), &within) =>
                {
                    self.bind(promoter, builder, (location, Binding { within, ..binding.clone() }), slot);
                }
                (Place::Spread(mut slot), _) if indices.is_empty() => {
                    let ty = source.pointee(builder.context, base);
                    self.bind_leaves(promoter, builder, (location, binding.clone()), ty, &mut slot);
                }
                _ => return false,
            }
            true
        });
    }

    /// Records the new values of the slots that an instruction has changed.
    pub fn after(&self, promoter: &mut Promoter, builder: &mut Builder, source: &Body, id: InstId) {
        let changed = match source[id].op {
            Op::Store => {
                let (base, _) = promoter.slots.base(source, source.operands(id)[0]);
                promoter.slots.range(builder.context, source, base).collect()
            }
            Op::Open(region) if source[region].kind != RegionKind::Loop => return,
            Op::Open(region) | Op::Else(region) | Op::Case(region) | Op::End(region) => {
                promoter.slots.written[region].clone()
            }
            _ => return,
        };
        for slot in changed {
            for part in self.0.get(&slot).into_iter().flatten() {
                if builder.context.debug.is_running(part.0.scope, source[id].scope) {
                    record(promoter, builder, part, slot);
                }
            }
        }
    }

    fn bind(&mut self, promoter: &Promoter, builder: &mut Builder, part: Part, slot: u32) {
        record(promoter, builder, &part, slot);
        // A parameter is bound once for each inlined call, and only the latest call can still be running.
        let parts = self.0.entry(slot).or_default();
        parts.retain(|(_, earlier)| earlier.variable != part.1.variable);
        parts.push(part);
    }

    fn bind_leaves(&mut self, promoter: &Promoter, builder: &mut Builder, part: Part, ty: Type, next: &mut u32) {
        if !promoter.slots.sizes.is_spread(&builder.context.types, ty) {
            *next += 1;
            return self.bind(promoter, builder, part, *next - 1);
        }
        for index in 0..builder.context.types.count(ty).unwrap_or(0) {
            let element = builder.context.types.element(ty, index);
            self.bind_leaves(promoter, builder, (part.0, part.1.part(index)), element, next);
        }
    }
}

/// Whether every index names a part.
fn lies_within(builder: &Builder, whole: Type, path: &Indices) -> bool {
    let types = &builder.context.types;
    path.iter().try_fold(whole, |ty, &index| (index < types.count(ty)?).then(|| types.element(ty, index))).is_some()
}

fn record(promoter: &Promoter, builder: &mut Builder, (location, binding): &Part, slot: u32) {
    builder.record(*location, Event::Binding(Binding { value: promoter.current[slot as usize], ..binding.clone() }));
}
