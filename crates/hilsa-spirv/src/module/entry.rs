//! Entry points, with their execution models and modes.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#hlsl-shader-stages>

use hilsa_base::config::Denormals;
use hilsa_base::{Stage, error};
use hilsa_ir::interface::{Domain, EntryPoint, Hull, InputPrimitive, OutputTopology, Partitioning, SystemValue};
use hilsa_ir::{Function, GlobalId, GlobalKind, InstId, Module, ResourceAccess};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use spirv::{Capability, ExecutionMode as Mode, ExecutionModel, Op, StorageClass};

use super::{Emitter, Source};
use crate::features;
use crate::grammar::Kind;
use crate::words::{Id, text_words};

const FRONT_STENCIL_MODES: [Mode; 3] =
    [Mode::StencilRefUnchangedFrontAMD, Mode::StencilRefGreaterFrontAMD, Mode::StencilRefLessFrontAMD];
const BACK_STENCIL_MODES: [Mode; 3] =
    [Mode::StencilRefUnchangedBackAMD, Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD];
/// An entry point may have at most one mode of each row.
const EXCLUSIVE_MODES: [[Mode; 3]; 3] =
    [[Mode::DepthUnchanged, Mode::DepthGreater, Mode::DepthLess], FRONT_STENCIL_MODES, BACK_STENCIL_MODES];

/// Whether a mode is that of a pixel shader's attribute, which other stages ignore.
fn is_for_pixels(mode: Mode) -> bool {
    matches!(mode, Mode::PostDepthCoverage | Mode::EarlyAndLateFragmentTestsAMD)
        || EXCLUSIVE_MODES.as_flattened().contains(&mode)
}

impl<'a> Emitter<'a> {
    pub fn begin_entry_point(&mut self, entry: &'a EntryPoint, function: &Function) -> ExecutionModel {
        self.locate(entry.span);
        (self.stage, self.entry) = (entry.stage, Some(entry));
        self.interface.clear();
        self.reset_group_shared();
        let model = self.execution_model();
        self.declare_kept_variables(entry, function);
        model
    }

    /// Declares an entry point whose code has been written, and so has named its variables and asked for its modes.
    pub fn end_entry_point(&mut self, module: &Module, entry: &'a EntryPoint, model: ExecutionModel, id: Id) {
        self.locate(entry.span);
        self.decorate_inline(id, &entry.decorations);
        if self.options().maximal_reconvergence && !self.calls_other_shaders(module) {
            self.require_mode(Mode::MaximallyReconvergesKHR);
        }
        let extensions = [features::MAXIMAL_RECONVERGENCE, features::QUAD_CONTROL];
        if entry.wave_ops_include_helper_lanes
            && entry.stage == Stage::Pixel
            && extensions.iter().all(|extension| extension.is_allowed(self.options()))
        {
            self.require(Capability::QuadControlKHR);
            self.require_mode(Mode::MaximallyReconvergesKHR);
            self.require_mode(Mode::RequireFullQuadsKHR);
        }
        self.execution_modes(id, entry);

        let lists_all = self.dialect.version >= 4;
        let is_listed = |class| lists_all || matches!(class, StorageClass::Input | StorageClass::Output);
        let mut operands = text_words(self.options().entry_name.as_ref().unwrap_or(&entry.name));
        // Reflection tools list the stage's variables in this order, so it is that of the source.
        let stage_variables = entry.inputs.iter().chain(&entry.outputs).filter_map(|&global| self.declared(global));
        let mut listed: IndexSet<_, FxBuildHasher> = stage_variables.filter(|it| self.interface.contains(it)).collect();
        listed.extend(self.interface.iter().filter(|variable| is_listed(variable.class)));
        operands.extend(listed.iter().map(|variable| variable.id));
        self.sections.entry_points.add_joined(Op::EntryPoint as u32, &[model as u32, id], &operands);
    }

    /// Whether the code calls other shaders, after which its lanes may be in other waves and cannot reconverge.
    fn calls_other_shaders(&self, module: &Module) -> bool {
        use hilsa_ir::Op::{CallShader, ReportHit, TraceRay};
        let mut insts = self.callees.keys().flat_map(|&function| module.functions[function].body.insts());
        insts.any(|(_, inst)| matches!(inst.op, TraceRay | CallShader | ReportHit))
    }

    /// Declares the stage variables that stay in the interface even if no code names them, as they do in DXC's.
    fn declare_kept_variables(&mut self, entry: &EntryPoint, function: &Function) {
        let (context, body, keeps_all) = (self.context, &function.body, self.options().preserve_interface);
        let is_arrayed = |global: GlobalId| match &context.globals[global].kind {
            GlobalKind::Input(input) => input.outer_length.is_some(),
            _ => false,
        };
        let chooses_vertex = |id: InstId| match (body[id].op, body.operands(id)) {
            (hilsa_ir::Op::Access, &[base, index]) => {
                !index.is_constant() && context.as_global(base).is_some_and(is_arrayed)
            }
            _ => false,
        };
        let keeps_vertices = entry.input_control_points != 0 && body.ids().any(chooses_vertex);
        let inputs = entry.inputs.iter().filter(|&&input| keeps_all || keeps_vertices && is_arrayed(input));
        let keeps_outputs = keeps_all || !self.dialect.trims_outputs;
        for &global in inputs.chain(entry.outputs.iter().filter(|_| keeps_outputs)) {
            self.locate(context.globals[global].span);
            self.variable(global);
        }
    }

