//! Internal to hilsa: from the typed tree to IR.
//!
//! Only what an entry point or an export reaches is lowered. A function is lowered once for each way in which its
//! arguments are passed (see [`function`]), and an entry point is a wrapper that moves values between the stage's flat
//! variables and the user's function.

/// What `pattern` binds in `value`, if it matches.
macro_rules! pick {
    ($value:expr, $pattern:pat => $result:expr) => {
        if let $pattern = $value { Some($result) } else { None }
    };
}

mod access;
mod assertion;
mod call;
mod convert;
mod debug;
mod entry;
mod expression;
mod function;
mod globals;
mod library;
mod mangle;
mod place;
mod resources;
mod restriction;
mod scatter;
mod statement;
mod statics;
mod types;
mod unroll;
mod usage;
mod vulkan;

use cranelift_entity::PrimaryMap;
use hilsa_base::config::IrDetail;
use hilsa_base::target::{BindingModel, InterfaceModel, PatchConstantPhase, TargetRules};
use hilsa_base::{Config, Diagnostics, Names, Span, Stages, error};
use hilsa_ir::interface::Partitioning;
use hilsa_ir::{Context, DeclaredTypeId, Function, FunctionId, Module, Restriction};
use hilsa_sema::tree::{GlobalId, Program};
use hilsa_sema::types::TypeId;
use rustc_hash::FxHashMap;

use crate::function::Instances;
use crate::place::{Node, NodeId, Place};
pub use crate::restriction::check_restrictions;
use crate::statics::Statics;
use crate::types::TypeMap;
use crate::usage::Usages;
use crate::vulkan::Requests;

/// What the lowering of every function shares. The IR's context is not here, since a builder borrows it.
struct Unit<'a> {
    program: &'a Program<'a>,
    names: &'a Names,
    config: &'a Config,
    rules: TargetRules,
    diagnostics: &'a mut Diagnostics,
    usages: Usages,
    types: TypeMap<'a>,
    declared_types: FxHashMap<TypeId, DeclaredTypeId>,
    nodes: PrimaryMap<NodeId, Node>,
    /// Where each global lies. Statics and groupshared variables are added as they are first named.
    globals: FxHashMap<GlobalId, Place>,
    statics: Statics,
    functions: PrimaryMap<FunctionId, Function>,
    instances: Instances,
    /// The stages of the entry points.
    stages: Stages,
    restrictions: Vec<Restriction>,
    /// Those that hold even in dead code.
    strict_restrictions: Vec<Restriction>,
    must_unroll: FxHashMap<Span, Span>,
    requests: Requests,
    /// The hull shader's partitioning, which the built-ins that round tessellation factors depend on.
    partitioning: Option<Partitioning>,
}

/// Shorthands for the rules that many places ask about.
impl Unit<'_> {
    fn uses_signatures(&self) -> bool {
        self.rules.stages.interface == InterfaceModel::Signatures
    }

    fn binds_registers(&self) -> bool {
        self.rules.resources.binding == BindingModel::Registers
    }

    fn has_direct3d_limits(&self) -> bool {
        self.rules.stages.has_direct3d_limits
    }

    fn has_patch_entry(&self) -> bool {
        self.rules.stages.patch_constants == PatchConstantPhase::OwnEntryPoint
    }
}

/// The module is of no use if an error was reported.
pub fn lower(program: &Program, names: &Names, config: &Config, diagnostics: &mut Diagnostics) -> Module {
    let roots = library::roots(program, names, config, diagnostics);
    let usages = Usages::analyze(program, roots.iter().map(|root| root.function), diagnostics);
    for ids in &usages.recursions {
        let [root, name] = ids.map(|id| format!("'{}'", &names[program.functions[id].name]));
        diagnostics.error(program.functions[ids[1]].span, error::recursive_call(root, name));
    }
    if diagnostics.check().is_err() {
        return Module::default();
    }
    let mut context = Context::default();
    context.folds_in_16_bits = config.rules.language.narrows_min_precision;
    context.debug.keeps_variables = !config.optimize
        && (config.debug_info || config.spirv.debug.is_some())
        && config.ir_detail == IrDetail::Variables;
    let mut unit = Unit {
        program,
        names,
        config,
        rules: config.rules,
        diagnostics,
        usages,
        types: TypeMap::new(program, names, config),
        declared_types: FxHashMap::default(),
        nodes: PrimaryMap::new(),
        globals: FxHashMap::default(),
        statics: Statics::default(),
        functions: PrimaryMap::new(),
        instances: Instances::default(),
        stages: Stages::of(&roots.iter().filter_map(|root| root.stage).collect::<Vec<_>>()),
        restrictions: Vec::new(),
        strict_restrictions: Vec::new(),
        must_unroll: FxHashMap::default(),
        partitioning: None,
        requests: Requests::default(),
    };
    unit.declare_globals(&mut context);
    let mut entry_points = Vec::new();
    for root in &roots {
        match root.stage {
            Some(stage) => entry_points.extend(unit.entry_point(&mut context, root, stage)),
            None => unit.export(&mut context, root),
        }
    }
    unit.lower_queued_functions(&mut context);
    unit.finish_statics(&mut context, roots.iter().any(|root| root.stage.is_none()));
    // On DXIL each would be memory that PIX traces.
    if context.debug.keeps_variables && config.spirv.debug.is_some() {
        unit.describe_unnamed_statics(&mut context);
    }
    if config.rules.language.vulkan_dialect {
        unit.types.finish_addresses(&mut context);
        unit.request_features_of_data();
    }
    for entry in &mut entry_points {
        entry.decorations.extend_from_slice(&unit.requests.decorations);
        entry.inline_modes.clone_from(&unit.requests.modes);
        entry.reads_vertices = unit.requests.reads_vertices;
    }
    let Unit { functions, restrictions, strict_restrictions, must_unroll, .. } = unit;
    let subobjects = program.subobjects.clone();
    let mut module =
        Module { context, functions, entry_points, restrictions, must_unroll, subobjects, ..Module::default() };
    entry::complete(&mut module, diagnostics);
    restriction::report_violations(&module, &strict_restrictions, diagnostics);
    module
}
