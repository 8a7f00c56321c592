//! Takes arrays, structs and the matrices that SPIR-V lacks apart, wherever they are still values. Also points each
//! `Interpolate` at the input whose value it was given.
//!
//! ```text
//! s = load p                 a = load (access p, 0)
//! store q, s         =>      b = load (access p, 1)
//!                            store (access q, 0), a
//!                            store (access q, 1), b
//! ```

use hilsa_base::Diagnostics;
use hilsa_base::config::Target;
use hilsa_ir::{Body, Builder, Context, FloatMode, GlobalKind, InterpolateAt, Op, Root, Type, Types, Value, Values};

use super::SIZE_LIMIT;
use super::leaves::{Sizes, is_aggregate};
use crate::pieces::{self, Leaves};
use crate::rewrite::rewrite;

fn is_leaf(ty: Type) -> bool {
    ty.is_numeric() && (!ty.is_matrix() || ty.is_native_matrix())
}

fn is_composite(types: &Types, ty: Type) -> bool {
    !is_leaf(ty) && (ty.is_matrix() || is_aggregate(types, ty))
}

pub(super) fn run(context: &mut Context, body: &Body, target: Target, diagnostics: &mut Diagnostics) -> Option<Body> {
    let (mut sizes, mut total, mut has_work) = (Sizes::default(), 0, false);
    for (id, inst) in body.insts() {
        let ty = if inst.op == Op::Store { body.ty(context, body.operands(id)[1]) } else { inst.ty };
        has_work |= matches!(inst.op, Op::Interpolate(_));
        if is_composite(&context.types, ty) {
            has_work = true;
            total += sizes.of(&context.types, ty) as usize;
            if total > SIZE_LIMIT {
                diagnostics.error(inst.span, format!("this copies more than the limit of {SIZE_LIMIT} values"));
                return None;
            }
        }
    }
    has_work.then(|| {
        rewrite(context, body, FloatMode::Exact, |copier, builder, id| {
            copier.locate(builder, id);
            match (body[id].op, body.operands(id)) {
                (Op::Load, &[pointer]) => copier.replace(id, load(builder, target, copier.value(pointer))),
                (Op::Store, &[pointer, value]) => store(builder, target, copier.value(pointer), copier.value(value)),
                (Op::Interpolate(at), &[x, place]) => {
                    let value = interpolate(builder, at, copier.value(x), copier.value(place)).unwrap_or_else(|| {
                        diagnostics
                            .error(body[id].span, "only an input of the shader, unchanged, can be evaluated here");
                        builder.context.undefined(body[id].ty)
                    });
                    copier.replace(id, value);
                }
                (Op::Select, _) if is_leaf(body[id].ty) => copier.copy(builder, id),
                _ => pieces::copy(copier, builder, id, &Leaves(is_leaf)),
            }
        })
    })
}

/// DXIL moves a matrix in a buffer by its stored vectors, which may be its columns.
fn moves_whole(builder: &Builder, target: Target, pointer: Value, ty: Type) -> bool {
    let is_in_buffer = || matches!(builder.body().root(builder.context, pointer), Root::Element { .. });
    !is_composite(&builder.context.types, ty) || target == Target::Dxil && ty.is_matrix() && is_in_buffer()
}

fn load(builder: &mut Builder, target: Target, pointer: Value) -> Value {
    let ty = builder.pointee(pointer);
    if moves_whole(builder, target, pointer, ty) {
        return builder.load(pointer);
    }
    builder.build(ty, |builder, index| {
        let part = builder.field(pointer, index);
        load(builder, target, part)
    })
}

fn store(builder: &mut Builder, target: Target, pointer: Value, value: Value) {
    if moves_whole(builder, target, pointer, builder.ty(value)) {
        return builder.store(pointer, value);
    }
    for (index, part) in (0..).zip(builder.parts(value)) {
        let pointer = builder.field(pointer, index);
        store(builder, target, pointer, part);
    }
}

/// Builds `x` again, from its inputs as they are at another place.
fn interpolate(builder: &mut Builder, at: InterpolateAt, x: Value, place: Value) -> Option<Value> {
    let ty = builder.ty(x);
    let (op, operands) = builder.definition(x)?;
    let mut operands = Values::from_slice(operands);
    let evaluated = match op {
        Op::Load => {
            let Root::Global(global) = builder.body().root(builder.context, operands[0]) else { return None };
            let is_input = matches!(builder.context.globals[global].kind, GlobalKind::Input(_));
            return is_input.then(|| evaluate(builder, at, operands[0], place));
        }
        Op::Construct => &mut operands[..],
        Op::Select => &mut operands[1..],
        Op::Extract(_) | Op::ExtractAt | Op::Convert | Op::Precise => &mut operands[..1],
        _ => return None,
    };
    for operand in evaluated {
        *operand = interpolate(builder, at, *operand, place)?;
    }
    Some(builder.emit(op, ty, &operands))
}

fn evaluate(builder: &mut Builder, at: InterpolateAt, pointer: Value, place: Value) -> Value {
    let ty = builder.pointee(pointer);
    if !ty.is_matrix() {
        return builder.emit(Op::Interpolate(at), ty, &[pointer, place]);
    }
    builder.build(ty, |builder, row| {
        let row = builder.field(pointer, row);
        evaluate(builder, at, row, place)
    })
}
