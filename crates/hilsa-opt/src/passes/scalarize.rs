//! Splits vector arithmetic into scalars, in the lengths of vector that a target lacks.
//!
//! ```text
//! c = add a, b        =>      x = add (extract a, 0), (extract b, 0)
//!                             y = add (extract a, 1), (extract b, 1)
//!                             c = construct x, y
//! ```
//!
//! Only a user that needs `c` whole gets the `construct`.

use hilsa_ir::debug::{Binding, Event, Indices, Record};
use hilsa_ir::{Body, Builder, Context, Copier, Folding, InstId, Op, Shape, Type, Value};

use crate::analysis::PerInst;
use crate::pieces::{self, Leaves};

/// The vectors to split.
#[derive(Clone, Copy)]
pub(super) enum Vectors {
    /// Those of up to four lanes, and matrices.
    Short,
    Long,
}

impl Vectors {
    fn includes(self, ty: Type) -> bool {
        match self {
            Vectors::Short => ty.is_numeric() && !ty.is_scalar() && !ty.is_long_vector(),
            Vectors::Long => ty.is_long_vector(),
        }
    }
}

pub(super) fn run(context: &mut Context, body: &Body, vectors: Vectors) -> Body {
    let builder = Builder::with_capacity(context, Folding::Fast, 2 * body.len());
    let (first_lanes, lanes) = (PerInst::new(body, None), Vec::with_capacity(2 * body.len()));
    let mut scalarizer = Scalarizer { builder, copier: Copier::new(body), vectors, first_lanes, lanes };
    body.ids().for_each(|id| scalarizer.visit(id));
    scalarizer.builder.finish()
}

struct Scalarizer<'a, 'c> {
    builder: Builder<'c>,
    copier: Copier<'a>,
    vectors: Vectors,
    /// For each vector that has been split, where its scalars begin in `lanes`.
    first_lanes: PerInst<Option<u32>>,
    lanes: Vec<Value>,
}

impl Scalarizer<'_, '_> {
    fn visit(&mut self, id: InstId) {
        let (inst, operands) = (&self.copier.source[id], self.copier.source.operands(id));
        self.copier.source.records_before(id).iter().for_each(|record| self.copy_record(record));
        self.copier.locate(&mut self.builder, id);
        match (inst.op, (inst.ty.is_vector() && self.vectors.includes(inst.ty)).then(|| lane_operands(inst.op))) {
            (Op::Extract(lane), None) if self.first_lane(operands[0]).is_some() => {
                let value = self.lane(operands[0], lane);
                self.copier.replace(id, value);
            }
            (Op::Construct, Some(_)) => {
                self.first_lanes[id] = Some(self.lanes.len() as u32);
                self.lanes.extend(operands.iter().map(|&operand| self.copier.value(operand)));
            }
            (op, Some(Some(count))) => {
                self.make_whole(&operands[count..]);
                let mut scalars = self.copier.operands(id);
                self.first_lanes[id] = Some(self.lanes.len() as u32);
                for lane in 0..inst.ty.lanes() {
                    for (scalar, &operand) in scalars.iter_mut().zip(&operands[..count]) {
                        *scalar = self.lane(operand, lane.into());
                    }
                    self.lanes.push(self.builder.emit(op, Type::of(inst.ty.scalar()), &scalars));
                }
            }
            _ => {
                self.make_whole(operands);
                if inst.op == Op::Select && !self.vectors.includes(inst.ty) {
                    return self.copier.copy(&mut self.builder, id);
                }
                pieces::copy(&mut self.copier, &mut self.builder, id, &Leaves(|ty| !self.vectors.includes(ty)));
            }
        }
    }

    /// A variable whose vector has been split is bound to each scalar.
    fn copy_record(&mut self, record: &Record) {
        let split = record.binding().and_then(|binding| Some((binding, self.first_lane(binding.value)?)));
        let Some((binding, first)) = split else {
            return self.builder.record(record.location, record.event.map(|value| self.copier.value(value)));
        };
        let mut bind = |part: Binding, lane: u32| {
            let (value, within) = (self.lanes[first + lane as usize], Indices::new());
            self.builder.record(record.location, Event::Binding(Binding { value, within, ..part }));
        };
        match binding.within[..] {
            [lane] => bind(binding.clone(), lane),
            _ => {
                let lanes = binding.value.as_inst().map_or(0, |vector| self.copier.source[vector].ty.lanes());
                (0..lanes.into()).for_each(|lane| bind(binding.part(lane), lane));
            }
        }
    }

    fn first_lane(&self, value: Value) -> Option<usize> {
        self.first_lanes[value.as_inst()?].map(|first| first as usize)
    }

    /// A scalar is every lane of itself.
    fn lane(&mut self, value: Value, lane: u32) -> Value {
        match self.first_lane(value) {
            Some(first) => self.lanes[first + lane as usize],
            None => self.builder.extract(self.copier.value(value), lane),
        }
    }

    fn make_whole(&mut self, values: &[Value]) {
        for &value in values {
            if let (Some(id), Some(first)) = (value.as_inst(), self.first_lane(value)) {
                let ty = self.copier.source[id].ty;
                self.copier.replace(id, self.builder.construct(ty, &self.lanes[first..][..ty.lanes().into()]));
            }
        }
    }
}

/// How many of a lane-wise operation's first operands have lanes.
fn lane_operands(op: Op) -> Option<usize> {
    match op.shape() {
        Shape::Same(count) | Shape::Lanes(count) => Some(count.into()),
        Shape::FirstLanes(_) => Some(1),
        Shape::Fixed(_) | Shape::Variadic => None,
    }
}
