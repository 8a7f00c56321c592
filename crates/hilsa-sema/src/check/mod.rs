//! The checker: one pass over the declarations, in order, that builds the typed tree.
//!
//! It has three kinds of part.
//!
//! 1. **Tables** own the state: [`scope`], [`overloads`], [`declarations`], [`templates`], [`intrinsics`], [`limits`] and
//!    [`report`] for the translation unit, and [`body`] for the function that is being checked. A [`Unit`] holds
//!    the former.
//! 2. **Rules** answer questions, build nodes and report, but change no table. Each borrows just the tables that it
//!    reads: [`constant`], [`build`], [`conversion`], [`operands`], [`modifiers`], [`deduce`], [`lint`] and
//!    [`program`]. [`lookup`] reads most of them, and so borrows the [`Unit`].
//! 3. **Walkers** follow the syntax tree: [`declare`], [`statement`], [`expression`], [`call`], [`resolve`],
//!    [`attributes`] and [`instantiate`]. They call each other as the grammar nests, through their public methods.
//!    Any of them may need an instance of a template, so each borrows the [`Unit`] mutably. No table or rule calls one.
//!
//! A failure is a [`Reported`], which travels up to the nearest statement or declaration. What failed is still
//! declared, with an error entity or type, so that its uses bring no further errors.

mod attributes;
mod body;
mod build;
mod call;
mod constant;
mod conversion;
mod declarations;
mod declare;
mod deduce;
mod expression;
mod instantiate;
mod interfaces;
mod intrinsics;
mod limits;
mod lint;
mod lookup;
mod modifiers;
mod operands;
mod overloads;
mod program;
mod report;
mod resolve;
mod scope;
mod statement;
mod templates;
mod unit;

use bumpalo::Bump;
use hilsa_base::{Config, Diagnostics, Names, Reported, Stack};
use hilsa_syntax::ast;

pub use self::attributes::attribute_names;
use self::body::Body;
use self::program::ProgramChecker;
use self::unit::{FrozenUnit, Unit};
use crate::Settings;
use crate::observer::Observer;
use crate::tree::{Expr, Program};

type Checked<T> = Result<T, Reported>;
type Node<'a> = &'a Expr<'a>;

/// The check of a translation unit, which is given its declarations a few at a time.
pub struct Check<'a>(Unit<'a>);

impl<'a> Check<'a> {
    pub fn new(arena: &'a Bump, settings: Settings, stack: Stack) -> Self {
        let mut unit = Unit::new(FrozenUnit::empty(settings), arena, settings, stack);
        if settings.is_6_9() {
            unit.declare_dx_namespace();
        }
        Check(unit)
    }

    pub fn declarations(
        &mut self,
        declarations: &'a [ast::Declaration<'a>],
        names: &mut Names,
        observer: Option<&mut dyn Observer<'a>>,
    ) {
        self.run(names, observer, |unit, body| unit.declarer(body).declarations(declarations));
    }

    /// Checks the instances of templates that are called, and then the program as a whole. `parsing` says whether the
    /// parser reported an error. The program must not be lowered if it did, or if the diagnostics hold one.
    pub fn finish(
        mut self,
        names: &mut Names,
        config: &Config,
        parsing: Checked<()>,
        observer: Option<&mut dyn Observer<'a>>,
    ) -> (Checked<Program<'a>>, Diagnostics) {
        self.check_program(names, config, parsing, observer);
        (Ok(self.0.program), self.0.log.into_diagnostics())
    }

    /// Finishes, and then reports the names in every template, used or not. If there is any, the last result is the
    /// program with the instances that this took.
    pub fn finish_and_explore(
        mut self,
        names: &mut Names,
        config: &Config,
        parsing: Checked<()>,
        observer: &mut dyn Observer<'a>,
    ) -> (Program<'a>, Diagnostics, Option<Program<'a>>) {
        self.check_program(names, config, parsing, Some(observer));
        if self.0.templates.next_id().as_u32() == 0 {
            return (self.0.program, self.0.log.into_diagnostics(), None);
        }
        let (program, diagnostics) = (self.0.program.clone(), self.0.log.diagnostics().clone());
        self.run(names, Some(observer), |unit, body| unit.instantiator(body).explore_templates());
        (program, diagnostics, Some(self.0.program))
    }

    fn check_program(
        &mut self,
        names: &mut Names,
        config: &Config,
        parsing: Checked<()>,
        observer: Option<&mut dyn Observer<'a>>,
    ) {
        self.run(names, observer, |unit, body| {
            unit.instantiator(body).define_requested_functions();
            let checker = ProgramChecker::new(&unit.program, &unit.declarations, config, unit.report(), parsing);
            let roots = checker.check();
            unit.program.entry = roots.entry;
            for (hull, patch_function) in roots.patch_functions {
                unit.program.functions[hull].patch_constant_function = Some(patch_function);
            }
        });
    }

    /// Ends the check where parsing has halted.
    pub fn abandon(self) -> (Checked<Program<'a>>, Diagnostics) {
        (Err(Reported), self.0.log.into_diagnostics())
    }

    /// Such a check has skipped code, so it must not be frozen.
    pub fn has_run_out_of_stack(&mut self) -> bool {
        self.0.log.diagnostics().stack.ran_out_at().is_some()
    }

    pub fn freeze(self) -> FrozenCheck<'a> {
        FrozenCheck(self.0.freeze())
    }

    /// Lends the unit the caller's names for the length of `work`, and then tells the observer what it found.
    fn run(
        &mut self,
        names: &mut Names,
        observer: Option<&mut dyn Observer<'a>>,
        work: impl FnOnce(&mut Unit<'a>, &mut Body<'a>),
    ) {
        let unit = &mut self.0;
        unit.scopes.reserve(names.count());
        unit.log.listen(observer.as_deref());
        std::mem::swap(&mut unit.names, names);
        work(unit, &mut Body::default());
        std::mem::swap(&mut unit.names, names);
        if let Some(observer) = observer {
            unit.log.deliver(observer);
        }
    }
}

/// The state of a check between two top-level declarations. Threads can share it, and each can continue from it.
#[derive(Clone)]
pub struct FrozenCheck<'a>(FrozenUnit<'a>);

impl<'a> FrozenCheck<'a> {
    /// Whether checking the same declarations with `settings` would have led to this state.
    pub fn is_valid_for(&self, settings: Settings) -> bool {
        self.0.is_valid_for(settings)
    }

    /// Continues without copying any table. The diagnostics so far come again in the result.
    pub fn resume(&self, arena: &'a Bump, settings: Settings, stack: Stack) -> Check<'a> {
        debug_assert!(self.is_valid_for(settings));
        Check(Unit::new(self.0.clone(), arena, settings, stack))
    }
}
