//! Locals, statics, tables and group-shared memory, as flat arrays of scalars.
//!
//! ```text
//! struct { float2 a; bool b[3]; } v[8]    =>    float v.a.x[8], v.a.y[8];  uint v.b[24]
//! ```
//!
//! Each field and lane gets a *piece* of its own, so one index serves them all and unused ones can go. Lanes stay
//! together where an index chooses among them, and in group-shared memory, which hardware reads a vector at a time. A
//! long vector stays a vector. Memory that is passed to an operation or a callee stays *whole*.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/DXIL.rst#indexable-threadlocal-memory>

use hilsa_base::config::MatrixOrder;
use hilsa_base::error;
use hilsa_ir::debug::{Binding, Event, Location, Record};
use hilsa_ir::{
    Body, Constant, Context, FunctionId, Global, GlobalKind, InstId, Module, Op, Root, Type, TypeKind, Value,
};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::calls::takes_pointers;
use super::places::{Step, StepKind, flat_index, part_count};
use super::{Legalizer, Shared};

/// The root of a pointer, with its function unless it is a global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Base(Option<FunctionId>, Root);

impl Base {
    fn new(function: FunctionId, root: Root) -> Base {
        Base((!matches!(root, Root::Global(_))).then_some(function), root)
    }
}

/// The fields and the lane that lead to a piece.
type PiecePath = SmallVec<[u32; 4]>;

#[derive(Default)]
pub struct Variables {
    whole: IndexSet<Base, FxBuildHasher>,
    /// The variables whose lanes stay together.
    interleaved: FxHashSet<Base>,
    pieces: FxHashMap<(Base, PiecePath), Value>,
}

impl Variables {
    pub fn analyze(&mut self, context: &Context, function: FunctionId, body: &Body) {
        let base = |pointer| Base::new(function, body.root(context, pointer));
        let pointee = |value| context.types.pointee(body.ty(context, value));
        for (id, inst) in body.insts() {
            match (inst.op, body.operands(id)) {
                (Op::Access, &[pointer, index])
                    if pointee(pointer)
                        .is_some_and(|ty| !index.is_constant() && ty.is_vector() && !ty.is_long_vector())
                        || body.is_group_shared(context, pointer) =>
                {
                    self.interleaved.insert(base(pointer));
                }
                (op, operands) if takes_pointers(op) => {
                    self.whole.extend(operands.iter().copied().filter(|&value| pointee(value).is_some()).map(base));
                }
                _ => {}
            }
        }
    }

    pub fn is_whole(&self, function: FunctionId, root: Root) -> bool {
        matches!(root, Root::Other(_)) || self.whole.contains(&Base::new(function, root))
    }
}

impl Shared {
    /// Gives the globals that stay whole the types in which they are stored.
    pub(super) fn retype_whole_globals(&mut self, module: &mut Module) {
        let context = &mut module.context;
        for entry in &mut module.entry_points {
            let payloads = entry.payload.into_iter().chain(entry.hit_attributes);
            self.variables.whole.extend(payloads.map(|global| Base(None, Root::Global(global))));
        }
        for &Base(_, root) in &self.variables.whole {
            let Root::Global(global) = root else { continue };
            let ty = context.globals[global].ty;
            match context.globals[global].kind {
                GlobalKind::Static(initializer) | GlobalKind::Constant(initializer) => {
                    let initializer = self.storage.constant(context, initializer, ty, MatrixOrder::default());
                    context.globals[global].kind = GlobalKind::Static(initializer);
                }
                GlobalKind::GroupShared | GlobalKind::Payload(_) => {}
                _ => continue,
            }
            context.globals[global].ty = self.storage.of(&mut context.types, ty, MatrixOrder::default());
        }
    }
}

/// What is left to split of a variable: `length` values of type `ty`.
struct Slice {
    ty: Type,
    length: u32,
    /// Their initial values, or none where all are zero or undefined.
    contents: Vec<Value>,
}

