//! The walk over a body: regions, calls and debug records.

use cranelift_entity::EntityRef;
use hilsa_base::Span;
use hilsa_ir::debug::{self, Event, Record, VariableKind};
use hilsa_ir::{Body, InstId, Op, RegionId, RegionKind, Scalar, ScopeId, Type, VariableId};

use super::{Activation, Held, Translator};
use crate::Fault;
use crate::program::{Action, Binding, BindingId, Home, Site, Words};
use crate::registers::Register;

/// The translator recurses for each.
const MOST_NESTED_CALLS: u64 = 200;

/// A region that is open, or the block that a function's returns leave.
#[derive(Clone, Default)]
struct Open {
    depth: u32,
    results: Words,
    parameters: Words,
    /// Of a switch: whether a lane takes each case that has not been reached yet, from the last.
    conditions: Vec<Register>,
    /// The latest variable that was declared before it.
    binding: Option<BindingId>,
}

impl Translator<'_> {
    /// Translates a call, from where it is made.
    pub(super) fn call(&mut self, body: &Body, result: Type, arguments: &[Held]) -> Result<Held, Fault> {
        Fault::limit(self.site.span, self.calls.into(), MOST_NESTED_CALLS, "nested calls")?;
        let site = self.site;
        // The code around an entry point is not in the source, and so is in no stack.
        let caller = if site.scope == ScopeId::GLOBAL { site.caller } else { Some(self.site_id()) };
        let callee = Site { caller, binding: None, ..site };
        self.calls += 1;
        let held = self.inline_at(callee, body, result, arguments)?;
        (self.site, self.calls) = (site, self.calls - 1);
        Ok(held)
    }

    pub(super) fn inline(&mut self, body: &Body, result: Type, arguments: &[Held]) -> Result<Held, Fault> {
        self.inline_at(self.site, body, result, arguments)
    }

    fn inline_at(&mut self, start: Site, body: &Body, result: Type, arguments: &[Held]) -> Result<Held, Fault> {
        let first_return = body.insts().find(|(_, inst)| inst.op == Op::Return).map(|(id, _)| id.next());
        let block = match first_return == Some(body.next_id()) {
            true => None,
            false => Some(self.open(&[result], false)?),
        };
        self.site = start;
        let mut activation = Activation { body, arguments, values: Vec::with_capacity(body.len()) };
        let (mut regions, mut returned) = (vec![Open::default(); body.region_count()], Held::default());
        let mut records = body.records().iter().peekable();
        for (id, inst) in body.insts() {
            while let Some(record) = records.next_if(|record| record.before == id) {
                self.record(&activation, record)?;
            }
            self.locate(inst.span, inst.scope);
            self.walked += 1;
            self.check_size()?;
            let operands = body.operands(id);
            let mut held = Held::default();
            if inst.op == Op::Return {
                self.note_return();
            }
            match inst.op {
                Op::Open(region) => regions[region.index()] = self.open_region(&activation, region)?,
                Op::Else(region) | Op::Case(region) => {
                    let open = &mut regions[region.index()];
                    self.site.binding = open.binding;
                    self.push(Action::Arm { next: 0 }, &[], open.conditions.pop().as_slice());
                }
                Op::End(region) => {
                    self.loops -= u32::from(body[region].kind == RegionKind::Loop);
                    self.close(&regions[region.index()]);
                }
                Op::Result(_) | Op::Parameter(_) => held = self.incoming(body, id, &regions),
                Op::Exit(region) => {
                    let words = self.all_words(&activation, operands)?;
                    self.exit(&regions[region.index()], &words);
                }
                Op::Repeat(region) => {
                    // One parameter's next value may be another parameter.
                    let next = self.all_words(&activation, operands)?;
                    let next = self.copies(&next);
                    self.move_words(|| Action::Copy, &regions[region.index()].parameters, &next);
                    self.push(Action::Repeat { top: 0 }, &[], &[]);
                }
                Op::Return => match &block {
                    Some(block) => {
                        let words = self.all_words(&activation, operands)?;
                        self.exit(block, &words);
                    }
                    None => returned = self.held(&activation, operands[0])?,
                },
                _ => held = self.operation(&activation, id)?,
            }
            activation.values.push(held);
        }

        Ok(block.map_or(returned, |block| {
            self.close(&block);
            block.results.into()
        }))
    }

    /// A pixel's outputs are stored after its function has ended, but a fault in them is shown at the `return`.
    fn note_return(&mut self) {
        if self.site.scope != ScopeId::GLOBAL && self.site.caller.is_none() && !self.is_expanding {
            let index = self.uint(self.returns.len() as u32);
            self.returns.push(self.site);
            self.push(Action::Assign, &[self.return_taken], &[index]);
        }
    }

    /// Code with no place of its own, such as an expansion, stays where it is called.
    fn locate(&mut self, span: Span, scope: ScopeId) {
        if span != Span::NONE {
            (self.site.span, self.site.scope) = (span, scope);
        }
    }

    fn open(&mut self, results: &[Type], has_arms: bool) -> Result<Open, Fault> {
        let size = results.iter().map(|&ty| self.checked_size(ty)).sum::<Result<usize, _>>()?;
        // They are live from here, since the lanes may leave in different turns of a loop.
        let results = self.copies(&vec![Register::ZERO; size]);
        self.push(Action::Open { has_arms }, &[], &[]);
        self.depth += 1;
        Ok(Open { depth: self.depth - 1, results, binding: self.site.binding, ..Open::default() })
    }

    fn open_region(&mut self, activation: &Activation, id: RegionId) -> Result<Open, Fault> {
        let (body, region) = (activation.body, activation.body[id]);
        let operands = self.all_words(activation, body.operands(region.start))?;
        let results: Vec<_> = (0..region.results).map(|index| body[body.result(id, index)].ty).collect();
        match region.kind {
            RegionKind::Block => self.open(&results, false),
            RegionKind::If => {
                let open = self.open(&results, true)?;
                self.push(Action::Arm { next: 0 }, &[], &operands);
                Ok(open)
            }
            RegionKind::Switch => {
                let (scalar, mut conditions) =
                    (self.ty(activation, body.operands(region.start)[0]).scalar(), Vec::new());
                for (head, _) in body.arms(id) {
                    let mut any = None;
                    for &case in body.operands(head) {
                        let sides = [&operands[..], &self.constant_words(case)?].concat();
                        let is_equal = self.scalar(Op::Eq, scalar, Scalar::Bool, &sides)[0];
                        any = Some(any.map_or(is_equal, |any| self.binary(Op::Or, Scalar::Bool, any, is_equal)));
                    }
                    conditions.extend(any);
                }
                conditions.reverse();
                Ok(Open { conditions, ..self.open(&results, true)? })
            }
            RegionKind::Loop => {
                let parameters = self.copies(&operands);
                if self.loops == 0 {
                    self.push(Action::ResetSteps, &[], &[]);
                }
                self.loops += 1;
                Ok(Open { parameters, ..self.open(&results, false)? })
            }
        }
    }

    fn close(&mut self, open: &Open) {
        (self.depth, self.site.binding) = (open.depth, open.binding);
        self.push(Action::End { next: 0 }, &[], &[]);
    }

    fn exit(&mut self, open: &Open, words: &[Register]) {
        self.move_words(|| Action::Assign, &open.results, words);
        self.push(Action::Exit { depth: open.depth }, &[], &[]);
    }

    /// One of a region's results or parameters.
    fn incoming(&mut self, body: &Body, id: InstId, regions: &[Open]) -> Held {
        let Some((region, index)) = body.owner(id) else { return Held::default() };
        let open = &regions[region.index()];
        let words = if matches!(body[id].op, Op::Result(_)) { &open.results } else { &open.parameters };
        let before = InstId::from_u32(id.as_u32() - index).until(id);
        let first: usize = before.map(|earlier| self.size(body[earlier].ty) as usize).sum();
        Held::Words(words[first..][..self.size(body[id].ty) as usize].into())
    }

    pub(super) fn copies(&mut self, words: &[Register]) -> Words {
        words.iter().map(|&word| self.emit_one(Action::Copy, &[word])).collect()
    }

    fn move_words(&mut self, action: impl Fn() -> Action, outputs: &[Register], inputs: &[Register]) {
        outputs.iter().zip(inputs).for_each(|(&output, &input)| self.push(action(), &[output], &[input]));
    }

    fn record(&mut self, activation: &Activation, record: &Record) -> Result<(), Fault> {
        self.locate(record.location.span, record.location.scope);
        match record.event {
            Event::Statement if self.options.counts_statements || self.program.traits.is_debugged => {
                let (spans, span) = (&mut self.program.statements, record.location.span);
                let index = *self.statements.entry(span).or_insert_with(|| {
                    spans.push(span);
                    spans.len() as u32 - 1
                });
                self.push(Action::Statement(index), &[], &[]);
            }
            Event::Binding(debug::Binding { variable: id, ref path, value, ref within })
                if path.is_empty() && within.is_empty() =>
            {
                let held = self.held(activation, value)?;
                if let Held::Pointer(pointer) = held {
                    let variable = self.context.debug.variables[id].clone();
                    let is_output = matches!(variable.kind, VariableKind::Parameter { is_in: false, is_out: true, .. });
                    self.name_variable(pointer, variable.name, variable.location.span, is_output)?;
                }
                self.site.binding = self.bind(id, &held, self.site.binding);
            }
            Event::Statement | Event::Binding(_) => {}
        }
        Ok(())
    }

    /// Tells a debugger, if there is one, where a variable is.
    pub(super) fn bind(&mut self, variable: VariableId, held: &Held, previous: Option<BindingId>) -> Option<BindingId> {
        if !self.program.traits.is_debugged {
            return None;
        }
        let home = match held {
            Held::Pointer(pointer) => self.home(*pointer),
            Held::Words(words) => {
                words.iter().for_each(|&word| self.facts[word].is_pinned = true);
                Home::Value(words[..].into())
            }
        };
        Some(self.program.bindings.push(Binding { variable, home, previous }))
    }
}
