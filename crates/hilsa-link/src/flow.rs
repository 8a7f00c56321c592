//! Control flow, for the passes that copy a body block by block.
//!
//! A pass visits the blocks in reverse postorder, and sends values along each branch that it keeps: the operands of the
//! target's phis, and whatever else it tracks. A block that no branch reaches is dropped, one that a single jump
//! reaches is joined to its predecessor, and a phi is made only where the values differ or a loop may change them.

use std::ops::Range;

use hilsa_base::{Error, error};
use hilsa_dxil_format::llvm::{Body, Label, Operation, Type, Value};
use smallvec::SmallVec;

use crate::draft::Draft;

const UNREACHED: u32 = u32::MAX;

/// The blocks of a body, by their labels' numbers.
pub struct Graph {
    /// The position of each block's first instruction, and then the end of the body.
    starts: Vec<u32>,
    /// The blocks that can be reached, in reverse postorder, which is the body's own order if that is one.
    pub order: Vec<usize>,
    /// Each block's position in `order`.
    pub ranks: Vec<u32>,
    /// For the header of a loop, the rank of the last block that branches back to it.
    last_latches: Vec<Option<u32>>,
}

impl Graph {
    pub fn new(body: &Body) -> Graph {
        let ends = (1..).zip(body.instructions()).filter(|(_, it)| it.operation.is_terminator()).map(|(end, _)| end);
        let starts: Vec<_> = [0].into_iter().chain(ends).collect();
        let count = starts.len() - 1;
        let mut graph =
            Graph { starts, order: Vec::new(), ranks: vec![UNREACHED; count], last_latches: vec![None; count] };
        let (mut stack, mut is_seen) = (vec![(0, false)], vec![false; count]);
        while let Some((block, is_done)) = stack.pop() {
            if is_done {
                graph.order.push(block);
            } else if !std::mem::replace(&mut is_seen[block], true) {
                stack.push((block, true));
                let height = stack.len();
                stack.extend(graph.successors(body, block).map(|next| (next, false)));
                stack[height..].sort_unstable();
            }
        }
        graph.order.reverse();
        for (rank, &block) in (0..).zip(&graph.order) {
            graph.ranks[block] = rank;
            for next in graph.successors(body, block) {
                graph.last_latches[next] = (graph.ranks[next] != UNREACHED).then_some(rank);
            }
        }
        graph
    }

    /// The blocks in `order`, each with whether it may lie in a loop.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, bool)> {
        (0..).zip(&self.order).scan(None, |last_latch, (rank, &block)| {
            *last_latch = self.last_latches[block].max(*last_latch);
            Some((block, Some(rank) <= *last_latch))
        })
    }

    pub fn block_count(&self) -> usize {
        self.ranks.len()
    }

    pub fn terminator(&self, block: usize) -> usize {
        self.starts[block + 1] as usize - 1
    }

    /// The positions of a block's phis, and of what lies between them and its terminator.
    pub fn instructions(&self, body: &Body, block: usize) -> (Range<usize>, Range<usize>) {
        let start = self.starts[block] as usize;
        let phis = body.instructions()[start..].iter().take_while(|it| it.operation == Operation::Phi).count();
        (start..start + phis, start + phis..self.terminator(block))
    }

    pub fn successors<'b>(&self, body: &'b Body, block: usize) -> impl Iterator<Item = usize> + use<'b> {
        body.operands(&body.instructions()[self.terminator(block)]).iter().filter_map(|&operand| as_block(operand))
    }

    /// Whether a path leads from every block to the end of the function.
    pub fn can_end(&self, body: &Body) -> bool {
        let (mut predecessors, mut stack) = (vec![Vec::new(); self.block_count()], Vec::new());
        for &block in &self.order {
            self.successors(body, block).for_each(|next| predecessors[next].push(block));
            stack.extend(self.successors(body, block).next().is_none().then_some(block));
        }
        let mut can_end = vec![false; self.block_count()];
        while let Some(block) = stack.pop() {
            can_end[block] = true;
            stack.append(&mut predecessors[block]);
        }
        self.order.iter().all(|&block| can_end[block])
    }
}

pub fn as_block(operand: Value) -> Option<usize> {
    if let Value::Block(label) = operand { Some(label.as_u32() as usize) } else { None }
}

