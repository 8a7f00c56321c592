//! Drops the stores to groupshared memory and statics that nothing reads, so that what fed them becomes dead code.

use cranelift_entity::EntitySet;
use hilsa_base::target::CodeRules;
use hilsa_ir::{Body, Context, Folding, GlobalId, GlobalKind, InstId, Op, Root, Value};

use crate::rewrite::{Concerns, rewrite_where};

/// The body must be the only one in its module. Where the rules keep what feeds a store, only those of constants go.
pub(super) fn run(context: &mut Context, body: &Body, rules: CodeRules) -> Option<Body> {
    let is_private = |kind: &GlobalKind| matches!(kind, GlobalKind::GroupShared | GlobalKind::Static(_));
    let global_of = |context: &Context, pointer: Value| match body.root(context, pointer) {
        Root::Global(global) if is_private(&context.globals[global].kind) => Some(global),
        _ => None,
    };
    let may_go = |id: InstId| {
        body[id].op == Op::Store && (rules.removes_unread_stores || body.operands(id).iter().all(|it| it.is_constant()))
    };
    let stores = body.ids().filter(|&id| may_go(id));
    let mut unread = EntitySet::<GlobalId>::new();
    unread.extend(stores.filter_map(|id| global_of(context, body.operands(id)[0])));
    unread.iter().next()?;
    for (id, _) in body.insts().filter(|(_, inst)| !inst.op.is_lanewise() && !matches!(inst.op, Op::Store | Op::Access))
    {
        for global in body.operands(id).iter().filter_map(|&operand| global_of(context, operand)) {
            unread.remove(global);
        }
    }
    unread.iter().next()?;
    Some(rewrite_where(
        context,
        body,
        Folding::Fast,
        &Concerns::matching(body, |_, inst| inst.op == Op::Store),
        |copier, builder, id| {
            let target = may_go(id).then(|| global_of(builder.context, body.operands(id)[0]));
            if !target.flatten().is_some_and(|global| unread.contains(global)) {
                copier.copy(builder, id);
            }
        },
    ))
}
