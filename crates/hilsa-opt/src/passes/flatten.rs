//! Takes arrays, structs and the matrices that SPIR-V lacks apart, wherever they are still values. Also points each
//! `Interpolate` at the input whose value it was given.
//!
//! ```text
//! s = load p                 a = load (access p, 0)
//! store q, s         =>      b = load (access p, 1)
//!                            store (access q, 0), a
//!                            store (access q, 1), b
//! ```

use cranelift_entity::EntitySet;
use hilsa_base::target::CodeRules;
use hilsa_base::{Diagnostics, Error, error};
use hilsa_ir::{Body, Builder, Context, Folding, GlobalKind, InstId, InterpolateAt, Op, RegionId, ResourceShape};
use hilsa_ir::{Root, Scalar, Type, Types, Value, Values};
use rustc_hash::FxHashMap;

use super::SIZE_LIMIT;
use crate::analysis::{Sizes, is_aggregate};
use crate::pieces::{self, Leaves};
use crate::rewrite::{Concerns, rewrite_where};

fn is_leaf(ty: Type) -> bool {
    ty.is_numeric() && (!ty.is_matrix() || ty.is_native_matrix())
}

fn is_composite(types: &Types, ty: Type) -> bool {
    !is_leaf(ty) && (ty.is_matrix() || is_aggregate(types, ty))
}

pub(super) fn run(context: &mut Context, body: &Body, rules: CodeRules, diagnostics: &mut Diagnostics) -> Option<Body> {
    let work = Work::find(context, body, diagnostics)?;
    let mut mover = Mover { rules, words: FxHashMap::default() };
    Some(rewrite_where(context, body, Folding::Exact, &work.concerns, |copier, builder, id| {
        if !work.includes(&builder.context.types, body, id) {
            return copier.copy(builder, id);
        }
        copier.locate(builder, id);
        match (body[id].op, body.operands(id)) {
            (Op::Load, &[pointer]) => copier.replace(id, mover.load(builder, copier.value(pointer))),
            (Op::Store, &[pointer, value]) => mover.store(builder, copier.value(pointer), copier.value(value)),
            (Op::Interpolate(at), &[x, place]) => {
                let mut evaluation = Evaluation { at, place: copier.value(place), done: FxHashMap::default() };
                let value = evaluation.rebuild(builder, copier.value(x), 0).unwrap_or_else(|error| {
                    builder.context.debug.error(diagnostics, body[id].location(), error);
                    builder.context.undefined(body[id].ty)
                });
                copier.replace(id, value);
            }
            _ => pieces::copy(copier, builder, id, &Leaves(is_leaf)),
        }
    }))
}

/// Where a body has composites to take apart.
struct Work {
    concerns: Concerns,
    /// The regions that have one as a result or a parameter.
    regions: EntitySet<RegionId>,
}

impl Work {
    /// `None` if there is none, or too much, which is reported.
    fn find(context: &Context, body: &Body, diagnostics: &mut Diagnostics) -> Option<Work> {
        let (mut sizes, mut total, mut has_raw_bools) = (Sizes::default(), 0, false);
        let (mut ids, mut regions) = (Vec::new(), EntitySet::new());
        for (id, inst) in body.insts().filter(|(_, inst)| inst.op == Op::Select || !inst.op.is_lanewise()) {
            let ty = if inst.op == Op::Store { body.ty(context, body.operands(id)[1]) } else { inst.ty };
            has_raw_bools |= inst.op == Op::Element && raw_bools(context, body, id.into()).is_some();
            if is_composite(&context.types, ty) {
                ids.push(id);
                regions.extend(body.owner(id).map(|(region, _)| region));
                total += sizes.of(&context.types, ty) as usize;
                if total > SIZE_LIMIT {
                    context.debug.error(diagnostics, inst.location(), error::copy_too_large(SIZE_LIMIT));
                    return None;
                }
            } else if let Op::Interpolate(_) = inst.op {
                ids.push(id);
            }
        }
        if has_raw_bools {
            return Some(Work { concerns: Concerns::All, regions });
        }
        if !regions.is_empty() {
            ids.extend(body.ids().filter(|&id| matches!(body[id].op, Op::Exit(region) if regions.contains(region))));
            ids.sort_unstable();
        }
        (!ids.is_empty()).then_some(Work { concerns: Concerns::Only(ids), regions })
    }

    fn includes(&self, types: &Types, body: &Body, id: InstId) -> bool {
        match body[id].op {
            Op::Open(region) | Op::End(region) | Op::Exit(region) | Op::Repeat(region) => self.regions.contains(region),
            Op::Result(_) | Op::Parameter(_) => body.owner(id).is_some_and(|(region, _)| self.regions.contains(region)),
            Op::Load | Op::Select => is_composite(types, body[id].ty),
            op => matches!(op, Op::Store | Op::Interpolate(_)),
        }
    }
}