/// What the phi at a position takes from a predecessor.
pub fn incoming(body: &Body, phi: usize, from: usize, draft: &mut Draft) -> Result<Value, Error> {
    let pairs = body.operands(&body.instructions()[phi]).as_chunks().0;
    draft.spend(pairs.len() / 16)?;
    let pair = pairs.iter().find(|&&[_, block]| as_block(block) == Some(from));
    pair.map(|pair| pair[0]).ok_or_else(error::link_damaged_code)
}

/// A branch of the draft, whose target may have no label yet.
struct Edge {
    from: Label,
    branch: Value,
    operand: usize,
    values: Vec<Value>,
}

/// A block of the draft that branches lead to.
struct Join {
    label: Label,
    /// Each with the position of its operands among an edge's values.
    phis: Vec<(usize, Value)>,
}

/// The branches to each block of a graph, and to one more, which follows an inlined function.
pub struct Flow<'g> {
    graph: &'g Graph,
    edges: Vec<Vec<Edge>>,
    /// The headers of loops, which wait for their back edges.
    headers: Vec<(usize, Join)>,
}

impl<'g> Flow<'g> {
    pub fn new(graph: &'g Graph) -> Flow<'g> {
        Flow { graph, edges: (0..=graph.block_count()).map(|_| Vec::new()).collect(), headers: Vec::new() }
    }

    /// Ends the draft's block with a branch. `targets` has the values for each block among its operands.
    pub fn branch(
        &mut self,
        draft: &mut Draft,
        operation: Operation,
        operands: &[Value],
        targets: impl IntoIterator<Item = Vec<Value>>,
    ) -> Result<Value, Error> {
        let branch = draft.emit(operation, Type::VOID, operands);
        let blocks = operands.iter().enumerate().filter_map(|(operand, &value)| Some((operand, as_block(value)?)));
        for ((operand, block), values) in blocks.zip(targets) {
            draft.spend(values.len())?;
            self.edges[block].push(Edge { from: draft.block, branch, operand, values });
        }
        Ok(branch)
    }

    /// Whether a branch is more than a jump ahead, and so keeps its hints.
    pub fn is_decision_or_back_edge(&self, from: usize, operands: &[Value]) -> bool {
        let ranks = &self.graph.ranks;
        operands.len() > 1 || as_block(operands[0]).is_some_and(|target| ranks[target] <= ranks[from])
    }

    /// Begins a block, and gives the values that arrive there, unless nothing leads to it. In a loop's header,
    /// `may_change` says which of them need a phi.
    pub fn enter(&mut self, draft: &mut Draft, block: usize, may_change: impl Fn(usize) -> bool) -> Option<Vec<Value>> {
        let is_header = matches!(self.graph.last_latches.get(block), Some(Some(_)));
        let edges = &mut self.edges[block];
        if edges.len() == 1 && !is_header && draft.body.take_back_jump(edges[0].branch) {
            return edges.pop().map(|edge| edge.values);
        }
        let mut values = edges.first()?.values.clone();
        draft.block = draft.body.begin_block();
        let mut join = Join { label: draft.block, phis: Vec::new() };
        for (index, value) in values.iter_mut().enumerate() {
            if is_header && may_change(index) || edges.iter().any(|edge| edge.values[index] != *value) {
                *value = draft.emit(Operation::Phi, draft.type_of(*value), &[]);
                join.phis.push((index, *value));
            }
        }
        if is_header {
            self.headers.push((block, join));
        } else {
            self.connect(draft, block, &join);
        }
        Some(values)
    }

    fn connect(&mut self, draft: &mut Draft, block: usize, join: &Join) {
        let edges = std::mem::take(&mut self.edges[block]);
        edges.iter().for_each(|edge| draft.body.set_operand(edge.branch, edge.operand, Value::Block(join.label)));
        for &(index, phi) in &join.phis {
            let pairs = edges.iter().flat_map(|edge| [edge.values[index], Value::Block(edge.from)]);
            draft.body.set_operands(phi, &pairs.collect::<SmallVec<[_; 8]>>());
        }
    }

    /// Closes the loops. A branch that is left over leads to the first block, or into the middle of a loop.
    pub fn finish(mut self, draft: &mut Draft) -> Result<(), Error> {
        for (block, join) in std::mem::take(&mut self.headers) {
            self.connect(draft, block, &join);
        }
        if self.edges.iter().all(Vec::is_empty) { Ok(()) } else { Err(error::link_damaged_code()) }
    }
}
