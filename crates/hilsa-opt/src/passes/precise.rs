//! Marks everything that a `precise` value is computed from, so that fast math leaves it alone from here on.
//!
//! ```text
//! m = mul a, b                m = precise mul a, b
//! s = add m, c        =>      s = precise add m, c
//! use (precise s)             use s
//! ```
//!
//! The mark goes back through operands, conditions and locals. Where it meets a global that the shader writes, or a
//! call that was kept, it goes on from every write to that global, and on both sides of every call of that function.

use hilsa_ir::{Body, Context, Effect, FunctionId, GlobalId, Inst, InstId, Module, Op, Root, Value};
use rustc_hash::FxHashSet;

use crate::analysis::{Demand, Flow, PerInst};

/// How many globals and calls in a row are followed. Past that everything is marked, which keeps the cost linear.
const MOST_ROUNDS: usize = 8;

/// A way in which values flow that no operand shows: through a global, or into and out of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Channel {
    Global(GlobalId),
    Function(FunctionId),
}

pub(super) fn run(module: &mut Module, everything: bool) {
    let functions = &module.live_functions();
    let is_marked = |&id: &FunctionId| module.functions[id].body.insts().any(|(_, inst)| inst.op == Op::Precise);
    if !everything && !functions.iter().any(is_marked) {
        return;
    }
    let demands = if everything { None } else { demands(module, functions) };
    for (index, &function) in functions.iter().enumerate() {
        let body = &mut module.functions[function].body;
        let demand = demands.as_ref().map(|demands| &demands[index]);
        body.ids().filter(|&id| demand.is_none_or(|it| it.includes(id))).for_each(|id| body[id].precise = true);
        remove_marks(body);
    }
    if cfg!(debug_assertions) {
        module.remember_precise();
    }
}

fn remove_marks(body: &mut Body) {
    let mut marked = PerInst::new(body, Value::ABSENT);
    for (id, inst) in body.insts().filter(|(_, inst)| inst.op == Op::Precise) {
        let operand = body.operands_of(inst)[0];
        marked[id] = marked[operand].present().unwrap_or(operand);
    }
    body.substitute(|value| marked[value].present());
    body.retain(|id| marked[id] == Value::ABSENT);
}

fn demands(module: &Module, functions: &[FunctionId]) -> Option<Vec<Demand>> {
    let mut channels = FxHashSet::default();
    for _ in 0..MOST_ROUNDS {
        let known = channels.len();
        let trace = |&function: &FunctionId| {
            Trace { context: &module.context, body: &module.functions[function].body, function }.follow(&mut channels)
        };
        let demands = functions.iter().map(trace).collect();
        if channels.len() == known {
            return Some(demands);
        }
    }
    None
}

struct Trace<'a> {
    context: &'a Context,
    body: &'a Body,
    function: FunctionId,
}

impl Trace<'_> {
    /// Finds what feeds the `precise` values and the channels, and adds the channels that feed that.
    fn follow(&self, channels: &mut FxHashSet<Channel>) -> Demand {
        let body = self.body;
        let is_root = |id: InstId, inst: &Inst| match inst.op {
            Op::Precise => true,
            Op::Return => channels.contains(&Channel::Function(self.function)),
            op => op.effect() == Effect::Write && self.channels(id).any(|channel| channels.contains(&channel)),
        };
        let demand = Demand::of(body, &Flow::new(body), is_root);
        for (id, inst) in body.insts() {
            let fills_demanded = |&pointer| body.variable(pointer).is_some_and(|variable| demand.includes(variable));
            match inst.op {
                Op::Argument(_) if demand.includes(id) => drop(channels.insert(Channel::Function(self.function))),
                Op::Call(_) if body.operands(id).iter().any(fills_demanded) => channels.extend(self.channels(id)),
                op if op.effect() != Effect::Pure && demand.includes(id) => channels.extend(self.channels(id)),
                _ => {}
            }
        }
        demand
    }

    /// The channels that an instruction reads or writes.
    fn channels(&self, id: InstId) -> impl Iterator<Item = Channel> {
        let callee = if let Op::Call(callee) = self.body[id].op { Some(Channel::Function(callee)) } else { None };
        let is_pointer = |&&operand: &&_| self.context.types.pointee(self.body.ty(self.context, operand)).is_some();
        let memory = self.body.operands(id).iter().filter(is_pointer).filter_map(|&pointer| {
            match self.body.root(self.context, pointer) {
                Root::Global(global) if !self.context.globals[global].kind.is_read_only() => {
                    Some(Channel::Global(global))
                }
                Root::Other(base) if matches!(self.body.definition(base), Some((Op::Argument(_), _))) => {
                    Some(Channel::Function(self.function))
                }
                _ => None,
            }
        });
        memory.chain(callee)
    }
}
