//! Traces every handle to one resource, since neither target can choose between handles as it runs.
//!
//! ```text
//! a = load (access textures, i)
//! b = load (access textures, j)      =>      h = load (access textures, (select c, i, j))
//! h = select c, a, b
//! ```
//!
//! A choice among separate resources becomes a branch at each use.

mod origins;
mod uses;

use hilsa_base::target::CodeRules;
use hilsa_base::{Diagnostics, error};
use hilsa_ir::{Body, Context, Folding, InstId, Op, Root, Type, TypeKind, Types, Value};
use rustc_hash::FxHashSet;

use self::origins::{Choice, Choices, MOST_ORIGINS, Origin, options};
use crate::analysis::{Flow, Uniformity, Variation};
use crate::pieces;
use crate::rewrite::rewrite;

/// Whether a value of this type must be traced to its origin at compile time.
pub(super) fn is_opaque(types: &Types, ty: Type, rules: CodeRules) -> bool {
    !ty.is_numeric()
        && match types.kind(ty) {
            TypeKind::Resource(_) => true,
            TypeKind::RayQuery(_) => rules.ray_queries_are_opaque,
            _ => false,
        }
}

/// Whether values from several paths meet here. A select counts, since it too chooses at run time.
fn is_phi(op: Op) -> bool {
    matches!(op, Op::Select | Op::Result(_) | Op::Parameter(_))
}

pub(super) fn run(context: &mut Context, body: &Body, rules: CodeRules, diagnostics: &mut Diagnostics) -> Option<Body> {
    let is_handle = |ty| is_opaque(&context.types, ty, rules);
    let mut phis = Vec::new();
    for (id, inst) in body.insts().filter(|(_, inst)| !inst.op.is_lanewise() || !inst.ty.is_numeric()) {
        let is_unset = |&operand: &Value| {
            operand.is_constant() && context.is_undefined(operand) && is_handle(body.ty(context, operand))
        };
        let mut report = |error| _ = context.debug.error(diagnostics, inst.location(), error);
        if is_phi(inst.op) {
            phis.extend(is_handle(inst.ty).then_some(id));
        } else if inst.op == Op::Load && is_handle(inst.ty) && Origin::of(context, body, id).is_none() {
            report(error::untraceable_resource());
        } else if inst.op == Op::Store
            && is_handle(body.ty(context, body.operands(id)[1]))
            && !is_through_parameter(context, body, id)
        {
            report(error::resource_in_memory());
        } else if !matches!(inst.op, Op::Open(_) | Op::Exit(_) | Op::Repeat(_))
            && body.operands(id).iter().any(is_unset)
        {
            report(error::unassigned_resource());
        }
    }
    if phis.is_empty() || diagnostics.check().is_err() {
        return None;
    }
    let flow = Flow::new(body);
    let uniformity = Uniformity::new(context, body, &flow, None, Variation::PerLane);
    let choices = match Choices::new(context, body, &flow, &phis, &uniformity) {
        Ok(choices) => choices,
        Err(phi) => {
            let choice = body[place_of_choice(body, phi)].location();
            context.debug.error(diagnostics, choice, error::unresolvable_resource_choice(MOST_ORIGINS));
            return None;
        }
    };
    let is_dynamic = choices.0.values().any(Choice::is_dynamic);
    if is_dynamic {
        report(context, body, &flow, &choices, uses::refused(context, body, &flow, &choices, rules), diagnostics);
        diagnostics.check().ok()?;
    }
    Some(rewrite(context, body, Folding::Exact, |copier, builder, id| {
        let inst = &body[id];
        let used = if is_dynamic && uses::is_use(inst.op) { body.operands(id) } else { &[] };
        let chosen = used.iter().filter_map(|&operand| choices.dynamic(builder.context, body, operand));
        match chosen.map(|phi| choices.0[&phi].is_non_uniform).max() {
            Some(is_non_uniform) => {
                copier.locate(builder, id);
                copier.replace(id, uses::emit(builder, inst.op, inst.ty, &copier.operands(id), is_non_uniform));
            }
            None if inst.op == Op::Select && !choices.0.contains_key(&id) => copier.copy(builder, id),
            None => pieces::copy(copier, builder, id, &choices),
        }
    }))
}

/// Reports every choice that leads to a refused use, but not the regions that only carry one out of themselves.
fn report(
    context: &Context,
    body: &Body,
    flow: &Flow,
    choices: &Choices,
    mut pending: Vec<(InstId, InstId)>,
    diagnostics: &mut Diagnostics,
) {
    let (mut seen, mut faults) = (FxHashSet::default(), Vec::new());
    pending.reverse();
    while let Some((user, phi)) = pending.pop() {
        if seen.insert(phi) {
            let earlier = || options(body, flow, phi).filter_map(|id| choices.dynamic(context, body, id.into()));
            let (place, origins) = (place_of_choice(body, phi), choices.0[&phi].origins.len());
            // A loop's own parameters are inside it too, and come before its results.
            let is_inside = |inner| (place_of_choice(body, inner), phi) > (place, inner);
            let is_made_inside = |inner| is_inside(inner) && choices.0[&inner].origins.len() == origins;
            if origins == 1 || !earlier().any(is_made_inside) {
                faults.push((body[place].span, phi, user));
            }
            pending.extend(earlier().map(|earlier| (user, earlier)));
        }
    }
    faults.sort_unstable();
    faults.dedup_by_key(|fault| fault.0);
    for (_, phi, user) in faults {
        let error = match choices.0[&phi].origins.len() {
            1 => error::resource_unassigned_on_some_path(),
            _ => error::resource_chosen_at_run_time(),
        };
        context.debug.error(diagnostics, body[place_of_choice(body, phi)].location(), error);
        diagnostics.note(body[user].span, "the resource is used here");
    }
}

fn place_of_choice(body: &Body, phi: InstId) -> InstId {
    body.owner(phi).map_or(phi, |(region, _)| body[region].start)
}

fn is_through_parameter(context: &Context, body: &Body, store: InstId) -> bool {
    matches!(body.root(context, body.operands(store)[0]), Root::Other(_))
}
