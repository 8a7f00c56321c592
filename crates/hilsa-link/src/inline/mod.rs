//! Copies a function into the joined module with every call inlined, in the form that the later passes expect:
//!
//! - Values are leaves. A vector or matrix is whole only where it is passed to what is not inlined.
//! - Each load and store is of a leaf, through one `getelementptr` from the start of its variable.
//! - A resource's handle comes from `createHandle`, with its position among the used resources for an id.
//!
//! It folds constants as it goes, so that most of the code that they rule out is never copied.

mod calls;
mod constants;
mod memory;
mod values;
mod vectors;

use hilsa_base::{Error, error};
use hilsa_dxil_format::llvm::{
    Attachment, Body, Cast, Instruction, Label, MathFlags, Operation, Predicate, Type, TypeKind, Value, unmangled,
};
use smallvec::SmallVec;

use self::constants::Constants;
use self::memory::Pointer;
use self::values::{Item, Leaves};
use crate::draft::Draft;
use crate::flow::{Flow, Graph, as_block, incoming};
use crate::fold;
use crate::joined::Joined;
use crate::shape::{self, constant_bits, is_leaf};
use crate::symbols::{Role, Root, Symbol};

/// Each level of calls takes some of the stack.
const DEEPEST_CALLS: usize = 64;
/// The other kinds are promises about memory, which need not hold once it has been taken apart.
const KEPT: [Attachment; 4] =
    [Attachment::PRECISE, Attachment::CONTROL_FLOW_HINTS, Attachment::LOOP, Attachment::NON_UNIFORM];

struct Inliner<'a, 'l> {
    draft: Draft<'a>,
    joined: &'a mut Joined<'l>,
    /// What [`Item`]s refer to.
    leaves: Vec<Value>,
    pointers: Vec<Pointer>,
    /// The functions that are being copied, from the outermost.
    callers: Vec<Symbol>,
    constants: Constants,
    /// Whether the code that is being copied may lie in a loop, its own or a caller's.
    is_in_loop: bool,
}

/// One copy of a library's function.
struct Frame<'l> {
    library: usize,
    body: &'l Body,
    parameters: &'l [Type],
    arguments: Vec<Item>,
    /// What each instruction has become.
    items: Vec<Option<Item>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Return,
    /// Go on with the caller's code.
    Continue,
}

pub fn run(root: &Root, draft: Draft, joined: &mut Joined) -> Result<Body, Error> {
    let symbols = joined.symbols;
    let (leaves, pointers, callers, constants) = Default::default();
    let mut inliner = Inliner { draft, joined, leaves, pointers, callers, constants, is_in_loop: false };
    if matches!(root.role, Role::Entry | Role::PatchConstants) {
        for &initializer in symbols.initializers.iter().filter(|it| it.library != root.symbol.library) {
            inliner.function(initializer, Vec::new(), Ending::Continue)?;
        }
    }
    let count = inliner.draft.module.signature(inliner.draft.ty).1.len() as u32;
    inliner.function(root.symbol, (0..count).map(|it| Item::Whole(Value::Argument(it))).collect(), Ending::Return)?;
    Ok(inliner.draft.body)
}

