//! The module around the functions. Types, constants and variables are declared when code first names them, so
//! whatever the optimiser left unused is absent.

mod addresses;
mod bindings;
mod constants;
mod debug;
mod debugger;
mod entry;
mod images;
mod inline;
mod offsets;
mod placements;
mod resources;
mod stage_variables;
mod types;
mod variables;

use hilsa_base::config::SpirvConfig;
use hilsa_base::{Config, Diagnostics, Error, SourceMap, Span, Stage, error};
use hilsa_ir::debug::Location;
use hilsa_ir::interface::EntryPoint;
use hilsa_ir::{Context, Function, FunctionId, ScopeId};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::{AddressingModel, Capability, Decoration, ExecutionMode, MemoryModel, Op};

pub use self::images::{format_mismatch, texel_scalar};
pub use self::inline::{Word, check_operands};
pub use self::resources::{Descriptor, Source, View};
pub use self::types::{MatrixForm, Storage};
pub use self::variables::Variable;
use crate::features::{self, Dialect, Extension};
use crate::grammar::Kind;
use crate::words::{Id, Section, Words, text_words};

const MAX_ID_BOUND: Id = 0x3f_ffff;

/// A module's sections after its memory model, in the order of the specification's logical layout.
#[derive(Default)]
pub struct Sections {
    entry_points: Section,
    execution_modes: Section,
    strings: Section,
    names: Section,
    annotations: Section,
    declarations: Section,
    descriptors: Section,
    pub code: Section,
}

pub struct Emitter<'a> {
    pub context: &'a Context,
    pub config: &'a Config,
    pub dialect: Dialect,
    pub flattens_resources: bool,
    /// Where errors are reported.
    pub location: Location,
    /// The stage of the function being written.
    pub stage: Stage,
    /// The execution modes that its code has asked for.
    pub modes: Vec<ExecutionMode>,
    /// The entry point that is being written, unless an export is.
    entry: Option<&'a EntryPoint>,
    /// That function and all that it calls. Each entry point has copies of its own, since their code depends on the
    /// stage.
    pub callees: IndexMap<FunctionId, Id, FxBuildHasher>,
    /// The variables that those functions name.
    interface: IndexSet<Variable, FxBuildHasher>,
    pub sections: Sections,
    sources: &'a SourceMap,
    paths: debug::Paths<'a>,
    debugger: debugger::Cache<'a>,
    diagnostics: &'a mut Diagnostics,
    next_id: Id,
    capabilities: Vec<u32>,
    extensions: Vec<&'a str>,
    imports: Vec<(String, Id)>,
    /// Types and constants, by their opcode and operands.
    declared: FxHashMap<Words, Id>,
    types: types::Cache,
    addresses: addresses::Cache,
    constants: Vec<Id>,
    variables: variables::Cache,
    resources: resources::Cache,
}