/// Loads and stores composites part by part.
struct Mover {
    rules: CodeRules,
    /// For each `bool` that was loaded from a buffer, the word that it was there. Copying a struct keeps those bits.
    words: FxHashMap<Value, Value>,
}

impl Mover {
    /// A back end may move a matrix in a buffer by its stored vectors, which may be its columns and not its rows.
    fn moves_whole(&self, builder: &Builder, pointer: Value, ty: Type) -> bool {
        !is_composite(&builder.context.types, ty)
            || self.rules.moves_buffer_matrices_whole && ty.is_matrix() && is_in_buffer(builder, pointer)
    }

    fn load(&mut self, builder: &mut Builder, pointer: Value) -> Value {
        let ty = builder.pointee(pointer);
        if self.moves_whole(builder, pointer, ty) {
            return builder.load(pointer);
        }
        builder.build(ty, |builder, index| {
            let Some(words) = as_words(builder, pointer, index) else {
                let part = builder.field(pointer, index);
                return self.load(builder, part);
            };
            let words = builder.load(words);
            let bools = builder.convert(words, Scalar::Bool);
            self.words.insert(bools, words);
            bools
        })
    }

    fn store(&self, builder: &mut Builder, pointer: Value, value: Value) {
        if let Some((buffer, address)) = raw_bools(builder.context, builder.body(), pointer) {
            let words = self.words.get(&value).copied().unwrap_or_else(|| builder.convert(value, Scalar::U32));
            let pointer = builder.element(buffer, address, builder.ty(words));
            return builder.store(pointer, words);
        }
        if self.moves_whole(builder, pointer, builder.ty(value)) {
            return builder.store(pointer, value);
        }
        for (index, part) in (0..).zip(builder.parts(value)) {
            let kept = self.words.get(&part).and_then(|&words| Some((as_words(builder, pointer, index)?, words)));
            let (pointer, part) = kept.unwrap_or_else(|| (builder.field(pointer, index), part));
            self.store(builder, pointer, part);
        }
    }
}

fn is_in_buffer(builder: &Builder, pointer: Value) -> bool {
    matches!(builder.body().root(builder.context, pointer), Root::Element { .. })
}

/// If a part of `whole` is a scalar or vector of `bool`s in a buffer, a pointer to the `uint`s that they are there.
fn as_words(builder: &mut Builder, whole: Value, index: u32) -> Option<Value> {
    let ty = builder.pointee(whole);
    let part = builder.context.types.element(ty, index);
    let is_bools = !ty.is_numeric() && is_leaf(part) && part.scalar() == Scalar::Bool;
    (is_bools && is_in_buffer(builder, whole)).then(|| {
        let (pointer, index) =
            (builder.context.types.pointer(part.with_scalar(Scalar::U32)), builder.context.uint(index));
        builder.emit(Op::Access, pointer, &[whole, index])
    })
}

/// The buffer and address of a pointer to `bool`s in a raw buffer. Only the store of a struct or array makes one.
fn raw_bools(context: &Context, body: &Body, pointer: Value) -> Option<(Value, Value)> {
    let (Op::Element, &[buffer, address]) = body.definition(pointer)? else { return None };
    let pointee = context.types.pointee(body.ty(context, pointer))?;
    let is_raw = context.types.resource(body.ty(context, buffer))?.kind.shape == ResourceShape::RawBuffer;
    (is_raw && pointee.is_numeric() && pointee.scalar() == Scalar::Bool).then_some((buffer, address))
}

/// One `Interpolate`, and what it has made of each value so far.
struct Evaluation {
    at: InterpolateAt,
    place: Value,
    done: FxHashMap<Value, Value>,
}

impl Evaluation {
    const DEEPEST: u32 = 128;

    /// Computes `x` again, with each input that it reads interpolated at `place`.
    fn rebuild(&mut self, builder: &mut Builder, x: Value, depth: u32) -> Result<Value, Error> {
        if let Some(&known) = self.done.get(&x) {
            return Ok(known);
        } else if depth > Self::DEEPEST {
            return Err(error::evaluated_input_too_deep(Self::DEEPEST));
        }
        let ty = builder.ty(x);
        let (op, operands) = builder.definition(x).ok_or_else(error::evaluated_value_is_no_input)?;
        let mut operands = Values::from_slice(operands);
        let evaluated = match op {
            Op::Load
                if let Root::Global(global) = builder.body().root(builder.context, operands[0])
                    && matches!(builder.context.globals[global].kind, GlobalKind::Input(_)) =>
            {
                return Ok(evaluate(builder, self.at, operands[0], self.place));
            }
            Op::Construct => &mut operands[..],
            Op::Select => &mut operands[1..],
            Op::Extract(_) | Op::ExtractAt | Op::Convert | Op::Precise => &mut operands[..1],
            _ => return Err(error::evaluated_value_is_no_input()),
        };
        for operand in evaluated {
            *operand = self.rebuild(builder, *operand, depth + 1)?;
        }
        Ok(*self.done.entry(x).or_insert(builder.emit(op, ty, &operands)))
    }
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