    fn execution_model(&mut self) -> ExecutionModel {
        use ExecutionModel::*;
        let rays = if self.dialect.nvidia_rays { Capability::RayTracingNV } else { Capability::RayTracingKHR };
        let (model, capability) = match self.stage {
            Stage::Vertex => (Vertex, Capability::Shader),
            Stage::Hull => (TessellationControl, Capability::Tessellation),
            Stage::Domain => (TessellationEvaluation, Capability::Tessellation),
            Stage::Geometry => (Geometry, Capability::Geometry),
            Stage::Pixel => (Fragment, Capability::Shader),
            Stage::Compute | Stage::Library => (GLCompute, Capability::Shader),
            Stage::Mesh if self.dialect.nvidia_meshes => (MeshNV, Capability::MeshShadingNV),
            Stage::Mesh => (MeshEXT, Capability::MeshShadingEXT),
            Stage::Amplification if self.dialect.nvidia_meshes => (TaskNV, Capability::MeshShadingNV),
            Stage::Amplification => (TaskEXT, Capability::MeshShadingEXT),
            Stage::RayGeneration => (RayGenerationKHR, rays),
            Stage::Intersection => (IntersectionKHR, rays),
            Stage::AnyHit => (AnyHitKHR, rays),
            Stage::ClosestHit => (ClosestHitKHR, rays),
            Stage::Miss => (MissKHR, rays),
            Stage::Callable => (CallableKHR, rays),
        };
        self.require(capability);
        model
    }

    fn execution_modes(&mut self, id: Id, entry: &EntryPoint) {
        if let Some(threads) = entry.threads {
            self.add_mode(id, Mode::LocalSize, &threads);
        }
        if entry.stage == Stage::Pixel {
            self.pixel_modes(entry);
        }
        self.primitive_modes(id, entry);
        if let Some(hull) = entry.hull {
            self.hull_modes(id, hull);
        }
        if self.config.ieee_strict {
            self.add_mode(id, Mode::SignedZeroInfNanPreserve, &[32]);
        }
        match self.config.dxil.denormals {
            Denormals::Any => {}
            Denormals::Preserve => self.add_mode(id, Mode::DenormPreserve, &[32]),
            Denormals::FlushToZero => self.add_mode(id, Mode::DenormFlushToZero, &[32]),
        }
        for &number in &entry.execution_modes {
            match Mode::from_u32(number) {
                Some(mode) if is_for_pixels(mode) && entry.stage != Stage::Pixel => {}
                Some(mode) => self.require_mode(mode),
                None => self.sections.execution_modes.add(Op::ExecutionMode, &[id, number]),
            }
        }
        entry.inline_modes.iter().for_each(|mode| self.add_inline_mode(id, mode));
        for exclusive in EXCLUSIVE_MODES {
            let given = self.modes.iter().filter(|mode| exclusive.contains(mode));
            let mut names = given.map(|&mode| Kind::ExecutionMode.name(mode as u32));
            if let (Some(first), Some(second)) = (names.next(), names.next()) {
                self.error(error::spirv_exclusive_modes(first, second));
            }
        }
        for mode in std::mem::take(&mut self.modes) {
            // Derivatives ask for quads. A group with a single row of threads cannot form those, so it uses runs of
            // four.
            let is_linear = mode == Mode::DerivativeGroupQuadsKHR && matches!(entry.threads, Some([_, 1, 1]));
            if mode == Mode::DerivativeGroupQuadsKHR {
                entry.check_quads(self.diagnostics);
            }
            self.add_mode(id, if is_linear { Mode::DerivativeGroupLinearKHR } else { mode }, &[]);
        }
    }

    fn system_value(&self, global: GlobalId) -> Option<SystemValue> {
        self.context.globals[global].kind.stage_variable()?.system_value
    }

    /// The interlock covers a pixel, unless an input is `SV_SampleIndex` or `SV_ShadingRate`. The last of those
    /// decides.
    pub fn require_interlock(&mut self) {
        let interlock_unit = |&input| match self.system_value(input)? {
            SystemValue::SampleIndex => {
                Some((Capability::FragmentShaderSampleInterlockEXT, Mode::SampleInterlockOrderedEXT))
            }
            SystemValue::ShadingRate => {
                Some((Capability::FragmentShaderShadingRateInterlockEXT, Mode::ShadingRateInterlockOrderedEXT))
            }
            _ => None,
        };
        let asked = self.entry.and_then(|entry| entry.inputs.iter().rev().find_map(interlock_unit));
        let (capability, mode) =
            asked.unwrap_or((Capability::FragmentShaderPixelInterlockEXT, Mode::PixelInterlockOrderedEXT));
        self.require(capability);
        self.require_mode(mode);
    }

