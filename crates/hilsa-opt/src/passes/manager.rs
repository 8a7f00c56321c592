//! Runs passes, keeps what they share, and in debug builds verifies the IR after each.

use hilsa_base::{Config, Diagnostics};
use hilsa_ir::{FunctionId, Linkage, Module};

use super::tables::Tables;
use super::{DCE, Env, Kind, Pass};
use crate::analysis::Locals;

/// Is shown the module after each pass that changes it.
type Observer<'a> = &'a mut dyn FnMut(Pass, &mut Module);

pub(crate) struct Manager<'a> {
    pub module: &'a mut Module,
    pub config: &'a Config,
    pub observer: Option<Observer<'a>>,
    pub diagnostics: &'a mut Diagnostics,
    tables: Tables,
    /// The function that passes run on.
    function: FunctionId,
    may_hold_dead_code: bool,
    /// Cached for as long as the function's body stays as it is. If there are none, no pass makes any.
    locals: Option<Locals>,
}

impl<'a> Manager<'a> {
    pub fn new(module: &'a mut Module, config: &'a Config, diagnostics: &'a mut Diagnostics) -> Manager<'a> {
        let (tables, function) = (Tables::default(), FunctionId::from_u32(0));
        Manager {
            module,
            config,
            observer: None,
            diagnostics,
            tables,
            function,
            may_hold_dead_code: true,
            locals: None,
        }
    }

    /// Calls `passes` with each live function that has a body as the current one.
    pub fn for_each_function(&mut self, mut passes: impl FnMut(&mut Self)) {
        for function in self.module.live_functions() {
            if self.module.functions[function].linkage != Linkage::Import {
                (self.function, self.may_hold_dead_code, self.locals) = (function, true, None);
                passes(self);
            }
        }
    }

    pub fn run_everywhere(&mut self, pass: Pass) {
        let Kind::OnModule(run) = pass.kind else { return self.for_each_function(|manager| _ = manager.run(pass)) };
        run(self.module, self.config, self.diagnostics);
        if cfg!(debug_assertions) {
            self.for_each_function(|manager| manager.verify(pass));
        }
        self.show(pass);
    }

    /// Runs a pass on the current function, and says whether it changed anything.
    pub fn run(&mut self, pass: Pass) -> bool {
        let Module { context, functions, must_unroll, .. } = &mut *self.module;
        let (function, config, diagnostics) = (&mut functions[self.function], self.config, &mut *self.diagnostics);
        let env =
            Env { context, config, diagnostics, tables: &mut self.tables, must_unroll, linkage: function.linkage };
        let body = &mut function.body;
        let has_changed = match pass.kind {
            Kind::Rewrite(run) => run(env, body).map(|new| *body = new).is_some(),
            Kind::OnLocals(run) => {
                let locals = self.locals.get_or_insert_with(|| Locals::new(env.context, body));
                !locals.all.is_empty() && run(env, body, locals).map(|new| *body = new).is_some()
            }
            Kind::InPlace(run) => run(env, body),
            Kind::OnRecords(run) => {
                run(env, body);
                false
            }
            Kind::OnModule(_) => unreachable!("`{}` needs the whole module", pass.name),
        };
        if has_changed {
            self.may_hold_dead_code = true;
            self.locals.take_if(|locals| !locals.all.is_empty());
            self.verify(pass);
            self.show(pass);
        }
        has_changed
    }

    /// Runs [`DCE`], unless no pass has changed the function since it last ran.
    pub fn remove_dead_code(&mut self) {
        if self.may_hold_dead_code {
            self.run(DCE);
            self.may_hold_dead_code = false;
        }
    }

    fn show(&mut self, pass: Pass) {
        if let Some(observer) = &mut self.observer {
            observer(pass, self.module);
        }
    }

    fn verify(&self, pass: Pass) {
        if cfg!(debug_assertions)
            && let Err(fault) = hilsa_ir::verify_function(self.module, &self.module.functions[self.function])
        {
            panic!("after {}: {fault}", pass.name);
        }
    }
}
