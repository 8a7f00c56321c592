//! The loop with which most passes copy one body into another.

use hilsa_ir::{Body, Builder, Context, Copier, Folding, Inst, InstId, Op, Value};

/// How many instructions to expect of a copy that changes little. To outgrow that costs a copy of them all.
pub(crate) fn room_for(body: &Body) -> usize {
    body.len() + body.len() / 4
}

/// The instructions that a pass may treat specially. Most passes change little of a long body, and need not look into
/// a region that holds none.
pub(crate) enum Concerns {
    All,
    /// In order.
    Only(Vec<InstId>),
}

impl Concerns {
    pub fn matching(body: &Body, test: impl Fn(InstId, &Inst) -> bool) -> Concerns {
        match body.region_count() {
            0 => Concerns::All,
            _ => Concerns::Only(body.insts().filter(|&(id, inst)| test(id, inst)).map(|(id, _)| id).collect()),
        }
    }

    /// The variables and accesses that pass the test, and the loads and stores whose pointers do.
    pub fn naming(body: &Body, test: impl Fn(Value) -> bool) -> Concerns {
        Concerns::matching(body, |id, inst| match inst.op {
            Op::Variable | Op::Access => test(id.into()),
            Op::Load | Op::Store => test(body.operands_of(inst)[0]),
            _ => false,
        })
    }

    /// If `id` opens a region that is of no concern and can be copied whole, copies it and gives its last instruction.
    #[inline]
    pub fn pass_over(&self, copier: &mut Copier, builder: &mut Builder, id: InstId) -> Option<InstId> {
        let (Op::Open(region), Concerns::Only(ids)) = (copier.source[id].op, self) else { return None };
        let after = copier.source.after(region);
        let is_untouched = ids.get(ids.partition_point(|&it| it < id)).is_none_or(|&next| next >= after);
        // Only a pass that sees every record can keep every variable in a debugger's sight.
        (is_untouched && !builder.context.debug.keeps_variables && copier.splice(builder, region))
            .then(|| after.previous())
    }
}

/// Makes a new body by calling `visit` for each instruction that stays reachable, and for the brackets around those.
pub(crate) fn rewrite<'a>(
    context: &mut Context,
    body: &'a Body,
    mode: Folding,
    visit: impl FnMut(&mut Copier<'a>, &mut Builder, InstId),
) -> Body {
    rewrite_where(context, body, mode, &Concerns::All, visit)
}

/// As [`rewrite`], but `visit` need not be called in a region that holds none of the `concerns`.
pub(crate) fn rewrite_where<'a>(
    context: &mut Context,
    body: &'a Body,
    mode: Folding,
    concerns: &Concerns,
    mut visit: impl FnMut(&mut Copier<'a>, &mut Builder, InstId),
) -> Body {
    rewrite_in_steps(context, body, mode, |copier, builder, id| {
        concerns.pass_over(copier, builder, id).unwrap_or_else(|| {
            visit(copier, builder, id);
            id
        })
    })
}

/// As [`rewrite`], but a `step` may take several instructions, and gives the last of them.
pub(crate) fn rewrite_in_steps<'a>(
    context: &mut Context,
    body: &'a Body,
    mode: Folding,
    mut step: impl FnMut(&mut Copier<'a>, &mut Builder, InstId) -> InstId,
) -> Body {
    let mut builder = Builder::with_capacity(context, mode, room_for(body));
    let mut copier = Copier::new(body);
    let mut id = InstId::from_u32(0);
    while id != body.next_id() {
        copier.copy_records(&mut builder, id);
        let last = step(&mut copier, &mut builder, id);
        id = copier.next(&builder, last);
    }
    builder.finish()
}
