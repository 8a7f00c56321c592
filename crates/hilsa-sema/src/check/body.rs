//! The function body that is being built: its locals, statements and callees, and whether control can reach this point.
//!
//! A [`Body`] lives only while one function is checked. An expression outside any function, such as a global's
//! initialiser, a default argument or an array's length, is checked in a body that belongs to no function.

use bumpalo::Bump;
use cranelift_entity::EntityRef;
use hilsa_base::Span;

use super::Node;
use crate::tree::{
    Block, BlockId, Constant, ExprKind, Function, FunctionId, LocalConstant, LocalId, Program, Stmt, StmtKind, Variable,
};
use crate::types::{Modifiers, Qualified};

#[derive(Default)]
pub struct Body<'a> {
    function: Option<FunctionId>,
    this: Option<Node<'a>>,
    locals: Vec<Variable<'a>>,
    callees: Vec<FunctionId>,
    /// The statements of each list that is still open, outermost first.
    statements: Vec<Stmt<'a>>,
    blocks: Vec<Block>,
    block: Option<BlockId>,
    constants: Vec<LocalConstant<'a>>,
    /// The checked expressions that have no parent yet, for an error node to adopt. Kept only for an observer.
    orphans: Vec<Node<'a>>,
    pub flow: Flow,
}

/// What is known at the point being checked.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    pub is_unreachable: bool,
    /// How many assignments and increments the current expression has so far.
    pub writes: u32,
    /// The last operator in the current expression whose constant result overflowed.
    pub overflow: Option<Span>,
}

impl<'a> Body<'a> {
    pub fn begin(&mut self, function: FunctionId, this: Option<Node<'a>>) {
        (self.function, self.this, self.flow) = (Some(function), this, Flow::default());
    }

    /// Moves everything into `function`. What remains is empty, but keeps its capacity for the next one.
    pub fn finish(&mut self, function: &mut Function<'a>, arena: &'a Bump) {
        function.body = Some(self.take_statements(0, arena));
        function.locals = take_from(&mut self.locals, 0, arena);
        function.callees = take_from(&mut self.callees, 0, arena);
        function.blocks = take_from(&mut self.blocks, 0, arena);
        function.constants = take_from(&mut self.constants, 0, arena);
        self.orphans.clear();
    }

    pub fn function(&self) -> Option<FunctionId> {
        self.function
    }

    pub fn is_function(&self) -> bool {
        self.function.is_some()
    }

    pub fn this(&self) -> Option<Node<'a>> {
        self.this
    }

    pub fn add_local(&mut self, variable: Variable<'a>) -> LocalId {
        self.locals.push(variable);
        LocalId::new(self.locals.len() - 1)
    }

    pub fn add_constant(&mut self, local: LocalId, leaves: &'a [Constant]) {
        self.constants.push(LocalConstant { local, block: self.block, leaves });
    }

    pub fn local(&self, id: LocalId) -> &Variable<'a> {
        &self.locals[id.index()]
    }

    pub fn local_mut(&mut self, id: LocalId) -> &mut Variable<'a> {
        &mut self.locals[id.index()]
    }

    /// A place's type, with the modifiers of the variable and the fields that it is part of.
    pub fn declared_type(&self, place: Node<'a>, program: &Program<'a>) -> Qualified {
        let of = |base| self.declared_type(base, program).modifiers;
        let modifiers = match place.kind {
            ExprKind::Local(id) => self.local(id).modifiers,
            ExprKind::Global(id) => program.globals[id].variable.modifiers,
            ExprKind::Field { base, index } => {
                program.types.fields(base.ty)[index as usize].variable.modifiers | of(base)
            }
            ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::Convert(_, base) => of(base),
            _ => Modifiers::empty(),
        };
        Qualified { ty: place.ty, modifiers }
    }

    pub fn callees(&mut self) -> &mut Vec<FunctionId> {
        &mut self.callees
    }

    pub fn emit(&mut self, kind: StmtKind<'a>, span: Span) {
        self.statements.push(Stmt { kind, block: self.block, span });
    }

    pub fn statements(&self) -> &[Stmt<'a>] {
        &self.statements
    }

    /// Closes the list of statements that began at `start`.
    pub fn take_statements(&mut self, start: usize, arena: &'a Bump) -> &'a [Stmt<'a>] {
        take_from(&mut self.statements, start, arena)
    }

    pub fn open_block(&mut self, span: Span) {
        let parent = self.block.replace(BlockId::new(self.blocks.len()));
        self.blocks.push(Block { span, parent });
    }

    pub fn close_block(&mut self) {
        self.block = self.block.and_then(|id| self.blocks[id.index()].parent);
    }

    pub fn orphans(&mut self) -> &mut Vec<Node<'a>> {
        &mut self.orphans
    }
}

/// Moves the end of a list to the arena.
fn take_from<'a, T: Copy>(list: &mut Vec<T>, start: usize, arena: &'a Bump) -> &'a [T] {
    if start == list.len() {
        return &[];
    }
    let taken = arena.alloc_slice_copy(&list[start..]);
    list.truncate(start);
    taken
}
