//! What the checker has to tell: diagnostics for the user, and occurrences of names for an observer.
//!
//! Both are kept in a [`Log`], so that a failed substitution can take back what it added. Adding needs only a shared
//! reference, which lets the rules report without being able to change anything else.

use std::cell::RefCell;

use hilsa_base::{Diagnostics, Error, Names, Reported, Span, Stack, Symbol, Warning};

use super::Checked;
use crate::observer::{Observer, Occurrence, Referent, Role};
use crate::types::{Path, TemplateArgument, TypeId, Types};

/// Of a long backtrace, this many entries are shown at each end.
const SHOWN: usize = 5;

#[derive(Clone, Copy)]
pub struct InstanceName<'a> {
    pub path: Path<'a>,
    pub name: Symbol,
    pub arguments: &'a [TemplateArgument],
}

/// The instantiation backtrace: an instance, the use that needed it, and the instance that this use is in.
#[derive(Clone, Copy)]
pub struct Backtrace<'a> {
    pub instance: InstanceName<'a>,
    pub needed_at: Span,
    pub outer: Option<&'a Backtrace<'a>>,
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    diagnostics: usize,
    errors: usize,
    occurrences: usize,
}

#[derive(Default)]
pub struct Log<'a> {
    diagnostics: RefCell<Diagnostics>,
    /// How many of the diagnostics no rollback may remove.
    kept_diagnostics: usize,
    /// Each error shows it in its notes.
    pub backtrace: Option<&'a Backtrace<'a>>,
    is_observed: bool,
    pub completed_name: Option<Symbol>,
    /// No diagnostic will be shown.
    pub is_exploring: bool,
    occurrences: RefCell<Vec<Occurrence<'a>>>,
    /// Those that no rollback may remove.
    kept_occurrences: Vec<Occurrence<'a>>,
}

impl<'a> Log<'a> {
    pub fn new(mut diagnostics: Diagnostics, stack: Stack) -> Self {
        diagnostics.stack = stack;
        Log { diagnostics: RefCell::new(diagnostics), ..Log::default() }
    }

    pub fn into_diagnostics(self) -> Diagnostics {
        self.diagnostics.into_inner()
    }

    #[inline]
    pub fn diagnostic_count(&mut self) -> usize {
        self.diagnostics().as_slice().len()
    }

    #[inline]
    pub fn diagnostics(&mut self) -> &mut Diagnostics {
        self.diagnostics.get_mut()
    }

    pub fn listen(&mut self, observer: Option<&dyn Observer<'a>>) {
        (self.is_observed, self.completed_name) = (observer.is_some(), observer.and_then(Observer::completed_name));
    }

    pub fn deliver(&mut self, observer: &mut dyn Observer<'a>) {
        let all = self.kept_occurrences.drain(..).chain(self.occurrences.get_mut().drain(..));
        all.for_each(|occurrence| observer.observe(occurrence));
    }

    #[inline]
    pub fn is_observed(&self) -> bool {
        self.is_observed
    }

    /// Without an observer this is one branch: `referent` is not even computed.
    #[inline(always)]
    pub fn observe(&self, span: Span, role: Role, referent: impl FnOnce() -> Referent<'a>) {
        if self.is_observed {
            self.record(Occurrence { span, role, referent: referent() });
        }
    }

    #[cold]
    fn record(&self, occurrence: Occurrence<'a>) {
        self.occurrences.borrow_mut().push(occurrence);
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        let (diagnostics, occurrences) = (self.diagnostics.get_mut(), self.occurrences.get_mut().len());
        Checkpoint { diagnostics: diagnostics.as_slice().len(), errors: diagnostics.error_count(), occurrences }
    }

    pub fn has_errors_since(&mut self, checkpoint: Checkpoint) -> bool {
        self.diagnostics().error_count() > checkpoint.errors
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.roll_back_diagnostics(checkpoint);
        self.occurrences.get_mut().truncate(checkpoint.occurrences);
    }

    pub fn roll_back_diagnostics(&mut self, checkpoint: Checkpoint) {
        self.diagnostics.get_mut().truncate(checkpoint.diagnostics.max(self.kept_diagnostics));
    }

    /// Removes the warnings of these kinds that came after the first `count` diagnostics, unless they are protected.
    pub fn withdraw_warnings(&mut self, count: usize, warnings: &[Warning]) {
        self.diagnostics.get_mut().withdraw_warnings(count.max(self.kept_diagnostics), warnings);
    }

    /// Protects all diagnostics so far from any rollback.
    pub fn keep_diagnostics(&mut self) {
        self.kept_diagnostics = self.diagnostic_count();
    }

    /// Protects the occurrences in an instance, which is checked only once even if the code that needed it fails.
    pub fn keep_occurrences_since(&mut self, checkpoint: Checkpoint) {
        self.kept_occurrences.extend(self.occurrences.get_mut().drain(checkpoint.occurrences..));
    }
}

/// Reports diagnostics, and spells the names and types in them.
#[derive(Clone, Copy)]
pub struct Reporter<'u, 'a> {
    log: &'u Log<'a>,
    pub types: &'u Types<'a>,
    pub names: &'u Names,
}

impl<'u, 'a> Reporter<'u, 'a> {
    pub fn new(log: &'u Log<'a>, types: &'u Types<'a>, names: &'u Names) -> Self {
        Reporter { log, types, names }
    }

    #[cold]
    pub fn error(self, span: Span, error: Error) -> Reported {
        let reported = self.log.diagnostics.borrow_mut().error(span, error);
        let backtrace: Vec<_> = std::iter::successors(self.log.backtrace, |entry| entry.outer).collect();
        for (position, entry) in backtrace.iter().enumerate() {
            if position < SHOWN || position + SHOWN >= backtrace.len() {
                self.note(entry.needed_at, format!("in '{}', which is needed here", self.instance(entry.instance)));
            }
        }
        reported
    }

    pub fn fail<T>(self, span: Span, error: Error) -> Checked<T> {
        Err(self.error(span, error))
    }

    #[cold]
    pub fn warn(self, warning: Warning, span: Span, message: impl Into<String>) {
        self.log.diagnostics.borrow_mut().warning(warning, span, message);
    }

    /// Adds a note to the latest diagnostic.
    #[cold]
    pub fn note(self, span: Span, message: impl Into<String>) {
        self.log.diagnostics.borrow_mut().note(span, message);
    }

    pub fn error_count(self) -> usize {
        self.log.diagnostics.borrow().error_count()
    }

    pub fn has_failed(self) -> bool {
        self.log.diagnostics.borrow().check().is_err()
    }

    /// A recursive walk asks this at each level, and stops if it is true.
    pub fn is_out_of_stack(self, span: Span) -> bool {
        self.log.diagnostics.borrow_mut().stack.check(span).is_err()
    }

    /// A type in quotes.
    pub fn show(self, ty: TypeId) -> String {
        format!("'{}'", self.types.display(ty, self.names))
    }

    /// A name in quotes.
    pub fn quote(self, name: Symbol) -> String {
        format!("'{}'", &self.names[name])
    }

    pub fn instance(self, InstanceName { path, name, arguments }: InstanceName) -> String {
        self.types.display_instance(path, name, arguments, self.names).to_string()
    }
}
