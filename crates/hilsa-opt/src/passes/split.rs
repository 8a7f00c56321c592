//! Scalar replacement of aggregates: splits a variable that holds structs into one variable for each field, so that a
//! dynamic index into one array does not keep the rest in memory.
//!
//! ```text
//! lights = variable { color, range }[8]          colors = variable color[8]
//! load (access (access lights, i), 1)     =>     ranges = variable range[8]
//!                                                load (access ranges, i)
//! ```

use hilsa_ir::debug::{Binding, Event, Location};
use hilsa_ir::{Body, Builder, Context, Folding, Op, Type, TypeKind, Value, Values};
use rustc_hash::FxHashMap;

use super::SIZE_LIMIT;
use super::records::rebind;
use crate::analysis::{Locals, Sizes};
use crate::rewrite::{Concerns, rewrite_in_steps};

/// The variables that stand for one: the type's tree, with its arrays moved down to the leaves.
enum Tree {
    Variable(Value),
    Fields(Vec<usize>),
}

/// Stands for a pointer to something that holds a struct, which is in several variables now.
#[derive(Clone)]
struct Cursor {
    ty: Type,
    tree: usize,
    /// The indices into the arrays passed so far, which are applied once a leaf is reached.
    indices: Values,
}

enum Part {
    Pointer(Value),
    Split(Cursor),
}

/// Which structs to split.
#[derive(Clone, Copy)]
pub(super) enum Structs {
    /// An array of structs stays whole, so that `copies` can still recognise it as a copy.
    OutsideArrays,
    All,
}

impl Structs {
    fn are_in(self, context: &Context, ty: Type) -> bool {
        let element = match self {
            Structs::OutsideArrays => ty,
            Structs::All => context.types.flatten_arrays(ty).0,
        };
        context.types.as_struct(element).is_some()
    }
}

pub(super) fn run(context: &mut Context, body: &Body, locals: &Locals, structs: Structs) -> Option<Body> {
    let mut sizes = Sizes::default();
    let is_small = |sizes: &mut Sizes, ty| sizes.of(&context.types, ty) as usize <= SIZE_LIMIT / 8;
    let splits = locals.all.iter().filter(|local| !local.escapes && structs.are_in(context, local.ty));
    let splits: FxHashMap<_, _> =
        splits.filter(|local| is_small(&mut sizes, local.ty)).map(|local| (local.id, local.ty)).collect();
    if splits.is_empty() {
        return None;
    }
    let mut splitter = Splitter { trees: Vec::new(), structs };
    let mut cursors = FxHashMap::<Value, Cursor>::default();
    let concerns = Concerns::naming(body, |pointer| locals.get(pointer).is_some_and(|it| splits.contains_key(&it.id)));
    Some(rewrite_in_steps(context, body, Folding::Exact, |copier, builder, id| {
        rebind(builder, body, id, |builder, location, binding| {
            let whole = cursors.get(&binding.value).filter(|cursor| cursor.indices.is_empty());
            whole.map(|whole| splitter.bind(builder, location, binding.clone(), whole.ty, whole.tree)).is_some()
        });
        if let Some(last) = concerns.pass_over(copier, builder, id) {
            return last;
        }
        copier.locate(builder, id);
        let operands = body.operands(id);
        let cursor =
            operands.first().filter(|&&first| locals.index(first).is_some()).and_then(|first| cursors.get(first));
        match (body[id].op, cursor) {
            (Op::Variable, _) if splits.contains_key(&id) => {
                let (ty, indices) = (splits[&id], Values::new());
                cursors.insert(id.into(), Cursor { ty, tree: splitter.declare(builder, ty, &mut Vec::new()), indices });
            }
            (Op::Access, Some(cursor)) => match splitter.access(builder, cursor, copier.value(operands[1])) {
                Part::Pointer(pointer) => copier.replace(id, pointer),
                Part::Split(cursor) => drop(cursors.insert(id.into(), cursor)),
            },
            (Op::Load, Some(cursor)) => copier.replace(id, splitter.load(builder, cursor)),
            (Op::Store, Some(cursor)) => splitter.store(builder, cursor, copier.value(operands[1])),
            _ => copier.copy(builder, id),
        }
        id
    }))
}

struct Splitter {
    trees: Vec<Tree>,
    structs: Structs,
}

impl Splitter {
    /// `lengths` are those of the arrays around `ty`, from the outermost.
    fn declare(&mut self, builder: &mut Builder, ty: Type, lengths: &mut Vec<u32>) -> usize {
        let types = &builder.context.types;
        let tree = match types.kind(ty) {
            _ if !self.structs.are_in(builder.context, ty) => {
                let ty = lengths.iter().rev().fold(ty, |element, &length| builder.context.types.array(element, length));
                Tree::Variable(builder.variable(ty))
            }
            TypeKind::Array(element, length) => {
                lengths.push(length.unwrap_or(0));
                let tree = self.declare(builder, element, lengths);
                lengths.pop();
                return tree;
            }
            _ => {
                let fields = 0..types.count(ty).unwrap_or(0);
                Tree::Fields(
                    fields
                        .map(|index| self.declare(builder, builder.context.types.element(ty, index), lengths))
                        .collect(),
                )
            }
        };
        self.trees.push(tree);
        self.trees.len() - 1
    }

    /// Binds the parts of a source variable to the variables of `tree`, which stands for a `ty`.
    fn bind(&self, builder: &mut Builder, location: Location, binding: Binding, ty: Type, tree: usize) {
        match (&self.trees[tree], builder.context.types.kind(ty)) {
            (&Tree::Variable(value), _) => builder.record(location, Event::Binding(Binding { value, ..binding })),
            (_, TypeKind::Array(element, _)) => {
                self.bind(builder, location, binding.inner(Binding::EVERY), element, tree)
            }
            (Tree::Fields(fields), _) => {
                for (index, &field) in (0..).zip(fields) {
                    self.bind(builder, location, binding.inner(index), builder.context.types.element(ty, index), field);
                }
            }
        }
    }

    fn access(&self, builder: &mut Builder, whole: &Cursor, index: Value) -> Part {
        let mut part = whole.clone();
        let position = builder.context.as_index(index).unwrap_or(0);
        part.ty = builder.context.types.element(whole.ty, position);
        match (builder.context.types.kind(whole.ty), &self.trees[whole.tree]) {
            (TypeKind::Struct(_), Tree::Fields(fields)) => part.tree = fields[position as usize],
            _ => part.indices.push(index),
        }
        match self.trees[part.tree] {
            Tree::Variable(variable) => Part::Pointer(builder.access_chain(variable, &part.indices)),
            Tree::Fields(_) => Part::Split(part),
        }
    }

    fn part(&self, builder: &mut Builder, whole: &Cursor, position: u32) -> Part {
        let index = builder.context.uint(position);
        self.access(builder, whole, index)
    }

    fn load(&self, builder: &mut Builder, whole: &Cursor) -> Value {
        builder.build(whole.ty, |builder, position| match self.part(builder, whole, position) {
            Part::Pointer(pointer) => builder.load(pointer),
            Part::Split(part) => self.load(builder, &part),
        })
    }

    fn store(&self, builder: &mut Builder, whole: &Cursor, value: Value) {
        for (position, value) in (0..).zip(builder.parts(value)) {
            match self.part(builder, whole, position) {
                _ if builder.context.is_undefined(value) => {}
                Part::Pointer(pointer) => builder.store(pointer, value),
                Part::Split(part) => self.store(builder, &part, value),
            }
        }
    }
}
