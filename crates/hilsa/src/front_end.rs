//! Parsing and checking, in turns, so that a tree is checked while it is still in the processor's cache.

use hilsa_base::Reported;
use hilsa_sema::tree::Program;
use hilsa_sema::{Check, Settings};
use hilsa_syntax::{Directives, Parser};

use crate::stopwatch::Stopwatch;

/// The front end's result. There is no program if parsing has halted.
pub(crate) type Checked<'a> = (Result<Program<'a>, Reported>, Directives);

pub(crate) fn check<'a>(mut parser: Parser<'a, '_>, stopwatch: &mut Stopwatch) -> Checked<'a> {
    let (arena, context) = (parser.arena(), &parser.preprocessor().context);
    let check = Check::new(arena, Settings::of(context.config), context.diagnostics.stack);
    check_rest(parser, check, stopwatch)
}

pub(crate) fn check_rest<'a>(
    mut parser: Parser<'a, '_>,
    mut check: Check<'a>,
    stopwatch: &mut Stopwatch,
) -> Checked<'a> {
    while let Some(declarations) = parser.next_declarations() {
        stopwatch.lap("parse");
        check.declarations(declarations, parser.preprocessor().context.names, None);
        stopwatch.lap("check");
    }
    stopwatch.lap("parse");
    let (has_halted, context) = (parser.preprocessor().has_halted(), &mut parser.preprocessor().context);
    let (program, diagnostics) = if has_halted {
        check.abandon()
    } else {
        check.finish(context.names, context.config, context.diagnostics.check(), None)
    };
    stopwatch.lap("check");
    context.diagnostics.append(diagnostics);
    (program, parser.into_directives())
}
