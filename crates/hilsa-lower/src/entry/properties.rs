//! What an entry point's attributes and parameters say about its stage, and the limits on that.

use std::ops::RangeInclusive;

use hilsa_base::{ShaderModel, Span, Stage, Stages, error};
use hilsa_ir::Context;
use hilsa_ir::interface::{
    Domain, EntryPoint, Geometry, Hull, InputPrimitive, Mesh, OutputTopology, Partitioning, RootSignatureText, WaveSize,
};
use hilsa_sema::tree::{AttributeKind, Function, Variable};
use hilsa_sema::types::{BuiltinType, Modifiers, Object, Scalar, Type, TypeId};

use crate::Unit;

const MOST_CONTROL_POINTS: u32 = 32;
const MOST_MESH_OUTPUTS: u32 = 256;

const INPUT_PRIMITIVES: [(Modifiers, InputPrimitive); 5] = [
    (Modifiers::POINT, InputPrimitive::Point),
    (Modifiers::LINE, InputPrimitive::Line),
    (Modifiers::TRIANGLE, InputPrimitive::Triangle),
    (Modifiers::LINEADJ, InputPrimitive::LineAdjacency),
    (Modifiers::TRIANGLEADJ, InputPrimitive::TriangleAdjacency),
];

/// The attributes from which the properties of several stages are put together, each with its span.
#[derive(Default)]
struct Settings {
    partitioning: Option<(Partitioning, Span)>,
    topology: Option<(OutputTopology, Span)>,
    control_points: Option<u32>,
    max_tess_factor: Option<(f32, Span)>,
    max_vertex_count: Option<(u32, Span)>,
    instances: Option<(u32, Span)>,
}

/// For an attribute that only some stages have, its name and those stages. A library ignores a misplaced one.
fn allowed_stages(attribute: AttributeKind) -> Option<(&'static str, Stages)> {
    let only = |stage| Stages::of(&[stage]);
    Some(match attribute {
        AttributeKind::NumThreads(_) => ("numthreads", Stages::GROUPED),
        AttributeKind::EarlyDepthStencil => ("earlydepthstencil", only(Stage::Pixel)),
        AttributeKind::ClipPlanes(_) => ("clipplanes", only(Stage::Vertex)),
        AttributeKind::Domain(_) => ("domain", Stages::of(&[Stage::Hull, Stage::Domain])),
        AttributeKind::OutputControlPoints(_) => ("outputcontrolpoints", only(Stage::Hull)),
        AttributeKind::PatchConstantFunction(_) => ("patchconstantfunc", only(Stage::Hull)),
        AttributeKind::MaxTessFactor(_) => ("maxtessfactor", only(Stage::Hull)),
        AttributeKind::MaxVertexCount(_) => ("maxvertexcount", only(Stage::Geometry)),
        AttributeKind::Instance(_) => ("instance", only(Stage::Geometry)),
        _ => return None,
    })
}

fn domain(name: &str) -> Domain {
    match name {
        "isoline" => Domain::Isoline,
        "tri" => Domain::Triangle,
        _ => Domain::Quad,
    }
}

fn partitioning(name: &str) -> Partitioning {
    match name {
        "integer" => Partitioning::Integer,
        "pow2" => Partitioning::PowerOfTwo,
        "fractional_odd" => Partitioning::FractionalOdd,
        _ => Partitioning::FractionalEven,
    }
}

fn topology(name: &str) -> OutputTopology {
    match name {
        "point" => OutputTopology::Point,
        "line" => OutputTopology::Line,
        "triangle" => OutputTopology::Triangle,
        "triangle_cw" => OutputTopology::TriangleClockwise,
        _ => OutputTopology::TriangleCounterClockwise,
    }
}

