//! Direct3D 12's rules for an entry point that can be checked only on optimised code. Microsoft's validator would
//! refuse a container that broke one, so each is an error here, at its place in the source.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/DXIL.rst#validation-rules>

use cranelift_entity::EntitySet;
use hilsa_base::{Diagnostics, Error, Span, Stage, Warning, error};
use hilsa_ir::interface::{EntryPoint, Interpretation, SystemValue};
use hilsa_ir::{Body, DxilOp, Effect, FunctionId, GlobalKind, InstId, InterpolateAt, Linkage, Op, RegionKind};

use crate::requirements::{Flags, first_to_need, unmet};
use crate::signature::{EntrySignatures, InterpolationMode, ROWS, Signature};
use crate::stage::Payloads;
use crate::{Shader, llvm};

const KIB: u32 = 1024;
const GEOMETRY_SCALARS: u32 = 1024;

pub fn check(shader: &Shader, code: &llvm::Module, diagnostics: &mut Diagnostics) {
    group_memory(shader, code, diagnostics);
    check_needs(shader, code, diagnostics);
    for (entry, signatures) in shader.module.entry_points.iter().zip(&shader.interface.signatures.entries) {
        let body = &shader.module.functions[entry.function].body;
        let mut rules = Rules { shader, entry, signatures, body, diagnostics };
        rules.system_values_are_written();
        rules.derivatives();
        match entry.stage {
            Stage::Pixel => rules.pixel(),
            Stage::Geometry => rules.geometry(),
            Stage::Mesh => rules.mesh(),
            Stage::Amplification => rules.amplification(),
            _ => {}
        }
    }
}

pub fn check_needs(shader: &Shader, code: &llvm::Module, diagnostics: &mut Diagnostics) {
    let exports = shader.module.functions.iter().filter(|(_, function)| function.linkage == Linkage::Export);
    let entries = shader.module.entry_points.iter().flat_map(|entry| entry.functions().map(|id| (id, entry.stage)));
    for (id, stage) in exports.map(|(id, _)| (id, Stage::Library)).chain(entries) {
        needs_are_met(shader, code, id, stage, diagnostics);
    }
}

/// Checks a function, with all that it calls, against its stage and the shader model. The front end has checked each
/// intrinsic by name, so this finds only what depends on operands. An exported function has the stage of a library.
fn needs_are_met(shader: &Shader, code: &llvm::Module, id: FunctionId, stage: Stage, diagnostics: &mut Diagnostics) {
    let Some((fault, test)) = unmet(shader.needs(id), stage, shader.config) else { return };
    let function = &code.functions[shader.translated(id)];
    let span = first_to_need(code, function, shader.config.dxil.validator, test).filter(|&span| span != Span::NONE);
    diagnostics.error(span.unwrap_or(shader.module.functions[id].span), fault);
}

pub fn excess_group_memory(code: &llvm::Module, stage: Stage) -> Option<Error> {
    let (bytes, most) =
        (crate::stage::group_shared_bytes(code), if stage == Stage::Mesh { 28 * KIB } else { 32 * KIB });
    (bytes > most).then(|| error::dxil_too_much_group_memory(bytes, most))
}

fn group_memory(shader: &Shader, code: &llvm::Module, diagnostics: &mut Diagnostics) {
    if let Some(fault) = excess_group_memory(code, shader.config.profile.stage) {
        let mut globals = shader.module.context.globals.iter();
        let last = globals.rfind(|&(id, global)| {
            matches!(global.kind, GlobalKind::GroupShared) && !shader.interface.usage.of(id).is_empty()
        });
        diagnostics.error(last.map_or(Span::NONE, |(_, global)| global.span), fault);
    }
}

struct Rules<'a> {
    shader: &'a Shader<'a>,
    entry: &'a EntryPoint,
    signatures: &'a EntrySignatures<'a>,
    body: &'a Body,
    diagnostics: &'a mut Diagnostics,
}

