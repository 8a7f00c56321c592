//! Locals, statics, tables and group-shared memory, as flat arrays of scalars.
//!
//! ```text
//! struct { float2 a; bool b[3]; } v[8]    =>    float v.a.x[8], v.a.y[8];  uint v.b[24]
//! ```
//!
//! Each field and lane gets a *piece* of its own, so one index serves them all and unused ones can go. Lanes stay
//! together where an index chooses among them. Memory that is handed to an operation or a callee stays whole.

use hilsa_base::config::MatrixOrder;
use hilsa_ir::{
    Body, Constant, Context, FunctionId, Global, GlobalKind, InstId, Module, Op, Root, Scalar, Type, TypeKind, Value,
};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::places::{Step, StepKind, flat_index};
use super::{Legalizer, Shared};

/// A root that means the same in every function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Owner(Option<FunctionId>, Root);

impl Owner {
    fn new(function: FunctionId, root: Root) -> Owner {
        Owner((!matches!(root, Root::Global(_))).then_some(function), root)
    }
}

/// The fields and the lane that lead to a piece.
type Choices = SmallVec<[u32; 4]>;

#[derive(Default)]
pub struct Variables {
    whole: IndexSet<Owner, FxBuildHasher>,
    /// Those in which an index that is not a constant chooses a lane.
    interleaved: FxHashSet<Owner>,
    pieces: FxHashMap<(Owner, Choices), Value>,
}

impl Variables {
    pub fn survey(&mut self, context: &Context, function: FunctionId, body: &Body) {
        let owner = |pointer| Owner::new(function, body.root(context, pointer));
        let pointee = |value| context.types.pointee(body.ty(context, value));
        for (id, inst) in body.insts() {
            match (inst.op, body.operands(id)) {
                (Op::Access, &[pointer, index])
                    if !index.is_constant() && pointee(pointer).is_some_and(Type::is_vector) =>
                {
                    self.interleaved.insert(owner(pointer));
                }
                (Op::Call(_) | Op::TraceRay | Op::CallShader | Op::ReportHit | Op::DispatchMesh, operands) => {
                    self.whole.extend(operands.iter().copied().filter(|&value| pointee(value).is_some()).map(owner));
                }
                _ => {}
            }
        }
    }

    pub fn is_whole(&self, function: FunctionId, root: Root) -> bool {
        matches!(root, Root::Other(_)) || self.whole.contains(&Owner::new(function, root))
    }
}

impl Shared {
    /// Gives the globals that stay whole the types in which they are stored.
    pub(super) fn retype_whole_globals(&mut self, module: &mut Module) {
        let context = &mut module.context;
        for entry in &mut module.entry_points {
            let payloads = entry.payload.into_iter().chain(entry.hit_attributes);
            self.variables.whole.extend(payloads.map(|global| Owner(None, Root::Global(global))));
        }
        for &Owner(_, root) in &self.variables.whole {
            let Root::Global(global) = root else { continue };
            let ty = context.globals[global].ty;
            match context.globals[global].kind {
                GlobalKind::Static(first) | GlobalKind::Constant(first) => {
                    let first = self.storage.constant(context, first, ty, MatrixOrder::default());
                    context.globals[global].kind = GlobalKind::Static(first);
                }
                GlobalKind::GroupShared | GlobalKind::Payload(_) => {}
                _ => continue,
            }
            context.globals[global].ty = self.storage.of(&mut context.types, ty, MatrixOrder::default());
        }
    }
}

/// The type in which a scalar lies in memory.
pub fn stored_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}

/// What is left to split of a variable: `length` values of type `ty`.
struct Column {
    ty: Type,
    length: u32,
    /// Their first values, or none where all are zero or undefined.
    contents: Vec<Value>,
}

impl Column {
    fn parts(&self, context: &mut Context, indices: std::ops::Range<u32>) -> Column {
        let constants = self.contents.iter().filter_map(|whole| whole.as_constant());
        let pairs = constants.flat_map(|whole| indices.clone().map(move |index| (whole, index)));
        Column {
            contents: pairs.map(|(whole, index)| context.constant_element(whole, index)).collect(),
            ty: context.types.element(self.ty, indices.start),
            length: self.length.saturating_mul(indices.len() as u32),
        }
    }
}

