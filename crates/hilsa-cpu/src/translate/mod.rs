//! Translates an entry point into a [`Program`].
//!
//! One walk over the IR inlines each call, and gives each value its words. Since nothing is left to call, what every
//! pointer points into is known here, and only offsets are computed at run time. Each result gets a new register;
//! [`allocate`] then drops what is dead, and lets values share registers.

mod allocate;
mod arithmetic;
mod control;
mod memory;
mod operations;
mod refine;
mod stage;
mod textures;
mod values;

use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use hilsa_base::config::Denormals;
use hilsa_base::{Config, Span, Stage, error};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Body, Context, Function, FunctionId, GlobalId, Module, Scalar, ScopeId, StructId, Type, Value};
use rustc_hash::FxHashMap;

use self::memory::{Pointer, Variable};
use crate::program::{Action, Instruction, Program, Site, SiteId, Traits, Words};
use crate::registers::{Register, Word};
use crate::{Fault, Options, Resources, grid};

const MOST_INSTRUCTIONS: u64 = 1 << 21;
const MOST_REGISTERS: u64 = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Running,
    Debugging,
}

/// What stands for a value of the IR.
#[derive(Clone)]
enum Held {
    Words(Rc<[Register]>),
    Pointer(Pointer),
}

impl Default for Held {
    fn default() -> Held {
        Held::Words(Rc::default())
    }
}

impl From<Words> for Held {
    fn from(words: Words) -> Held {
        Held::Words(words[..].into())
    }
}

/// What is known of a register before they are allocated.
#[derive(Clone, Copy, Default)]
struct Facts {
    constant: Option<Word>,
    /// It is indexed or shown to a debugger, so it keeps a place of its own, in order with the others that do.
    is_pinned: bool,
    /// It is computed from a `NonUniformResourceIndex`.
    is_marked: bool,
    /// It has been flushed, or is the result of arithmetic on floats.
    is_flushed: bool,
    /// It is the product of these, as that type.
    factors: Option<(Scalar, [Register; 2])>,
}

type AllFacts = PrimaryMap<Register, Facts>;

/// One inlined copy of a body.
struct Activation<'b> {
    body: &'b Body,
    arguments: &'b [Held],
    values: Vec<Held>,
}

struct Translator<'a> {
    context: &'a mut Context,
    functions: &'a PrimaryMap<FunctionId, Function>,
    config: &'a Config,
    resources: &'a Resources,
    options: &'a Options,
    program: Program,
    facts: AllFacts,
    constants: FxHashMap<Word, Register>,
    sizes: FxHashMap<Type, u32>,
    field_offsets: FxHashMap<(StructId, Rule), Vec<u32>>,
    globals: SecondaryMap<GlobalId, Option<Pointer>>,
    variables: Vec<Variable>,
    statements: FxHashMap<Span, u32>,
    /// Where the next instruction comes from.
    site: Site,
    /// How many regions, loops and calls are around it.
    depth: u32,
    loops: u32,
    calls: u32,
    is_expanding: bool,
    /// How many instructions of the IR have been walked.
    walked: u64,
    /// Those of the outermost functions, and the index of the one that each lane took last.
    returns: Vec<Site>,
    return_taken: Register,
}

pub fn translate(
    module: &mut Module,
    config: &Config,
    resources: &Resources,
    options: &Options,
    purpose: Purpose,
) -> Result<Program, Fault> {
    let reachable = module.reachable_functions(module.entry_points[options.entry].function);
    let Module { context, functions, entry_points, .. } = module;
    let entry = &entry_points[options.entry];
    let threads = match entry.stage {
        Stage::Compute => entry.threads.unwrap_or([1; 3]),
        Stage::Pixel => grid::TILE,
        stage => return Err(Fault::new(entry.span, error::cpu_stage(stage))),
    };
    let traits = Traits {
        knows_waves: entry.wave_size.is_some(),
        waves_include_helpers: entry.wave_ops_include_helper_lanes,
        flushes: config.dxil.denormals != Denormals::Preserve,
        is_debugged: purpose == Purpose::Debugging,
        ..Traits::default()
    };
    let named = reachable.iter().flat_map(|&function| functions[function].body.named_globals(context));
    let named: Vec<_> = entry.outputs.iter().copied().chain(named).collect();
    let mut translator = Translator {
        context,
        functions,
        config,
        resources,
        options,
        program: Program {
            is_pixel_shader: entry.stage == Stage::Pixel,
            threads,
            span: entry.span,
            traits,
            ..Program::default()
        },
        facts: PrimaryMap::new(),
        constants: FxHashMap::default(),
        sizes: FxHashMap::default(),
        field_offsets: FxHashMap::default(),
        globals: SecondaryMap::new(),
        variables: Vec::new(),
        statements: FxHashMap::default(),
        site: Site { span: entry.span, scope: ScopeId::GLOBAL, caller: None, binding: None },
        depth: 0,
        loops: 0,
        calls: 0,
        is_expanding: false,
        walked: 0,
        returns: Vec::new(),
        return_taken: Register::ZERO,
    };
    assert!(translator.uint(0) == Register::ZERO);
    translator.return_taken = translator.copies(&[Register::ZERO])[0];
    translator.declare_globals(&named)?;
    translator.inline(&functions[entry.function].body, Type::VOID, &[])?;
    translator.write_targets(entry)?;
    translator.check_size()?;
    let Translator { mut program, facts, .. } = translator;
    allocate::allocate(&mut program, &facts);
    Ok(program)
}

