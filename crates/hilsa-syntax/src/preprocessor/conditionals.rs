//! The conditional directives: which branch is read, skipping the others, and noticing include guards.

use hilsa_base::{Reported, Span, Warning, error, sym};

use super::macros::MacroId;
use super::{Preprocessor, Sight};
use crate::token::Token;

/// A conditional whose `#endif` is still to come.
#[derive(Clone)]
pub(super) struct Conditional {
    span: Span,
    has_else: bool,
    guard: Option<Guard>,
}

/// An `#ifndef` that starts its file and has no other branch so far.
#[derive(Clone)]
struct Guard {
    name: Token,
    /// The first macro to be defined after it.
    next_macro: MacroId,
}

impl Preprocessor<'_> {
    pub(super) fn open_conditional(&mut self, hash: Span, directive: Token) {
        let mut guard = None;
        let holds = if directive.symbol == sym::IF {
            self.condition()
        } else if let Ok(name) = self.macro_name() {
            self.end_directive();
            let next_macro = self.macros.definitions.macros.next_key();
            guard = (directive.symbol == sym::IFNDEF && self.starts_file(hash)).then_some(Guard { name, next_macro });
            self.test_macro(name) == (directive.symbol == sym::IFDEF)
        } else {
            false
        };
        self.conditionals.push(Conditional { span: directive.span, has_else: false, guard });
        if !holds {
            self.skip_branches(true);
        }
    }

    fn starts_file(&mut self, hash: Span) -> bool {
        let is_first = self.open_files.last_mut().is_some_and(|file| !std::mem::replace(&mut file.saw_ifndef, true));
        is_first && self.lexer.restarted().next(self.context.names).span == hash
    }

    /// An `#elif` or `#else` that ends the branch that was read.
    pub(super) fn leave_branch(&mut self, directive: Token) -> Result<(), Reported> {
        self.require_open(directive)?;
        self.start_branch(directive);
        self.skip_branches(false);
        Ok(())
    }

    pub(super) fn close_conditional(&mut self, directive: Token) -> Result<(), Reported> {
        self.require_open(directive)?;
        self.end_conditional();
        Ok(())
    }

    /// Reports and drops the conditionals that the current file has left open.
    pub(super) fn abandon_conditionals(&mut self, kept: usize) {
        for conditional in self.conditionals.split_off(kept.min(self.conditionals.len())) {
            self.error(conditional.span, error::missing_endif());
        }
    }

    fn require_open(&mut self, directive: Token) -> Result<(), Reported> {
        if self.open_files.last().is_some_and(|file| self.conditionals.len() > file.outer_conditionals) {
            return Ok(());
        }
        Err(self.error(directive.span, error::conditional_without_if(&self.context.names[directive.symbol])))
    }

    fn start_branch(&mut self, directive: Token) {
        let Some(conditional) = self.conditionals.last_mut() else { return };
        conditional.guard = None;
        if conditional.has_else {
            self.error(directive.span, error::conditional_after_else(&self.context.names[directive.symbol]));
        } else if directive.symbol == sym::ELSE {
            conditional.has_else = true;
            self.end_directive();
        }
    }

    fn end_conditional(&mut self) {
        self.end_directive();
        if let Some(Conditional { guard: Some(guard), .. }) = self.conditionals.pop()
            && self.lexer.clone().peek_byte().is_none()
        {
            self.set_guard(guard.name.symbol);
            if !self.macros.is_defined(guard.name.symbol) {
                self.find_misspelling(&guard);
            }
        }
    }

    /// A guard that is left undefined is a mistake if the very next line defines a name much like it.
    fn find_misspelling(&mut self, &Guard { name, next_macro }: &Guard) -> Option<()> {
        let defined = self.macros.definitions.macros.get(next_macro)?.name_span;
        let line = self.context.sources.text(name.span.to(defined))?;
        let [tested, "#define", other] = line.split_whitespace().take(4).collect::<Vec<_>>()[..] else { return None };
        if (1..=tested.len().max(other.len()) / 2).contains(&strsim::levenshtein(tested, other)) {
            let message = format!("this guard tests '{tested}', but defines '{other}'");
            self.warning(Warning::HeaderGuard, name.span, message);
        }
        Some(())
    }

    /// Skips to the innermost conditional's `#endif`, or if `may_enter` to its first branch that holds.
    fn skip_branches(&mut self, may_enter: bool) {
        let (mut depth, mut start) = (0usize, self.lexer.address());
        while self.lexer.skip_to_directive() {
            let (hash, directive) = (self.lexer.address() - 1, self.next_in_line());
            if depth == 0 && matches!(directive.symbol, sym::ELSE | sym::ELIF | sym::ENDIF) {
                self.sight(Span::new(std::mem::replace(&mut start, hash), hash), Sight::Skipped);
            }
            match directive.symbol {
                sym::IF | sym::IFDEF | sym::IFNDEF => depth += 1,
                sym::ENDIF if depth > 0 => depth -= 1,
                sym::ENDIF => return self.end_conditional(),
                sym::ELSE | sym::ELIF if depth == 0 => {
                    self.start_branch(directive);
                    if may_enter && (directive.symbol == sym::ELSE || self.condition()) {
                        return;
                    }
                }
                _ => {}
            }
        }
    }
}
