//! Follows the variables that lie in memory which a debugger cannot read: inputs, buffers, payloads, the arguments of an
//! export, and the elements of other variables. Each load or store shows a part of such a variable.
//!
//! ```text
//! debug light = p                     x = load (access p, 1)
//! x = load (access p, 1)      =>      debug light[1] = x
//! ```
//!
//! A part that may have been written since is given up wherever paths meet, and after a call that is passed a pointer.

use hilsa_ir::debug::{Binding, Event, Location, Record};
use hilsa_ir::{Body, Context, Effect, GlobalKind, InstId, Op, RegionKind, Value, Values};
use rustc_hash::FxHashMap;

type Located = (Location, Binding);

pub fn run(context: &Context, body: &mut Body) {
    if !body.records().iter().filter_map(Record::binding).any(|binding| is_hidden(context, body, binding.value)) {
        return;
    }
    let (mut old, mut new) = (body.take_records().into_iter().peekable(), Vec::new());
    let mut tracer = Tracer { context, body, watched: FxHashMap::default(), writable: Vec::new(), due: Vec::new() };
    for (id, inst) in body.insts() {
        if !matches!(inst.op, Op::Else(_) | Op::Case(_) | Op::End(_) | Op::Result(_) | Op::Parameter(_) | Op::Nop) {
            let record = |(location, binding)| Record { before: id, location, event: Event::Binding(binding) };
            new.extend(tracer.due.drain(..).map(record));
        }
        while let Some(record) = old.next_if(|record| record.before == id) {
            new.push(tracer.take_over(record));
        }
        tracer.visit(id);
    }
    body.set_records(new);
}

/// Whether a value is a pointer, but not to a whole variable or a table.
fn is_hidden(context: &Context, body: &Body, value: Value) -> bool {
    let is_table = |global| matches!(context.globals[global].kind, GlobalKind::Constant(_));
    context.types.pointee(body.ty(context, value)).is_some()
        && !matches!(body.definition(value), Some((Op::Variable, _)))
        && !context.as_global(value).is_some_and(is_table)
}

struct Tracer<'a> {
    context: &'a Context,
    body: &'a Body,
    /// What lies at each hidden pointer.
    watched: FxHashMap<Value, Vec<Located>>,
    /// The parts that have values, in memory that can change.
    writable: Vec<Located>,
    /// The records for the next position that control reaches.
    due: Vec<Located>,
}

impl Tracer<'_> {
    fn take_over(&mut self, mut record: Record) -> Record {
        if let Event::Binding(binding) = &mut record.event
            && is_hidden(self.context, self.body, binding.value)
        {
            let watchers = self.watched.entry(std::mem::take(&mut binding.value)).or_default();
            watchers.retain(|(_, earlier)| earlier.variable != binding.variable);
            watchers.push((record.location, binding.clone()));
        }
        record
    }

    fn visit(&mut self, id: InstId) {
        let (context, body) = (self.context, self.body);
        let is_pointer = |&operand: &Value| context.types.pointee(body.ty(context, operand)).is_some();
        match (body[id].op, body.operands(id)) {
            (Op::Load, &[pointer]) => self.show(id, pointer, id.into()),
            (Op::Store, &[pointer, value]) => self.show(id, pointer, value),
            (Op::Open(region), _) if body[region].kind == RegionKind::Loop => self.give_up(),
            (Op::Else(_) | Op::Case(_) | Op::End(_) | Op::Call(_), _) => self.give_up(),
            (op, operands) if op.effect() == Effect::Write && operands.iter().any(is_pointer) => self.give_up(),
            _ => {}
        }
    }

    /// Binds what lies at `pointer` to the value that a load or store moves.
    fn show(&mut self, id: InstId, mut pointer: Value, value: Value) {
        let (context, body, mut inwards) = (self.context, self.body, Values::new());
        loop {
            let watchers = self.watched.get(&pointer).into_iter().flatten();
            for (location, whole) in watchers.filter(|it| context.debug.is_running(it.0.scope, body[id].scope)) {
                let step = |outer: Binding, &index: &Value| Some(outer.part(context.as_index(index)?));
                match inwards.iter().rev().try_fold(whole.clone(), step) {
                    Some(part) => {
                        self.writable.extend((!body.is_read_only(context, pointer)).then(|| (*location, part.clone())));
                        self.due.push((*location, Binding { value, ..part }));
                    }
                    None if body[id].op == Op::Store => self.due.push((*location, whole.clone())),
                    None => {}
                }
            }
            let Some((Op::Access, &[base, index])) = body.definition(pointer) else { return };
            inwards.push(index);
            pointer = base;
        }
    }

    fn give_up(&mut self) {
        self.due.append(&mut self.writable);
    }
}