impl Unit<'_> {
    pub(super) fn read_properties(&mut self, context: &mut Context, function: &Function, entry: &mut EntryPoint) {
        let (errors, settings) = (self.diagnostics.error_count(), self.read_attributes(function, entry));
        entry.decorations = self.decorations(context, function.attributes);
        let patch_function = function.patch_constant_function.filter(|_| entry.stage == Stage::Hull);
        let patch_length = patch_function.and_then(|id| self.patch_length(&self.program.functions[id], Stage::Hull));
        entry.input_control_points = self.patch_length(function, entry.stage).or(patch_length).unwrap_or(0);
        entry.threads.into_iter().for_each(|threads| self.check_threads(threads, entry.stage, function.span));
        if self.diagnostics.error_count() > errors {
            return;
        }
        if Stages::GROUPED.contains(entry.stage) {
            self.require(entry.threads, entry, "numthreads");
        }
        match entry.stage {
            Stage::Hull => entry.hull = self.hull(function, entry, &settings),
            Stage::Domain => entry.domain = self.require(entry.domain, entry, "domain"),
            Stage::Geometry => entry.geometry = self.geometry(function, entry, &settings),
            Stage::Mesh => entry.mesh = self.mesh(function, entry, &settings),
            _ => {}
        }
    }

    fn read_attributes(&mut self, function: &Function, entry: &mut EntryPoint) -> Settings {
        let (mut settings, stage) = (Settings::default(), entry.stage);
        for attribute in function.attributes.iter() {
            let span = attribute.span;
            if let Some((name, _)) = allowed_stages(attribute.kind).filter(|(_, stages)| !stages.contains(stage)) {
                if self.has_direct3d_limits() && self.config.profile.stage != Stage::Library {
                    self.diagnostics.error(span, error::attribute_on_wrong_stage(stage, name));
                }
                continue;
            }
            match attribute.kind {
                AttributeKind::NumThreads(threads) => entry.threads = Some(threads),
                AttributeKind::Test if self.config.runs_tests => _ = entry.threads.get_or_insert([1; 3]),
                AttributeKind::WaveSize { .. } if stage != Stage::Compute && self.has_direct3d_limits() => {
                    self.diagnostics.error(span, error::wave_size_on_other_stage(stage));
                }
                AttributeKind::WaveSize { min, max, preferred } => {
                    entry.wave_size = Some(self.wave_size(WaveSize { min, max, preferred }, span));
                }
                AttributeKind::WaveOpsIncludeHelperLanes => entry.wave_ops_include_helper_lanes = true,
                AttributeKind::EarlyDepthStencil => entry.early_depth_stencil = true,
                AttributeKind::RootSignature(_)
                    if Stages::RAY_TRACING.contains(stage) && self.has_direct3d_limits() =>
                {
                    self.diagnostics.error(span, error::root_signature_on_ray_shader());
                }
                AttributeKind::RootSignature(text) => {
                    entry.root_signature = Some(RootSignatureText { text: text.to_owned(), span });
                }
                AttributeKind::ExecutionMode(mode) => entry.execution_modes.push(mode),
                AttributeKind::Domain(name) => entry.domain = Some(domain(name)),
                AttributeKind::Partitioning(name) => settings.partitioning = Some((partitioning(name), span)),
                AttributeKind::OutputTopology(name) => settings.topology = Some((topology(name), span)),
                AttributeKind::OutputControlPoints(count) => settings.control_points = Some(count),
                AttributeKind::MaxTessFactor(factor) => settings.max_tess_factor = Some((factor, span)),
                AttributeKind::MaxVertexCount(count) => settings.max_vertex_count = Some((count, span)),
                AttributeKind::Instance(count) => settings.instances = Some((count, span)),
                _ => {}
            }
        }
        settings
    }

    fn require<T>(&mut self, value: Option<T>, entry: &EntryPoint, attribute: &str) -> Option<T> {
        if value.is_none() {
            self.diagnostics.error(entry.span, error::missing_stage_attribute(entry.stage, attribute));
        }
        value
    }

    /// Checks a value against Direct3D's range. On Vulkan the upper limit is the device's to set.
    fn limit(&mut self, (value, span): (u32, Span), range: RangeInclusive<u32>, what: &str) -> u32 {
        if value < *range.start() || self.has_direct3d_limits() && value > *range.end() {
            self.diagnostics.error(span, error::stage_property_out_of_range(what, range.start(), range.end(), value));
        }
        value
    }

    fn check_threads(&mut self, threads: [u32; 3], stage: Stage, span: Span) {
        let (most, most_deep) = if stage == Stage::Compute { (1024, 64) } else { (128, 128) };
        let total = threads.into_iter().fold(1, u32::saturating_mul);
        self.limit((total, span), 1..=most, "the number of threads in a group");
        self.limit((threads[2].max(1), span), 1..=most_deep, "a group's size in z");
    }

    /// Checks the shader model, and turns a range of one size into that size.
    fn wave_size(&mut self, size: WaveSize, span: Span) -> WaveSize {
        let WaveSize { min, max, .. } = size;
        let error = match self.config.profile.model {
            _ if !self.rules.language.enforces_shader_model => return size,
            ShaderModel(..6) => error::wave_size_needs_model(),
            ShaderModel(..8) if max.is_some() => error::wave_size_range_needs_model(),
            _ if max == Some(min) => return WaveSize { min, max: None, preferred: None },
            _ => return size,
        };
        self.diagnostics.error(span, error);
        size
    }

    /// The length of the patch that `function` takes as its stage's input.
    fn patch_length(&mut self, function: &Function, stage: Stage) -> Option<u32> {
        let (mut input, mut output) = (None, None);
        for parameter in function.parameters() {
            let (seen, length, name) = match self.program.types.as_object(parameter.ty) {
                Some(Object::InputPatch(_, length)) => (&mut input, length, "InputPatch"),
                Some(Object::OutputPatch(_, length)) => (&mut output, length, "OutputPatch"),
                _ => continue,
            };
            if seen.replace(length).is_some() && self.has_direct3d_limits() {
                self.signature_error(function.span, parameter.span, error::several_patches(name));
            } else if parameter.modifiers.contains(Modifiers::OUT) {
                self.diagnostics.error(parameter.span, error::patch_is_output(name));
            }
            self.limit((length, parameter.span), 1..=MOST_CONTROL_POINTS, "the number of control points");
        }
        if stage == Stage::Domain { output } else { input }
    }

    fn hull(&mut self, function: &Function, entry: &EntryPoint, settings: &Settings) -> Option<Hull> {
        let patch_function = self.require(function.patch_constant_function, entry, "patchconstantfunc");
        // On Vulkan, the domain shader may be the one to state these.
        if self.has_direct3d_limits() {
            self.require(entry.domain, entry, "domain");
            self.require(settings.partitioning, entry, "partitioning");
        }
        let topology = self.require(settings.topology, entry, "outputtopology");
        let output_control_points = self.require(settings.control_points, entry, "outputcontrolpoints")?;
        let ((topology, topology_span), is_isoline) = (topology?, entry.domain == Some(Domain::Isoline));
        let suits_domain = match topology {
            OutputTopology::Point => true,
            OutputTopology::Line => is_isoline || !self.has_direct3d_limits(),
            OutputTopology::Triangle => false,
            OutputTopology::TriangleClockwise | OutputTopology::TriangleCounterClockwise => {
                !is_isoline || !self.has_direct3d_limits()
            }
        };
        if !suits_domain {
            let others = if is_isoline { "\"line\"" } else { "\"triangle_cw\", \"triangle_ccw\"" };
            self.diagnostics.error(topology_span, error::topology_does_not_suit_domain(others));
        }
        let (max_tess_factor, span) = settings.max_tess_factor.unwrap_or((64.0, entry.span));
        if self.has_direct3d_limits() && !(1.0..=64.0).contains(&max_tess_factor) {
            self.diagnostics.error(span, error::max_tess_factor_out_of_range());
        }
        self.check_patch_function(&self.program.functions[patch_function?], entry, output_control_points);
        let partitioning = settings.partitioning.map(|(partitioning, _)| partitioning);
        Some(Hull { patch_constant_function: None, output_control_points, partitioning, topology, max_tess_factor })
    }

    fn check_patch_function(&mut self, function: &Function, entry: &EntryPoint, output_control_points: u32) {
        for parameter in function.parameters() {
            let (length, expected) = match self.program.types.as_object(parameter.ty) {
                Some(Object::InputPatch(_, length)) => (length, entry.input_control_points),
                Some(Object::OutputPatch(_, length)) => (length, output_control_points),
                _ => (0, 0),
            };
            if length != expected {
                self.signature_error(function.span, parameter.span, error::wrong_patch_length(length, expected));
            } else if parameter.modifiers.contains(Modifiers::IN | Modifiers::OUT) {
                self.signature_error(function.span, parameter.span, error::inout_in_patch_function());
            }
        }
    }

    fn geometry(&mut self, function: &Function, entry: &mut EntryPoint, settings: &Settings) -> Option<Geometry> {
        let max_vertex_count = self.require(settings.max_vertex_count, entry, "maxvertexcount")?;
        let max_vertex_count = self.limit(max_vertex_count, 0..=1024, "the greatest number of vertices");
        let instances = settings.instances.map_or(1, |count| self.limit(count, 1..=32, "the number of instances"));
        let (mut input, mut output, mut streams) = (None, OutputTopology::Point, 0);
        for parameter in function.parameters() {
            if let Some(primitive) = self.input_primitive(parameter)
                && input.replace(primitive).is_some_and(|earlier| earlier != primitive)
            {
                self.diagnostics.error(parameter.span, error::conflicting_input_primitives());
            }
            let Some(Object::Stream(name, _)) = self.program.types.as_object(parameter.ty) else { continue };
            let topology = match name {
                BuiltinType::PointStream => OutputTopology::Point,
                BuiltinType::LineStream => OutputTopology::Line,
                _ => OutputTopology::Triangle,
            };
            if streams > 0 && [output, topology] != [OutputTopology::Point; 2] && self.has_direct3d_limits() {
                self.signature_error(entry.span, parameter.span, error::several_streams_need_points());
            } else if !parameter.modifiers.contains(Modifiers::IN | Modifiers::OUT) {
                self.diagnostics.error(parameter.span, error::stream_not_inout());
            }
            (output, streams) = (topology, streams + 1);
        }
        if !(1..=4).contains(&streams) {
            self.diagnostics.error(entry.span, error::wrong_stream_count());
        }
        let Some(input) = input.or(self.rules.stages.has_geometry_patches.then_some(InputPrimitive::Undefined)) else {
            self.diagnostics.error(entry.span, error::missing_input_primitive());
            return None;
        };
        entry.input_control_points = input.vertices().unwrap_or(entry.input_control_points);
        Some(Geometry { input, output, max_vertex_count, instances, stream_mask: (1 << streams.min(4)) - 1 })
    }

    fn input_primitive(&mut self, parameter: &Variable) -> Option<InputPrimitive> {
        let ty = self.program.types.get(parameter.ty);
        if matches!(ty, Type::Object(Object::InputPatch(..))) && self.rules.stages.has_geometry_patches {
            return Some(InputPrimitive::Patch);
        }
        let &(modifier, primitive) = INPUT_PRIMITIVES.iter().find(|row| parameter.modifiers.contains(row.0))?;
        let vertices = primitive.vertices()?;
        if !matches!(ty, Type::Array(_, Some(length)) if length == vertices || !self.has_direct3d_limits()) {
            self.diagnostics.error(parameter.span, error::wrong_primitive_length(modifier.keyword(), vertices));
        }
        Some(primitive)
    }

    fn mesh(&mut self, function: &Function, entry: &EntryPoint, settings: &Settings) -> Option<Mesh> {
        let (topology, span) = self.require(settings.topology, entry, "outputtopology")?;
        let index_type = match topology {
            OutputTopology::Point if self.rules.stages.has_mesh_points => TypeId::UINT,
            OutputTopology::Line => TypeId::vector(Scalar::Uint, 2),
            _ if topology == OutputTopology::Triangle || !self.rules.stages.has_mesh_points => {
                TypeId::vector(Scalar::Uint, 3)
            }
            _ => {
                self.diagnostics.error(span, error::wrong_mesh_topology());
                return None;
            }
        };
        let (mut mesh, mut seen) = (Mesh { topology, max_vertices: 0, max_primitives: 0 }, Modifiers::empty());
        for parameter in function.parameters().iter().filter(|it| it.modifiers.intersects(Modifiers::MESH)) {
            let (role, span) = (parameter.modifiers & Modifiers::MESH, parameter.span);
            let (types, name) = (&self.program.types, role.keyword());
            let error = match types.get(parameter.ty) {
                _ if seen.intersects(role) => Some(error::repeated_mesh_parameter(name)),
                _ if role == Modifiers::PAYLOAD => {
                    let is_data = types.as_struct(parameter.ty).is_some() && !types.holds_objects(parameter.ty);
                    (!is_data && self.has_direct3d_limits()).then(|| error::wrong_mesh_payload_type(name))
                }
                Type::Array(element, _) if role == Modifiers::INDICES && element != index_type => {
                    Some(error::wrong_mesh_index_type(name, self.types.name(index_type)))
                }
                Type::Array(_, Some(length)) => {
                    let length = self.limit((length, span), 1..=MOST_MESH_OUTPUTS, "the length of a mesh's output");
                    let most =
                        if role == Modifiers::VERTICES { &mut mesh.max_vertices } else { &mut mesh.max_primitives };
                    let earlier = std::mem::replace(most, length);
                    (earlier != 0 && earlier != length).then(|| error::wrong_mesh_primitive_count(name, earlier))
                }
                _ => Some(error::mesh_output_is_no_array(name)),
            };
            error.into_iter().for_each(|error| _ = self.diagnostics.error(span, error));
            seen |= role;
        }
        if self.rules.stages.needs_all_mesh_outputs && !seen.contains(Modifiers::VERTICES | Modifiers::INDICES) {
            self.diagnostics.error(entry.span, error::missing_mesh_outputs());
        }
        Some(mesh)
    }
}
