//! Attributes and annotations of declarations, with their arguments evaluated.

use hilsa_base::config::RegisterClass;
use hilsa_base::target::StageRules;
use hilsa_base::{Span, Stage, Stages, Symbol};

use crate::ids::OperandsId;

#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub span: Span,
    pub kind: AttributeKind<'a>,
}

/// The variants from `Binding` on exist only in the Vulkan dialect.
#[derive(Clone, Copy, Debug)]
pub enum AttributeKind<'a> {
    /// As written, index included: `TEXCOORD3`.
    Semantic(Symbol),
    /// `register(t3, space1)`, `register(t3)` or `register(space1)`.
    Register {
        slot: Option<(RegisterClass, u32)>,
        space: Option<u32>,
    },
    /// `register(c3)` on a member of `$Globals`, in bytes.
    ConstantRegister(u32),
    /// `packoffset(c3.y)`, in bytes.
    PackOffset(u32),
    /// `: read(…)` and `: write(…)` on a field of a ray payload. The caller is `Stage::RayGeneration`.
    PayloadAccess {
        read: Stages,
        write: Stages,
    },
    RayPayload,

    Shader(Stage),
    NumThreads([u32; 3]),
    /// `[WaveSize(n)]` has only a minimum.
    WaveSize {
        min: u32,
        max: Option<u32>,
        preferred: Option<u32>,
    },
    WaveOpsIncludeHelperLanes,
    EarlyDepthStencil,
    RootSignature(&'a str),
    ClipPlanes(OperandsId),
    /// One of `tri`, `quad` and `isoline`.
    Domain(&'a str),
    /// One of `integer`, `pow2`, `fractional_even` and `fractional_odd`.
    Partitioning(&'a str),
    /// One of `point`, `line`, `triangle`, `triangle_cw` and `triangle_ccw`.
    OutputTopology(&'a str),
    OutputControlPoints(u32),
    /// The function's name. [`crate::tree::Function::patch_constant_function`] is the function itself.
    PatchConstantFunction(&'a str),
    MaxTessFactor(f32),
    MaxVertexCount(u32),
    Instance(u32),
    /// Any attribute of a node in a work graph.
    OfNode,
    NoInline,
    MaybeUnused,
    Test,

    Binding {
        binding: u32,
        set: Option<u32>,
    },
    CounterBinding(u32),
    Location(u32),
    Index(u32),
    Offset(u32),
    BuiltIn(&'a str),
    PushConstant,
    ConstantId(u32),
    InputAttachmentIndex(u32),
    /// The number of SPIR-V's `ImageFormat`.
    ImageFormat(u32),
    CombinedImageSampler,
    ShaderRecordNv,
    ShaderRecordExt,
    /// The number of the SPIR-V `ExecutionMode` that `vk::post_depth_coverage`, `vk::early_and_late_tests`,
    /// `vk::depth_unchanged`, `vk::stencil_ref_…` or `vk::spvexecutionmode` asks for.
    ExecutionMode(u32),
    AliasedPointer,
    ExtBuiltInInput(u32),
    ExtBuiltInOutput(u32),
    ExtCapability(u32),
    ExtExtension(&'a str),
    ExtDecorate(u32, &'a [u32]),
    ExtDecorateId(u32, OperandsId),
    ExtDecorateString(u32, &'a [&'a str]),
    ExtStorageClass(u32),
    ExtInstruction {
        opcode: u32,
        set: Option<&'a str>,
    },
    ExtLiteral,
    ExtReference,
    ExtTypeDef {
        id: u32,
        opcode: u32,
    },
}

impl AttributeKind<'_> {
    /// The opcode of `OpCooperativeMatrixLengthKHR`. Its operand is the template argument of the function.
    pub const COOPERATIVE_MATRIX_LENGTH: u32 = 4460;
}

/// The attributes of one declaration, in source order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes<'a>(pub &'a [Attribute<'a>]);

impl<'a> Attributes<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a Attribute<'a>> {
        self.0.iter()
    }

    /// The first value that `pick` returns for an attribute, with that attribute's span.
    pub fn find<T>(self, pick: impl Fn(AttributeKind<'a>) -> Option<T>) -> Option<(T, Span)> {
        self.iter().find_map(|attribute| Some((pick(attribute.kind)?, attribute.span)))
    }

    pub fn any(self, test: impl Fn(AttributeKind<'a>) -> bool) -> bool {
        self.iter().any(|attribute| test(attribute.kind))
    }

    pub fn is_test(self) -> bool {
        self.any(|kind| matches!(kind, AttributeKind::Test))
    }

    /// The stage that `[shader(…)]` names.
    pub fn named_stage(self) -> Option<(Stage, Span)> {
        self.find(|kind| if let AttributeKind::Shader(stage) = kind { Some(stage) } else { None })
    }

    /// The stage of which a library's function is an entry point. Without `[shader]`, DXC infers it for DXIL from an
    /// attribute that only one stage has, although it warns that the attribute is ignored.
    pub fn stage(self, rules: StageRules) -> Option<Stage> {
        let is_hull = self.any(|kind| matches!(kind, AttributeKind::PatchConstantFunction(_)));
        let implied = self.find(|kind| match kind {
            AttributeKind::MaxVertexCount(_) | AttributeKind::Instance(_) => Some(Stage::Geometry),
            AttributeKind::PatchConstantFunction(_) => Some(Stage::Hull),
            AttributeKind::Domain(_) if !is_hull => Some(Stage::Domain),
            AttributeKind::ClipPlanes(_) => Some(Stage::Vertex),
            AttributeKind::EarlyDepthStencil => Some(Stage::Pixel),
            _ => None,
        });
        self.named_stage().or(implied.filter(|_| rules.attributes_imply_stage)).map(|(stage, _)| stage)
    }

    pub fn semantic(self) -> Option<(Symbol, Span)> {
        self.find(|kind| if let AttributeKind::Semantic(name) = kind { Some(name) } else { None })
    }
}