impl Slice {
    fn parts(&self, context: &mut Context, indices: std::ops::Range<u32>) -> Slice {
        let constants = self.contents.iter().filter_map(|whole| whole.as_constant());
        let pairs = constants.flat_map(|whole| indices.clone().map(move |index| (whole, index)));
        Slice {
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
        let whole = Slice { ty, length: 1, contents: Vec::new() };
        self.split(Base::new(self.function, root), &mut PiecePath::new(), &whole);
        Value::ABSENT
    }

    fn split(&mut self, base: Base, path: &mut PiecePath, slice: &Slice) {
        let context = &mut *self.builder.context;
        let count = context.types.count(slice.ty).unwrap_or(0);
        match context.types.kind(slice.ty) {
            kind if slice.ty.is_long_vector()
                || matches!(kind, TypeKind::Scalar(_) | TypeKind::RayQuery(_) | TypeKind::HitObject) =>
            {
                let piece = self.new_piece(base.1, slice);
                self.shared.variables.pieces.insert((base, path.clone()), piece);
            }
            TypeKind::Array(..) | TypeKind::Matrix(..) => {
                let elements = slice.parts(context, 0..count);
                self.split(base, path, &elements);
            }
            TypeKind::Vector(..) if self.shared.variables.interleaved.contains(&base) => {
                let lanes = slice.parts(context, 0..count);
                self.split(base, path, &lanes);
            }
            _ => {
                for index in 0..count {
                    let part = slice.parts(self.builder.context, index..index + 1);
                    path.push(index);
                    self.split(base, path, &part);
                    path.pop();
                }
            }
        }
    }

    /// A source variable that lay in a local which is split is bound to each piece.
    pub(super) fn copy_record(&mut self, record: &Record) {
        let local = record.binding().and_then(|binding| Some((binding, self.source.variable(binding.value)?)));
        match local.filter(|&(_, local)| !self.shared.variables.is_whole(self.function, Root::Local(local))) {
            Some((binding, local)) => {
                let base = Base::new(self.function, Root::Local(local));
                self.bind_pieces(record.location, binding.clone(), base, &mut PiecePath::new());
            }
            None => self.builder.record(record.location, record.event.map(|value| self.copier.value(value))),
        }
    }

    fn bind_pieces(&mut self, location: Location, binding: Binding, base: Base, path: &mut PiecePath) {
        let ty = self.builder.context.type_of_part(binding.variable, &binding.path);
        let is_indexed = match self.builder.context.types.kind(ty) {
            TypeKind::Vector(..) => self.shared.variables.interleaved.contains(&base),
            kind => matches!(kind, TypeKind::Array(..) | TypeKind::Matrix(..)),
        };
        match part_count(self.builder.context, ty) {
            Some(_) if is_indexed => self.bind_pieces(location, binding.inner(Binding::EVERY), base, path),
            Some(count) => {
                for index in 0..count {
                    path.push(index);
                    self.bind_pieces(location, binding.inner(index), base, path);
                    path.pop();
                }
            }
            None => {
                let value = self.shared.variables.pieces.get(&(base, path.clone())).copied().unwrap_or_default();
                self.builder.record(location, Event::Binding(Binding { value, ..binding }));
            }
        }
    }

    fn new_piece(&mut self, root: Root, slice: &Slice) -> Value {
        let context = &mut *self.builder.context;
        let (storage, order) = (&mut self.shared.storage, MatrixOrder::default());
        let element = storage.of(&mut context.types, slice.ty, order);
        let ty = if slice.length > 1 { context.types.array(element, slice.length) } else { element };
        let Root::Global(global) = root else { return self.builder.variable(ty) };
        let mut stored = |context: &mut Context, value| storage.constant(context, value, slice.ty, order);
        let contents = match slice.contents[..] {
            _ if slice.contents.is_empty() || !element.is_numeric() => context.zero(ty),
            [only] => stored(context, only),
            _ => {
                let elements = slice.contents.iter().map(|&value| stored(context, value)).collect();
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
        if let [outer @ .., lane] = steps
            && lane.whole.is_long_vector()
        {
            let vector = self.piece_pointer(root, outer);
            return self.builder.access(vector, lane.index);
        }
        let base = Base::new(self.function, root);
        let interleaved = self.shared.variables.interleaved.contains(&base);
        let context = &*self.builder.context;
        let choice = |step: &Step| match step.kind {
            StepKind::Field(index) => Some(index),
            StepKind::Lane if !interleaved => Some(context.as_index(step.index).unwrap_or(0).min(step.count - 1)),
            _ => None,
        };
        let key = (base, steps.iter().filter_map(choice).collect::<PiecePath>());
        let indexed: SmallVec<[&Step; 4]> = steps.iter().filter(|step| choice(step).is_none()).collect();
        if let Root::Global(global) = root
            && !self.shared.variables.pieces.contains_key(&key)
        {
            let Global { ty, ref kind, .. } = context.globals[global];
            let contents = match *kind {
                GlobalKind::Static(initializer) | GlobalKind::Constant(initializer) => Some(initializer),
                _ => None,
            };
            let is_given = |&initializer: &Value| {
                matches!(context.constant(initializer), Some(Constant::Bits(_) | Constant::Composite(_)))
            };
            let contents = contents.into_iter().filter(is_given).collect();
            self.split(base, &mut PiecePath::new(), &Slice { ty, length: 1, contents });
        }
        let Some(&piece) = self.shared.variables.pieces.get(&key) else {
            self.error(Type::VOID, error::dxil_resource_in_memory());
            return self.builder.variable(Type::U32);
        };
        let index = flat_index(&mut self.builder, indexed.into_iter());
        let is_array = matches!(self.builder.context.types.kind(self.builder.pointee(piece)), TypeKind::Array(..));
        if is_array { self.builder.access(piece, index) } else { piece }
    }

    /// The new pointer to the root of an old pointer into memory that stays whole.
    pub(super) fn whole_root(&mut self, pointer: Value) -> Value {
        match self.root(pointer) {
            Root::Global(global) => self.builder.context.address(global),
            _ => self.copier.value(self.source.path(self.builder.context, pointer).base),
        }
    }
}
