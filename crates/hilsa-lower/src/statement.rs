//! Statements, as structured regions.

use cranelift_entity::EntityRef;
use hilsa_base::ShaderModel;
use hilsa_base::config::FlowHint;
use hilsa_base::{Span, Stage, Stages, error};
use hilsa_ir::{HitOp, Op, RegionId, Type, TypeKind, Value, Values};
use hilsa_sema::tree::{Case, Expr, IfArm, LocalId, Loop, Stmt, StmtKind, Switch};

use crate::function::{Exits, Lowerer};
use crate::place::{Place, PlaceKind};
use crate::types::is_precise;
use crate::unroll;
use crate::usage::Access;

/// A chain of `else if`s longer than this is laid out flat, so that nesting stays shallow.
const LONGEST_NESTED_CHAIN: usize = 32;
/// Likewise for a `switch` in which more cases than this are fallen into.
const MOST_NESTED_CASES: usize = 32;
/// The most leaves of a variable that holds ray queries, since each query is made by an instruction of its own.
const MOST_QUERY_LEAVES: u64 = 1 << 16;

impl Lowerer<'_, '_> {
    pub fn statements(&mut self, statements: &[Stmt]) {
        let outer = self.builder.location();
        for statement in statements {
            if !self.builder.is_reachable() {
                break;
            }
            self.begin_statement(statement);
            self.statement(statement);
        }
        (self.builder.span, self.builder.scope) = (outer.span, outer.scope);
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement.kind {
            StmtKind::Expr(expr) => drop(self.place(expr)),
            StmtKind::Declare(local, initializer) => self.declare(local, initializer),
            StmtKind::If(arms, otherwise) if arms.len() > LONGEST_NESTED_CHAIN => self.flat_chain(arms, otherwise),
            StmtKind::If(arms, otherwise) => self.nested_chain(arms, otherwise),
            StmtKind::Loop(repeated) => self.repeat(repeated),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Break => self.builder.exit(self.exits.on_break.expect("`break` is in a loop or switch"), &[]),
            StmtKind::Continue => self.builder.exit(self.exits.on_continue.expect("`continue` is in a loop"), &[]),
            StmtKind::Return(result) => {
                let value = result.map_or(Value::ABSENT, |result| {
                    let (value, ty) = (self.value(result), self.ty(result.ty));
                    self.require_handle(value, ty);
                    self.mark_precise(value, result.ty, self.has_precise_result)
                });
                self.builder.ret(value);
            }
            StmtKind::Discard => {
                self.restrict("discard", Stages::of(&[Stage::Pixel]), None);
                self.builder.emit(Op::Discard, Type::VOID, &[Value::TRUE]);
            }
        }
    }

    fn declare(&mut self, id: LocalId, initializer: Option<&Expr>) {
        let variable = self.variables[id.index()];
        let usage = self.local_use(id);
        // Otherwise its initialiser could allocate it inside a branch, and it would be out of scope afterwards.
        if usage.names_itself {
            self.local(id);
        }
        let is_constant = usage.access == Access::Read && self.locals[id.index()].is_none();
        let source = match initializer {
            Some(initializer) => Some(self.place(initializer)),
            None => self.default_value(variable.ty).map(|value| Place::value(value, variable.ty)),
        };
        match source {
            Some(source) if is_constant => self.bind_constant(id, source),
            Some(source) => {
                let (value, place) = (self.load(&source), self.local(id));
                self.store(&place, value);
            }
            None => drop(self.local(id)),
        }
    }

    /// Binds a variable that is never assigned again. Arrays stay in memory, where they can be indexed.
    pub fn bind_constant(&mut self, id: LocalId, source: Place) {
        let variable = self.variables[id.index()];
        let has_arrays = self.contents(variable.ty).arrays;
        let kind = match source.kind {
            PlaceKind::Scattered(..) if has_arrays || self.is_stream(variable.ty) => source.kind,
            PlaceKind::Pointer(pointer) if has_arrays && self.is_read_only(pointer) => source.kind,
            _ => {
                let value = self.load(&source);
                let value = self.mark_precise(value, variable.ty, is_precise(&variable));
                match has_arrays && !value.is_constant() {
                    true => PlaceKind::Pointer(self.temporary(value)),
                    false => PlaceKind::Value(value),
                }
            }
        };
        self.bind(id, Place::new(kind, variable.ty));
    }

