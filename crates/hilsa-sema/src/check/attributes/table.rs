//! The attributes that declarations take: their names, what they apply to, and their arguments.
//!
//! Vulkan's: <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#vulkan-specific-attributes>.

use hilsa_base::{Names, sym};
use hilsa_syntax::ast;

use crate::check::modifiers::Subject;
use crate::tree::AttributeKind as Kind;

/// The arguments of an attribute, and what they make.
#[derive(Clone, Copy)]
pub enum Form {
    Bare(Kind<'static>),
    Number(fn(u32) -> Kind<'static>),
    /// The least and the most numbers that it takes.
    Numbers(usize, usize, fn(&[u32]) -> Kind<'static>),
    /// One of the listed strings; or any string, if none is listed.
    Text(&'static [&'static str], for<'a> fn(&'a str) -> Kind<'a>),
    Shader,
    MaxTessFactor,
    ClipPlanes,
    ImageFormat,
    Decorate,
    DecorateId,
    DecorateString,
    Instruction,
    NodeName,
    /// Has no effect, and takes from the first to the second number of arguments.
    Ignored(usize, usize),
}

use Form::*;

const ANYWHERE: Subject = Subject::all();
const BOUND: Subject = Subject::GLOBAL.union(Subject::BUFFER);
const FUNCTION: Subject = Subject::FUNCTION;
const GLOBAL: Subject = Subject::GLOBAL;
const SIGNATURE: Subject = Subject::SIGNATURE;

pub const HLSL: &[(&str, Subject, Form)] = &[
    ("numthreads", FUNCTION, Numbers(3, 3, |size| Kind::NumThreads([size[0], size[1], size[2]]))),
    ("RootSignature", FUNCTION, Text(&[], |text| Kind::RootSignature(text))),
    ("shader", FUNCTION, Shader),
    ("earlydepthstencil", FUNCTION, Bare(Kind::EarlyDepthStencil)),
    ("WaveSize", FUNCTION, Numbers(1, 3, wave_size)),
    ("WaveOpsIncludeHelperLanes", FUNCTION, Bare(Kind::WaveOpsIncludeHelperLanes)),
    ("clipplanes", FUNCTION, ClipPlanes),
    ("domain", FUNCTION, Text(&["tri", "quad", "isoline"], |text| Kind::Domain(text))),
    (
        "partitioning",
        FUNCTION,
        Text(&["integer", "pow2", "fractional_even", "fractional_odd"], |text| Kind::Partitioning(text)),
    ),
    (
        "outputtopology",
        FUNCTION,
        Text(&["point", "line", "triangle", "triangle_cw", "triangle_ccw"], |text| Kind::OutputTopology(text)),
    ),
    ("outputcontrolpoints", FUNCTION, Number(Kind::OutputControlPoints)),
    ("patchconstantfunc", FUNCTION, Text(&[], |name| Kind::PatchConstantFunction(name))),
    ("maxtessfactor", FUNCTION, MaxTessFactor),
    ("maxvertexcount", FUNCTION, Number(Kind::MaxVertexCount)),
    ("instance", FUNCTION, Number(Kind::Instance)),
    ("noinline", FUNCTION, Bare(Kind::NoInline)),
    ("raypayload", Subject::STRUCT, Bare(Kind::RayPayload)),
    ("experimental", FUNCTION, Ignored(2, 2)),
    ("NodeLaunch", FUNCTION, Text(&["broadcasting", "coalescing", "thread"], |_| Kind::OfNode)),
    ("NodeIsProgramEntry", FUNCTION, Bare(Kind::OfNode)),
    ("NodeID", FUNCTION.union(Subject::PARAMETER), NodeName),
    ("NodeShareInputOf", FUNCTION, NodeName),
    ("NodeLocalRootArgumentsTableIndex", FUNCTION, Number(|_| Kind::OfNode)),
    ("NodeDispatchGrid", FUNCTION, Numbers(3, 3, |_| Kind::OfNode)),
    ("NodeMaxDispatchGrid", FUNCTION, Numbers(3, 3, |_| Kind::OfNode)),
    ("NodeMaxRecursionDepth", FUNCTION, Number(|_| Kind::OfNode)),
    ("NodeTrackRWInputSharing", ANYWHERE, Ignored(0, 0)),
    ("NodeArraySize", ANYWHERE, Ignored(1, 1)),
    ("MaxRecords", ANYWHERE, Ignored(1, 1)),
    ("MaxRecordsSharedWith", ANYWHERE, Ignored(1, 1)),
    ("AllowSparseNodes", ANYWHERE, Ignored(0, 0)),
    ("UnboundedSparseNodes", ANYWHERE, Ignored(0, 0)),
    ("maybe_unused", ANYWHERE, Bare(Kind::MaybeUnused)),
    ("test", FUNCTION, Bare(Kind::Test)),
];

pub const VULKAN: &[(&str, Subject, Form)] = &[
    ("binding", BOUND, Numbers(1, 2, |numbers| Kind::Binding { binding: numbers[0], set: numbers.get(1).copied() })),
    ("location", SIGNATURE, Number(Kind::Location)),
    ("index", SIGNATURE, Number(Kind::Index)),
    ("builtin", SIGNATURE, Text(BUILT_INS, |text| Kind::BuiltIn(text))),
    ("offset", Subject::FIELD, Number(Kind::Offset)),
    ("counter_binding", GLOBAL, Number(Kind::CounterBinding)),
    ("push_constant", GLOBAL, Bare(Kind::PushConstant)),
    ("constant_id", GLOBAL, Number(Kind::ConstantId)),
    ("input_attachment_index", GLOBAL, Number(Kind::InputAttachmentIndex)),
    ("image_format", ANYWHERE, ImageFormat),
    ("combinedImageSampler", ANYWHERE, Bare(Kind::CombinedImageSampler)),
    ("shader_record_nv", BOUND, Bare(Kind::ShaderRecordNv)),
    ("shader_record_ext", BOUND, Bare(Kind::ShaderRecordExt)),
    ("aliased_pointer", ANYWHERE, Bare(Kind::AliasedPointer)),
    ("post_depth_coverage", FUNCTION, Bare(Kind::ExecutionMode(4446))),
    ("early_and_late_tests", FUNCTION, Bare(Kind::ExecutionMode(5017))),
    ("depth_unchanged", FUNCTION, Bare(Kind::ExecutionMode(16))),
    ("stencil_ref_unchanged_front", FUNCTION, Bare(Kind::ExecutionMode(5079))),
    ("stencil_ref_greater_equal_front", FUNCTION, Bare(Kind::ExecutionMode(5080))),
    ("stencil_ref_less_equal_front", FUNCTION, Bare(Kind::ExecutionMode(5081))),
    ("stencil_ref_unchanged_back", FUNCTION, Bare(Kind::ExecutionMode(5082))),
    ("stencil_ref_greater_equal_back", FUNCTION, Bare(Kind::ExecutionMode(5083))),
    ("stencil_ref_less_equal_back", FUNCTION, Bare(Kind::ExecutionMode(5084))),
    ("spvexecutionmode", FUNCTION, Number(Kind::ExecutionMode)),
    ("ext_builtin_input", Subject::VARIABLE, Number(Kind::ExtBuiltInInput)),
    ("ext_builtin_output", Subject::VARIABLE, Number(Kind::ExtBuiltInOutput)),
    ("ext_capability", ANYWHERE, Number(Kind::ExtCapability)),
    ("ext_extension", ANYWHERE, Text(&[], |text| Kind::ExtExtension(text))),
    ("ext_decorate", ANYWHERE, Decorate),
    ("ext_decorate_id", ANYWHERE, DecorateId),
    ("ext_decorate_string", ANYWHERE, DecorateString),
    ("ext_storage_class", Subject::VARIABLE.union(Subject::PARAMETER), Number(Kind::ExtStorageClass)),
    ("ext_instruction", FUNCTION, Instruction),
    ("ext_literal", Subject::PARAMETER, Bare(Kind::ExtLiteral)),
    ("ext_reference", Subject::PARAMETER, Bare(Kind::ExtReference)),
    ("ext_type_def", FUNCTION, Numbers(2, 2, |numbers| Kind::ExtTypeDef { id: numbers[0], opcode: numbers[1] })),
];

const BUILT_INS: &[&str] =
    &["PointSize", "HelperInvocation", "BaseVertex", "BaseInstance", "DrawIndex", "DeviceIndex", "ViewportMaskNV"];

/// In the order of SPIR-V's numbers.
#[rustfmt::skip]
pub const IMAGE_FORMATS: &[&str] = &[
    "unknown", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8snorm", "rg32f", "rg16f", "r11g11b10f", "r16f", "rgba16",
    "rgb10a2", "rg16", "rg8", "r16", "r8", "rgba16snorm", "rg16snorm", "rg8snorm", "r16snorm", "r8snorm", "rgba32i",
    "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i", "r8i", "rgba32ui", "rgba16ui", "rgba8ui", "r32ui",
    "rgb10a2ui", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui", "r64ui", "r64i",
];

fn wave_size(sizes: &[u32]) -> Kind<'static> {
    Kind::WaveSize { min: sizes[0], max: sizes.get(1).copied(), preferred: sizes.get(2).copied() }
}

pub fn find(written: &ast::Attribute, names: &Names) -> Option<(Subject, Form)> {
    let table = match written.namespace {
        None => HLSL,
        Some(sym::VK) => VULKAN,
        Some(_) => return None,
    };
    table.iter().find(|row| row.0.eq_ignore_ascii_case(&names[written.name.symbol])).map(|row| (row.1, row.2))
}
