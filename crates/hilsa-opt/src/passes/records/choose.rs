//! Chooses the records that a GPU's debugger can use, once the calls are inlined.
//!
//! ```text
//! debug statement
//! debug huge = p            =>      debug counter = @counter
//! store @counter, 1                 store @counter, 1
//! ```
//!
//! A static that stays a global is bound in each function that names it. Only code that is to be stepped through keeps
//! its statements, and is given the statics that are constants.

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
    let is_shown = |value| context.as_global(value).map_or(debug.keeps_variables, is_named_static);
    let statics = debug.statics.iter().filter(|&&(_, value)| is_shown(value));
    let statics = statics.map(|&(variable, value)| Record {
        before: InstId::from_u32(0),
        location: debug.variables[variable].location,
        event: Event::Binding(Binding::new(variable, value)),
    });
    let mut sizes = Sizes::default();
    let is_of_use = |record: &Record| match &record.event {
        Event::Statement => debug.keeps_variables,
        Event::Binding(binding) if debug.variables[binding.variable].name.is_empty() => false,
        Event::Binding(binding) => sizes.of(&context.types, debug.type_of(binding.variable)) <= MOST_LEAVES,
    };
    let records = statics.chain(body.take_records()).filter(is_of_use).collect();
    body.set_records(records);
}
