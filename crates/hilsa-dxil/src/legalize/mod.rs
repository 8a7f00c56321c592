//! Rewrites the IR in DXIL's terms, so that the shared passes can number, fold and remove what that takes.
//!
//! Afterwards arithmetic is on scalars and long vectors, and is what DXIL has; resources and stage variables are reached by
//! [`DxilOp`](hilsa_ir::DxilOp)s; and every other load and store is of one of those, or in a library of any vector, and
//! never of `bool`s.

mod arithmetic;
mod buffers;
mod calls;
mod payloads;
mod places;
mod stage;
mod storage;
mod texels;
mod variables;

use hilsa_base::{Config, Diagnostics, Error, ShaderModel};
use hilsa_ir::{Body, Builder, Copier, Folding, FunctionId, InstId, Linkage, Module, Op, Root, Type, Value};
use rustc_hash::FxHashMap;

pub(crate) use self::arithmetic::expanded;
use self::buffers::Layouts;
use self::storage::Storage;
pub use self::texels::CHANNELS;
use self::variables::Variables;

pub fn legalize(module: &mut Module, config: &Config, diagnostics: &mut Diagnostics) {
    let live = module.live_functions();
    let mut shared = Shared::default();
    for &id in &live {
        payloads::separate(&mut module.context, &mut module.functions[id].body);
        shared.variables.analyze(&module.context, id, &module.functions[id].body);
    }
    shared.retype_whole_globals(module);
    let entries = crate::stage::entry_points_by_function(module);
    for id in live {
        let entry = entries[id].map(|index| &module.entry_points[index]);
        let function = &mut module.functions[id];
        shared.storage.retype_function(&mut module.context.types, function);
        if function.linkage == Linkage::Import {
            continue;
        }
        let source = &function.body;
        let mut legalizer = Legalizer {
            config,
            diagnostics,
            shared: &mut shared,
            builder: Builder::with_capacity(&mut module.context, Folding::Fast, 2 * source.len()),
            copier: Copier::new(source),
            source,
            function: id,
            reads: FxHashMap::default(),
            helper_flag: None,
        };
        legalizer.track_helper_lanes(entry);
        source.ids().for_each(|id| legalizer.instruction(id));
        function.body = legalizer.builder.finish();
    }
    hilsa_opt::scalarize(module);
}

/// What the functions of a module share.
#[derive(Default)]
struct Shared {
    variables: Variables,
    storage: Storage,
    layouts: Layouts,
}

struct Legalizer<'a> {
    config: &'a Config,
    diagnostics: &'a mut Diagnostics,
    shared: &'a mut Shared,
    builder: Builder<'a>,
    copier: Copier<'a>,
    source: &'a Body,
    function: FunctionId,
    /// For each fetch that has been rewritten, the new fetch, which has the status.
    reads: FxHashMap<InstId, Value>,
    /// Before shader model 6.6, the variable in which a pixel shader tracks whether its lane is a helper.
    helper_flag: Option<Value>,
}

impl Legalizer<'_> {
    fn instruction(&mut self, id: InstId) {
        let (op, ty, old) = (self.source[id].op, self.source[id].ty, self.source.operands(id));
        self.source.records_before(id).iter().for_each(|record| self.copy_record(record));
        self.copier.locate(&mut self.builder, id);
        let value = match op {
            // These are most instructions, and are legal as they are.
            Op::Add | Op::Sub | Op::Mul | Op::Extract(_) | Op::Construct => {
                return self.copier.copy(&mut self.builder, id);
            }
            _ if op.is_structural() => return self.copier.copy(&mut self.builder, id),
            // A pointer is rebuilt by each operation that uses it, from its root.
            Op::Access | Op::Element => return,
            Op::Variable => self.variable(id),
            Op::Load => self.load(old[0], ty),
            Op::Store => self.store(old[0], self.copier.value(old[1])),
            Op::Atomic(_) | Op::CompareExchange => self.atomic(op, ty, old[0], &self.copier.operands(id)[1..]),
            Op::Interpolate(at) => self.interpolate(at, ty, old[0], self.copier.value(old[1])),
            Op::Status => self.status(old[0]),
            Op::Fetch => self.fetch(id),
            Op::StoreTexel => self.store_texel(&mut self.copier.operands(id)),
            Op::Size => self.size(ty, self.copier.value(old[0]), self.copier.value(old[1])),
            Op::MipLevels | Op::SampleCount if old[0] != Value::ABSENT => {
                self.level_or_sample_count(self.copier.value(old[0]))
            }
            Op::Argument(_) => self.emit_with_result(op, ty, &[]),
            Op::Return => {
                let value = self.pack(self.copier.value(old[0]));
                return self.builder.ret(value);
            }
            _ if calls::takes_pointers(op) => self.call(op, ty, old),
            Op::Discard | Op::IsHelperLane if !self.has_model(6) => {
                self.emulate_helper_lanes(op, &self.copier.operands(id))
            }
            _ => {
                let operands = self.copier.operands(id);
                let Some(value) = self.arithmetic(op, ty, &operands) else {
                    return self.copier.copy_with(&mut self.builder, id, &operands);
                };
                value
            }
        };
        self.copier.replace(id, value);
    }

    /// Whether the shader model is at least 6.`minor`.
    fn has_model(&self, minor: u8) -> bool {
        self.config.profile.model >= ShaderModel(minor)
    }

    /// Reports an error at the current instruction, and gives a value to go on with.
    fn error(&mut self, ty: Type, error: Error) -> Value {
        self.builder.context.debug.error(self.diagnostics, self.builder.location(), error);
        self.builder.context.undefined(ty)
    }

    fn root(&self, pointer: Value) -> Root {
        self.source.root(self.builder.context, pointer)
    }
}
