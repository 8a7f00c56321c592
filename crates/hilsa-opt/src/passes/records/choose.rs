//! Chooses the records that a GPU's debugger can use, once the calls are inlined.
//!
//! ```text
//! debug statement
//! debug huge = p            =>      debug counter = @counter
//! store @counter, 1                 store @counter, 1
//! ```
//!
//! Statements stay only in code that is to be stepped through, and a static that stays a global is bound in each
//! function that names it.

use cranelift_entity::EntitySet;
use hilsa_ir::debug::{Binding, Event, Record};
use hilsa_ir::{Body, Context, GlobalId, GlobalKind, InstId};

use crate::analysis::Sizes;

/// A variable with more leaves is not described, since each call that it is passed to would cost a record for each.
const MOST_LEAVES: u32 = 1024;

pub fn run(context: &Context, body: &mut Body) {
    if body.records().is_empty() {
        return;
    }
    let (debug, mut named) = (&context.debug, EntitySet::<GlobalId>::new());
    named.extend(body.named_globals(context));
    let is_named_static =
        |global| named.contains(global) && matches!(context.globals[global].kind, GlobalKind::Static(_));
    let statics = debug.statics.iter().filter(|&&(_, address)| context.as_global(address).is_some_and(is_named_static));
    let statics = statics.map(|&(variable, address)| Record {
        before: InstId::from_u32(0),
        location: debug.variables[variable].location,
        event: Event::Binding(Binding::new(variable, address)),
    });
    let mut sizes = Sizes::default();
    let is_of_use = |record: &Record| match &record.event {
        Event::Statement => debug.keeps_variables,
        Event::Binding(binding) => sizes.of(&context.types, debug.type_of(binding.variable)) <= MOST_LEAVES,
    };
    let records = statics.chain(body.take_records()).filter(is_of_use).collect();
    body.set_records(records);
}
