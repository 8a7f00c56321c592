//! The current position, and the names that blocks declare: <https://eel.is/c++draft/basic.scope.block>.
//!
//! A block ends before the one around it does, so local names are on a stack, and entering a block allocates nothing.

use cranelift_entity::SecondaryMap;
use hilsa_base::sym;

use super::{Entity, Key, Point, Query, ScopeId, ScopeKind, Scopes, Visibility};

#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    /// The innermost scope that is not a block.
    scope: ScopeId,
    /// The locals below this height belong to a function whose visit has been interrupted, and are not visible.
    function_start: u32,
    /// The locals from this height on cannot be declared again. `None` outside any block.
    block_start: Option<u32>,
}

/// The position to return to with [`Scopes::leave`].
#[derive(Clone, Copy)]
pub struct Outer {
    position: Position,
    height: u32,
}

#[derive(Clone, Copy)]
struct Local<E> {
    key: Key,
    entity: E,
    /// What `Locals::innermost` had for the key before.
    hidden: u32,
}

pub(super) struct Locals<E> {
    stack: Vec<Local<E>>,
    /// The height of the stack just after each key's innermost binding was pushed, or zero if it has none.
    innermost: SecondaryMap<Key, u32>,
}

impl<E> Default for Locals<E> {
    fn default() -> Self {
        Locals { stack: Vec::new(), innermost: SecondaryMap::new() }
    }
}

impl<E: Copy> Locals<E> {
    pub fn reserve(&mut self, key_count: usize) {
        self.innermost.resize(key_count);
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.stack.iter().map(|local| local.key)
    }

    #[inline]
    fn find(&self, query: impl Query, start: u32) -> Option<&E> {
        let height = query.keys().fold(0, |height, key| self.innermost[key].max(height));
        (height > start).then(|| &self.stack[height as usize - 1].entity)
    }
}

impl<E: Entity> Scopes<E> {
    /// The innermost scope that is not a block.
    #[inline]
    pub fn current(&self) -> ScopeId {
        self.position.scope
    }

    #[inline]
    pub fn is_in_block(&self) -> bool {
        self.position.block_start.is_some()
    }

    /// What namespaces gain after this point is hidden from the current position.
    pub fn sees_until(&self) -> Point {
        self[self.current()].sees_until
    }

    #[inline]
    fn height(&self) -> u32 {
        self.locals.stack.len() as u32
    }

    #[inline]
    fn move_to(&mut self, position: Position) -> Outer {
        Outer { position: std::mem::replace(&mut self.position, position), height: self.height() }
    }

    /// Goes to any scope, where no local is visible.
    #[inline]
    pub fn enter(&mut self, scope: ScopeId) -> Outer {
        self.move_to(Position { scope, function_start: self.height(), block_start: None })
    }

    /// Goes to a scope that is declared at the current position, such as an enum's, and still sees the locals.
    pub fn enter_keeping_locals(&mut self, scope: ScopeId) -> Outer {
        self.move_to(Position { scope, ..self.position })
    }

    #[inline]
    pub fn enter_block(&mut self) -> Outer {
        self.move_to(Position { block_start: Some(self.height()), ..self.position })
    }

    /// Enters the block that a statement controls, which cannot declare again what the statement's head has declared.
    #[inline]
    pub fn enter_body(&mut self) -> Outer {
        self.move_to(self.position)
    }

    /// Also leaves whatever has been entered since, and forgets the locals that have been declared since.
    #[inline]
    pub fn leave(&mut self, outer: Outer) {
        self.position = outer.position;
        while self.height() > outer.height
            && let Some(local) = self.locals.stack.pop()
        {
            self.locals.innermost[local.key] = local.hidden;
        }
    }

    /// Leaves a block, but gives its names to the block around it.
    pub fn leave_keeping_locals(&mut self, outer: Outer) {
        self.position.block_start = outer.position.block_start;
    }

    /// The innermost local that is visible.
    #[inline]
    pub fn find_local(&self, query: impl Query) -> Option<&E> {
        self.locals.find(query, self.position.function_start)
    }

    /// What the innermost block or scope has already declared, and so what a new declaration would conflict with.
    #[inline]
    pub fn find_here(&self, key: Key) -> Option<E> {
        match self.position.block_start {
            Some(start) => self.locals.find(key, start).copied(),
            None => self.declared_in(self.current(), key),
        }
    }

    /// Replaces any earlier meaning that `key` has in the innermost block or scope. What has no name is not bound.
    #[inline]
    pub fn bind_here(&mut self, key: Key, entity: E) {
        if key.symbol() == sym::EMPTY {
            return;
        }
        if self.is_in_block() {
            let height = self.height() + 1;
            let hidden = std::mem::replace(&mut self.locals.innermost[key], height);
            self.locals.stack.push(Local { key, entity, hidden });
        } else {
            self.bind(self.current(), key, entity);
        }
    }

    /// A using-directive, which holds to the end of the innermost block or scope.
    pub fn use_namespace(&mut self, namespace: ScopeId) {
        if self.is_in_block() {
            self.position.scope = self.add(self.current(), ScopeKind::Auxiliary);
        }
        self.import(self.current(), namespace, Visibility::Always);
    }

    /// The parent for a struct that is defined at the current position. In a block, it is a new scope with the locals
    /// that the struct can see.
    pub fn capture_locals(&mut self) -> ScopeId {
        if !self.is_in_block() {
            return self.current();
        }
        let scope = self.add(self.current(), ScopeKind::Auxiliary);
        for height in self.position.function_start..self.height() {
            let Local { key, entity, .. } = self.locals.stack[height as usize];
            if entity.is_visible_in_local_struct() {
                self.bind(scope, key, entity);
            }
        }
        scope
    }
}
