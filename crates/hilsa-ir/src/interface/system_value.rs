//! The `SV_` semantics, and what each means at each place in the pipeline.
//! See <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/DXIL.rst#hlsl-signatures-and-semantics>.

use hilsa_base::{ShaderModel, Stage};

/// The discriminants are DXIL's semantic kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SystemValue {
    VertexId = 1,
    InstanceId,
    Position,
    RenderTargetArrayIndex,
    ViewportArrayIndex,
    ClipDistance,
    CullDistance,
    OutputControlPointId,
    DomainLocation,
    PrimitiveId,
    GsInstanceId,
    SampleIndex,
    IsFrontFace,
    Coverage,
    InnerCoverage,
    Target,
    Depth,
    DepthLessEqual,
    DepthGreaterEqual,
    StencilRef,
    DispatchThreadId,
    GroupId,
    GroupIndex,
    GroupThreadId,
    TessFactor,
    InsideTessFactor,
    ViewId,
    Barycentrics,
    ShadingRate,
    CullPrimitive,
    StartVertexLocation,
    StartInstanceLocation,
}

/// Where a variable enters or leaves a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SignaturePoint {
    VertexIn,
    VertexOut,
    /// What either function of a hull shader takes beside its patches.
    HullIn,
    PatchConstantIn,
    /// An `InputPatch`. Both functions of a hull shader read the same globals.
    HullControlPointIn,
    /// The entry function stores at its `SV_OutputControlPointID`; the patch-constant function may load any.
    HullControlPointOut,
    PatchConstantOut,
    /// Patch constants and system values.
    DomainIn,
    DomainControlPointIn,
    DomainOut,
    GeometryVertexIn,
    GeometryIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    ComputeIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
    /// A `uint2` or `uint3` for each primitive, stored whole. It is in no signature.
    MeshIndicesOut,
    AmplificationIn,
    /// A Vulkan built-in that a ray-tracing stage takes, or that a global names.
    Other,
}

/// How Direct3D treats a semantic at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpretation {
    Unavailable,
    /// Data like any other, whatever its name.
    Arbitrary,
    SystemValue,
    /// Made by the system, and packed after all else.
    Generated,
    /// Read by an operation of its own.
    NotInSignature,
    /// In the signature, with no register.
    NotPacked,
    Target,
    TessFactor,
    /// In the signature with no register, and read by an operation of its own.
    Shadow,
    ClipCull,
}

struct Row {
    value: SystemValue,
    name: &'static str,
    since: ShaderModel,
    uses: &'static [(Interpretation, &'static [SignaturePoint])],
}