impl Legalizer<'_> {
    pub(super) fn variable(&mut self, id: InstId) -> Value {
        let (root, ty) = (Root::Local(id), self.pointee(id.into()));
        if self.shared.variables.is_whole(self.function, root) {
            let stored = self.shared.storage.of(&mut self.builder.context.types, ty, MatrixOrder::default());
            return self.builder.variable(stored);
        }
        self.split(
            Owner::new(self.function, root),
            &mut Choices::new(),
            &Column { ty, length: 1, contents: Vec::new() },
        );
        Value::ABSENT
    }

    fn split(&mut self, owner: Owner, choices: &mut Choices, column: &Column) {
        let context = &mut *self.builder.context;
        let count = context.types.count(column.ty).unwrap_or(0);
        match context.types.kind(column.ty) {
            TypeKind::Scalar(_) | TypeKind::RayQuery(_) => {
                let piece = self.new_piece(owner.1, column);
                self.shared.variables.pieces.insert((owner, choices.clone()), piece);
            }
            TypeKind::Array(..) | TypeKind::Matrix(..) => {
                let elements = column.parts(context, 0..count);
                self.split(owner, choices, &elements);
            }
            TypeKind::Vector(..) if self.shared.variables.interleaved.contains(&owner) => {
                let lanes = column.parts(context, 0..count);
                self.split(owner, choices, &lanes);
            }
            _ => {
                for index in 0..count {
                    let part = column.parts(self.builder.context, index..index + 1);
                    choices.push(index);
                    self.split(owner, choices, &part);
                    choices.pop();
                }
            }
        }
    }

    fn new_piece(&mut self, root: Root, column: &Column) -> Value {
        let context = &mut *self.builder.context;
        let element = if column.ty == Type::BOOL { Type::U32 } else { column.ty };
        let ty = if column.length > 1 { context.types.array(element, column.length) } else { element };
        let Root::Global(global) = root else { return self.builder.variable(ty) };
        let stored = |context: &mut Context, value| context.bits(element, context.as_bits(value).unwrap_or(0));
        let contents = match column.contents[..] {
            _ if column.contents.is_empty() || !element.is_scalar() => context.zero(ty),
            [only] => stored(context, only),
            _ => {
                let elements = column.contents.iter().map(|&value| stored(context, value)).collect();
                context.intern(ty, Constant::Composite(elements))
            }
        };
        let whole = &context.globals[global];
        let kind = match whole.kind {
            GlobalKind::Constant(_) => GlobalKind::Constant(contents),
            GlobalKind::GroupShared => GlobalKind::GroupShared,
            _ => GlobalKind::Static(contents),
        };
        let piece = context.globals.push(Global { ty, kind, ..whole.clone() });
        context.address(piece)
    }

    /// A pointer to the scalar that `steps` reach in a variable that is split.
    pub(super) fn piece_pointer(&mut self, root: Root, steps: &[Step]) -> Value {
        let owner = Owner::new(self.function, root);
        let interleaved = self.shared.variables.interleaved.contains(&owner);
        let context = &*self.builder.context;
        let choice = |step: &Step| match step.kind {
            StepKind::Field(index) => Some(index),
            StepKind::Lane if !interleaved => Some(context.as_index(step.index).unwrap_or(0).min(step.count - 1)),
            _ => None,
        };
        let key = (owner, steps.iter().filter_map(choice).collect::<Choices>());
        let indexed: SmallVec<[&Step; 4]> = steps.iter().filter(|step| choice(step).is_none()).collect();
        if let Root::Global(global) = root
            && !self.shared.variables.pieces.contains_key(&key)
        {
            let Global { ty, ref kind, .. } = context.globals[global];
            let contents = match *kind {
                GlobalKind::Static(first) | GlobalKind::Constant(first) => Some(first),
                _ => None,
            };
            let is_given =
                |&first: &Value| matches!(context.constant(first), Some(Constant::Bits(_) | Constant::Composite(_)));
            let contents = contents.into_iter().filter(is_given).collect();
            self.split(owner, &mut Choices::new(), &Column { ty, length: 1, contents });
        }
        let Some(&piece) = self.shared.variables.pieces.get(&key) else {
            self.error(Type::VOID, "a resource cannot be kept in a variable that is indexed at run time");
            return self.builder.variable(Type::U32);
        };
        let index = flat_index(&mut self.builder, indexed.into_iter());
        self.builder.access(piece, index)
    }

    /// What stands for the root of a pointer into memory that stays whole.
    pub(super) fn whole_root(&mut self, pointer: Value) -> Value {
        match self.root(pointer) {
            Root::Global(global) => self.builder.context.address(global),
            _ => self.copier.value(self.source.path(self.builder.context, pointer).base),
        }
    }
}