impl<'a> Emitter<'a> {
    pub fn new(
        context: &'a Context,
        config: &'a Config,
        sources: &'a SourceMap,
        diagnostics: &'a mut Diagnostics,
    ) -> Emitter<'a> {
        Emitter {
            context,
            config,
            dialect: Dialect::of(config),
            flattens_resources: features::flattens_resources(context, &config.spirv),
            location: Location { span: Span::NONE, scope: ScopeId::GLOBAL },
            stage: Stage::Library,
            modes: Vec::new(),
            entry: None,
            callees: IndexMap::default(),
            interface: IndexSet::default(),
            sections: Sections::default(),
            sources,
            paths: FxHashMap::default(),
            debugger: debugger::Cache::default(),
            diagnostics,
            next_id: 1,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            imports: Vec::new(),
            declared: FxHashMap::with_capacity_and_hasher(128, FxBuildHasher),
            types: types::Cache::default(),
            addresses: addresses::Cache::default(),
            constants: vec![0; context.constant_count()],
            variables: variables::Cache::default(),
            resources: resources::Cache::default(),
        }
    }

    /// The id of a function that the current one calls.
    pub fn callee(&mut self, function: FunctionId) -> Id {
        self.callees.get(&function).copied().unwrap_or_else(|| {
            let id = self.fresh();
            self.callees.insert(function, id);
            id
        })
    }

    pub fn options(&self) -> &'a SpirvConfig {
        &self.config.spirv
    }

    pub fn fresh(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Makes a declaration the place of errors from here on.
    pub fn locate(&mut self, span: Span) {
        self.location = Location { span, scope: ScopeId::GLOBAL };
    }

    /// Reports an error, unless its place has just had one, from which it would most likely follow.
    pub fn error(&mut self, error: Error) {
        if !self.diagnostics.as_slice().last().is_some_and(|last| last.is_error() && last.span == self.location.span) {
            self.context.debug.error(self.diagnostics, self.location, error);
        }
    }

    /// Reports an error, and gives an id with which to carry on.
    pub fn error_id(&mut self, error: Error) -> Id {
        self.error(error);
        self.fresh()
    }

    pub fn require(&mut self, capability: Capability) {
        if !self.add_capability(capability as u32) {
            return;
        }
        if let Some((version, feature, environment)) = features::least_version(capability)
            && self.dialect.version < version
        {
            self.error(error::spirv_environment_too_old(feature, environment));
        }
        if let Some(extension) = Extension::of(capability) {
            self.require_extension(extension);
        }
    }

    /// Declares a capability without its extension, and says whether it is new.
    pub fn add_capability(&mut self, capability: u32) -> bool {
        insert(&mut self.capabilities, capability)
    }

    /// Requires the capability that the grammar gives for an instruction or enumerant, if there is one.
    pub fn require_for(&mut self, kind: Kind, number: u32) {
        if let Some(capability) = kind.entry(number).and_then(|entry| entry.capability()) {
            self.require(capability);
        }
    }

    pub fn require_extension(&mut self, extension: Extension) {
        if !extension.is_core(self.dialect.version) {
            self.require_extension_always(extension);
        }
    }

    /// For a part of an extension that did not join the core with the rest.
    pub fn require_extension_always(&mut self, extension: Extension) {
        if insert(&mut self.extensions, extension.0) && !extension.is_allowed(self.options()) {
            self.error(error::spirv_extension_not_listed(extension.0));
        }
    }

    pub fn require_mode(&mut self, mode: ExecutionMode) {
        insert(&mut self.modes, mode);
    }

    /// The id of an extended instruction set.
    pub fn import(&mut self, name: &str) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|import| import.0 == name) {
            return id;
        }
        let id = self.fresh();
        self.imports.push((name.to_owned(), id));
        if name.starts_with("NonSemantic.") {
            self.require_extension(features::NON_SEMANTIC_INFO);
        }
        id
    }

    /// An `OpString` of words that end with a zero byte.
    pub fn string(&mut self, text: &[u32]) -> Id {
        let id = self.fresh();
        self.sections.strings.add_joined(Op::String as u32, &[id], text);
        id
    }

    pub fn name(&mut self, target: Id, name: &str) {
        self.sections.names.add_text(Op::Name, &[target], name);
    }

    pub fn decorate(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        self.sections.annotations.add_joined(Op::Decorate as u32, &[target, decoration as u32], operands);
    }

    fn decorate_member(&mut self, target: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        self.sections.annotations.add_joined(Op::MemberDecorate as u32, &[target, member, decoration as u32], operands);
    }

    /// Adds a decoration with a string, as `-fspv-reflect` asks for.
    fn decorate_with_text(&mut self, target: Id, decoration: Decoration, text: &str) {
        self.require_for_text(decoration as u32);
        self.sections.annotations.add_text(Op::DecorateString, &[target, decoration as u32], text);
    }

    fn require_for_text(&mut self, decoration: u32) {
        if decoration == Decoration::UserTypeGOOGLE as u32 {
            self.require_extension(features::USER_TYPE);
        }
        self.require_extension(features::HLSL_FUNCTIONALITY);
    }

    pub fn begin_export(&mut self, function: &Function) {
        self.locate(function.span);
        (self.stage, self.entry) = (Stage::Library, None);
        self.require(Capability::Linkage);
    }

    pub fn end_export(&mut self, function: &Function, id: Id) {
        let mut operands = text_words(&function.name);
        operands.push(spirv::LinkageType::Export as u32);
        self.decorate(id, Decoration::LinkageAttributes, &operands);
    }

    fn preamble(&self) -> Section {
        const UNREGISTERED_GENERATOR: u32 = 0;
        let version = 1 << 16 | u32::from(self.dialect.version) << 8;
        let words = vec![spirv::MAGIC_NUMBER, version, UNREGISTERED_GENERATOR, self.next_id, 0];
        let mut preamble = Section { words, overflowed: false };
        self.capabilities.iter().for_each(|&capability| preamble.add(Op::Capability, &[capability]));
        self.extensions.iter().for_each(|name| preamble.add_text(Op::Extension, &[], name));
        self.imports.iter().for_each(|(name, id)| preamble.add_text(Op::ExtInstImport, &[*id], name));
        let has_addresses = self.capabilities.contains(&(Capability::PhysicalStorageBufferAddresses as u32));
        let addressing =
            if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        let model = if self.dialect.has_vulkan_memory_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        preamble.add(Op::MemoryModel, &[addressing as u32, model as u32]);
        preamble
    }

    pub fn finish(self) -> Vec<u8> {
        let (preamble, own) = (self.preamble(), &self.sections);
        let head = [&preamble, &own.entry_points, &own.execution_modes, &own.strings, &own.names, &own.annotations];
        let sections = [&head[..], &[&own.declarations, &own.descriptors, &own.code]].concat();
        if sections.iter().any(|section| section.overflowed) {
            self.diagnostics.error(self.location.span, error::spirv_instruction_too_long());
        }
        let limit = self.options().max_id.unwrap_or(MAX_ID_BOUND);
        if self.next_id > limit {
            self.diagnostics.error(self.location.span, error::spirv_too_many_ids(limit));
        }
        let mut bytes = Vec::with_capacity(sections.iter().map(|section| 4 * section.words.len()).sum());
        for section in sections {
            bytes.extend(section.words.iter().flat_map(|word| word.to_le_bytes()));
        }
        bytes
    }
}

/// Adds an item to a set that is short enough to be a list, and says whether it is new.
fn insert<T: PartialEq>(set: &mut Vec<T>, item: T) -> bool {
    let is_new = !set.contains(&item);
    set.extend(is_new.then_some(item));
    is_new
}

#[test]
fn ids_end_at_the_limit_of_the_format() {
    let (context, config, sources) = Default::default();
    for (next_id, errors) in [(MAX_ID_BOUND, 0), (MAX_ID_BOUND + 1, 1)] {
        let mut diagnostics = Diagnostics::default();
        Emitter { next_id, ..Emitter::new(&context, &config, &sources, &mut diagnostics) }.finish();
        assert_eq!(diagnostics.error_count(), errors);
    }
}
