//! Vulkan's vectors have at most four lanes, so a long vector is computed, loaded and stored lane by lane. Where it
//! must be one value, as in memory or as a function's result, it is declared as an array.

use hilsa_ir::expand::expand;
use hilsa_ir::{Body, Builder, Context, Copier, Folding, Module, Op, Type, Value};

pub fn split(module: &mut Module) {
    for function in module.live_functions() {
        let body = &mut module.functions[function].body;
        *body = expand_whole_operations(&mut module.context, body);
    }
    hilsa_opt::scalarize_long_vectors(module);
}

fn expand_whole_operations(context: &mut Context, body: &Body) -> Body {
    let (mut builder, mut copier) = (Builder::with_capacity(context, Folding::Fast, body.len()), Copier::new(body));
    for id in body.ids() {
        copier.copy_records(&mut builder, id);
        let operands = copier.operands(id);
        copier.locate(&mut builder, id);
        match rewrite(&mut builder, body[id].op, body[id].ty, &operands) {
            Some(value) => copier.replace(id, value),
            None => copier.copy_with(&mut builder, id, &operands),
        }
    }
    builder.finish()
}

/// `None` for what is lane-wise, or has no long vector.
fn rewrite(builder: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    match (op, operands) {
        (Op::Load, &[pointer]) if ty.is_long_vector() => Some(builder.build(ty, |builder, index| {
            let lane = builder.field(pointer, index);
            builder.load(lane)
        })),
        (Op::Store, &[pointer, vector]) if builder.ty(vector).is_long_vector() => {
            for (index, value) in (0..).zip(builder.parts(vector)) {
                let lane = builder.field(pointer, index);
                builder.store(lane, value);
            }
            Some(Value::ABSENT)
        }
        (_, &[first, ..]) if builder.ty(first).is_long_vector() && !op.is_lanewise() => {
            expand(builder, op, ty, operands)
        }
        _ => None,
    }
}
