//! What a pointer points into.

use crate::{Body, Context, GlobalId, GlobalKind, InstId, Op, Value, Values};

/// Where a chain of [`Op::Access`] starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// An [`Op::Variable`].
    Local(InstId),
    Global(GlobalId),
    /// An [`Op::Element`], with its operands.
    Element {
        handle: Value,
        index: Value,
    },
    /// A parameter, a buffer address, or anything else that only its value names.
    Other(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub root: Root,
    /// The pointer that the root is.
    pub base: Value,
    /// From the root inwards.
    pub indices: Values,
}

impl Body {
    /// The pointer from which a chain of [`Op::Access`] starts.
    #[inline(always)]
    fn base(&self, mut pointer: Value) -> Value {
        while let Some(whole) = self.unary(Op::Access, pointer) {
            pointer = whole;
        }
        pointer
    }

    pub fn root(&self, context: &Context, pointer: Value) -> Root {
        let pointer = self.base(pointer);
        match pointer.as_inst().map(|id| (id, self[id].op)) {
            Some((id, Op::Variable)) => Root::Local(id),
            Some((id, Op::Element)) if let &[handle, index] = self.operands(id) => Root::Element { handle, index },
            _ => context.as_global(pointer).map_or(Root::Other(pointer), Root::Global),
        }
    }

    /// The [`Op::Variable`] into which `pointer` points, if any.
    #[inline]
    pub fn variable(&self, pointer: Value) -> Option<InstId> {
        self.base(pointer).as_inst().filter(|&id| self[id].op == Op::Variable)
    }

    pub fn path(&self, context: &Context, mut pointer: Value) -> Path {
        let mut indices = Values::new();
        while let Some((Op::Access, &[base, index])) = self.definition(pointer) {
            indices.push(index);
            pointer = base;
        }
        indices.reverse();
        Path { root: self.root(context, pointer), base: pointer, indices }
    }

    /// Whether an [`Op::Access`] has a constant index that names no part.
    pub fn is_out_of_range(&self, context: &Context, access: InstId) -> bool {
        let &[whole, index] = self.operands(access) else { return false };
        // Even an unbounded array has no negative indices.
        let count = |whole| context.types.count(whole).unwrap_or(1 << 31);
        context.as_index(index).is_some_and(|index| {
            context.types.pointee(self.ty(context, whole)).is_some_and(|whole| index >= count(whole))
        })
    }

    /// Whether a pointer points into a groupshared variable.
    pub fn is_group_shared(&self, context: &Context, pointer: Value) -> bool {
        let Root::Global(global) = self.root(context, pointer) else { return false };
        matches!(context.globals[global].kind, GlobalKind::GroupShared)
    }

    /// Whether nothing can write what a pointer or handle names while the shader runs.
    pub fn is_read_only(&self, context: &Context, value: Value) -> bool {
        match self.root(context, value) {
            Root::Local(_) => false,
            Root::Global(global) => context.globals[global].kind.is_read_only(),
            Root::Element { handle, .. } | Root::Other(handle) => {
                context.types.resource(self.ty(context, handle)).is_some_and(|resource| !resource.kind.is_writable())
            }
        }
    }
}
