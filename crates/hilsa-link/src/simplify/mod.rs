//! Propagates constants through operations, branches and variables, in one pass over a body.
//!
//! ```text
//! store 1, %mode                       %x = mul %a, %a
//! %m = load %mode               ─►     ret %x
//! br (%m == 1), square, other
//! ```
//!
//! It leaves the instructions that are no longer used for [`sweep`](crate::sweep).

mod variables;

use hilsa_base::{Error, error};
use hilsa_dxil_format::llvm::{Body, Constant, Instruction, Label, Operation, Type, Value};
use smallvec::SmallVec;

use self::variables::Variables;
use crate::draft::Draft;
use crate::flow::{Flow, Graph, as_block, incoming};
use crate::fold;

type Operands = SmallVec<[Value; 20]>;

struct Simplifier<'a> {
    draft: Draft<'a>,
    source: &'a Body,
    graph: &'a Graph,
    flow: Flow<'a>,
    /// What each instruction has become.
    values: Vec<Option<Value>>,
    variables: Variables,
    /// What the promoted variables hold at this point.
    slots: Vec<Value>,
    destinations: Vec<usize>,
}

/// `owns_statics` says that no other function shares the body's static variables, so that they can be promoted too.
pub fn run(source: &Body, mut draft: Draft, owns_statics: bool) -> Result<Body, Error> {
    draft.spend(source.instructions().len())?;
    let graph = &Graph::new(source);
    let (variables, slots) = Variables::new(source, graph, &mut draft, owns_statics);
    let (flow, values) = (Flow::new(graph), vec![None; source.instructions().len()]);
    let destinations = destinations(source, graph);
    let mut pass = Simplifier { draft, source, graph, flow, values, variables, slots, destinations };
    graph.order.iter().try_for_each(|&block| pass.block(block))?;
    pass.flow.finish(&mut pass.draft)?;
    Ok(pass.draft.body)
}

/// For each block, the later one that every path from it leads to with nothing done on the way, or else itself.
fn destinations(body: &Body, graph: &Graph) -> Vec<usize> {
    let mut destinations: Vec<_> = (0..graph.block_count()).collect();
    for &block in graph.order.iter().rev() {
        if graph.instructions(body, block).0.start == graph.terminator(block) {
            destinations[block] = sole_destination(body, graph, &destinations, block).unwrap_or(block);
        }
    }
    destinations
}

/// The block with no phis that a block's branch leads to, whichever way it goes.
fn sole_destination(body: &Body, graph: &Graph, destinations: &[usize], block: usize) -> Option<usize> {
    let first = destinations[graph.successors(body, block).next()?];
    let agrees = |next: usize| graph.ranks[next] > graph.ranks[block] && destinations[next] == first;
    (graph.successors(body, block).all(agrees) && graph.instructions(body, first).0.is_empty()).then_some(first)
}

impl Simplifier<'_> {
    fn value(&self, operand: Value) -> Result<Value, Error> {
        let Value::Instruction(position) = operand else { return Ok(operand) };
        self.values[position as usize].ok_or_else(error::link_damaged_code)
    }

    fn operands(&self, instruction: &Instruction) -> Result<Operands, Error> {
        let mut operands = Operands::from_slice(self.source.operands(instruction));
        operands.iter_mut().try_for_each(|operand| self.value(*operand).map(|value| *operand = value))?;
        Ok(operands)
    }

    fn block(&mut self, block: usize) -> Result<(), Error> {
        let (phis, rest) = self.graph.instructions(self.source, block);
        if block != 0 {
            let (variables, rank) = (&self.variables, self.graph.ranks[block]);
            let may_change =
                |index: usize| index.checked_sub(phis.len()).is_none_or(|it| variables.is_stored_from(it, rank));
            let Some(mut values) = self.flow.enter(&mut self.draft, block, may_change) else { return Ok(()) };
            values.drain(..phis.len()).zip(phis).for_each(|(value, phi)| self.values[phi] = Some(value));
            self.slots = values;
        }
        for position in rest {
            self.values[position] = Some(self.instruction(position)?);
        }
        self.terminator(block)
    }

    fn instruction(&mut self, position: usize) -> Result<Value, Error> {
        let instruction @ &Instruction { operation, ty, .. } = &self.source.instructions()[position];
        let operands = self.operands(instruction)?;
        if let Some(value) =
            self.memory(position, &operands).or_else(|| fold::fold(&mut self.draft, operation, ty, &operands))
        {
            return Ok(value);
        }
        let value = self.draft.emit(operation, ty, &operands);
        self.copy_attachments(position, value);
        Ok(value)
    }

    fn copy_attachments(&mut self, position: usize, to: Value) {
        self.source.attachments(position as u32).for_each(|(kind, node)| self.draft.body.attach(to, kind, node));
    }

    fn terminator(&mut self, block: usize) -> Result<(), Error> {
        let position = self.graph.terminator(block);
        let instruction = &self.source.instructions()[position];
        let (mut operation, mut operands) = (instruction.operation, self.operands(instruction)?);
        if matches!(operation, Operation::Return | Operation::Unreachable) {
            self.draft.emit(operation, Type::VOID, &operands);
            return Ok(());
        }
        let destination = || sole_destination(self.source, self.graph, &self.destinations, block);
        let destination = (operands.len() > 1).then(destination).flatten();
        let destination = destination.map(|target| Value::Block(Label::from_u32(target as u32)));
        if let Some(target) = fold::known_target(self.draft.module, operation, &operands).or(destination) {
            (operation, operands) = (Operation::Branch, Operands::from_slice(&[target]));
        }
        let mut targets = SmallVec::<[_; 2]>::new();
        for target in operands.iter().filter_map(|&operand| as_block(operand)) {
            let phis = self.graph.instructions(self.source, target).0;
            let mut values = Vec::with_capacity(phis.len() + self.slots.len());
            for phi in phis {
                values.push(incoming(self.source, phi, block, &mut self.draft).and_then(|value| self.value(value))?);
            }
            self.draft.spend(self.slots.len() / 4)?;
            values.extend_from_slice(&self.slots);
            targets.push(values);
        }
        let branch = self.flow.branch(&mut self.draft, operation, &operands, targets)?;
        let is_unchanged = operands.len() == self.source.operands(instruction).len();
        if is_unchanged && self.flow.is_decision_or_back_edge(block, &operands) {
            self.copy_attachments(position, branch);
        }
        Ok(())
    }

    fn is_undefined(&self, value: Value) -> bool {
        self.draft.module.as_constant(value) == Some(&Constant::Undefined)
    }
}
