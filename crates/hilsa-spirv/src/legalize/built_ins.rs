//! Which stage variables are Vulkan's built-ins. A built-in has one variable of one type, so where a declaration
//! differs from that, a new variable takes its place in the entry point, and the old one is [relocated](Relocations).

use hilsa_base::{Config, Diagnostics, Stage};
use hilsa_ir::interface::{EntryPoint, InterpolationKind, SignaturePoint, StageVariable, SystemValue};
use hilsa_ir::{Body, Context, Global, GlobalId, GlobalKind, InterpolateAt, Op, Scalar, Type};
use spirv::BuiltIn;

use super::relocation::{Adjustment, Relocation, Relocations, scalar_count};
use crate::features::Dialect;

pub fn variable(context: &Context, global: GlobalId) -> &StageVariable {
    match &context.globals[global].kind {
        GlobalKind::Input(variable) | GlobalKind::Output(variable) => variable,
        _ => unreachable!("the global is a stage variable"),
    }
}

pub fn variable_mut(context: &mut Context, global: GlobalId) -> &mut StageVariable {
    match &mut context.globals[global].kind {
        GlobalKind::Input(variable) | GlobalKind::Output(variable) => variable,
        _ => unreachable!("the global is a stage variable"),
    }
}

pub fn place(
    context: &mut Context,
    entry: &mut EntryPoint,
    body: &Body,
    config: &Config,
    relocations: &mut Relocations,
    diagnostics: &mut Diagnostics,
) {
    let mut placer = Placer { context, config, relocations, diagnostics };
    placer.place_built_ins(&mut entry.inputs);
    placer.place_built_ins(&mut entry.outputs);
    // In a library, the call may be another entry point's.
    let is_own = || {
        config.profile.stage != Stage::Library
            || body.insts().any(|(_, inst)| inst.op == Op::Interpolate(InterpolateAt::Vertex))
    };
    if entry.stage == Stage::Pixel && entry.reads_vertices && is_own() {
        placer.place_per_vertex(&mut entry.inputs);
    }
}

struct Placer<'a> {
    context: &'a mut Context,
    config: &'a Config,
    relocations: &'a mut Relocations,
    diagnostics: &'a mut Diagnostics,
}

