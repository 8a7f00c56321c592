//! Splits vector arithmetic into scalars, for a target that has no other.
//!
//! ```text
//! c = add a, b        =>      x = add (extract a, 0), (extract b, 0)
//!                             y = add (extract a, 1), (extract b, 1)
//!                             c = construct x, y
//! ```
//!
//! Only a user that needs `c` whole gets the `construct`.

use hilsa_ir::{Body, Builder, Context, Copier, FloatMode, InstId, Op, Shape, Type, Value};

use crate::analysis::PerInst;
use crate::pieces::{self, Leaves};

type Lanes = [Value; 4];

/// For a value that has not been split.
const WHOLE: Lanes = [Value::ABSENT; 4];

pub(crate) fn run(context: &mut Context, body: &Body) -> Body {
    let builder = Builder::with_capacity(context, FloatMode::Fast, 2 * body.len());
    let mut scalarizer = Scalarizer { builder, copier: Copier::new(body), lanes: PerInst::new(body, WHOLE) };
    body.ids().for_each(|id| scalarizer.visit(id));
    scalarizer.builder.finish()
}

struct Scalarizer<'a, 'c> {
    builder: Builder<'c>,
    copier: Copier<'a>,
    lanes: PerInst<Lanes>,
}

impl Scalarizer<'_, '_> {
    fn visit(&mut self, id: InstId) {
        let (inst, operands) = (&self.copier.source[id], self.copier.source.operands(id));
        self.copier.locate(&mut self.builder, id);
        match (inst.op, inst.ty.is_vector().then(|| lane_operands(inst.op))) {
            (Op::Extract(lane), None) if self.split(operands[0]).is_some() => {
                let value = self.lane(operands[0], lane);
                self.copier.replace(id, value);
            }
            (Op::Construct, Some(_)) => {
                for (lane, &operand) in self.lanes[id].iter_mut().zip(operands) {
                    *lane = self.copier.value(operand);
                }
            }
            (op, Some(Some(count))) => {
                self.make_whole(&operands[count..]);
                let mut scalars = self.copier.operands(id);
                for lane in 0..inst.ty.lanes() {
                    for (scalar, &operand) in scalars.iter_mut().zip(&operands[..count]) {
                        *scalar = self.lane(operand, lane.into());
                    }
                    self.lanes[id][usize::from(lane)] = self.builder.emit(op, Type::of(inst.ty.scalar()), &scalars);
                }
            }
            _ => {
                self.make_whole(operands);
                let leaves = Leaves(|ty: Type| !ty.is_numeric() || ty.is_scalar());
                pieces::copy(&mut self.copier, &mut self.builder, id, &leaves);
            }
        }
    }

    fn split(&self, value: Value) -> Option<InstId> {
        value.as_inst().filter(|&id| self.lanes[id][0] != Value::ABSENT)
    }

    /// A scalar is every lane of itself.
    fn lane(&mut self, value: Value, lane: u32) -> Value {
        match self.split(value) {
            Some(id) => self.lanes[id][lane as usize],
            None => self.builder.extract(self.copier.value(value), lane),
        }
    }

    fn make_whole(&mut self, values: &[Value]) {
        for &value in values {
            if let Some(id) = self.split(value) {
                let ty = self.copier.source[id].ty;
                self.copier.replace(id, self.builder.construct(ty, &self.lanes[id][..ty.lanes().into()]));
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