impl Translator<'_> {
    fn unsupported(&self, feature: &str) -> Fault {
        Fault::new(self.site.span, error::cpu_lacks(feature))
    }

    fn check_size(&self) -> Result<(), Fault> {
        let instructions = self.walked.max(self.program.code.len().max(self.program.origins.len()) as u64);
        Fault::limit(self.site.span, instructions, MOST_INSTRUCTIONS, "instructions, once calls are inlined")?;
        Fault::limit(self.site.span, self.facts.len() as u64, MOST_REGISTERS, "words of values")
    }

    fn site_id(&mut self) -> SiteId {
        match self.program.sites.last() {
            Some((id, &last)) if last == self.site => id,
            _ => self.program.sites.push(self.site),
        }
    }

    fn registers(&mut self, count: usize) -> Words {
        (0..count).map(|_| self.facts.push(Facts::default())).collect()
    }

    fn push(&mut self, action: Action, outputs: &[Register], inputs: &[Register]) {
        let is_marked = inputs.iter().any(|&input| self.facts[input].is_marked);
        for &output in outputs {
            match action {
                // What is read from memory does not take after its address.
                Action::Load(_) | Action::Fetch(..) | Action::Sample(_) | Action::Atomic(..) => {}
                Action::Copy => self.facts[output].is_marked = is_marked,
                _ => self.facts[output].is_marked |= is_marked,
            }
        }
        let site = self.site_id();
        self.program.code.push(Instruction { action, outputs: outputs.into(), inputs: inputs.into(), site });
    }

    /// An instruction with so many new outputs.
    fn emit(&mut self, action: Action, outputs: usize, inputs: &[Register]) -> Words {
        let outputs = self.registers(outputs);
        self.push(action, &outputs, inputs);
        outputs
    }

    fn emit_one(&mut self, action: Action, inputs: &[Register]) -> Register {
        self.emit(action, 1, inputs)[0]
    }

    fn held(&mut self, activation: &Activation, value: Value) -> Result<Held, Fault> {
        match (value.as_inst(), self.context.as_global(value)) {
            (Some(id), _) => Ok(activation.values[id.index()].clone()),
            (_, Some(global)) => Ok(Held::Pointer(self.global(global)?)),
            _ => Ok(self.constant_words(value)?.into()),
        }
    }

    fn words(&mut self, activation: &Activation, value: Value) -> Result<Rc<[Register]>, Fault> {
        match self.held(activation, value)? {
            Held::Words(words) => Ok(words),
            Held::Pointer(_) => Err(self.unsupported("a pointer that is chosen at run time")),
        }
    }

    /// The words of several values, one after another.
    fn all_words(&mut self, activation: &Activation, values: &[Value]) -> Result<Words, Fault> {
        let mut all = Words::new();
        for &value in values {
            all.extend_from_slice(&self.words(activation, value)?);
        }
        Ok(all)
    }

    fn pointer(&mut self, activation: &Activation, value: Value) -> Result<Pointer, Fault> {
        match self.held(activation, value)? {
            Held::Pointer(pointer) => Ok(pointer),
            Held::Words(_) => Err(self.unsupported("a pointer that is chosen at run time")),
        }
    }

    fn ty(&self, activation: &Activation, value: Value) -> Type {
        activation.body.ty(self.context, value)
    }
}
