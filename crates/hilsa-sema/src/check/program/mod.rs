//! The checks that need the whole program: finding the entry points, and following what they call.
//!
//! Only these see all of the [`Config`], so a frozen prefix does not depend on the entry point or on what is exported.

mod initialization;
mod payload;
mod stage;
mod used_structs;

use cranelift_entity::SecondaryMap;
use hilsa_base::{Config, Span, Stage, Warning, error};

use self::payload::PayloadLint;
use super::Checked;
use super::declarations::Declarations;
use super::report::Reporter;
use crate::tree::{AttributeKind, Attributes, Function, FunctionId, Program};
use crate::types::{Modifiers, TypeId};

pub struct ProgramChecker<'u, 'a> {
    program: &'u Program<'a>,
    declarations: &'u Declarations<'a>,
    config: &'u Config,
    report: Reporter<'u, 'a>,
    parsing: Checked<()>,
    visits: SecondaryMap<FunctionId, Visit>,
}

/// The state of a function in a depth-first search of the call graph.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    NotYet,
    OnPath,
    Done,
}

pub struct Roots {
    /// `None` in a library.
    pub entry: Option<FunctionId>,
    /// Each hull shader, with its patch-constant function.
    pub patch_functions: Vec<(FunctionId, FunctionId)>,
}

impl<'u, 'a> ProgramChecker<'u, 'a> {
    pub fn new(
        program: &'u Program<'a>,
        declarations: &'u Declarations<'a>,
        config: &'u Config,
        report: Reporter<'u, 'a>,
        parsing: Checked<()>,
    ) -> Self {
        ProgramChecker { program, declarations, config, report, parsing, visits: SecondaryMap::new() }
    }

    pub fn check(mut self) -> Roots {
        let functions = &self.program.functions;
        functions
            .iter()
            .filter(|(_, it)| !it.attributes.0.is_empty())
            .for_each(|(id, _)| self.check_stage_attributes(id));
        let entry = if self.is_library() || self.config.runs_tests { None } else { self.find_entry() };
        let mut patch_functions = Vec::new();
        let roots: Vec<FunctionId> = match self.is_library() {
            _ if self.config.runs_tests => self.find_tests(),
            true => functions.iter().filter(|(_, function)| self.is_exported(function)).map(|(id, _)| id).collect(),
            false => entry.into_iter().collect(),
        };
        for root in roots {
            self.check_ray_entry(root);
            let patch_function = self.find_patch_constant_function(root);
            patch_functions.extend(patch_function.map(|patch_function| (root, patch_function)));
            if !self.is_library() || functions[root].attributes.stage(self.config.rules.stages).is_some() {
                [root].into_iter().chain(patch_function).for_each(|function| self.check_signature(function));
            }
            [root].into_iter().chain(patch_function).for_each(|start| self.check_calls(start));
        }
        self.check_used_structs();
        // What a statement with an error would have written is unknown, so these could give false alarms.
        if !self.has_failed() {
            functions.keys().for_each(|id| self.lint_initialization(id, self.is_reached(id)));
            self.lint_undefined_functions();
            if self.config.payload_qualifiers && self.config.rules.language.checks_payloads {
                functions.keys().for_each(|id| PayloadLint { program: self.program, report: self.report }.function(id));
            }
        }
        Roots { entry, patch_functions }
    }

    fn is_library(&self) -> bool {
        self.config.profile.stage == Stage::Library
    }

    fn is_reached(&self, id: FunctionId) -> bool {
        self.visits[id] != Visit::NotYet
    }

    /// After an error, something that is missing may only have been left out because of it.
    fn has_failed(&self) -> bool {
        self.parsing.is_err() || self.report.has_failed()
    }

    fn is_exported(&self, function: &Function<'a>) -> bool {
        function.body.is_some()
            && (function.modifiers.contains(Modifiers::EXPORT)
                || function.attributes.stage(self.config.rules.stages).is_some()
                || self.config.export_by_default && !function.modifiers.contains(Modifiers::STATIC))
    }

    /// The defined functions of a name that are neither methods nor templates: the global ones, if there are any.
    fn definitions(&self, name: &str) -> Vec<FunctionId> {
        let (name, functions) = (self.report.names.find(name), &self.program.functions);
        let named = functions.iter().filter(|&(id, function)| {
            Some(function.name) == name
                && function.body.is_some()
                && function.template_arguments.is_empty()
                && !self.declarations.signature(id).is_member
        });
        let mut found: Vec<FunctionId> = named.map(|(id, _)| id).collect();
        if found.iter().any(|&id| functions[id].path.is_empty()) {
            found.retain(|&id| functions[id].path.is_empty());
        }
        found
    }

    fn find_entry(&self) -> Option<FunctionId> {
        let (name, found) = (&self.config.entry, self.definitions(&self.config.entry));
        if let [_, second, ..] = found[..] {
            self.report.error(self.program.functions[second].span, error::overloaded_entry_point(name));
        } else if found.is_empty() && !self.has_failed() {
            self.report.error(Span::NONE, error::entry_point_not_found(name));
        }
        found.first().copied()
    }

