//! From regions to basic blocks and phis.
//!
//! A branch is emitted with placeholders for its targets, each of which is a pending *edge*. A block is begun only when
//! an instruction needs one, so an arm that only exits costs nothing: its edge is forwarded to the exit's target.

use cranelift_entity::EntityRef;
use hilsa_base::config::FlowHint;
use hilsa_base::error;
use hilsa_ir::{Body, InstId, Op, RegionId, RegionKind, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Generator;
use super::convergence::FalseBackEdge;
use crate::llvm::{
    self, Access, AddressSpace, Alignment, Attachment, Label, Linkage, MathFlags, Operation, Predicate, Type,
};

/// More edges than this are joined in a block, so that deep nesting does not forward each of them through every level.
const MAX_FORWARDED_EDGES: usize = 32;
/// A switch with more labels than this is never a chain of comparisons.
const MAX_COMPARISONS: usize = 16;

/// The values that an edge brings to its target's phis. `None` is undefined.
type PhiValues = SmallVec<[Option<llvm::Value>; 4]>;

/// An operand of a terminator that has no block yet.
#[derive(Clone)]
struct Edge {
    from: Label,
    terminator: llvm::Value,
    operand: usize,
    values: PhiValues,
}

type Edges = SmallVec<[Edge; 2]>;

/// Where the next instruction goes.
enum Cursor {
    /// In a block that has no terminator yet.
    Block(Label),
    /// Between blocks. With no edge, nothing reaches here.
    Edges(Edges),
}

struct Frame {
    region: RegionId,
    /// The edge to the next arm of an `if` or `switch`, or the one into a loop.
    entry: Option<Edge>,
    header: Option<Label>,
    /// The selector of a switch that is written as a chain of comparisons.
    compared: Option<llvm::Value>,
    exits: Edges,
    /// A loop's [false back edges](super::convergence).
    false_back_edges: Edges,
    /// The depth of the outermost region that any jump from inside leaves. A loop that none leaves never ends.
    farthest_exit: usize,
}

pub struct Flow {
    cursor: Cursor,
    frames: Vec<Frame>,
    /// The position of each open region's frame.
    depths: Vec<u32>,
    /// The false back edges still to be added, with the next one last.
    false_back_edges: Vec<FalseBackEdge>,
}

impl Flow {
    pub fn new(body: &Body, false_back_edges: Vec<FalseBackEdge>) -> Flow {
        let cursor = Cursor::Edges(Edges::new());
        Flow { cursor, frames: Vec::new(), depths: vec![0; body.region_count()], false_back_edges }
    }

    pub fn is_in_block(&self) -> bool {
        matches!(self.cursor, Cursor::Block(_))
    }

    fn has_false_back_edge(&self, id: InstId) -> bool {
        self.false_back_edges.last().is_some_and(|back_edge| back_edge.before == id)
    }

    fn innermost(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a region is open")
    }
}

/// What a condition is the negation of. A branch tests that instead, with its targets swapped.
pub fn negation(body: &Body, condition: Value) -> Option<Value> {
    if let Some((Op::Not, &[negated])) = body.definition(condition) { Some(negated) } else { None }
}

/// Whether to write a switch as a chain of comparisons: it is short, and its arms lead to more than one place.
/// vkd3d-proton often aborts on a `switch` whose arms do that, for example by falling through or by leaving a loop.
fn is_chain(body: &Body, switch: RegionId) -> bool {
    let (start, end) = (body[switch].start, body[switch].end);
    let mut destinations = start.until(end).filter_map(|id| match body[id].op {
        Op::Exit(region) => (body[region].start <= start).then_some(Some(region)),
        op => (op == Op::Return).then_some(None),
    });
    let labels: usize = body.arms(switch).map(|(head, _)| body.operands(head).len()).sum();
    labels <= MAX_COMPARISONS && destinations.next().is_some_and(|first| destinations.any(|other| other != first))
}

/// A pointer to the zero in a new constant global.
pub fn constant_zero(llvm: &mut llvm::Module, name: &str) -> llvm::Value {
    let (contents, zero) = (llvm.i32_array(&[0]), llvm.i32(0));
    let global = llvm::Global {
        name: name.to_owned(),
        pointer: llvm.pointer(llvm.type_of(contents), AddressSpace::Default),
        is_constant: true,
        linkage: Linkage::Internal,
        initializer: Some(contents),
        has_unnamed_address: false,
        alignment: Alignment::NONE,
    };
    let operands = vec![llvm::Value::Global(llvm.globals.push(global)), zero, zero];
    let ty = llvm.pointer(Type::I32, AddressSpace::Default);
    llvm.constant(ty, llvm::Constant::Expression(Operation::IN_BOUNDS_GEP, operands))
}

/// Stands in for a block until an edge is given one.
fn placeholder() -> llvm::Value {
    llvm::Value::Block(Label::new(0))
}

impl Generator<'_> {
    pub(super) fn begin(&mut self) {
        self.start_block(&[]);
    }

    fn start_block(&mut self, edges: &[Edge]) -> Label {
        let label = self.code.begin_block();
        edges.iter().for_each(|edge| self.set_target(edge, label));
        self.flow.cursor = Cursor::Block(label);
        self.notes.place_waiting(&self.code);
        label
    }

    fn set_target(&mut self, edge: &Edge, target: Label) {
        self.code.set_operand(edge.terminator, edge.operand, llvm::Value::Block(target));
    }

    /// Makes sure that there is a block to add instructions to.
    #[inline]
    pub(super) fn enter_block(&mut self) -> Label {
        match &mut self.flow.cursor {
            Cursor::Block(label) => *label,
            Cursor::Edges(edges) => {
                let edges = std::mem::take(edges);
                self.join(&edges)
            }
        }
    }

    fn join(&mut self, edges: &[Edge]) -> Label {
        match edges {
            [only] if self.code.take_back_jump(only.terminator) => {
                self.flow.cursor = Cursor::Block(only.from);
                self.notes.place_waiting(&self.code);
                only.from
            }
            _ => self.start_block(edges),
        }
    }

    /// Ends the current block, and gives the edge of its first operand.
    fn terminate(&mut self, operation: Operation, operands: &[llvm::Value]) -> Edge {
        let from = self.enter_block();
        let terminator = self.code.push(operation, Type::VOID, operands);
        self.flow.cursor = Cursor::Edges(Edges::new());
        Edge { from, terminator, operand: 0, values: PhiValues::new() }
    }

    pub(super) fn unreachable(&mut self) {
        self.note_exit(0);
        self.terminate(Operation::Unreachable, &[]);
    }

    /// The edges by which control goes on from here, each carrying `values`.
    fn leave(&mut self, values: PhiValues) -> Edges {
        let mut edges = match &mut self.flow.cursor {
            Cursor::Edges(edges) => std::mem::take(edges),
            Cursor::Block(_) => smallvec![self.terminate(Operation::Branch, &[placeholder()])],
        };
        self.notes.waiting.clear();
        edges.iter_mut().for_each(|edge| edge.values.clone_from(&values));
        edges
    }

    fn phi_value(&mut self, value: Value) -> Option<llvm::Value> {
        (!self.context.is_undefined(value)).then(|| self.scalar(value))
    }

    fn phi_values(&mut self, values: &[Value]) -> PhiValues {
        values.iter().map(|&value| self.phi_value(value)).collect()
    }

    pub(super) fn open(&mut self, region: RegionId, operands: &[Value]) {
        let mut frame = Frame {
            region,
            entry: None,
            header: None,
            compared: None,
            exits: Edges::new(),
            false_back_edges: Edges::new(),
            farthest_exit: usize::MAX,
        };
        match self.body[region].kind {
            RegionKind::Block => {}
            RegionKind::If => {
                let negated = negation(self.body, operands[0]);
                let operands = [placeholder(), placeholder(), self.scalar(negated.unwrap_or(operands[0]))];
                let edge = self.terminate(Operation::Branch, &operands);
                self.hint_branch(edge.terminator, self.body[region].hint);
                frame.entry = Some(Edge { operand: negated.is_none().into(), ..edge.clone() });
                self.flow.cursor = Cursor::Edges(smallvec![Edge { operand: negated.is_some().into(), ..edge }]);
            }
            RegionKind::Switch if is_chain(self.body, region) => {
                frame.entry = Some(self.terminate(Operation::Branch, &[placeholder()]));
                frame.compared = Some(self.scalar(operands[0]));
            }
            RegionKind::Switch => frame.entry = Some(self.switch(region, operands[0])),
            RegionKind::Loop => self.begin_loop(&mut frame, operands),
        }
        self.flow.depths[region.index()] = self.flow.frames.len() as u32;
        self.flow.frames.push(frame);
    }

    /// Emits a `switch`, and gives the edge of its first case.
    fn switch(&mut self, region: RegionId, selector: Value) -> Edge {
        let body = self.body;
        let mut operands = vec![self.scalar(selector), placeholder()];
        for &constant in body.arms(region).flat_map(|(head, _)| body.operands(head)) {
            operands.extend([self.scalar(constant), placeholder()]);
        }
        let edge = self.terminate(Operation::Switch, &operands);
        self.hint_branch(edge.terminator, body[region].hint);
        Edge { operand: 3, ..edge }
    }

    /// Begins a case of a switch that is a chain of comparisons.
    fn next_comparison(&mut self, selector: llvm::Value, constants: &[Value]) {
        let unmatched = self.flow.innermost().entry.take().expect("the default comes last");
        self.flow.cursor = Cursor::Edges(smallvec![unmatched]);
        let mut matches = None;
        for &constant in constants {
            let operands = [selector, self.scalar(constant)];
            let equal = self.emit(Operation::Compare(Predicate::Equal, MathFlags::NONE), Type::I1, &operands);
            let or = Operation::Binary(llvm::Binary::Or, MathFlags::NONE);
            matches = Some(matches.map_or(equal, |earlier| self.emit(or, Type::I1, &[earlier, equal])));
        }
        let Some(matches) = matches else { return };
        let edge = self.terminate(Operation::Branch, &[placeholder(), placeholder(), matches]);
        let region = self.flow.innermost().region;
        self.hint_branch(edge.terminator, self.body[region].hint);
        self.flow.innermost().entry = Some(Edge { operand: 1, ..edge.clone() });
        self.flow.cursor = Cursor::Edges(smallvec![edge]);
    }

    pub(super) fn next_arm(&mut self, constants: &[Value]) {
        if let Some(selector) = self.flow.innermost().compared {
            return self.next_comparison(selector, constants);
        }
        let next = self.flow.innermost().entry.as_mut().expect("the region has arms");
        let mut edges: Edges =
            (0..constants.len()).map(|index| Edge { operand: next.operand + 2 * index, ..next.clone() }).collect();
        next.operand += 2 * constants.len();
        if edges.is_empty() {
            let is_default = self.code.operation(next.terminator) == Operation::Switch;
            edges.push(Edge { operand: if is_default { 1 } else { next.operand }, ..next.clone() });
        }
        self.flow.cursor = Cursor::Edges(edges);
    }

    fn hint_branch(&mut self, branch: llvm::Value, hint: FlowHint) {
        let number = match hint {
            FlowHint::Branch => 1,
            FlowHint::Flatten => 2,
            _ => return,
        };
        let operands = [self.llvm.metadata_string("dx.controlflow.hints"), self.llvm.metadata_i32(number)];
        let node = self.llvm.metadata_self_reference(&operands);
        self.code.attach(branch, Attachment::CONTROL_FLOW_HINTS, node);
    }

    /// Whether a loop's parameter keeps its first value.
    fn is_invariant(&self, region: RegionId, index: u32) -> bool {
        let (body, loop_) = (self.body, &self.body[region]);
        let next = body.operands(loop_.end.previous())[index as usize];
        next == body.parameter(region, index).into() || next == body.operands(loop_.start)[index as usize]
    }

    fn begin_loop(&mut self, frame: &mut Frame, first_values: &[Value]) {
        // The loop gets a preheader, so that lanes reconverge before it and not in its header.
        let mut entry = self.terminate(Operation::Branch, &[placeholder()]);
        entry.values = self.phi_values(first_values);
        frame.header = Some(self.start_block(std::slice::from_ref(&entry)));
        frame.entry = Some(entry);
        for (index, &first) in (0..).zip(first_values) {
            let parameter = self.body.parameter(frame.region, index);
            let value = if self.is_invariant(frame.region, index) {
                self.scalar(first)
            } else {
                let ty = self.lane_type(self.body[parameter].ty);
                self.emit(Operation::Phi, ty, &[])
            };
            self.define_at(parameter, value);
        }
    }

    pub(super) fn repeat(&mut self, next_values: &[Value]) {
        let frame = self.flow.innermost();
        let (region, false_back_edges) = (frame.region, std::mem::take(&mut frame.false_back_edges));
        let (entry, header) = frame.entry.take().zip(frame.header).expect("the innermost region is a loop");
        let first = self.body.parameter(region, 0);
        if self.body.ends_with_many_continues(region) {
            let jump = self.terminate(Operation::Branch, &[placeholder()]);
            self.start_block(&[jump]);
        }
        let values = self.phi_values(next_values);
        let mut edges = self.leave(values);
        edges.extend(false_back_edges);
        if edges.len() > 1 || self.code.operation(edges[0].terminator) == Operation::Switch {
            let values = self.merge(edges, first);
            self.enter_block();
            edges = self.leave(values);
        }
        self.set_target(&edges[0], header);
        for index in 0..next_values.len() as u32 {
            if !self.is_invariant(region, index) {
                let parameter = self.body.parameter(region, index);
                let ty = self.lane_type(self.body[parameter].ty);
                let operands = self.phi_operands([&entry, &edges[0]], index as usize, ty);
                let phi = self.scalar(parameter.into());
                self.code.set_operands(phi, &operands);
            }
        }
        if self.body[region].hint == FlowHint::KeepLoop {
            let name = self.llvm.metadata_string("llvm.loop.unroll.disable");
            let hint = self.llvm.metadata_node(&[name]);
            let node = self.llvm.metadata_self_reference(&[hint]);
            self.code.attach(edges[0].terminator, Attachment::LOOP, node);
        }
    }

    fn phi_operands<'e>(
        &mut self,
        edges: impl IntoIterator<Item = &'e Edge>,
        index: usize,
        ty: Type,
    ) -> SmallVec<[llvm::Value; 8]> {
        let pair = |edge: &Edge| {
            [edge.values[index].unwrap_or_else(|| self.llvm.undefined(ty)), llvm::Value::Block(edge.from)]
        };
        edges.into_iter().flat_map(pair).collect()
    }

    /// Continues where `edges` meet, and gives their values there, with phis where they differ.
    /// `first` is the first result or parameter.
    fn merge(&mut self, mut edges: Edges, first: InstId) -> PhiValues {
        let mut values = edges.first().map(|edge| edge.values.clone()).unwrap_or_default();
        if edges.iter().all(|edge| edge.values == values) {
            self.flow.cursor = Cursor::Edges(edges);
            return values;
        }
        self.split_critical_edges(&mut edges);
        self.start_block(&edges);
        for ((index, value), phi) in values.iter_mut().enumerate().zip(first.until(self.body.next_id())) {
            if edges.iter().any(|edge| edge.values[index] != *value) {
                let ty = self.lane_type(self.body[phi].ty);
                let operands = self.phi_operands(&edges, index, ty);
                *value = Some(self.emit(Operation::Phi, ty, &operands));
            }
        }
        values
    }

    /// A phi has one value for each predecessor, so an edge gets a block of its own if another edge from the same
    /// block has other values. The last goes straight, since that is a switch's default, and so needs no case's test.
    fn split_critical_edges(&mut self, edges: &mut [Edge]) {
        let mut last_from = FxHashMap::default();
        for index in (0..edges.len()).rev() {
            let last = *last_from.entry(edges[index].from).or_insert(index);
            if edges[last].values != edges[index].values {
                self.start_block(&edges[index..=index]);
                let jump = self.terminate(Operation::Branch, &[placeholder()]);
                edges[index] = Edge { values: std::mem::take(&mut edges[index].values), ..jump };
            }
        }
    }

    fn note_exit(&mut self, depth: usize) {
        if let Some(frame) = self.flow.frames.last_mut() {
            frame.farthest_exit = frame.farthest_exit.min(depth);
        }
    }

    /// Adds the false back edge that belongs before the current instruction, if there is one.
    #[inline]
    pub(super) fn add_pending_back_edge(&mut self) {
        if let Some(back_edge) = self.flow.false_back_edges.pop_if(|back_edge| back_edge.before == self.id) {
            self.add_false_back_edge(back_edge.repeats);
        }
    }

    fn add_false_back_edge(&mut self, region: RegionId) {
        let pointer = *self.shared.break_condition.get_or_insert_with(|| constant_zero(self.llvm, "dx.break.cond"));
        let zero = self.llvm.i32(0);
        let loaded = self.emit(Operation::Load(Access::aligned(4)), Type::I32, &[pointer]);
        let always = self.emit(Operation::Compare(Predicate::Equal, MathFlags::NONE), Type::I1, &[loaded, zero]);
        let edge = self.terminate(Operation::Branch, &[placeholder(), placeholder(), always]);
        let depth = self.flow.depths[region.index()] as usize;
        let count = self.body.operands(self.body[region].start).len() as u32;
        let values = (0..count).map(|index| self.phi_value(self.body.parameter(region, index).into())).collect();
        self.flow.frames[depth].false_back_edges.push(Edge { operand: 1, values, ..edge.clone() });
        self.flow.cursor = Cursor::Edges(smallvec![edge]);
    }

    pub(super) fn exit(&mut self, region: RegionId, results: &[Value]) {
        let depth = self.flow.depths[region.index()] as usize;
        self.note_exit(depth);
        let values = self.phi_values(results);
        let edges = self.leave(values);
        self.flow.frames[depth].exits.extend(edges);
    }

    pub(super) fn ret(&mut self, value: Value) {
        self.note_exit(0);
        let operand = value.present().map(|value| self.packed(value));
        self.terminate(Operation::Return, operand.as_slice());
    }

    pub(super) fn end(&mut self, region: RegionId) {
        let Frame { exits, farthest_exit, .. } = self.flow.frames.pop().expect("a region is open");
        self.note_exit(farthest_exit);
        let is_loop = self.body[region].kind == RegionKind::Loop;
        if is_loop && farthest_exit > self.flow.frames.len() {
            let location = self.body[self.body[region].start].location();
            self.context.debug.error(self.diagnostics, location, error::dxil_endless_loop());
        }
        if exits.is_empty() {
            return;
        }
        // A loop gets an exit block, in which the lanes that leave it reconverge.
        let needs_block = is_loop || exits.len() > MAX_FORWARDED_EDGES;
        let (first, after) = (self.body.result(region, 0), self.body.result(region, self.body[region].results));
        if let Op::Exit(outer) = self.body[after].op
            && let depth = self.flow.depths[outer.index()] as usize
            && !needs_block
            && !self.flow.has_false_back_edge(after)
            && (!self.context.debug.keeps_variables || self.body.records_before(after).is_empty())
        {
            return self.forward_edges(exits, first, after, depth);
        }
        let values = self.merge(exits, first);
        for (result, value) in first.until(after).zip(values) {
            let ty = self.lane_type(self.body[result].ty);
            let value = value.unwrap_or_else(|| self.llvm.constant(ty, llvm::Constant::Null));
            self.define_at(result, value);
        }
        if needs_block {
            self.enter_block();
        }
    }

    /// Sends a region's edges straight to an outer region, where its results, from `first` on, are followed by `exit`.
    fn forward_edges(&mut self, mut edges: Edges, first: InstId, exit: InstId, depth: usize) {
        let operands = self.body.operands(exit);
        for edge in &mut edges {
            let carried = |&operand: &Value| match operand.as_inst().filter(|&id| id >= first) {
                Some(result) => edge.values[result.index() - first.index()],
                None => self.phi_value(operand),
            };
            edge.values = operands.iter().map(carried).collect();
        }
        self.note_exit(depth);
        self.flow.frames[depth].exits.extend(edges);
        self.id = exit;
    }
}
