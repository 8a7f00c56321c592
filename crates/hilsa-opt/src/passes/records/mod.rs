//! The passes that edit debug records alone. None changes the code, or has work in a body without records.

pub(super) mod choose;
pub(super) mod settle;
pub(super) mod trace;

use hilsa_ir::debug::{Binding, Location};
use hilsa_ir::{Body, Builder, InstId};

/// For a pass that is about to visit `id`, and whose [`rewrite`](crate::rewrite::rewrite) has just copied the records
/// before that. `replace` may write others in the place of a binding of the source, and says whether it did.
pub(super) fn rebind(
    builder: &mut Builder,
    source: &Body,
    id: InstId,
    mut replace: impl FnMut(&mut Builder, Location, &Binding) -> bool,
) {
    let originals = source.records_before(id);
    if originals.is_empty() || !builder.is_reachable() {
        return;
    }
    for (original, copy) in originals.iter().zip(builder.take_back_records(originals.len())) {
        if !original.binding().is_some_and(|binding| replace(builder, original.location, binding)) {
            builder.record(copy.location, copy.event);
        }
    }
}
