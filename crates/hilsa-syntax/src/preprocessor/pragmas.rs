//! `#pragma` and `_Pragma`. As in DXC, an unknown pragma is ignored without a warning.

use hilsa_base::warning::{self, WarningLevel};
use hilsa_base::{Reported, SourceMap, Span, Warning, error, sym};

use super::Preprocessor;
use super::frozen::Event;
use crate::lexer::Lexer;
use crate::literal;
use crate::token::{Flags, Kind, Token};

#[derive(Clone, Debug)]
enum WarningEvent {
    Push,
    Pop,
    Set(String, WarningLevel),
}

/// Every `#pragma dxc diagnostic`, in the order read.
#[derive(Clone, Debug, Default)]
pub struct WarningPragmas {
    events: Vec<(Span, WarningEvent)>,
    /// How many pushes are still to be popped.
    depth: usize,
}

impl WarningPragmas {
    /// Fails with the reason why the pragma is ignored.
    fn add(&mut self, span: Span, event: WarningEvent) -> Result<(), String> {
        match &event {
            WarningEvent::Push => self.depth += 1,
            WarningEvent::Pop => self.depth = self.depth.checked_sub(1).ok_or("this 'pop' has no 'push' before it")?,
            WarningEvent::Set(name, _) if !warning::is_known(name) => {
                return Err(format!("no warning is named '{name}'"));
            }
            WarningEvent::Set(..) => {}
        }
        self.events.push((span, event));
        Ok(())
    }

    /// Whether some pragma turns `warning` on.
    pub fn may_enable(&self, warning: Warning) -> bool {
        self.events.iter().any(|(_, event)| {
            matches!(event, WarningEvent::Set(set, level) if *level != WarningLevel::Ignored && warning.is_covered_by(set))
        })
    }

    /// The level that pragmas give `warning` at `span`, if they give it any.
    pub fn level(&self, sources: &SourceMap, warning: Warning, span: Span) -> Option<WarningLevel> {
        let before = self.events.partition_point(|event| sources.reading_order(event.0) <= sources.reading_order(span));
        let (mut level, mut saved) = (None, Vec::new());
        for (_, event) in &self.events[..before] {
            match event {
                WarningEvent::Push => saved.push(level),
                WarningEvent::Pop => level = saved.pop().unwrap_or(level),
                WarningEvent::Set(set, new) if warning.is_covered_by(set) => level = Some(*new),
                WarningEvent::Set(..) => {}
            }
        }
        level
    }
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, span: Span, tokens: &[Token]) -> Result<(), Reported> {
        let words: Vec<&str> = tokens.iter().map(|token| token.spelling(self.context.names)).collect();
        // The text that `-P` prints has no `#define`s, so it needs the operands expanded.
        let mut printed = tokens.to_vec();
        match words[..] {
            ["once", ..] => {
                self.set_once(span);
                return Ok(());
            }
            ["pack_matrix", ..] => {
                self.expand_operands(&mut printed);
                self.pack_matrix(span, &printed[1..])?;
            }
            ["message", ..] => {
                self.expand_operands(&mut printed);
                self.message(span, &printed[1..])?;
            }
            ["dxc", "diagnostic", ref rest @ ..] => {
                let expected =
                    || "expected 'push', 'pop', or 'ignored', 'warning' or 'error' and \"-Wname\"".to_owned();
                let event = warning_event(rest).ok_or_else(expected);
                if let Err(reason) = event.and_then(|event| self.directives.warnings.add(span, event)) {
                    self.warning(Warning::UnknownPragmas, span, reason);
                }
            }
            _ => {}
        }
        if self.keeps_pragmas {
            let text = self.context.names.intern(&format!("#pragma {}", self.spell(&printed)));
            self.pending.push(Token::new(Kind::Pragma, text, span));
        }
        Ok(())
    }

    /// Handles `_Pragma("…")`, whose name has been read. False if no operand follows.
    pub(super) fn pragma_operator(&mut self, span: Span) -> bool {
        if !self.is_parenthesis_next() {
            return false;
        }
        let mut text = String::new();
        for expected in [Kind::OpenParen, Kind::String, Kind::CloseParen] {
            self.argument_depth += 1;
            let token = self.next_expanded();
            self.argument_depth -= 1;
            if token.kind != expected {
                self.pending.push(token);
                self.error(span, error::malformed_pragma_operator());
                return true;
            } else if token.kind == Kind::String {
                literal::unquote(token.spelling(self.context.names), &mut text);
            }
        }
        let mut lexer = Lexer::new(text.into(), 0);
        let tokens = std::iter::repeat_with(|| Token { span, ..lexer.next(self.context.names) });
        let tokens: Vec<Token> = tokens.take_while(|token| token.kind != Kind::End).collect();
        let reported = self.context.diagnostics.as_slice().len();
        let outcome = self.pragma(span, &tokens);
        self.record(|| Event::PragmaOperator(span, tokens));
        if let Some(recorder) = &mut self.recorder {
            // A later job runs the pragma again, and would have its warning twice.
            recorder.has_given_up |= self.context.diagnostics.as_slice().len() > reported;
        }
        outcome.is_ok()
    }

    /// Expands what follows a pragma's name, in which a `_Pragma` has no effect.
    fn expand_operands(&mut self, pragma: &mut Vec<Token>) {
        self.argument_depth += 1;
        let operands = self.expand_all(&pragma[1..]);
        self.argument_depth -= 1;
        pragma.splice(1.., operands);
    }

    fn pack_matrix(&mut self, span: Span, operands: &[Token]) -> Result<(), Reported> {
        let order = match *operands {
            [open, order, close, ..] if open.kind == Kind::OpenParen && close.kind == Kind::CloseParen => order.symbol,
            _ => sym::EMPTY,
        };
        self.matrix_order = match order {
            sym::ROW_MAJOR => Flags::ROW_MAJOR,
            sym::COLUMN_MAJOR => Flags::COLUMN_MAJOR,
            _ => return Err(self.error(span, error::malformed_pack_matrix())),
        };
        if let Some(extra) = operands.get(3) {
            self.warning(Warning::IgnoredPragmas, extra.span, "text after 'pack_matrix(…)' is ignored");
        }
        Ok(())
    }

    fn message(&mut self, span: Span, operands: &[Token]) -> Result<(), Reported> {
        let strings = match operands {
            [open, inner @ .., close] if open.kind == Kind::OpenParen && close.kind == Kind::CloseParen => inner,
            _ => operands,
        };
        if strings.is_empty() || strings.iter().any(|token| token.kind != Kind::String) {
            return Err(self.error(span, error::malformed_pragma_message()));
        }
        let mut text = String::new();
        strings.iter().for_each(|token| literal::unquote(token.spelling(self.context.names), &mut text));
        self.warning(Warning::PragmaMessages, span, text);
        Ok(())
    }
}

fn warning_event(words: &[&str]) -> Option<WarningEvent> {
    let (level, option) = match *words {
        ["push", ..] => return Some(WarningEvent::Push),
        ["pop", ..] => return Some(WarningEvent::Pop),
        ["ignored", option] => (WarningLevel::Ignored, option),
        ["warning", option] => (WarningLevel::Warning, option),
        ["error" | "fatal", option] => (WarningLevel::Error, option),
        _ => return None,
    };
    Some(WarningEvent::Set(option.strip_prefix("\"-W")?.strip_suffix('"')?.to_owned(), level))
}
