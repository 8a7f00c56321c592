//! Mod/ref analysis of the typed tree: what each reachable function writes, found before any is lowered.
//!
//! It tells which variables can be bound straight to their values, and which arguments need no copy.

use cranelift_entity::{EntityRef, SecondaryMap};
use hilsa_base::{Diagnostics, Span};
use hilsa_sema::tree::{
    Argument, AttributeKind, BuiltinCall, Call, Expr, ExprKind, FunctionId, GlobalId, Program, Stmt, StmtKind, Storage,
};
use hilsa_sema::types::{Modifiers, TypeId};
use rustc_hash::FxHashSet;

/// The stack that lowering takes for one level of the tree. This walk reserves it, since lowering cannot fail half way.
const LEVEL_BYTES: usize = 2048;

/// SPIR-V's decoration of a pointer that may name the same memory as another.
const ALIASED: u32 = 20;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    #[default]
    Read,
    Write,
    /// It must be passed by reference, as the destination of an atomic must.
    Reference,
}

#[derive(Clone, Copy, Default)]
pub struct LocalUse {
    pub access: Access,
    /// A `case` label lies between its declaration and a use.
    pub crosses_case: bool,
    /// Its own initialiser names it.
    pub names_itself: bool,
    pub is_named: bool,
    cases_before: u32,
}

/// A Bloom filter of globals: it may report one that was never added.
#[derive(Clone, Copy, Default)]
pub struct GlobalSet(u128);

impl GlobalSet {
    fn bit(global: GlobalId) -> u128 {
        1 << (global.index() % 128)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn may_contain(self, global: GlobalId) -> bool {
        self.0 & GlobalSet::bit(global) != 0
    }
}

/// What a function, with all that it calls, reads and writes.
#[derive(Clone, Default)]
pub struct Usage {
    pub locals: Vec<LocalUse>,
    pub this: Access,
    /// Whether it may change a global or a resource, or wait for other threads to.
    pub has_effects: bool,
    /// The static and groupshared variables that it names.
    pub variables: GlobalSet,
}

#[derive(Clone, Default)]
pub struct GlobalUse {
    /// By a reachable function, or by any initialiser.
    pub is_named: bool,
    pub is_written: bool,
    pub initializer_has_effects: bool,
    /// The static and groupshared variables that its initialiser names itself.
    pub needs: Vec<GlobalId>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Unseen,
    Open,
    Done,
}

#[derive(Default)]
pub struct Usages {
    pub functions: SecondaryMap<FunctionId, Usage>,
    pub globals: SecondaryMap<GlobalId, GlobalUse>,
    /// A root and a recursive function that it reaches. Sema finds these itself, except from a static's initialiser.
    pub recursions: Vec<[FunctionId; 2]>,
    progress: SecondaryMap<FunctionId, Progress>,
    /// The addresses of the argument lists whose evaluation has side effects.
    arguments_with_effects: FxHashSet<usize>,
}

impl Usages {
    pub fn analyze(
        program: &Program,
        roots: impl Iterator<Item = FunctionId>,
        diagnostics: &mut Diagnostics,
    ) -> Usages {
        let mut usages = Usages::default();
        for root in roots {
            usages.reach(program, root, diagnostics);
            if let Some(patch_constants) = program.functions[root].patch_constant_function {
                usages.reach(program, patch_constants, diagnostics);
            }
        }
        for (id, global) in program.globals.iter() {
            if let Some(initializer) = global.initializer {
                let mut walk = Walk::new(program, &mut usages, diagnostics, Usage::default());
                walk.initialized = Some(id);
                walk.read(initializer);
                usages.globals[id].initializer_has_effects = walk.usage.has_effects;
            }
        }
        usages
    }

    /// Whether evaluating one of a call's arguments may change what another names.
    pub fn have_effects(&self, arguments: &[Argument]) -> bool {
        arguments.len() > 1 && self.arguments_with_effects.contains(&arguments.as_ptr().addr())
    }

