//! The table of passes. Each has a module that opens with a picture of what it does.

mod bounds;
mod copies;
mod dce;
mod early_exits;
mod flatten;
mod handles;
mod inline;
mod manager;
mod precise;
mod promote;
mod reassociate;
mod records;
mod rotate;
mod scalarize;
mod simplify;
mod split;
mod tables;
mod unread;
mod unroll;

use hilsa_base::{Config, Diagnostics, Span};
use hilsa_ir::{Body, Context, Linkage, Module};
use rustc_hash::FxHashMap;

pub(crate) use self::manager::Manager;
use self::promote::Arrays;
use self::scalarize::Vectors;
use self::split::Structs;
use self::tables::Tables;
use self::unroll::Loops;
use crate::analysis::Locals;

/// The most instructions that inlining or unrolling may copy into one function.
const SIZE_LIMIT: usize = 1 << 21;

#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Gives a function a new body, or `None` if it finds no work.
    Rewrite(fn(Env, &Body) -> Option<Body>),
    /// Likewise, and has no work in a body without variables.
    OnLocals(fn(Env, &Body, &Locals) -> Option<Body>),
    /// Edits a body, and says whether it may have changed it.
    InPlace(fn(Env, &mut Body) -> bool),
    /// Edits a body's debug records, which no analysis reads.
    OnRecords(fn(Env, &mut Body)),
    OnModule(fn(&mut Module, &Config, &mut Diagnostics)),
}

/// What a pass on one function may use besides its body.
struct Env<'a> {
    context: &'a mut Context,
    config: &'a Config,
    diagnostics: &'a mut Diagnostics,
    tables: &'a mut Tables,
    must_unroll: &'a FxHashMap<Span, Span>,
    linkage: Linkage,
}

macro_rules! passes {
    ($($constant:ident $name:literal = $kind:ident($run:expr);)*) => {
        $(pub(crate) const $constant: Pass = Pass { name: $name, kind: Kind::$kind($run) };)*
        pub const PASSES: &[Pass] = &[$($constant),*];
    };
}

passes! {
    BOUNDS "bounds" = InPlace(|env, body| bounds::run(env.context, body, env.diagnostics));
    CHOOSE_RECORDS "choose-records" = OnRecords(|env, body| records::choose::run(env.context, body));
    COMPACT "compact" = InPlace(|_, body| dce::compact(body));
    COPIES "copies" = OnLocals(|env, body, locals| copies::run(env.context, body, locals, env.tables));
    DCE "dce" = InPlace(|env, body| dce::run(env.context, body));
    EARLY_EXITS "early-exits" = Rewrite(|env, body| early_exits::run(env.context, body));
    FLATTEN "flatten" = Rewrite(|env, body| flatten::run(env.context, body, env.config.rules.code, env.diagnostics));
    HANDLES "handles" = Rewrite(|env, body| handles::run(env.context, body, env.config.rules.code, env.diagnostics));
    INLINE "inline" = OnModule(|module, config, diagnostics| _ = inline::run(module, config, diagnostics));
    PRECISE "precise" = OnModule(|module, config, _| precise::run(module, config.ieee_strict));
    PROMOTE "promote" = OnLocals(|env, body, locals| promote::run(env.context, body, locals, Arrays::Fixed));
    PROMOTE_HANDLES "promote-handles" =
        OnLocals(|env, body, locals| promote::run(env.context, body, locals, Arrays::OfHandles(env.config.rules.code)));
    REASSOCIATE "reassociate" = Rewrite(|env, body| reassociate::run(env.context, body));
    ROTATE "rotate" = Rewrite(|env, body| rotate::run(env.context, body));
    SCALARIZE "scalarize" = Rewrite(|env, body| Some(scalarize::run(env.context, body, Vectors::Short)));
    SCALARIZE_LONG "scalarize-long" = Rewrite(|env, body| Some(scalarize::run(env.context, body, Vectors::Long)));
    SETTLE_RECORDS "settle-records" = OnRecords(|env, body| records::settle::run(env.context, body));
    SIMPLIFY "simplify" = Rewrite(|env, body| Some(simplify::run(env.context, body, env.config.rules.code)));
    SPLIT "split" = OnLocals(|env, body, locals| split::run(env.context, body, locals, Structs::OutsideArrays));
    SPLIT_ARRAYS "split-arrays" = OnLocals(|env, body, locals| split::run(env.context, body, locals, Structs::All));
    TABLES "tables" = OnLocals(|env, body, locals| env.tables.hoist(env.context, body, locals, env.linkage));
    TRACE_RECORDS "trace-records" = OnRecords(|env, body| records::trace::run(env.context, body));
    UNREAD "unread" = Rewrite(|env, body| unread::run(env.context, body, env.config.rules.code));
    UNROLL "unroll" = Rewrite(|env, body| unroll::run(env, body, Loops::Needed));
    UNROLL_FAILURES "unroll-failures" = InPlace(|env, body| unroll::report_failures(env, body));
    UNROLL_SMALL "unroll-small" = Rewrite(|env, body| unroll::run(env, body, Loops::AlsoSmall));
}

impl Pass {
    /// Runs this pass and no other, on every live function.
    pub fn run(self, module: &mut Module, config: &Config, diagnostics: &mut Diagnostics) {
        Manager::new(module, config, diagnostics).run_everywhere(self);
    }
}