    fn find_tests(&self) -> Vec<FunctionId> {
        let is_runnable = |&id: &FunctionId| {
            let function = &self.program.functions[id];
            let unfit = match function.body {
                _ if function.this.is_some() => "method",
                None => "function with no body",
                Some(_) => return true,
            };
            self.report.error(function.span, error::misplaced_attribute("'test'", unfit));
            false
        };
        let marked = self.program.functions.iter().filter(|(_, function)| function.attributes.is_test());
        marked.map(|(id, _)| id).filter(is_runnable).collect()
    }

    /// Of several overloads, the last that writes tessellation factors.
    fn find_patch_constant_function(&self, root: FunctionId) -> Option<FunctionId> {
        let (function, rules) = (&self.program.functions[root], self.config.rules);
        let is_hull =
            self.config.profile.stage == Stage::Hull || function.attributes.stage(rules.stages) == Some(Stage::Hull);
        let (name, span) = function.attributes.find(|kind| match kind {
            AttributeKind::PatchConstantFunction(name) if is_hull => Some(name),
            _ => None,
        })?;
        let overloads = self.definitions(name);
        if overloads.iter().filter(|&&id| self.writes_tessellation_factors(id)).count() > 1
            && !rules.language.vulkan_dialect
        {
            let message = format!("several functions named '{name}' write tessellation factors; the last is used");
            self.report.warn(Warning::OverloadedPatchFunction, span, message);
        }
        let found = overloads.into_iter().max_by_key(|&id| self.writes_tessellation_factors(id));
        if found.is_none() {
            self.report.error(span, error::patch_function_not_found(name));
        } else if found.is_some_and(|patch| self.reaches(root, patch) || self.reaches(patch, root)) {
            self.report.error(function.span, error::patch_function_calls_entry());
        }
        found
    }

    fn writes_tessellation_factors(&self, id: FunctionId) -> bool {
        let function = &self.program.functions[id];
        let mut outputs = function.parameters().iter().filter(|parameter| parameter.modifiers.contains(Modifiers::OUT));
        self.holds_tessellation_factors(function.result, function.attributes)
            || outputs.any(|output| self.holds_tessellation_factors(output.ty, output.attributes))
    }

    fn holds_tessellation_factors(&self, ty: TypeId, attributes: Attributes<'a>) -> bool {
        let mut fields = self.program.types.fields(ty).iter().map(|field| field.variable);
        attributes.semantic().is_some_and(|(it, _)| self.report.names[it].to_ascii_lowercase().contains("tessfactor"))
            || fields.any(|field| self.holds_tessellation_factors(field.ty, field.attributes))
    }

    fn reaches(&self, from: FunctionId, to: FunctionId) -> bool {
        let (mut seen, mut unvisited) = (SecondaryMap::<FunctionId, bool>::new(), vec![from]);
        while let Some(caller) = unvisited.pop() {
            let callees = self.program.functions[caller].callees.iter();
            unvisited.extend(callees.filter(|&&callee| !std::mem::replace(&mut seen[callee], true)));
        }
        seen[to]
    }

    /// Reports recursion, and calls of functions that have no body, which only a library may leave to be linked.
    fn check_calls(&mut self, root: FunctionId) {
        let (functions, report) = (&self.program.functions, self.report);
        let is_intrinsic =
            |kind| matches!(kind, AttributeKind::ExtInstruction { .. } | AttributeKind::ExtTypeDef { .. });
        let mut path = vec![(root, functions[root].callees.iter())];
        self.visits[root] = Visit::OnPath;
        while let Some((caller, callees)) = path.last_mut() {
            let Some(&id) = callees.next() else {
                self.visits[*caller] = Visit::Done;
                path.pop();
                continue;
            };
            let callee = &functions[id];
            match self.visits[id] {
                Visit::Done => {}
                Visit::OnPath => {
                    report.error(
                        callee.span,
                        error::recursive_call(report.quote(functions[root].name), report.quote(callee.name)),
                    );
                    self.visits[id] = Visit::Done;
                }
                Visit::NotYet => {
                    if callee.body.is_none()
                        && !(self.is_library() || callee.attributes.any(is_intrinsic) || self.has_failed())
                    {
                        report.error(callee.span, error::undefined_function(report.quote(callee.name)));
                    }
                    self.visits[id] = Visit::OnPath;
                    path.push((id, callee.callees.iter()));
                }
            }
        }
    }

    /// Nothing that is linked later can define a `static` or an `inline` function.
    fn lint_undefined_functions(&self) {
        let functions = &self.program.functions;
        let is_missing = |&id: &FunctionId| {
            let function = &functions[id];
            function.body.is_none()
                && function.modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
                && !self.declarations.signature(id).is_member
                && function.template_arguments.is_empty()
        };
        if !functions.keys().any(|id| is_missing(&id)) {
            return;
        }
        for id in functions.values().flat_map(|caller| caller.callees).copied().filter(is_missing) {
            let Function { name, modifiers, span, .. } = functions[id];
            let is_static = modifiers.contains(Modifiers::STATIC);
            let message = format!("{} is called, and can only be defined here, but is not", self.report.quote(name));
            self.report.warn(
                if is_static { Warning::UndefinedInternal } else { Warning::UndefinedInline },
                span,
                message,
            );
        }
    }
}