impl Placer<'_> {
    fn place_built_ins(&mut self, globals: &mut Vec<GlobalId>) {
        let mut groups: Vec<(BuiltIn, Vec<GlobalId>)> = Vec::new();
        globals.retain(|&global| {
            let Some(built_in) = self.built_in(global) else { return true };
            match groups.iter_mut().find(|group| group.0 == built_in) {
                Some(group) => group.1.push(global),
                None => groups.push((built_in, vec![global])),
            }
            false
        });
        for (built_in, mut members) in groups.clone() {
            members.sort_by_key(|&member| variable(self.context, member).index);
            if let (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR, &[_, second, ..]) = (built_in, &members[..]) {
                let message = "of two SV_Barycentrics inputs, one must be 'noperspective' and the other not";
                self.diagnostics.error(self.context.globals[second].span, message);
            } else if built_in == BuiltIn::HelperInvocation {
                members.into_iter().for_each(|member| self.relocations.add(member, Relocation::HelperLane));
            } else if built_in == BuiltIn::PrimitiveIndicesNV {
                globals.push(self.place_flat_indices(members[0]));
            } else {
                globals.push(self.place_group(built_in, &members));
            }
        }
        let options = &self.config.spirv;
        let bases = [
            (options.nonzero_base_instance, BuiltIn::InstanceIndex, BuiltIn::BaseInstance),
            (options.nonzero_base_vertex, BuiltIn::VertexIndex, BuiltIn::BaseVertex),
        ];
        for (_, index, base) in bases.into_iter().filter(|row| row.0) {
            for &member in groups.iter().filter(|group| group.0 == index).flat_map(|group| &group.1) {
                let [target, base] = [index, base].map(|built_in| self.find_or_add(globals, built_in, member));
                self.relocations
                    .add(member, Relocation::Scalars { target, first: 0, adjustment: Adjustment::Less(base) });
            }
        }
    }

    /// `SPV_NV_mesh_shader` has the indices of all primitives in one array.
    fn place_flat_indices(&mut self, indices: GlobalId) -> GlobalId {
        let count = scalar_count(self.context, self.context.globals[indices].ty);
        let ty = self.context.types.array(Type::U32, count);
        variable_mut(self.context, indices).outer_length = None;
        let target = self.declare(BuiltIn::PrimitiveIndicesNV, indices, ty);
        self.relocations.add(indices, Relocation::Scalars { target, first: 0, adjustment: Adjustment::None });
        target
    }

    /// The variable of a scalar built-in among `globals`, or else a new one modelled on `model`.
    fn find_or_add(&mut self, globals: &mut Vec<GlobalId>, built_in: BuiltIn, model: GlobalId) -> GlobalId {
        let is_it = |&global: &GlobalId| variable(self.context, global).vulkan.builtin_number == Some(built_in as u32);
        globals.iter().copied().find(is_it).unwrap_or_else(|| {
            globals.push(self.declare(built_in, model, Type::U32));
            globals[globals.len() - 1]
        })
    }

    fn inner_type(&self, global: GlobalId) -> Type {
        variable(self.context, global).inner_type(&self.context.types, self.context.globals[global].ty)
    }

    /// Gives the one variable for all the declarations that name a built-in.
    fn place_group(&mut self, built_in: BuiltIn, members: &[GlobalId]) -> GlobalId {
        let counts: Vec<u32> =
            members.iter().map(|&member| scalar_count(self.context, self.inner_type(member))).collect();
        let declared = self.inner_type(members[0]);
        let required = self.required_type(built_in, declared, counts.iter().sum());
        let adjustment = match (built_in, &self.context.globals[members[0]].kind) {
            (BuiltIn::Position, GlobalKind::Output(_)) if self.config.spirv.invert_y => Adjustment::NegateY,
            (BuiltIn::FragCoord, _) if self.config.spirv.dx_position_w => Adjustment::InvertW,
            _ => Adjustment::None,
        };
        let is_based = matches!(built_in, BuiltIn::InstanceIndex | BuiltIn::VertexIndex);
        if members.len() == 1 && required == declared && adjustment == Adjustment::None && !is_based {
            self.mark(members[0], built_in);
            return members[0];
        }
        let target = self.declare(built_in, members[0], required);
        let (capacity, mut next) = (scalar_count(self.context, required), 0);
        for (&member, count) in members.iter().zip(counts) {
            let variable = variable(self.context, member);
            let first = match built_in {
                BuiltIn::ClipDistance | BuiltIn::CullDistance => next,
                BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => variable.index,
                _ => 0,
            };
            next += count;
            if first.saturating_add(count) > capacity {
                let message = format!("'{}' has more components than Vulkan's {built_in:?}", variable.semantic);
                self.diagnostics.error(self.context.globals[member].span, message);
            } else {
                self.relocations.add(member, Relocation::Scalars { target, first, adjustment });
            }
        }
        target
    }

    /// `scalars` is how many all the declarations hold together.
    fn required_type(&mut self, built_in: BuiltIn, declared: Type, scalars: u32) -> Type {
        use BuiltIn::*;
        let types = &mut self.context.types;
        let integer = if types.flatten_arrays(declared).0.scalar() == Scalar::I32 { Scalar::I32 } else { Scalar::U32 };
        match built_in {
            Position | FragCoord => Type::vector(Scalar::F32, 4),
            TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => Type::vector(Scalar::F32, 3),
            FragDepth | PointSize => Type::F32,
            ClipDistance | CullDistance => types.array(Type::F32, scalars),
            TessLevelOuter => types.array(Type::F32, 4),
            TessLevelInner => types.array(Type::F32, 2),
            FrontFacing | FullyCoveredEXT | CullPrimitiveEXT => Type::BOOL,
            SampleMask => types.array(Type::of(integer), 1),
            GlobalInvocationId | LocalInvocationId | WorkgroupId => Type::vector(integer, 3),
            PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT | ViewportMaskNV => declared,
            _ => Type::of(integer),
        }
    }

    fn declare(&mut self, built_in: BuiltIn, model: GlobalId, inner: Type) -> GlobalId {
        let ty =
            variable(self.context, model).outer_length.map_or(inner, |length| self.context.types.array(inner, length));
        let global = self.context.globals.push(Global { ty, ..self.context.globals[model].clone() });
        self.mark(global, built_in);
        global
    }

    fn mark(&mut self, global: GlobalId, built_in: BuiltIn) {
        let variable = variable_mut(self.context, global);
        variable.vulkan.builtin_number = Some(built_in as u32);
        if variable.system_value == Some(SystemValue::Barycentrics) {
            variable.interpolation.kind = InterpolationKind::Unspecified;
        }
    }

    fn built_in(&mut self, global: GlobalId) -> Option<BuiltIn> {
        let (ty, variable) = (self.inner_type(global), variable(self.context, global));
        let found = match &variable.vulkan.builtin {
            _ if variable.vulkan.builtin_number.is_some() => Ok(None),
            Some(_) if variable.vulkan.location.is_some() => Err("a vk::builtin cannot have a vk::location".to_owned()),
            Some(name) => named(name, variable.point, ty).map(Some),
            None if variable.vulkan.index.is_some() && variable.point != SignaturePoint::PixelOut => {
                Err("only a pixel shader's output can have a vk::index".to_owned())
            }
            None if variable.vulkan.index.is_some() && variable.vulkan.location.is_none() => {
                Err("a vk::index needs a vk::location beside it".to_owned())
            }
            None if variable.point == SignaturePoint::MeshIndicesOut => Ok(Some(match ty.lanes() {
                _ if Dialect::of(self.config).nvidia_meshes => BuiltIn::PrimitiveIndicesNV,
                1 => BuiltIn::PrimitivePointIndicesEXT,
                2 => BuiltIn::PrimitiveLineIndicesEXT,
                _ => BuiltIn::PrimitiveTriangleIndicesEXT,
            })),
            None => variable.system_value.map_or(Ok(None), |value| for_system_value(value, variable)),
        };
        found.map_err(|message| self.diagnostics.error(self.context.globals[global].span, message)).ok().flatten()
    }

    /// Once `GetAttributeAtVertex` is used, each `nointerpolation` input is an array with a value for each vertex.
    fn place_per_vertex(&mut self, inputs: &mut [GlobalId]) {
        for input in inputs {
            let (declared, variable) = (*input, variable(self.context, *input));
            if variable.interpolation.kind == InterpolationKind::Flat && variable.vulkan.builtin_number.is_none() {
                let ty = self.context.types.array(self.context.globals[declared].ty, 3);
                *input = self.context.globals.push(Global { ty, ..self.context.globals[declared].clone() });
                variable_mut(self.context, *input).outer_length = Some(3);
                self.relocations.add(declared, Relocation::PerVertex(*input));
            }
        }
    }
}