    /// The first value of a variable that holds ray queries or hit objects, and has no initialiser.
    pub fn default_value(&mut self, ty: hilsa_sema::types::TypeId) -> Option<Value> {
        if !self.contents(ty).constructed {
            return None;
        }
        if self.unit.program.types.leaf_count(ty) > MOST_QUERY_LEAVES {
            self.error(error::too_many_ray_queries(MOST_QUERY_LEAVES));
            return None;
        }
        let mut leaves = Vec::new();
        self.unit.program.types.for_each_leaf(ty, &mut |leaf| {
            let ty = self.ty(leaf);
            leaves.push(match self.builder.context.types.kind(ty) {
                TypeKind::RayQuery(_) => self.builder.emit(Op::NewQuery, ty, &[]),
                TypeKind::HitObject => {
                    self.restrict("dx::HitObject", hilsa_sema::builtins::TRACING, Some(ShaderModel(9)));
                    self.builder.emit(Op::HitObject(HitOp::Nop), ty, &[])
                }
                _ => self.zero(ty),
            });
        });
        Some(self.assemble(ty, &mut leaves.into_iter()))
    }

    fn branch_hint(&self, hint: FlowHint) -> FlowHint {
        if hint == FlowHint::None { self.unit.config.branch_hint } else { hint }
    }

    fn open_arm(&mut self, (position, arm): (usize, &IfArm)) {
        if position > 0 {
            self.resume_statement(arm.condition.span);
        }
        let condition = if self.builder.is_reachable() { self.value(arm.condition) } else { Value::FALSE };
        self.builder.open_if(condition, self.branch_hint(arm.hint));
        self.statements(arm.body);
    }

    fn nested_chain(&mut self, arms: &[IfArm], otherwise: &[Stmt]) {
        for arm in arms.iter().enumerate() {
            self.open_arm(arm);
            self.builder.otherwise();
        }
        self.statements(otherwise);
        for _ in arms {
            self.builder.close();
        }
    }

    fn flat_chain(&mut self, arms: &[IfArm], otherwise: &[Stmt]) {
        let chain = self.builder.open_block();
        for arm in arms.iter().enumerate() {
            self.open_arm(arm);
            self.builder.exit(chain, &[]);
            self.builder.close();
        }
        self.statements(otherwise);
        self.builder.close();
    }

    fn repeat(&mut self, repeated: &Loop) {
        let is_unrolled = self.unit.rules.code.must_unroll && matches!(repeated.hint, FlowHint::Unroll(_));
        if is_unrolled && matches!(repeated.hint, FlowHint::Unroll(Some(count)) if count.cast_signed() < 0) {
            let inside = self.start_of_body(repeated);
            self.unit.diagnostics.error(inside, error::negative_unroll_count());
        }
        let test_statements = is_unrolled.then(|| unroll::test_statements(repeated)).flatten();
        let counter = test_statements.and_then(|_| self.require_unrolling(repeated));
        let (test, rest) = repeated.body.split_at(test_statements.unwrap_or(0));
        let (region, _) = self.builder.open_loop(&[], repeated.hint);
        if repeated.tests_first {
            self.leave_unless(repeated.condition, region);
        }
        let exits = Exits { on_break: Some(region), on_continue: Some(self.builder.open_block()) };
        let outer = std::mem::replace(&mut self.exits, exits);
        self.statements(test);
        if let Some(counter) = counter {
            self.count_down(counter, region);
        }
        self.statements(rest);
        self.exits = outer;
        self.builder.close();
        let last_test = repeated.condition.filter(|_| !repeated.tests_first);
        self.resume_statement(last_test.map_or(self.builder.span, |condition| condition.span));
        if let Some(step) = repeated.step.filter(|_| self.builder.is_reachable()) {
            self.value(step);
        }
        self.leave_unless(last_test, region);
        self.builder.close();
    }

    /// If `[unroll]` has a count, gives a variable for the iterations that are left. Otherwise the loop must be
    /// unrolled.
    fn require_unrolling(&mut self, repeated: &Loop) -> Option<Value> {
        let FlowHint::Unroll(Some(count @ 1..)) = repeated.hint else {
            self.unit.must_unroll.insert(self.builder.span, self.start_of_body(repeated));
            return None;
        };
        let count = self.builder.context.uint(count);
        Some(self.temporary(count))
    }

    /// Where DXC reports a loop that it cannot unroll.
    fn start_of_body(&self, repeated: &Loop) -> Span {
        repeated.body.first().map_or(self.builder.span, |first| first.span)
    }

    fn count_down(&mut self, counter: Value, region: RegionId) {
        let left = self.builder.load(counter);
        let is_over = self.builder.is_index(left, 0);
        self.builder.exit_if(is_over, region);
        let fewer = self.with_bits(Op::Sub, left, 1);
        self.builder.store(counter, fewer);
    }