    /// Analyses `root` and its callees, callees first.
    fn reach(&mut self, program: &Program, root: FunctionId, diagnostics: &mut Diagnostics) {
        let mut pending = vec![(root, false)];
        while let Some((id, callees_done)) = pending.pop() {
            let function = &program.functions[id];
            match self.progress[id] {
                _ if callees_done => {
                    let locals = vec![LocalUse::default(); function.locals.len()];
                    let mut usage = Usage { locals, ..Usage::default() };
                    for (parameter, used) in function.parameters().iter().zip(&mut usage.locals) {
                        let is_aliased = |kind| matches!(kind, AttributeKind::ExtDecorate(ALIASED, _));
                        if parameter.modifiers.contains(Modifiers::GROUPSHARED)
                            || parameter.modifiers.contains(Modifiers::OUT) && parameter.attributes.any(is_aliased)
                        {
                            used.access = Access::Reference;
                        }
                    }
                    if function.body.is_none() {
                        (usage.this, usage.has_effects) = (Access::Write, true);
                    }
                    let mut walk = Walk::new(program, self, diagnostics, usage);
                    walk.statements(function.body.unwrap_or_default());
                    self.functions[id] = walk.usage;
                    self.progress[id] = Progress::Done;
                }
                Progress::Unseen => {
                    self.progress[id] = Progress::Open;
                    pending.push((id, true));
                    pending.extend(function.callees.iter().map(|&callee| (callee, false)));
                }
                Progress::Open => self.recursions.push([root, id]),
                Progress::Done => {}
            }
        }
    }
}

struct Walk<'w> {
    program: &'w Program<'w>,
    usages: &'w mut Usages,
    diagnostics: &'w mut Diagnostics,
    usage: Usage,
    /// How many `case` labels have been passed.
    cases: u32,
    /// How many assignments, and calls that may change something, have been passed.
    changes: usize,
    /// How many levels lowering will have recursed.
    depth: usize,
    /// The global whose initialiser this is.
    initialized: Option<GlobalId>,
}

impl<'w> Walk<'w> {
    fn new(program: &'w Program, usages: &'w mut Usages, diagnostics: &'w mut Diagnostics, usage: Usage) -> Walk<'w> {
        Walk { program, usages, diagnostics, usage, cases: 0, changes: 0, depth: 0, initialized: None }
    }

    /// False if the stack has no room for another level.
    fn descend(&mut self, span: Span) -> bool {
        self.depth += 1;
        self.diagnostics.stack.reserve(self.depth * LEVEL_BYTES, span).is_ok()
    }

    fn statements(&mut self, statements: &[Stmt]) {
        let depth = self.depth;
        for statement in statements {
            self.depth = depth;
            match statement.kind {
                _ if !self.descend(statement.span) => break,
                StmtKind::Expr(value) | StmtKind::Return(Some(value)) => self.read(value),
                StmtKind::Declare(local, initializer) => {
                    self.usage.locals[local.index()].cases_before = self.cases;
                    self.read_all(initializer);
                    let local = &mut self.usage.locals[local.index()];
                    local.names_itself = local.is_named;
                }
                StmtKind::If(arms, otherwise) => {
                    for arm in arms {
                        self.read(arm.condition);
                        self.statements(arm.body);
                    }
                    self.statements(otherwise);
                }
                StmtKind::Loop(repeated) => {
                    self.read_all(repeated.condition.into_iter().chain(repeated.step));
                    self.statements(repeated.body);
                }
                StmtKind::Switch(switch) => {
                    self.read(switch.selector);
                    for case in switch.cases {
                        self.cases += 1;
                        self.statements(case.body);
                    }
                }
                StmtKind::Discard => self.usage.has_effects = true,
                StmtKind::Break | StmtKind::Continue | StmtKind::Return(None) => {}
            }
        }
        self.depth = depth;
    }

    fn read(&mut self, expr: &Expr) {
        self.visit(expr, Access::Read);
    }

    fn read_all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr<'e>>) {
        exprs.into_iter().for_each(|expr| self.read(expr));
    }

    fn visit(&mut self, expr: &Expr, access: Access) {
        let depth = self.depth;
        self.follow(expr, access);
        self.depth = depth;
    }