/// The built-in that `vk::builtin` names.
fn named(name: &str, point: SignaturePoint, ty: Type) -> Result<BuiltIn, String> {
    use SignaturePoint::*;
    let is_integer = matches!(ty, Type::I32 | Type::U32);
    let is_output = matches!(point, VertexOut | HullControlPointOut | DomainOut | GeometryOut | MeshVertexOut);
    let (built_in, expected, fits, is_available) = match name.parse() {
        Ok(found @ BuiltIn::HelperInvocation) => (found, "a bool", ty == Type::BOOL, point == PixelIn),
        Ok(found @ BuiltIn::PointSize) => {
            let is_input = matches!(point, HullControlPointIn | DomainControlPointIn | GeometryVertexIn | PixelIn);
            (found, "a float", ty.is_scalar() && ty.scalar().is_float(), is_input || is_output)
        }
        Ok(found @ (BuiltIn::BaseVertex | BuiltIn::BaseInstance)) => {
            (found, "an int or uint", is_integer, point == VertexIn)
        }
        Ok(found @ BuiltIn::DrawIndex) => {
            (found, "an int or uint", is_integer, matches!(point, VertexIn | MeshIn | AmplificationIn))
        }
        Ok(found @ BuiltIn::DeviceIndex) => {
            let is_output = is_output || matches!(point, PatchConstantOut | PixelOut | MeshPrimitiveOut);
            (found, "an int or uint", is_integer, !is_output)
        }
        Ok(found @ BuiltIn::ViewportMaskNV) => (found, "an array of ints", !ty.is_numeric(), point == MeshPrimitiveOut),
        _ => return Err(format!("vk::builtin has no built-in named '{name}'")),
    };
    match (fits, is_available) {
        (true, true) => Ok(built_in),
        (false, _) => Err(format!("the built-in {name} must be {expected}")),
        (_, false) => Err(format!("the built-in {name} is not available here")),
    }
}