impl<'l> Inliner<'_, 'l> {
    /// Gives the function's result, if the code goes on after it.
    fn function(&mut self, symbol: Symbol, arguments: Vec<Item>, ending: Ending) -> Result<Option<Item>, Error> {
        let (library, function) = (symbol.library, self.joined.symbols.function(symbol));
        if self.callers.len() == DEEPEST_CALLS || self.callers.contains(&symbol) {
            return Err(error::link_recursion(unmangled(&function.name), DEEPEST_CALLS));
        }
        self.callers.push(symbol);
        let body = function.body.as_ref().ok_or_else(error::link_damaged_code)?;
        self.draft.spend(body.instructions().len() + arguments.len())?;
        let (result, parameters) = self.joined.libraries[library].module.signature(function.ty);
        let mut frame = Frame { library, body, parameters, arguments, items: vec![None; body.instructions().len()] };
        let (result, graph) = (self.ty(&frame, result), Graph::new(body));
        let (mut flow, is_called_in_loop) = (Flow::new(&graph), self.is_in_loop);
        for (block, is_in_loop) in graph.blocks() {
            self.is_in_loop = is_in_loop || is_called_in_loop;
            let (phis, rest) = graph.instructions(body, block);
            if block != 0 {
                let Some(values) = flow.enter(&mut self.draft, block, |_| true) else { continue };
                let mut values = &values[..];
                for phi in phis {
                    let ty = self.ty(&frame, body.instructions()[phi].ty);
                    frame.items[phi] = Some(self.take_item(ty, &mut values));
                }
            }
            for position in rest {
                frame.items[position] = self.instruction(&frame, position)?;
            }
            self.terminator(&frame, &graph, &mut flow, block, (result, ending))?;
        }
        let results = flow.enter(&mut self.draft, graph.block_count(), |_| true);
        flow.finish(&mut self.draft)?;
        self.callers.pop();
        self.is_in_loop = is_called_in_loop;
        if results.is_none() && ending == Ending::Continue {
            // The function never returns, so the caller's next instructions go in a block that nothing reaches.
            self.draft.block = self.draft.body.begin_block();
        }
        let zero = (result != Type::VOID).then(|| Item::Whole(self.draft.zero(result)));
        Ok(zero.map(|zero| results.map_or(zero, |values| self.take_item(result, &mut &values[..]))))
    }

    fn terminator(
        &mut self,
        frame: &Frame,
        graph: &Graph,
        flow: &mut Flow,
        block: usize,
        (result, ending): (Type, Ending),
    ) -> Result<(), Error> {
        let position = graph.terminator(block);
        let instruction = &frame.body.instructions()[position];
        let operands = frame.body.operands(instruction);
        match (instruction.operation, ending) {
            (Operation::Return, _) if operands.len() != usize::from(result != Type::VOID) => {
                return Err(error::link_damaged_code());
            }
            (Operation::Return, Ending::Continue) => {
                let values = operands.first().map(|&value| self.defined_leaves(frame, value, result)).transpose()?;
                let after = Value::Block(Label::from_u32(graph.block_count() as u32));
                flow.branch(&mut self.draft, Operation::Branch, &[after], [values.unwrap_or_default().to_vec()])?;
            }
            (operation @ (Operation::Return | Operation::Unreachable), _) => {
                let item = operands.first().map(|&value| self.item(frame, value)).transpose()?;
                let value = item.map(|item| self.whole(item, result)).transpose()?;
                self.draft.emit(operation, Type::VOID, value.as_slice());
            }
            (mut operation, _) => {
                let (mut copied, mut targets) = (Leaves::from_slice(operands), SmallVec::<[_; 2]>::new());
                for operand in copied.iter_mut().filter(|operand| as_block(**operand).is_none()) {
                    *operand = self.leaf(frame, *operand)?;
                }
                if let Some(target) = fold::known_target(self.draft.module, operation, &copied) {
                    (operation, copied) = (Operation::Branch, Leaves::from_slice(&[target]));
                }
                for target in copied.iter().filter_map(|&operand| as_block(operand)) {
                    let mut values = Vec::new();
                    for phi in graph.instructions(frame.body, target).0 {
                        let (value, ty) =
                            (incoming(frame.body, phi, block, &mut self.draft)?, frame.body.instructions()[phi].ty);
                        let ty = self.ty(frame, ty);
                        values.extend(self.defined_leaves(frame, value, ty)?);
                    }
                    targets.push(values);
                }
                let branch = flow.branch(&mut self.draft, operation, &copied, targets)?;
                if copied.len() == operands.len() && flow.is_decision_or_back_edge(block, operands) {
                    self.copy_attachments(frame, position, branch)?;
                }
            }
        }
        Ok(())
    }

    fn copy_attachments(&mut self, frame: &Frame, position: usize, to: Value) -> Result<(), Error> {
        for (kind, node) in frame.body.attachments(position as u32).filter(|(kind, _)| KEPT.contains(kind)) {
            self.draft.spend(1)?;
            let node = self.joined.importers[frame.library].metadata(self.draft.module, node)?;
            self.draft.body.attach(to, kind, node);
        }
        Ok(())
    }

    fn instruction(&mut self, frame: &Frame<'l>, position: usize) -> Result<Option<Item>, Error> {
        let instruction @ &Instruction { operation, ty, .. } = &frame.body.instructions()[position];
        let (ty, operands) = (self.ty(frame, ty), frame.body.operands(instruction));
        let is_pointer = matches!(self.draft.module.kind(ty), TypeKind::Pointer(..));
        Ok(Some(match operation {
            Operation::Call(_) => return self.call(frame, position, ty),
            Operation::Cast(Cast::Bits | Cast::AddressSpace) if is_pointer => self.item(frame, operands[0])?,
            Operation::Binary(..) | Operation::Compare(..) | Operation::Cast(_) | Operation::Select => {
                self.lanewise(frame, operation, ty, operands)?
            }
            Operation::ExtractValue | Operation::InsertValue => self.field(frame, operation, ty, operands)?,
            Operation::ExtractElement => {
                let (lanes, index) = (self.operand_leaves(frame, operands[0])?, self.leaf(frame, operands[1])?);
                Item::Whole(self.pick(&lanes, index, ty))
            }
            Operation::InsertElement => {
                let mut lanes = self.operand_leaves(frame, operands[0])?;
                let (new, index) = (self.leaf(frame, operands[1])?, self.leaf(frame, operands[2])?);
                (0..).zip(&mut lanes).for_each(|(number, lane)| *lane = self.if_index(index, number, new, *lane));
                self.parts(&lanes)
            }
            Operation::ShuffleVector => {
                let mut both = self.operand_leaves(frame, operands[0])?;
                both.extend(self.operand_leaves(frame, operands[1])?);
                let mask = self.operand_leaves(frame, operands[2])?;
                let lane = |&index| both.get(constant_bits(self.draft.module, index)? as usize).copied();
                let lanes: Leaves =
                    mask.iter().map(lane).collect::<Option<_>>().ok_or_else(error::link_damaged_code)?;
                self.parts(&lanes)
            }
            Operation::Alloca(_) => {
                let stored = self.joined.storage(self.draft.module, ty);
                self.variable(self.draft.module.pointee(stored).0)?
            }
            Operation::GetElementPtr(_) => {
                let is_marked = frame.body.attachments(position as u32).any(|it| it.0 == Attachment::NON_UNIFORM);
                self.element_pointer(frame, operands, is_marked)?
            }
            Operation::Load(access) => {
                let pointer = self.item(frame, operands[0])?;
                self.load(pointer, ty, access.is_volatile, frame.library)?
            }
            Operation::Store(access) => {
                let (pointer, ty) = (self.item(frame, operands[0])?, self.operand_type(frame, operands[1]));
                let leaves = self.defined_leaves(frame, operands[1], ty)?;
                return self.store(pointer, &leaves, access.is_volatile).map(|()| None);
            }
            Operation::Atomic(..) | Operation::CompareExchange(..) | Operation::Fence(_) => {
                let operands: Leaves = operands.iter().map(|&it| self.leaf(frame, it)).collect::<Result<_, _>>()?;
                Item::Whole(self.draft.emit(operation, ty, &operands))
            }
            _ => return Err(error::link_damaged_code()),
        }))
    }

    fn lanewise(&mut self, frame: &Frame, operation: Operation, ty: Type, operands: &[Value]) -> Result<Item, Error> {
        if is_leaf(self.draft.module, ty) {
            let mut copied = [operands[0]; 3];
            for (copy, &operand) in copied.iter_mut().zip(operands) {
                *copy = self.leaf(frame, operand)?;
            }
            if operation == Operation::Select && copied[..2].iter().any(|&it| self.draft.type_of(it) != ty) {
                return Err(error::link_damaged_code());
            }
            return Ok(Item::Whole(self.draft.emit_folded(operation, ty, &copied[..operands.len()])));
        }
        let types = self.joined.shapes.leaves(self.draft.module, ty)?;
        let mut columns: Vec<_> =
            operands.iter().map(|&it| self.operand_leaves(frame, it)).collect::<Result<_, _>>()?;
        if let [_, _, condition] = &mut columns[..]
            && let [for_all] = condition[..]
        {
            condition.resize(types.len(), for_all);
        }
        if columns.iter().any(|column| column.len() != types.len()) {
            return Err(error::link_unsupported_code());
        }
        let lane = |(lane, &ty): (usize, &Type)| {
            self.draft.emit_folded(operation, ty, &columns.iter().map(|column| column[lane]).collect::<Leaves>())
        };
        let lanes: Leaves = types.iter().enumerate().map(lane).collect();
        Ok(self.parts(&lanes))
    }

    /// `extractvalue` or `insertvalue`.
    fn field(&mut self, frame: &Frame, operation: Operation, ty: Type, operands: &[Value]) -> Result<Item, Error> {
        let mut part = self.operand_type(frame, operands[0]);
        if let (Operation::ExtractValue, &[whole, index], true) =
            (operation, operands, is_leaf(self.draft.module, part))
        {
            if let (Item::Parts(start, count), Value::Index(index)) = (self.item(frame, whole)?, index) {
                return self.field_of_lanes((start, count), part, index as usize);
            }
            let whole = self.leaf(frame, whole)?;
            return Ok(Item::Whole(self.draft.emit(operation, ty, &[whole, index])));
        }
        let (mut leaves, mut start) = (self.operand_leaves(frame, operands[0])?, 0u64);
        for &operand in operands {
            let Value::Index(index) = operand else { continue };
            let before;
            (before, part) = self.joined.shapes.part(self.draft.module, part, index.into())?;
            start = start.saturating_add(before);
        }
        let count = self.joined.shapes.count(self.draft.module, part) as usize;
        let own = leaves.get_mut(start as usize..).and_then(|rest| rest.get_mut(..count));
        let own = own.ok_or_else(error::link_damaged_code)?;
        if operation == Operation::ExtractValue {
            return Ok(self.take_item(ty, &mut &*own));
        }
        own.copy_from_slice(&self.defined_leaves(frame, operands[1], part)?);
        Ok(self.parts(&leaves))
    }

    /// The lane at an index that need not be a constant.
    fn pick(&mut self, lanes: &[Value], index: Value, ty: Type) -> Value {
        let first = lanes.first().copied().unwrap_or_else(|| self.draft.zero(ty));
        (0..).zip(lanes).skip(1).fold(first, |others, (number, &lane)| self.if_index(index, number, lane, others))
    }

    /// `index == number ? then : otherwise`.
    fn if_index(&mut self, index: Value, number: u64, then: Value, otherwise: Value) -> Value {
        if let Some(known) = constant_bits(self.draft.module, index) {
            return if known == number { then } else { otherwise };
        }
        let number = shape::number(self.draft.module, self.draft.type_of(index), number);
        let test = self.draft.emit(Operation::Compare(Predicate::Equal, MathFlags::NONE), Type::I1, &[index, number]);
        self.draft.emit(Operation::Select, self.draft.type_of(then), &[then, otherwise, test])
    }
}
