//! Splits each variable that is only loaded and stored into pieces, one for each path of fields through its structs.
//! A piece becomes values if all its indices are constants, and otherwise an array of its own.

use hilsa_dxil_format::llvm::{
    AddressSpace, Binary, Body, Global, Instruction, Linkage, MathFlags, Module, Operation, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Simplifier;
use crate::draft::Draft;
use crate::flow::Graph;
use crate::shape::{constant_bits, constant_part, defined, is_leaf, sequence};

/// Every branch carries every slot, so their product is bounded.
const SLOTS_TIMES_BLOCKS: u64 = 1 << 20;

struct Piece {
    variable: Value,
    element: Type,
    length: u64,
    is_indexed: bool,
    is_read: bool,
    /// The rank of the last block that stores to it.
    last_store: u32,
    home: Home,
}

#[derive(Clone, Copy)]
enum Home {
    /// The variable stays as it is.
    Variable,
    /// It is never read.
    Nowhere,
    Slots(usize),
    Array(Value),
}

#[derive(Default)]
pub struct Variables {
    pieces: Vec<Piece>,
    /// The piece that each `alloca`, `getelementptr` and static points to.
    pointers: FxHashMap<Value, usize>,
    by_path: FxHashMap<(Value, SmallVec<[u32; 4]>, Type), usize>,
    /// The `last_store` of each slot.
    last_stores: Vec<u32>,
}

/// The globals through which compilers keep a branch or an instruction in place must not be seen through.
fn is_static(global: &Global, module: &Module) -> bool {
    global.linkage == Linkage::Internal
        && module.pointee(global.pointer).1 == AddressSpace::Default
        && !global.name.starts_with("dx.")
}

/// Each index of a `getelementptr` after the first, with the length of its array or vector, or none for a struct.
fn steps(module: &Module, pointer: Type, indices: &[Value]) -> impl Iterator<Item = (Option<u64>, Value)> {
    indices.iter().scan(module.pointee(pointer).0, |ty, &index| {
        let length = sequence(module, *ty).map(|(_, length)| length);
        *ty = module.part(*ty, module.bits(index))?;
        Some((length, index))
    })
}

impl Variables {
    /// Gives the first values of the slots too.
    pub fn new(body: &Body, graph: &Graph, draft: &mut Draft, owns_statics: bool) -> (Variables, Vec<Value>) {
        let mut variables = Variables::default();
        let kept = variables.find_uses(body, graph, draft.module, owns_statics);
        let mut slots = Vec::new();
        for piece in variables.pieces.iter_mut().filter(|piece| !kept.contains(&piece.variable)) {
            let fits =
                piece.length.saturating_add(slots.len() as u64) <= SLOTS_TIMES_BLOCKS / graph.block_count() as u64;
            let contents = match piece.variable {
                Value::Global(global) => draft.module.globals[global].initializer,
                _ => None,
            };
            piece.home = match contents {
                _ if !piece.is_read => Home::Nowhere,
                _ if fits && !piece.is_indexed => {
                    let first = slots.len();
                    slots.extend((0..piece.length).map(|index| first_value(draft, contents, index, piece.element)));
                    variables.last_stores.resize(slots.len(), piece.last_store);
                    Home::Slots(first)
                }
                Some(_) => Home::Variable,
                None => {
                    let array = draft.module.array(piece.element, piece.length.min(u32::MAX.into()) as u32);
                    Home::Array(draft.allocate(array))
                }
            };
        }
        (variables, slots)
    }

    /// Gives the variables that must stay whole, since their addresses are used in other ways.
    fn find_uses(&mut self, body: &Body, graph: &Graph, module: &Module, owns_statics: bool) -> FxHashSet<Value> {
        // Compilers have split statics already, so that each is one piece.
        for (id, global) in module.globals.iter().filter(|(_, it)| owns_statics && is_static(it, module)) {
            let ty = module.pointee(global.pointer).0;
            if !global.is_constant && is_leaf(module, sequence(module, ty).map_or(ty, |(element, _)| element)) {
                self.add_pointer(module, Value::Global(id), (Value::Global(id), global.pointer), &[], ty);
            }
        }
        let is_pointer = |value: &Value| match body.definition(*value) {
            Some(it) => matches!(it.operation, Operation::Alloca(_) | Operation::GetElementPtr(_)),
            None => matches!(value, Value::Global(_)),
        };
        let mut escaped = Vec::new();
        for (rank, &block) in (0..).zip(&graph.order) {
            for position in graph.instructions(body, block).0.start..=graph.terminator(block) {
                let instruction @ &Instruction { operation, ty, .. } = &body.instructions()[position];
                let (own, mut operands) = (Value::Instruction(position as u32), body.operands(instruction));
                let piece = operands.first().filter(|it| is_pointer(it)).and_then(|it| self.pointers.get(it));
                match (operation, piece.map(|&piece| &mut self.pieces[piece])) {
                    (Operation::Alloca(_), _) => self.add_pointer(module, own, (own, ty), &[], module.pointee(ty).0),
                    (Operation::GetElementPtr(_), Some(piece)) if piece.variable == operands[0] => {
                        let variable = (operands[0], body.type_of(module, &[], operands[0]));
                        self.add_pointer(module, own, variable, &operands[2..], module.pointee(ty).0);
                        operands = &operands[1..];
                    }
                    (Operation::Load(access) | Operation::Store(access), Some(piece))
                        if !access.is_volatile && is_leaf(module, piece.element) =>
                    {
                        match operation {
                            Operation::Load(_) => piece.is_read = true,
                            _ => piece.last_store = rank,
                        }
                        operands = &operands[1..];
                    }
                    _ => {}
                }
                escaped.extend(operands.iter().copied().filter(is_pointer));
            }
        }
        escaped.iter().filter_map(|pointer| Some(self.pieces[*self.pointers.get(pointer)?].variable)).collect()
    }

    fn add_pointer(
        &mut self,
        module: &Module,
        pointer: Value,
        (variable, ty): (Value, Type),
        indices: &[Value],
        element: Type,
    ) {
        let steps = || steps(module, ty, indices);
        let path = steps().filter(|step| step.0.is_none()).map(|(_, field)| module.bits(field) as u32).collect();
        let position = *self.by_path.entry((variable, path, element)).or_insert_with(|| {
            let length = steps().filter_map(|step| step.0).fold(1, u64::saturating_mul);
            let (is_indexed, is_read, home) = (false, false, Home::Variable);
            self.pieces.push(Piece { variable, element, length, is_indexed, is_read, last_store: 0, home });
            self.pieces.len() - 1
        });
        self.pieces[position].is_indexed |= indices.iter().any(|&index| constant_bits(module, index).is_none());
        self.pointers.insert(pointer, position);
    }

    /// Whether the block of a rank, or a later one, may store to a slot.
    pub fn is_stored_from(&self, slot: usize, rank: u32) -> bool {
        self.last_stores[slot] >= rank
    }

    fn home(&self, pointer: Value) -> Home {
        self.pointers.get(&pointer).map_or(Home::Variable, |&piece| self.pieces[piece].home)
    }
}

/// What a static starts with, or zero for a local variable.
fn first_value(draft: &mut Draft, contents: Option<Value>, index: u64, element: Type) -> Value {
    let value = contents.and_then(|contents| match draft.module.type_of(contents) == element {
        true => Some(defined(draft.module, contents)),
        false => constant_part(draft.module, contents, index),
    });
    value.unwrap_or_else(|| draft.zero(element))
}

impl Simplifier<'_> {
    /// What an instruction on memory becomes, unless it is copied as it is. A pointer into slots becomes its position
    /// among them, and one that is outside its array becomes `undef`, since the validator refuses it.
    pub(super) fn memory(&mut self, position: usize, operands: &[Value]) -> Option<Value> {
        let instruction @ &Instruction { operation, ty, .. } = &self.source.instructions()[position];
        let (own, pointer) = (Value::Instruction(position as u32), *self.source.operands(instruction).first()?);
        match operation {
            Operation::GetElementPtr(_) => self.element_pointer(self.variables.home(own), ty, operands),
            Operation::Load(_) | Operation::Store(_) | Operation::Atomic(..) if self.is_undefined(operands[0]) => {
                Some(self.draft.zero(ty))
            }
            Operation::Load(_) | Operation::Store(_) => {
                let stored = operands.get(1).copied();
                match self.variables.home(pointer) {
                    Home::Slots(first) => {
                        let slot = self.slots.get_mut(first + self.draft.module.bits(operands[0]) as usize)?;
                        *slot = stored.unwrap_or(*slot);
                        Some(*slot)
                    }
                    Home::Nowhere => stored,
                    Home::Variable if stored.is_none() => self.constant_load(operands[0]),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn element_pointer(&mut self, home: Home, ty: Type, operands: &[Value]) -> Option<Value> {
        let module = &*self.draft.module;
        let is_outside = |&(length, index): &(u64, Value)| constant_bits(module, index).is_some_and(|it| it >= length);
        if self.is_undefined(operands[0]) {
            return Some(self.draft.module.undefined(ty));
        }
        let steps = steps(module, self.draft.type_of(operands[0]), &operands[2..]);
        let steps: SmallVec<[_; 4]> = steps.filter_map(|(length, index)| Some((length?, index))).collect();
        if steps.iter().any(is_outside) {
            return Some(self.draft.module.undefined(ty));
        }
        if let Home::Variable = home {
            return None;
        }
        let zero = self.draft.module.i32(0);
        let flat = steps.into_iter().fold(zero, |outer, (length, index)| {
            let length = self.draft.module.i32(length as u32);
            let scaled = self.integer(Binary::Mul, [outer, length]);
            self.integer(Binary::Add, [scaled, index])
        });
        let Home::Array(array) = home else { return Some(flat) };
        Some(self.draft.emit(Operation::IN_BOUNDS_GEP, ty, &[array, zero, flat]))
    }

    fn integer(&mut self, operator: Binary, operands: [Value; 2]) -> Value {
        self.draft.emit_folded(Operation::Binary(operator, MathFlags::NONE), Type::I32, &operands)
    }

    /// What a table holds at a constant address.
    fn constant_load(&mut self, pointer: Value) -> Option<Value> {
        let (body, module) = (&self.draft.body, &mut *self.draft.module);
        let address = body.definition(pointer).filter(|it| it.operation == Operation::IN_BOUNDS_GEP)?;
        let &[Value::Global(global), _, ref indices @ ..] = body.operands(address) else { return None };
        let global = Some(&module.globals[global]).filter(|global| global.is_constant && is_static(global, module))?;
        indices.iter().try_fold(global.initializer?, |whole, &index| {
            constant_bits(module, index).and_then(|index| constant_part(module, whole, index))
        })
    }
}