const ROWS: [Row; 32] = {
    use Interpretation::{Arbitrary, ClipCull, Generated, NotInSignature, NotPacked, Shadow};
    use SignaturePoint::*;
    use SystemValue::*;
    type Points = &'static [SignaturePoint];
    type Uses = &'static [(Interpretation, Points)];

    const fn row(value: SystemValue, name: &'static str, since: u8, uses: Uses) -> Row {
        Row { value, name, since: ShaderModel(since), uses }
    }

    const SYSTEM: Interpretation = Interpretation::SystemValue;
    /// From the vertex shader's output to the pixel shader's input.
    const VERTICES: Points = &[
        VertexOut,
        HullControlPointIn,
        HullControlPointOut,
        DomainControlPointIn,
        DomainOut,
        GeometryVertexIn,
        GeometryOut,
        PixelIn,
    ];
    const PLAIN: (Interpretation, Points) = (Arbitrary, &[VertexIn, PatchConstantOut, DomainIn]);
    const LAYER: Uses = &[PLAIN, (SYSTEM, VERTICES), (SYSTEM, &[MeshPrimitiveOut])];
    const DISTANCE: Uses = &[PLAIN, (ClipCull, VERTICES), (ClipCull, &[MeshVertexOut])];
    const THREAD: Uses = &[(NotInSignature, &[ComputeIn, MeshIn, AmplificationIn])];
    const FACTOR: Uses = &[(Interpretation::TessFactor, &[PatchConstantOut, DomainIn])];
    const FRAGMENT: Uses = &[(NotPacked, &[PixelOut])];
    const PRIMITIVE: Uses = &[
        (NotInSignature, &[PatchConstantIn, HullIn, DomainIn]),
        (Shadow, &[GeometryIn]),
        (Generated, &[GeometryOut, PixelIn]),
        (SYSTEM, &[MeshPrimitiveOut]),
    ];
    const VIEW: Uses = &[(NotInSignature, &[VertexIn, PatchConstantIn, HullIn, DomainIn, GeometryIn, PixelIn, MeshIn])];
    [
        row(VertexId, "SV_VertexID", 0, &[(SYSTEM, &[VertexIn])]),
        row(InstanceId, "SV_InstanceID", 0, &[(SYSTEM, &[VertexIn]), (Arbitrary, VERTICES)]),
        row(Position, "SV_Position", 0, &[PLAIN, (SYSTEM, VERTICES), (SYSTEM, &[MeshVertexOut])]),
        row(RenderTargetArrayIndex, "SV_RenderTargetArrayIndex", 0, LAYER),
        row(ViewportArrayIndex, "SV_ViewportArrayIndex", 0, LAYER),
        row(ClipDistance, "SV_ClipDistance", 0, DISTANCE),
        row(CullDistance, "SV_CullDistance", 0, DISTANCE),
        row(OutputControlPointId, "SV_OutputControlPointID", 0, &[(NotInSignature, &[HullIn])]),
        row(DomainLocation, "SV_DomainLocation", 0, &[(NotInSignature, &[DomainIn])]),
        row(PrimitiveId, "SV_PrimitiveID", 0, PRIMITIVE),
        row(GsInstanceId, "SV_GSInstanceID", 0, &[(NotInSignature, &[GeometryIn])]),
        row(SampleIndex, "SV_SampleIndex", 0, &[(Shadow, &[PixelIn])]),
        row(IsFrontFace, "SV_IsFrontFace", 0, &[(Generated, &[GeometryOut, PixelIn])]),
        row(Coverage, "SV_Coverage", 0, &[(NotInSignature, &[PixelIn]), (NotPacked, &[PixelOut])]),
        row(InnerCoverage, "SV_InnerCoverage", 0, &[(NotInSignature, &[PixelIn])]),
        row(Target, "SV_Target", 0, &[(Interpretation::Target, &[PixelOut])]),
        row(Depth, "SV_Depth", 0, FRAGMENT),
        row(DepthLessEqual, "SV_DepthLessEqual", 0, FRAGMENT),
        row(DepthGreaterEqual, "SV_DepthGreaterEqual", 0, FRAGMENT),
        row(StencilRef, "SV_StencilRef", 0, FRAGMENT),
        row(DispatchThreadId, "SV_DispatchThreadID", 0, THREAD),
        row(GroupId, "SV_GroupID", 0, THREAD),
        row(GroupIndex, "SV_GroupIndex", 0, THREAD),
        row(GroupThreadId, "SV_GroupThreadID", 0, THREAD),
        row(TessFactor, "SV_TessFactor", 0, FACTOR),
        row(InsideTessFactor, "SV_InsideTessFactor", 0, FACTOR),
        row(ViewId, "SV_ViewID", 1, VIEW),
        row(Barycentrics, "SV_Barycentrics", 1, &[(NotPacked, &[PixelIn])]),
        row(ShadingRate, "SV_ShadingRate", 4, &[(SYSTEM, VERTICES), (SYSTEM, &[MeshPrimitiveOut])]),
        row(CullPrimitive, "SV_CullPrimitive", 0, &[(NotInSignature, &[PixelIn]), (NotPacked, &[MeshPrimitiveOut])]),
        row(StartVertexLocation, "SV_StartVertexLocation", 8, &[(NotInSignature, &[VertexIn])]),
        row(StartInstanceLocation, "SV_StartInstanceLocation", 8, &[(NotInSignature, &[VertexIn])]),
    ]
};

// `SystemValue::row` indexes the table by discriminant.
const _: () = {
    let mut index = 0;
    while index < ROWS.len() {
        assert!(ROWS[index].value as usize == index + 1);
        index += 1;
    }
};

impl SystemValue {
    /// From a semantic without its index, in any case.
    pub fn from_name(name: &str) -> Option<SystemValue> {
        ROWS.iter().find(|row| row.name.eq_ignore_ascii_case(name)).map(|row| row.value)
    }

    pub fn all() -> impl Iterator<Item = SystemValue> {
        ROWS.iter().map(|row| row.value)
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The first shader model that has it.
    pub fn since(self) -> ShaderModel {
        self.row().since
    }

    fn row(self) -> &'static Row {
        &ROWS[self as usize - 1]
    }
}

impl SignaturePoint {
    /// How a system value, or any other semantic, is treated here.
    pub fn interpretation(self, value: Option<SystemValue>) -> Interpretation {
        use SignaturePoint::*;
        let Some(value) = value else {
            return match self {
                HullIn | PatchConstantIn | GeometryIn | PixelOut | ComputeIn | MeshIn | AmplificationIn => {
                    Interpretation::Unavailable
                }
                MeshIndicesOut | Other => Interpretation::NotInSignature,
                _ => Interpretation::Arbitrary,
            };
        };
        let found = value.row().uses.iter().find(|(_, points)| points.contains(&self));
        found.map_or(Interpretation::Unavailable, |&(interpretation, _)| interpretation)
    }

    /// Where a stage's plain `in` parameters enter.
    pub fn input_of(stage: Stage) -> SignaturePoint {
        match stage {
            Stage::Vertex => SignaturePoint::VertexIn,
            Stage::Hull => SignaturePoint::HullIn,
            Stage::Domain => SignaturePoint::DomainIn,
            Stage::Geometry => SignaturePoint::GeometryIn,
            Stage::Pixel => SignaturePoint::PixelIn,
            Stage::Compute => SignaturePoint::ComputeIn,
            Stage::Mesh => SignaturePoint::MeshIn,
            Stage::Amplification => SignaturePoint::AmplificationIn,
            _ => SignaturePoint::Other,
        }
    }

    /// Whether the variables here belong to a whole patch or primitive, and so to Direct3D's third signature.
    pub fn is_patch_constant_or_primitive(self) -> bool {
        matches!(self, SignaturePoint::PatchConstantOut | SignaturePoint::DomainIn | SignaturePoint::MeshPrimitiveOut)
    }
}
