//! Rewriting the IR until SPIR-V can express each of its operations and variables.

mod built_ins;
mod declarations;
mod entries;
mod flattened;
mod hit_objects;
mod locations;
mod long_vectors;
mod numeric;
mod nvidia_mesh;
mod raw;
mod remap;
mod split;
mod tables;
mod texture;

use hilsa_base::{Config, Diagnostics, Stage};
use hilsa_ir::{Body, Builder, Copier, Folding, Function, InstId, Module, Op, Scalar, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

pub(crate) use self::numeric::expanded;
use self::nvidia_mesh::NvidiaMesh;
use self::remap::Remaps;
use self::tables::Tables;
use self::texture::Textures;
use crate::features::{Dialect, flattens_resources};

/// Places the stage variables, and expands what SPIR-V lacks.
pub fn legalize(module: &mut Module, config: &Config, diagnostics: &mut Diagnostics) {
    entries::check_linkage(module, config, diagnostics);
    if config.profile.model >= hilsa_base::ShaderModel(9) {
        long_vectors::split(module);
        hit_objects::rewrite(module, diagnostics);
    }
    let Module { context, functions, entry_points, .. } = module;
    let (dialect, mut remaps, mut meshes) = (Dialect::of(config), Remaps::default(), FxHashMap::default());
    declarations::check(context, config, diagnostics);
    for entry in entry_points {
        built_ins::place(context, entry, &functions[entry.function].body, config, &mut remaps, diagnostics);
        entries::check(context, entry, &functions[entry.function].body, dialect, diagnostics);
        locations::assign(context, entry, config, diagnostics);
        if config.dxil.pack_optimized {
            split::by_location(context, entry, &mut remaps);
        }
        if dialect.nvidia_meshes && matches!(entry.stage, Stage::Mesh | Stage::Amplification) {
            meshes.insert(entry.function, NvidiaMesh::declare(context, entry, config, diagnostics));
        }
    }
    if diagnostics.check().is_err() {
        return;
    }
    let (tables, mut textures) = (Tables::split(context), Textures::default());
    let flattens = flattens_resources(context, &config.spirv);
    for function in module.live_functions() {
        let Function { body, result, .. } = &mut module.functions[function];
        if flattens {
            *body = flattened::switch_over_indices(&mut module.context, body);
        }
        let builder = Builder::with_capacity(&mut module.context, Folding::Fast, body.len());
        let (copier, mesh) = (Copier::new(body), meshes.get(&function));
        *body = Legalizer {
            builder,
            copier,
            dialect,
            result: *result,
            remaps: &remaps,
            mesh,
            tables: &tables,
            textures: &mut textures,
        }
        .run();
    }
}

struct Legalizer<'a> {
    builder: Builder<'a>,
    copier: Copier<'a>,
    dialect: Dialect,
    /// The function's result type.
    result: Type,
    remaps: &'a Remaps,
    mesh: Option<&'a NvidiaMesh>,
    tables: &'a Tables,
    textures: &'a mut Textures,
}

impl Legalizer<'_> {
    fn run(mut self) -> Body {
        self.textures.begin_function();
        for id in self.copier.source.ids() {
            self.copier.copy_records(&mut self.builder, id);
            // These are most instructions, and are legal as they are.
            let op = self.copier.source[id].op;
            if op.is_structural() || matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Extract(_) | Op::Construct) {
                self.copier.copy(&mut self.builder, id);
                continue;
            }
            let operands = self.copier.operands(id);
            self.copier.locate(&mut self.builder, id);
            match self.builder.is_reachable().then(|| self.rewrite(id, &operands)).flatten() {
                Some(value) => self.copier.replace(id, value),
                None => self.copier.copy_with(&mut self.builder, id, &operands),
            }
        }
        self.builder.finish()
    }

    /// `None` keeps the instruction as it is.
    fn rewrite(&mut self, id: InstId, operands: &[Value]) -> Option<Value> {
        let (source, builder) = (self.copier.source, &mut self.builder);
        let (op, ty) = (source[id].op, source[id].ty);
        if let Some(value) = self.mesh.and_then(|mesh| mesh.rewrite(builder, op, operands)) {
            return Some(value);
        }
        match (op, operands) {
            (Op::Store, &[_, value]) if self.dialect.trims_outputs && builder.context.is_undefined(value) => {
                Some(Value::ABSENT)
            }
            (Op::Load | Op::Store | Op::Atomic(_) | Op::CompareExchange, _) => {
                self.remaps.access(builder, op, operands).or_else(|| raw::access(builder, op, ty, operands))
            }
            (Op::Access, &[base, index]) => self.tables.access(builder, base, index),
            (Op::Interpolate(at), &[pointer, place]) => Some(self.remaps.interpolate(builder, at, ty, pointer, place)),
            (Op::Sample(_) | Op::Gather(_) | Op::Fetch, _) => Some(self.textures.read(builder, id, op, ty, operands)),
            (Op::Status, _) => self.textures.status(builder, source.operands(id)[0]),
            (Op::StoreTexel, _) => Some(texture::store(builder, operands)),
            (Op::SamplePosition, &[handle, index]) => {
                Some(self.textures.sample_position(builder, handle.present()?, index))
            }
            (Op::Discard, [Value::TRUE]) if !self.dialect.demotes => {
                Some(end_invocation(builder, op, operands, self.result))
            }
            (Op::DispatchMesh, _) => Some(end_invocation(builder, op, operands, self.result)),
            (Op::QueryTrace, &[query, _, flags, ..]) => {
                let TypeKind::RayQuery(constant_flags) = builder.context.types.kind(builder.ty(query)) else {
                    return None;
                };
                let (flags, constant_flags) =
                    (builder.convert(flags, Scalar::U32), builder.context.uint(constant_flags.ray));
                let mut operands = operands.to_vec();
                operands[2] = builder.or(flags, constant_flags);
                Some(builder.emit(op, ty, &operands))
            }
            _ => numeric::rewrite(builder, op, ty, operands),
        }
    }
}

/// Emits an operation that ends the invocation in SPIR-V, and then a return, so that the code after it is dead.
fn end_invocation(builder: &mut Builder, op: Op, operands: &[Value], result: Type) -> Value {
    let emitted = builder.emit(op, Type::VOID, operands);
    let unreached = builder.context.undefined(result);
    builder.ret(unreached);
    emitted
}