    fn leave_unless(&mut self, condition: Option<&Expr>, region: RegionId) {
        if let Some(condition) = condition.filter(|_| self.builder.is_reachable()) {
            let goes_on = self.value(condition);
            let stops = self.builder.not(goes_on);
            self.builder.exit_if(stops, region);
        }
    }

    /// A case that another falls into follows a block, which the switch and that other case both leave:
    ///
    /// ```text
    /// block { block { switch { case 1: A; exit inner; case 2: exit inner; default: exit outer } } B }
    /// ```
    fn switch(&mut self, switch: &Switch) {
        let selector = self.value(switch.selector);
        self.hoist_shared_variables(switch.cases);
        let is_fallen_into = |index: usize| index > 0 && may_finish(switch.cases[index - 1].body);
        let count = switch.cases.len();
        let fallen_into = (0..count).filter(|&index| is_fallen_into(index)).count();
        if fallen_into > MOST_NESTED_CASES {
            return self.flat_switch(switch, selector);
        }
        let outer_block = (fallen_into > 0).then(|| self.builder.open_block());
        let mut blocks = vec![None; count + 1];
        for index in (0..count).rev().filter(|&index| is_fallen_into(index)) {
            blocks[index] = Some(self.builder.open_block());
        }
        let region = self.builder.open_switch(selector, self.branch_hint(switch.hint));
        let end = outer_block.unwrap_or(region);
        let outer_break = self.exits.on_break.replace(end);
        let run = |this: &mut Self, index: usize| {
            this.statements(switch.cases[index].body);
            this.builder.exit(blocks[index + 1].unwrap_or(end), &[]);
        };
        for index in arms(switch) {
            self.begin_case(selector, index.map(|index| &switch.cases[index]));
            match index.map(|index| (index, blocks[index])) {
                Some((index, None)) => run(self, index),
                Some((_, Some(block))) => self.builder.exit(block, &[]),
                None => self.builder.exit(end, &[]),
            }
        }
        self.builder.close();
        for index in (0..count).filter(|&index| blocks[index].is_some()) {
            self.builder.close();
            run(self, index);
        }
        if outer_block.is_some() {
            self.builder.close();
        }
        self.exits.on_break = outer_break;
    }

    /// The switch only finds the first case to run:
    ///
    /// ```text
    /// first = switch { case 7: exit 0; case 9: exit 1; default: exit 2 }
    /// block { if (first <= 0) A; if (first <= 1) B }
    /// ```
    fn flat_switch(&mut self, switch: &Switch, selector: Value) {
        let search = self.builder.open_switch(selector, self.branch_hint(switch.hint));
        for index in arms(switch) {
            self.begin_case(selector, index.map(|index| &switch.cases[index]));
            let number = self.builder.context.uint(index.unwrap_or(switch.cases.len()) as u32);
            self.builder.exit(search, &[number]);
        }
        let first = self.builder.close()[0];
        let outer_break = self.exits.on_break.replace(self.builder.open_block());
        for (index, case) in (0..).zip(switch.cases) {
            if self.builder.is_reachable() {
                let number = self.builder.context.uint(index);
                let runs = self.builder.le(first, number);
                self.builder.open_if(runs, FlowHint::None);
                self.statements(case.body);
                self.builder.close();
            }
        }
        self.builder.close();
        self.exits.on_break = outer_break;
    }

    fn begin_case(&mut self, selector: Value, case: Option<&Case>) {
        let values = case.filter(|case| !case.is_default).map_or(&[][..], |case| case.values);
        let ty = self.builder.ty(selector);
        let labels: Values = values.iter().map(|&value| self.builder.context.bits(ty, value as u64)).collect();
        self.builder.case(&labels);
    }

    /// Gives memory, ahead of the switch, to the variables that one case declares and a later one uses.
    fn hoist_shared_variables(&mut self, cases: &[Case]) {
        for statement in cases.iter().flat_map(|case| case.body) {
            if let StmtKind::Declare(local, _) = statement.kind
                && self.local_use(local).crosses_case
            {
                self.local(local);
            }
        }
    }
}

/// The index of the case for each of the IR's arms. The default comes last, and is `None` if the source has none.
fn arms(switch: &Switch) -> impl Iterator<Item = Option<usize>> {
    let default = switch.cases.iter().position(|case| case.is_default);
    (0..switch.cases.len()).map(Some).filter(move |&index| index != default).chain([default])
}

/// Whether control may reach the end of `statements`.
fn may_finish(statements: &[Stmt]) -> bool {
    statements.iter().rev().all(|statement| match statement.kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => false,
        StmtKind::If(arms, otherwise) => may_finish(otherwise) || arms.iter().any(|arm| may_finish(arm.body)),
        _ => true,
    })
}