    fn pixel_modes(&mut self, entry: &EntryPoint) {
        // As in DXC, the mode stays even if the accesses turn out to be needless.
        let is_ordered = |global| {
            self.binding(Source::Global(global)).is_some_and(|binding| binding.is_named)
                && self.resources_in(global).0.kind.access == ResourceAccess::RasterizerOrdered
        };
        if self.context.globals.keys().any(is_ordered) {
            self.require_interlock();
        }
        let writes = |value| entry.outputs.iter().any(|&output| self.system_value(output) == Some(value));
        let modes = [
            (true, Mode::OriginUpperLeft),
            (entry.early_depth_stencil, Mode::EarlyFragmentTests),
            (writes(SystemValue::DepthGreaterEqual), Mode::DepthGreater),
            (writes(SystemValue::DepthLessEqual), Mode::DepthLess),
        ];
        modes.into_iter().filter(|row| row.0).for_each(|row| self.require_mode(row.1));
    }

    /// The primitives that a stage takes and makes.
    fn primitive_modes(&mut self, id: Id, entry: &EntryPoint) {
        if let Some(domain) = entry.domain {
            self.require_mode(match domain {
                Domain::Isoline => Mode::Isolines,
                Domain::Triangle => Mode::Triangles,
                Domain::Quad => Mode::Quads,
            });
        }
        if let Some(geometry) = entry.geometry {
            self.add_mode(id, Mode::OutputVertices, &[geometry.max_vertex_count]);
            self.add_mode(id, Mode::Invocations, &[geometry.instances.max(1)]);
            self.require_mode(match geometry.input {
                InputPrimitive::Point => Mode::InputPoints,
                InputPrimitive::Line => Mode::InputLines,
                InputPrimitive::Triangle => Mode::Triangles,
                InputPrimitive::LineAdjacency => Mode::InputLinesAdjacency,
                _ => Mode::InputTrianglesAdjacency,
            });
            self.require_topology(geometry.output, Mode::OutputLineStrip, Mode::OutputTriangleStrip);
        }
        if let Some(mesh) = entry.mesh {
            self.add_mode(id, Mode::OutputVertices, &[mesh.max_vertices]);
            self.add_mode(id, Mode::OutputPrimitivesEXT, &[mesh.max_primitives]);
            self.require_topology(mesh.topology, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT);
        }
    }

    fn require_topology(&mut self, topology: OutputTopology, lines: Mode, triangles: Mode) {
        self.require_mode(match topology {
            OutputTopology::Point => Mode::OutputPoints,
            OutputTopology::Line => lines,
            _ => triangles,
        });
    }

    fn hull_modes(&mut self, id: Id, hull: Hull) {
        self.add_mode(id, Mode::OutputVertices, &[hull.output_control_points]);
        match hull.partitioning {
            Some(Partitioning::Integer) => self.require_mode(Mode::SpacingEqual),
            Some(Partitioning::FractionalOdd) => self.require_mode(Mode::SpacingFractionalOdd),
            Some(Partitioning::FractionalEven) => self.require_mode(Mode::SpacingFractionalEven),
            Some(Partitioning::PowerOfTwo) => self.error(error::spirv_pow2_partitioning()),
            None => {}
        }
        match hull.topology {
            OutputTopology::Point => self.require_mode(Mode::PointMode),
            OutputTopology::TriangleClockwise => self.require_mode(Mode::VertexOrderCw),
            OutputTopology::TriangleCounterClockwise => self.require_mode(Mode::VertexOrderCcw),
            OutputTopology::Line | OutputTopology::Triangle => {}
        }
    }

    fn add_mode(&mut self, id: Id, mode: Mode, operands: &[u32]) {
        use Mode::*;
        self.sections.execution_modes.add_joined(Op::ExecutionMode as u32, &[id, mode as u32], operands);
        // A mode that only inline SPIR-V can name brings its own capabilities and extensions.
        let is_stencil = FRONT_STENCIL_MODES.contains(&mode) || BACK_STENCIL_MODES.contains(&mode);
        let is_derivative = matches!(mode, DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR);
        let controls_floats = matches!(mode, DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve);
        if is_stencil || is_derivative || controls_floats || mode == PostDepthCoverage {
            self.require_for(Kind::ExecutionMode, mode as u32);
        }
        if is_stencil || mode == EarlyAndLateFragmentTestsAMD {
            self.require_extension(features::EARLY_AND_LATE_TESTS);
        } else if mode == MaximallyReconvergesKHR {
            self.require_extension(features::MAXIMAL_RECONVERGENCE);
        }
    }
}
