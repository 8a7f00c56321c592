//! The tables of one translation unit, and the views of them that the rules take.

use bumpalo::Bump;
use hilsa_base::{Diagnostics, Error, Names, Reported, Span, Stack, Symbol};
use hilsa_syntax::lookup::{ScopeId, ScopeKind};

use super::Checked;
use super::body::Body;
use super::build::Builder;
use super::conversion::Conversions;
use super::declarations::Declarations;
use super::deduce::Deducer;
use super::intrinsics::Intrinsics;
use super::limits::{self, Budget, NAME_PART_BYTES};
use super::lint::Lints;
use super::operands::OperandRules;
use super::overloads::OverloadSets;
use super::report::{Log, Reporter};
use super::scope::{FrozenScopes, Scopes};
use super::templates::Templates;
use crate::Settings;
use crate::tree::Program;
use crate::types::{Qualified, Struct, StructId, TemplateArgument, Type, TypeId, Types};

pub struct Unit<'a> {
    pub arena: &'a Bump,
    pub settings: Settings,
    /// The caller's, lent for the length of each call.
    pub names: Names,
    pub log: Log<'a>,
    pub budget: Budget,
    pub program: Program<'a>,
    pub scopes: Scopes<'a>,
    pub overloads: OverloadSets,
    pub declarations: Declarations<'a>,
    pub templates: Templates<'a>,
    pub intrinsics: Intrinsics<'a>,
    /// The emptied body of the last function, whose vectors the next one reuses.
    pub spare_body: Option<Box<Body<'a>>>,
}

/// All of a [`Unit`] that outlasts a declaration. Cloning it copies no table.
#[derive(Clone)]
pub struct FrozenUnit<'a> {
    settings: Settings,
    diagnostics: Diagnostics,
    budget: Budget,
    program: Program<'a>,
    scopes: FrozenScopes<'a>,
    overloads: OverloadSets,
    declarations: Declarations<'a>,
    templates: Templates<'a>,
}

impl FrozenUnit<'_> {
    pub fn empty(settings: Settings) -> Self {
        let (diagnostics, budget, program, scopes, overloads, declarations, templates) = Default::default();
        FrozenUnit { settings, diagnostics, budget, program, scopes, overloads, declarations, templates }
    }

    pub fn is_valid_for(&self, settings: Settings) -> bool {
        let stage = if self.declarations.depends_on_stage { settings.stage } else { self.settings.stage };
        self.settings == Settings { stage, ..settings }
    }
}

impl<'a> Unit<'a> {
    pub fn new(frozen: FrozenUnit<'a>, arena: &'a Bump, settings: Settings, stack: Stack) -> Self {
        let FrozenUnit { diagnostics, budget, program, scopes, overloads, declarations, templates, .. } = frozen;
        Unit {
            arena,
            settings,
            names: Names::stand_in(),
            log: Log::new(diagnostics, stack),
            budget,
            program,
            scopes: Scopes::new(scopes, arena),
            overloads,
            declarations,
            templates,
            intrinsics: Intrinsics::default(),
            spare_body: None,
        }
    }

    pub fn freeze(mut self) -> FrozenUnit<'a> {
        self.program.freeze();
        self.overloads.freeze();
        self.declarations.freeze();
        self.templates.freeze();
        let (scopes, diagnostics) = (self.scopes.freeze(), self.log.into_diagnostics());
        let Unit { settings, budget, program, overloads, declarations, templates, .. } = self;
        FrozenUnit { settings, diagnostics, budget, program, scopes, overloads, declarations, templates }
    }

    pub fn types(&self) -> &Types<'a> {
        &self.program.types
    }

    pub fn report(&self) -> Reporter<'_, 'a> {
        Reporter::new(&self.log, self.types(), &self.names)
    }

    pub fn build(&self) -> Builder<'_, 'a> {
        Builder::new(self.arena, &self.program, &self.settings)
    }

    pub fn conversions(&self) -> Conversions<'_, 'a> {
        Conversions::new(self.types(), &self.settings)
    }

    pub fn operands(&self) -> OperandRules<'_, 'a> {
        OperandRules::new(self.types(), self.report())
    }

    pub fn lints<'u>(&'u self, body: &'u Body<'a>) -> Lints<'u, 'a> {
        Lints::new(&self.program, body, self.report())
    }

    pub fn deducer(&self) -> Deducer<'_, 'a> {
        Deducer::new(self.types(), &self.scopes, &self.declarations, &self.templates)
    }

    #[cold]
    pub fn error(&self, span: Span, error: Error) -> Reported {
        self.report().error(span, error)
    }

    pub fn fail<T>(&self, span: Span, error: Error) -> Checked<T> {
        Err(self.error(span, error))
    }

    #[cold]
    pub fn show(&self, ty: TypeId) -> String {
        self.report().show(ty)
    }

    #[cold]
    pub fn quote(&self, name: Symbol) -> String {
        self.report().quote(name)
    }

    pub fn slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        if items.is_empty() { &[] } else { self.arena.alloc_slice_copy(items) }
    }

    /// Declares a struct in `parent`, with a scope for its members.
    pub fn add_record(&mut self, parent: ScopeId, definition: Struct<'a>) -> (StructId, TypeId) {
        let id = self.program.types.structs.push(Struct { path: self.scopes[parent].path, ..definition });
        self.declarations.add_record(self.scopes.add(parent, ScopeKind::Record(id)));
        (id, self.program.types.intern(Type::Struct(id)))
    }

    /// Gives a matrix, or an array of them, the default orientation if it has none.
    pub fn oriented(&self, qualified: Qualified) -> Qualified {
        self.types().oriented(qualified, self.settings.matrix_order)
    }

    /// Accounts for checking one more node, which may hold others. It fails if the stack has run out.
    #[inline]
    pub fn step(&mut self, span: Span) -> Checked<()> {
        self.budget.spend(1);
        self.log.diagnostics().stack.check(span)
    }

    /// Accounts for building or taking apart a value of type `ty`, one leaf at a time.
    pub fn fill(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        self.budget.fill(&self.program.types, ty).map_err(|error| self.exceeded(span, error))
    }

    /// How many names it takes to spell these arguments. It fails unless the stack has room to print them later.
    pub fn name_parts(&mut self, arguments: &[TemplateArgument], span: Span) -> Checked<usize> {
        let parts = limits::name_parts(self.types(), arguments).map_err(|error| self.exceeded(span, error))?;
        self.log.diagnostics().stack.reserve(parts * NAME_PART_BYTES, span).map(|()| parts)
    }

    /// Reports a limit that has been exceeded, unless one has been already. No failed substitution takes it back.
    #[cold]
    pub fn exceeded(&mut self, span: Span, error: Error) -> Reported {
        if self.budget.exhaust() {
            self.error(span, error);
            self.log.keep_diagnostics();
        }
        Reported
    }

    /// Runs `work` in `scope`, outside any function. What it calls counts as called by `outer`, as a default
    /// argument must.
    pub fn in_scope<T>(
        &mut self,
        outer: &mut Body<'a>,
        scope: ScopeId,
        work: impl FnOnce(&mut Self, &mut Body<'a>) -> T,
    ) -> T {
        let (position, mut body) = (self.scopes.enter(scope), Body::default());
        let result = work(self, &mut body);
        self.scopes.leave(position);
        outer.callees().append(body.callees());
        result
    }
}