/// `None` where the value travels as any other does.
fn for_system_value(value: SystemValue, variable: &StageVariable) -> Result<Option<BuiltIn>, String> {
    use SignaturePoint::*;
    use SystemValue::*;
    let point = variable.point;
    let is_plain = matches!(point, VertexIn | PatchConstantOut | DomainIn);
    let has_layers = matches!(point, VertexOut | DomainOut | GeometryOut | PixelIn | MeshPrimitiveOut);
    Ok(Some(match value {
        Position | ClipDistance | CullDistance if is_plain => return Ok(None),
        Position if point == PixelIn => BuiltIn::FragCoord,
        Position => BuiltIn::Position,
        ClipDistance => BuiltIn::ClipDistance,
        CullDistance => BuiltIn::CullDistance,
        VertexId => BuiltIn::VertexIndex,
        InstanceId if point == VertexIn => BuiltIn::InstanceIndex,
        StartVertexLocation => BuiltIn::BaseVertex,
        StartInstanceLocation => BuiltIn::BaseInstance,
        RenderTargetArrayIndex if has_layers => BuiltIn::Layer,
        ViewportArrayIndex if has_layers => BuiltIn::ViewportIndex,
        IsFrontFace if point == PixelIn => BuiltIn::FrontFacing,
        InstanceId | RenderTargetArrayIndex | ViewportArrayIndex | IsFrontFace | Target => return Ok(None),
        OutputControlPointId | GsInstanceId => BuiltIn::InvocationId,
        DomainLocation => BuiltIn::TessCoord,
        PrimitiveId => BuiltIn::PrimitiveId,
        SampleIndex => BuiltIn::SampleId,
        Coverage => BuiltIn::SampleMask,
        InnerCoverage => BuiltIn::FullyCoveredEXT,
        Depth | DepthLessEqual | DepthGreaterEqual => BuiltIn::FragDepth,
        StencilRef => BuiltIn::FragStencilRefEXT,
        DispatchThreadId => BuiltIn::GlobalInvocationId,
        GroupId => BuiltIn::WorkgroupId,
        GroupIndex => BuiltIn::LocalInvocationIndex,
        GroupThreadId => BuiltIn::LocalInvocationId,
        TessFactor => BuiltIn::TessLevelOuter,
        InsideTessFactor => BuiltIn::TessLevelInner,
        ViewId => BuiltIn::ViewIndex,
        Barycentrics if variable.interpolation.kind == InterpolationKind::NoPerspective => BuiltIn::BaryCoordNoPerspKHR,
        Barycentrics => BuiltIn::BaryCoordKHR,
        ShadingRate if point == PixelIn => BuiltIn::ShadingRateKHR,
        ShadingRate if matches!(point, VertexOut | GeometryOut | MeshPrimitiveOut) => BuiltIn::PrimitiveShadingRateKHR,
        CullPrimitive if point == MeshPrimitiveOut => BuiltIn::CullPrimitiveEXT,
        ShadingRate | CullPrimitive => return Err(format!("Vulkan does not have {} here", value.name())),
    }))
}
