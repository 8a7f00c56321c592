//! Warns of the indices that have turned out to be constants outside a variable. Such a read is undefined, and such a
//! store is dropped.

use hilsa_base::Diagnostics;
use hilsa_ir::{Body, Context, GlobalKind, Op, Root};

/// The body must have been swept, so that an index which nothing uses draws no warning.
pub(super) fn report(context: &Context, body: &Body, diagnostics: &mut Diagnostics) {
    let is_variable = |root| match root {
        Root::Local(_) => true,
        Root::Global(global) => matches!(
            context.globals[global].kind,
            GlobalKind::Static(_) | GlobalKind::Constant(_) | GlobalKind::GroupShared
        ),
        Root::Element { .. } | Root::Other(_) => false,
    };
    let accesses = body.ids().filter(|&id| body[id].op == Op::Access && body.is_out_of_range(context, id));
    let mut outside: Vec<_> = accesses.filter(|&id| is_variable(body.root(context, id.into()))).collect();
    outside.sort_by_key(|&id| body[id].span);
    outside.dedup_by_key(|&mut id| body[id].span);
    for id in outside {
        if let Some((scalar, bits)) = context.as_scalar(body.operands(id)[1]) {
            let message = format!("this index is {} here, which is out of bounds", scalar.extend(bits));
            diagnostics.warning("array-bounds", body[id].span, message);
        }
    }
}