    /// Follows one operand in a loop, so that long chains need no stack.
    fn follow(&mut self, mut expr: &Expr, mut access: Access) {
        while self.descend(expr.span) {
            expr = match expr.kind {
                ExprKind::Constant(_) | ExprKind::String(_) | ExprKind::Error(_) => return,
                ExprKind::Local(id) => {
                    let local = &mut self.usage.locals[id.index()];
                    (local.access, local.is_named) = (local.access.max(access), true);
                    return local.crosses_case |= local.cases_before != self.cases;
                }
                ExprKind::Global(id) => return self.global(id, access),
                ExprKind::This => return self.usage.this = self.usage.this.max(access),
                ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::Convert(_, base) => base,
                ExprKind::Index { base, index } => {
                    self.read(index);
                    base
                }
                ExprKind::ResourceElement { resource, index, level } => {
                    self.read_all(level.into_iter().chain([index]));
                    self.usage.has_effects |= std::mem::take(&mut access) != Access::Read;
                    resource
                }
                ExprKind::Contents(resource) => {
                    self.usage.has_effects |= std::mem::take(&mut access) != Access::Read;
                    resource
                }
                ExprKind::HeapElement { index: operand, .. } | ExprKind::Unary(_, operand) => operand,
                ExprKind::Binary(_, left, right) | ExprKind::ShortCircuit(_, left, right) => {
                    self.read(right);
                    // Lowering follows a chain of these in a loop too.
                    self.depth -= usize::from(matches!(left.kind, ExprKind::Binary(..) | ExprKind::ShortCircuit(..)));
                    left
                }
                ExprKind::Sequence([steps @ .., last]) => {
                    self.read_all(steps.iter().copied());
                    last
                }
                ExprKind::Construct(operands) | ExprKind::Sequence(operands) => {
                    return self.read_all(operands.iter().copied());
                }
                ExprKind::Conditional(operands) | ExprKind::Select(operands) => return self.read_all(*operands),
                ExprKind::Assign { place, value: operand } | ExprKind::Update { place, operand, .. } => {
                    self.read(operand);
                    self.changes += 1;
                    access = access.max(Access::Write);
                    place
                }
                ExprKind::Call(call) => return self.call(call),
                ExprKind::Builtin(call) => return self.builtin(call, expr.ty),
            };
        }
    }

    fn global(&mut self, id: GlobalId, access: Access) {
        if matches!(self.program.globals[id].storage, Storage::Static | Storage::GroupShared) {
            self.usage.variables.0 |= GlobalSet::bit(id);
            if let Some(initialized) = self.initialized {
                self.usages.globals[initialized].needs.push(id);
            }
        }
        self.usage.has_effects |= access != Access::Read;
        self.usages.globals[id].is_named = true;
        self.usages.globals[id].is_written |= access != Access::Read;
    }

    fn call(&mut self, call: &Call) {
        if self.usages.progress[call.function] == Progress::Unseen {
            self.usages.reach(self.program, call.function, self.diagnostics);
        }
        let callee = &self.usages.functions[call.function];
        self.usage.has_effects |= callee.has_effects;
        self.usage.variables.0 |= callee.variables.0;
        let (this_access, has_effects) = (callee.this, callee.has_effects);
        if let Some(this) = call.this {
            self.visit(this, this_access);
        }
        self.arguments(call.arguments, |walk, index| {
            walk.usages.functions[call.function].locals.get(index).map_or(Access::Write, |parameter| parameter.access)
        });
        self.changes += usize::from(has_effects || this_access != Access::Read);
    }

    fn builtin(&mut self, call: &BuiltinCall, result: TypeId) {
        let resource = call.object.and_then(|object| self.program.types.as_resource(object.ty));
        let has_effects = result == TypeId::VOID || resource.is_some_and(|it| it.kind().is_writable());
        self.usage.has_effects |= has_effects;
        self.read_all(call.object);
        self.arguments(call.arguments, |_, index| match call.arguments[index] {
            Argument::Reference(_) => Access::Reference,
            _ => Access::Write,
        });
        self.changes += usize::from(has_effects);
    }

    /// `in_callee` says what the callee does with the argument at an index.
    fn arguments(&mut self, arguments: &[Argument], in_callee: impl Fn(&Self, usize) -> Access) {
        let (before, mut outputs) = (self.changes, 0);
        for (index, argument) in arguments.iter().enumerate() {
            match *argument {
                Argument::In(value) => self.read(value),
                Argument::Out { place, .. } | Argument::Reference(place) => {
                    self.visit(place, in_callee(self, index).max(Access::Write));
                    outputs += 1;
                }
            }
        }
        if self.changes != before {
            self.usages.arguments_with_effects.insert(arguments.as_ptr().addr());
        }
        self.changes += outputs;
    }
}
