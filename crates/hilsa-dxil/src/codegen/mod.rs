//! Translates legalised IR into LLVM instructions, in one pass over each body.
//!
//! What the validator would refuse is made valid here, or reported at its place in the source.

mod arithmetic;
mod buffers;
mod convergence;
mod debug;
mod flow;
mod functions;
mod handles;
mod memory;
mod operations;
mod rays;
mod select;
mod stage;
mod textures;
mod values;
mod vectors;

use cranelift_entity::SecondaryMap;
use hilsa_base::{Config, Diagnostics, Error, ShaderModel, Stage};
use hilsa_dxil_format::opcode::Opcode;
use hilsa_ir::interface::EntryPoint;
use hilsa_ir::{Body, ConstantId, Context, FunctionId, GlobalId, Inst, InstId, Linkage, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::debug::{Note, Notes, Piece};
use self::flow::Flow;
use self::operations::Results;
use self::values::Lanes;
use crate::Interface;
use crate::llvm::{self, Operation, Type};

pub struct Translation {
    /// What each live function became.
    pub functions: SecondaryMap<FunctionId, Option<llvm::Value>>,
    /// What each struct that is not split became, in the order of the IR's types.
    pub structs: Vec<(hilsa_ir::Type, Type)>,
    /// With debug information, what it is to say of each function that has a body.
    pub notes: Vec<(FunctionId, Notes)>,
}

/// What has been made in the LLVM module, for every function to use.
#[derive(Default)]
struct ModuleState {
    functions: SecondaryMap<FunctionId, Option<llvm::Value>>,
    globals: SecondaryMap<GlobalId, Option<llvm::Value>>,
    constants: SecondaryMap<ConstantId, Option<llvm::Value>>,
    structs: FxHashMap<hilsa_ir::Type, Type>,
    /// The declared `dx.op` functions, by class and overload.
    operations: FxHashMap<(Opcode, Type), llvm::Value>,
    results: FxHashMap<Results, Type>,
    /// How many rows the struct of each cbuffer has.
    rows: FxHashMap<hilsa_ir::Type, u32>,
    /// Which way each counter has been moved.
    counter_steps: FxHashMap<GlobalId, i8>,
    /// The first patch-constant function of each name.
    patch_functions: FxHashMap<String, llvm::FunctionId>,
    /// A pointer to the zero that false back edges test.
    break_condition: Option<llvm::Value>,
    /// A pointer to the zero that each statement loads, in code that is to be stepped through.
    nothing: Option<llvm::Value>,
}

/// Translates one function.
struct Generator<'a> {
    context: &'a Context,
    config: &'a Config,
    interface: &'a Interface<'a>,
    diagnostics: &'a mut Diagnostics,
    llvm: &'a mut llvm::Module,
    shared: &'a mut ModuleState,
    entry: Option<&'a EntryPoint>,
    body: &'a Body,
    /// The instruction being translated.
    id: InstId,
    inst: &'a Inst,
    operands: &'a [Value],
    /// The type of each LLVM value that stands for its result.
    result: Type,
    code: llvm::Body,
    parameters: Vec<Type>,
    lanes: Lanes,
    flow: Flow,
    /// The handles that the first block makes, by resource and position in its array.
    handles: FxHashMap<(GlobalId, u32), llvm::Value>,
    handle_type: Type,
    non_uniform: SecondaryMap<InstId, bool>,
    /// The handles whose counters are used.
    with_counters: FxHashSet<Value>,
    notes: Notes,
}

pub fn translate(
    module: &Module,
    config: &Config,
    interface: &Interface,
    llvm: &mut llvm::Module,
    diagnostics: &mut Diagnostics,
) -> Translation {
    let (mut shared, mut notes) = (ModuleState::default(), Vec::new());
    shared.constants.resize(module.context.constant_count());
    let entries = crate::stage::entry_points_by_function(module);
    for &id in &interface.usage.functions {
        let entry = entries[id].map(|index| &module.entry_points[index]);
        let (function, parameters) =
            shared.declare_function(&module.context, config, llvm, &module.functions[id], entry);
        shared.functions[id] = Some(llvm::Value::Function(function));
        let body = &module.functions[id].body;
        let Some((first, inst)) = body.insts().next() else { continue };
        let non_uniform = handles::non_uniform_values(body);
        let mut generator = Generator {
            context: &module.context,
            config,
            interface,
            diagnostics,
            handle_type: llvm.handle_type(),
            llvm,
            shared: &mut shared,
            body,
            entry,
            id: first,
            inst,
            operands: &[],
            result: Type::VOID,
            code: llvm::Body::with_capacity(body.len()),
            parameters,
            lanes: Lanes::new(&module.context, body),
            flow: Flow::new(body, convergence::false_back_edges(&module.context, body, &non_uniform)),
            handles: FxHashMap::default(),
            with_counters: FxHashSet::default(),
            non_uniform,
            notes: Notes::default(),
        };
        generator.begin();
        entry.inspect(|entry| generator.receive_payloads(entry));
        generator.run();
        notes.extend(config.debug_info.then_some((id, generator.notes)));
        llvm.functions[function].body = Some(generator.code);
        if entry.is_none() && module.functions[id].linkage == Linkage::Entry {
            shared.functions[id] = Some(llvm::Value::Function(shared.merge_patch_function(llvm, function)));
        }
    }
    functions::make_names_unique(llvm);
    let mut structs: Vec<_> = shared.structs.into_iter().collect();
    structs.sort_unstable_by_key(|pair| pair.0);
    Translation { functions: shared.functions, structs, notes }
}

impl<'a> Generator<'a> {
    fn run(&mut self) {
        // Memory must be allocated in the first block, and a handle that is made there serves every later use.
        for (id, inst) in self.body.insts() {
            match inst.op {
                Op::Variable => self.allocate(id),
                Op::Load => self.make_fixed_handle(id),
                Op::UpdateCounter(_) => self.with_counters.extend(self.body.operands(id)),
                _ => {}
            }
        }
        if self.context.debug.keeps_variables {
            self.allocate_homes();
        }
        let mut next = self.body.ids().next();
        while let Some(id) = next.filter(|&id| id != self.body.next_id()) {
            if self.config.debug_info {
                self.note_records(id);
            }
            self.move_to(id);
            self.add_pending_back_edge();
            self.translate_instruction();
            // The end of a region may have absorbed the `exit` after it, and then has moved `self.id` on.
            next = Some(self.id.next());
        }
    }

    fn move_to(&mut self, id: InstId) {
        (self.id, self.inst, self.operands) = (id, &self.body[id], self.body.operands(id));
        (self.code.span, self.result) = (self.inst.span, self.lane_type(self.inst.ty));
    }

    fn emit(&mut self, operation: Operation, ty: Type, operands: &[llvm::Value]) -> llvm::Value {
        self.enter_block();
        self.code.push(operation, ty, operands)
    }

    fn error(&mut self, error: Error) {
        self.context.debug.error(self.diagnostics, self.inst.location(), error);
    }

    /// Whether the shader model is at least 6.`minor`.
    fn has_model(&self, minor: u8) -> bool {
        self.config.profile.model >= ShaderModel(minor)
    }

    fn is_library(&self) -> bool {
        self.config.profile.stage == Stage::Library
    }

    fn ty(&self, value: Value) -> hilsa_ir::Type {
        self.body.ty(self.context, value)
    }

    fn type_of(&self, value: llvm::Value) -> Type {
        self.code.type_of(self.llvm, &self.parameters, value)
    }
}
