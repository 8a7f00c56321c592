//! The roots of a module: its entry points and exports.

use hilsa_base::{Config, Diagnostics, Span, Stage, error};
use hilsa_sema::tree::{Function, FunctionId, Program};
use hilsa_sema::types::Modifiers;
use rustc_hash::FxHashSet;

use crate::mangle::mangle;

/// An entry point, or an export if it has no stage.
pub struct Root {
    pub function: FunctionId,
    pub stage: Option<Stage>,
    /// The name that it has in the output.
    pub name: String,
}

pub fn roots(
    program: &Program,
    names: &hilsa_base::Names,
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> Vec<Root> {
    let root = |function, stage| Root { function, stage, name: names[program.functions[function].name].to_owned() };
    if config.runs_tests {
        let test = |(id, function): (FunctionId, &Function)| {
            let name = program.types.display_instance(function.path, function.name, function.template_arguments, names);
            Root { function: id, stage: Some(Stage::Compute), name: name.to_string() }
        };
        return program.functions.iter().filter(|(_, function)| function.attributes.is_test()).map(test).collect();
    }
    if config.profile.stage != Stage::Library {
        return program.entry.map(|entry| root(entry, Some(config.profile.stage))).into_iter().collect();
    }
    let candidate = |(id, function): (FunctionId, &Function)| {
        let stage = function.attributes.stage(config.rules.stages);
        let is_internal = function.modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
            || !function.template_arguments.is_empty();
        let is_external = function.modifiers.contains(Modifiers::EXPORT) || config.export_by_default && !is_internal;
        (function.body.is_some() && function.this.is_none() && (stage.is_some() || is_external))
            .then(|| root(id, stage))
    };
    let mut all: Vec<Root> = program.functions.iter().filter_map(candidate).collect();
    let patch_functions: Vec<_> =
        all.iter().filter_map(|root| program.functions[root.function].patch_constant_function).collect();
    all.retain(|root| {
        root.stage.is_some() || !config.exports_only_shaders && !patch_functions.contains(&root.function)
    });
    let mut entry_names = FxHashSet::default();
    for entry in all.iter().filter(|&root| root.stage.is_some() && !entry_names.insert(&root.name)) {
        diagnostics.error(program.functions[entry.function].span, error::overloaded_entry_point(&entry.name));
    }
    if config.exports.is_empty() {
        return all;
    }
    let mut chosen = Vec::new();
    for (exported, source) in &config.exports {
        let before = chosen.len();
        for root in &all {
            let is_mangled = || *source == mangle(program, names, root.function, &root.name);
            if root.name == *source || is_mangled() {
                let name = if exported == source { root.name.clone() } else { exported.clone() };
                chosen.push(Root { name, ..*root });
            }
        }
        let is_patch_function = patch_functions.iter().any(|&id| names[program.functions[id].name] == **source);
        if chosen.len() == before && !is_patch_function {
            diagnostics.error(Span::NONE, error::unknown_export(source));
        }
    }
    let mut symbols = FxHashSet::default();
    for root in &chosen {
        let symbol =
            root.stage.map_or_else(|| mangle(program, names, root.function, &root.name), |_| root.name.clone());
        if !symbols.insert(symbol) {
            diagnostics.error(program.functions[root.function].span, error::export_name_used_twice(&root.name));
        }
    }
    chosen
}