impl Rules<'_> {
    fn limit(&mut self, amount: u32, most: u32, error: fn(u32, u32) -> Error) {
        if amount > most {
            self.diagnostics.error(self.entry.span, error(amount, most));
        }
    }

    fn error_at(&mut self, id: InstId, error: Error) {
        self.shader.module.context.debug.error(self.diagnostics, self.body[id].location(), error);
    }

    fn positions(&self, wanted: impl Fn(Op) -> bool) -> Vec<InstId> {
        self.body.insts().filter(|(_, inst)| wanted(inst.op)).map(|(id, _)| id).collect()
    }

    fn system_values_are_written(&mut self) {
        let EntrySignatures { output, patch_or_primitive, .. } = self.signatures;
        let signature = if self.entry.stage == Stage::Hull { patch_or_primitive } else { output };
        for element in &signature.elements {
            let span = self.shader.module.context.globals[element.global].span;
            if element.system_value.is_none() || u32::from(element.usage.used).count_ones() == element.columns {
                continue;
            }
            if element.interpretation == Interpretation::Target {
                let message = format!("the shader does not write every component of SV_Target{}", element.indices[0]);
                self.diagnostics.warning(Warning::InlineAsm, span, message);
            } else {
                self.diagnostics.error(span, error::dxil_output_incomplete(element.name));
            }
        }
    }

    fn derivatives(&mut self) {
        let flags = self.shader.needs(self.entry.function).flags;
        if flags.contains(Flags::DERIVATIVES) {
            self.entry.check_quads(self.diagnostics);
        }
        if flags.contains(Flags::DERIVATIVES | Flags::WAVES) && self.entry.stage == Stage::Pixel {
            self.derivatives_of_wave_results();
        }
    }

    /// A wave operation's result is undefined in the helper lanes that a derivative reads.
    fn derivatives_of_wave_results(&mut self) {
        let mut from_wave = EntitySet::<InstId>::new();
        for (id, inst) in self.body.insts().skip_while(|(_, inst)| !inst.op.is_wave_operation()) {
            let mut operands = self.body.operands(id).iter().filter_map(|operand| operand.as_inst());
            let takes_one = operands.any(|operand| from_wave.contains(operand));
            if takes_one || inst.op.is_wave_operation() {
                from_wave.insert(id);
            }
            if takes_one && inst.op.effect() == Effect::Derivative && !matches!(inst.op, Op::Dxil(_)) {
                let message = "this takes derivatives of a wave operation's result, which helper lanes lack";
                return self.diagnostics.warning(Warning::InlineAsm, inst.span, message);
            }
        }
    }

    fn pixel(&mut self) {
        let EntrySignatures { input, output, .. } = self.signatures;
        let context = &self.shader.module.context;
        let bounds_depth = output.has(SystemValue::DepthLessEqual) || output.has(SystemValue::DepthGreaterEqual);
        if let Some(position) = input.elements.iter().find(|element| element.is(SystemValue::Position))
            && bounds_depth
            && position.interpolation == InterpolationMode::NoPerspective
            && !input.is_per_sample()
        {
            self.diagnostics.error(context.globals[position.global].span, error::dxil_conservative_depth_position());
        }
        if self.shader.needs(self.entry.function).flags.contains(Flags::VIEW_ID) && !input.has_room_for_view() {
            self.diagnostics.error(self.entry.span, error::dxil_no_room_for_view());
        }
        for (id, inst) in self.body.insts() {
            let Op::Dxil(DxilOp::Evaluate(at)) = inst.op else { continue };
            let global = context.as_global(self.body.operands(id)[0]);
            let Some(element) = input.elements.iter().find(|element| Some(element.global) == global) else { continue };
            let fault = match (at == InterpolateAt::Vertex, element.interpolation == InterpolationMode::Constant) {
                (true, false) => error::dxil_vertex_of_interpolated_input(),
                (false, true) => error::dxil_evaluated_flat_input(),
                _ if element.is(SystemValue::Position) => error::dxil_evaluated_position(),
                _ => continue,
            };
            self.error_at(id, fault);
        }
    }

    fn geometry(&mut self) {
        let later = self.signatures.output.elements.iter().find(|element| element.stream > 0);
        if let Some(element) = later.filter(|_| self.shader.config.profile.stage == Stage::Library) {
            let span = self.shader.module.context.globals[element.global].span;
            self.diagnostics.error(span, error::dxil_library_streams());
        }
        let vertices = self.entry.geometry.map_or(0, |geometry| geometry.max_vertex_count);
        self.limit(
            vertices * components(&self.signatures.output),
            GEOMETRY_SCALARS,
            error::dxil_geometry_output_too_large,
        );
    }

    /// Checks the payload's size, and gives it.
    fn mesh_payload(&mut self) -> u32 {
        let bytes = Payloads::of(self.shader.module, self.entry).payload;
        self.limit(bytes, 16 * KIB, error::dxil_mesh_payload_too_large);
        bytes
    }

    fn mesh(&mut self) {
        let Some(mesh) = self.entry.mesh else { return };
        let EntrySignatures { output, patch_or_primitive, .. } = self.signatures;
        self.limit(output.rows(0) + patch_or_primitive.rows(0), ROWS, error::dxil_mesh_registers);
        let bytes = |signature, count: u32| 4 * components(signature) * count.next_multiple_of(32);
        let outputs = bytes(output, mesh.max_vertices) + bytes(patch_or_primitive, mesh.max_primitives);
        self.limit(outputs, 32 * KIB, error::dxil_mesh_outputs_too_large);
        let payload = self.mesh_payload();
        self.limit(outputs.saturating_add(payload), 47 * KIB, error::dxil_mesh_memory_too_large);

        let counts = self.sole_call(Op::SetMeshOutputCounts);
        let covered = counts.map(|call| self.start_of_block(call)..self.end_of_dominance(call));
        let stores = self.positions(|op| matches!(op, Op::Dxil(DxilOp::StoreOutput | DxilOp::StoreIndices)));
        if let Some(&store) =
            stores.iter().find(|store| !covered.as_ref().is_some_and(|covered| covered.contains(store)))
        {
            self.error_at(store, error::dxil_mesh_counts_missing());
        }
    }

    fn amplification(&mut self) {
        self.mesh_payload();
        let Some(call) = self.sole_call(Op::DispatchMesh) else {
            self.diagnostics.error(self.entry.span, error::amplification_needs_dispatch());
            return;
        };
        let is_skipped = InstId::from_u32(0).until(call).any(|id| match self.body[id].op {
            Op::Return => true,
            Op::Exit(region) => self.body[region].end > call,
            Op::Open(region) => self.body[region].end > call && self.has_arms(region),
            _ => false,
        });
        if is_skipped {
            self.error_at(call, error::dxil_dispatch_skipped());
        }
    }

    fn has_arms(&self, region: hilsa_ir::RegionId) -> bool {
        matches!(self.body[region].kind, RegionKind::If | RegionKind::Switch)
    }

    /// The first call of an operation that may appear only once. A second call is an error.
    fn sole_call(&mut self, op: Op) -> Option<InstId> {
        let calls = self.positions(|other| other == op);
        if let Some(&second) = calls.get(1) {
            let name = if op == Op::DispatchMesh { "DispatchMesh" } else { "SetMeshOutputCounts" };
            self.error_at(second, error::dxil_called_twice(name));
        }
        calls.first().copied()
    }

    /// The validator asks only that the call's basic block dominates an output, so the whole block counts.
    fn start_of_block(&self, id: InstId) -> InstId {
        let first = InstId::from_u32(0);
        first.until(id).rfind(|&id| self.body[id].op.effect() == Effect::Structure).unwrap_or(first)
    }

    /// The end of the instructions that `start` dominates. They continue past a region's end if all of the region's
    /// exits lie among them.
    fn end_of_dominance(&self, start: InstId) -> InstId {
        let mut end = self.body.end_of_arm(start);
        while (end.as_u32() as usize) < self.body.len()
            && let Op::Else(region) | Op::Case(region) | Op::End(region) = self.body[end].op
            && start.until(end).filter(|&id| self.body[id].op == Op::Exit(region)).count()
                == self.body[region].exits as usize
        {
            end = self.body.end_of_arm(self.body[region].end.next());
        }
        end
    }
}

fn components(signature: &Signature) -> u32 {
    signature.elements.iter().map(|element| element.rows() * element.columns).sum()
}
