//! The operands of the instructions that the back end writes. Those of others, from inline SPIR-V, are raw words.

use spirv::Op;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Statement,
    /// It has a result with no type.
    Definition,
    /// It has a type and a result.
    Value,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Id,
    Literal,
    /// As wide as the instruction's type or selector.
    Number,
    Text,
    /// An enumerant or mask.
    Named(fn(u32) -> Option<String>),
    /// An instruction of an extended set.
    Extended,
    /// With its own operands.
    Decoration,
    Raw,
}

macro_rules! named {
    ($kind:ident) => {
        Operand::Named(|word| spirv::$kind::from_u32(word).map(|value| format!("{value:?}")))
    };
}

macro_rules! mask {
    ($kind:ident) => {
        Operand::Named(|word| Some(mask_name(spirv::$kind::from_bits(word)?.iter_names().map(|flag| flag.0))))
    };
}

const CLASS: Operand = named!(StorageClass);
const IMAGE_OPTIONS: Operand = mask!(ImageOperands);
const DIMENSION: Operand =
    Operand::Named(|word| Some(format!("{:?}", spirv::Dim::from_u32(word)?).split_off("Dim".len())));

/// From `CONST_OFFSET` and `LOD` to `ConstOffset|Lod`.
fn mask_name(flags: impl Iterator<Item = &'static str>) -> String {
    let capitalize = |word: &str| word[..1].to_owned() + &word[1..].to_ascii_lowercase();
    let names: Vec<String> = flags.map(|flag| flag.split('_').map(capitalize).collect()).collect();
    if names.is_empty() { "None".to_owned() } else { names.join("|") }
}

/// What began as NVIDIA's keeps that name, since older assemblers know no other.
pub fn oldest_name(name: String) -> String {
    if name.contains("DerivativeGroup") || name.contains("Partition") {
        name.replace("KHR", "NV").replace("EXT", "NV")
    } else {
        name
    }
}

/// A decoration's name, and those of its operands that are not plain numbers.
pub fn decoration(word: u32) -> (String, &'static [Operand]) {
    let Some(decoration) = spirv::Decoration::from_u32(word) else { return (format!("!{word}"), &[]) };
    let operands: &[Operand] = match decoration {
        spirv::Decoration::BuiltIn => &[named!(BuiltIn)],
        spirv::Decoration::LinkageAttributes => &[Operand::Text, named!(LinkageType)],
        _ => &[],
    };
    (format!("{decoration:?}"), operands)
}

/// The last operand repeats, as do the last two of `OpSwitch`.
pub fn of(op: Op) -> (Shape, &'static [Operand]) {
    use Op::*;
    use Operand::{Decoration, Extended, Id, Literal, Number, Raw, Text};
    use Shape::*;
    let within = |first: Op, last: Op| (first..=last).contains(&op);
    match op {
        Capability => (Statement, &[named!(Capability)]),
        Extension | SourceContinued | ModuleProcessed => (Statement, &[Text]),
        ExtInstImport | String => (Definition, &[Text]),
        MemoryModel => (Statement, &[named!(AddressingModel), named!(MemoryModel)]),
        EntryPoint => (Statement, &[named!(ExecutionModel), Id, Text, Id]),
        ExecutionMode => (Statement, &[Id, named!(ExecutionMode), Literal]),
        ExecutionModeId => (Statement, &[Id, named!(ExecutionMode), Id]),
        Source => (Statement, &[named!(SourceLanguage), Literal, Id, Text]),
        Name => (Statement, &[Id, Text]),
        MemberName => (Statement, &[Id, Literal, Text]),
        Line => (Statement, &[Id, Literal]),
        Decorate => (Statement, &[Id, Decoration, Literal]),
        DecorateId => (Statement, &[Id, Decoration, Id]),
        DecorateString => (Statement, &[Id, Decoration, Text]),
        MemberDecorate => (Statement, &[Id, Literal, Decoration, Literal]),

        TypeInt | TypeFloat => (Definition, &[Literal]),
        TypeVector | TypeMatrix => (Definition, &[Id, Literal]),
        TypeImage => (Definition, &[Id, DIMENSION, Literal, Literal, Literal, Literal, named!(ImageFormat)]),
        TypePointer => (Definition, &[CLASS, Id]),
        Label | TypeVoid | TypeBool | TypeSampler | TypeSampledImage | TypeArray | TypeRuntimeArray | TypeStruct => {
            (Definition, &[Id])
        }
        TypeFunction | TypeRayQueryKHR | TypeAccelerationStructureKHR => (Definition, &[Id]),
        Constant | SpecConstant => (Value, &[Number]),
        Variable => (Value, &[CLASS, Id]),
        Function => (Value, &[mask!(FunctionControl), Id]),

        SelectionMerge => (Statement, &[Id, mask!(SelectionControl)]),
        LoopMerge => (Statement, &[Id, Id, mask!(LoopControl)]),
        Switch => (Statement, &[Id, Id, Number, Id]),
        Load => (Value, &[Id, mask!(MemoryAccess), Literal]),
        Store => (Statement, &[Id, Id, mask!(MemoryAccess), Literal]),
        ExtInst => (Value, &[Id, Extended, Id]),
        ArrayLength | CompositeExtract => (Value, &[Id, Literal]),
        VectorShuffle | CompositeInsert => (Value, &[Id, Id, Literal]),

        ImageWrite => (Statement, &[Id, Id, Id, IMAGE_OPTIONS, Id]),
        ImageSampleImplicitLod | ImageSampleExplicitLod | ImageFetch | ImageRead => {
            (Value, &[Id, Id, IMAGE_OPTIONS, Id])
        }
        ImageSparseSampleImplicitLod | ImageSparseSampleExplicitLod | ImageSparseFetch | ImageSparseRead => {
            (Value, &[Id, Id, IMAGE_OPTIONS, Id])
        }
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageGather | ImageDrefGather => {
            (Value, &[Id, Id, Id, IMAGE_OPTIONS, Id])
        }
        ImageSparseSampleDrefImplicitLod
        | ImageSparseSampleDrefExplicitLod
        | ImageSparseGather
        | ImageSparseDrefGather => (Value, &[Id, Id, Id, IMAGE_OPTIONS, Id]),
        _ if op == GroupNonUniformBallotBitCount || within(GroupNonUniformIAdd, GroupNonUniformLogicalXor) => {
            (Value, &[Id, named!(GroupOperation), Id])
        }

        FunctionEnd | AtomicStore | ControlBarrier | MemoryBarrier | DemoteToHelperInvocation => (Statement, &[Id]),
        BeginInvocationInterlockEXT | EndInvocationInterlockEXT | EmitMeshTasksEXT | SetMeshOutputsEXT => {
            (Statement, &[Id])
        }
        TraceRayKHR | ExecuteCallableKHR | IgnoreIntersectionKHR | TerminateRayKHR => (Statement, &[Id]),
        TraceNV | ExecuteCallableNV | IgnoreIntersectionNV | TerminateRayNV => (Statement, &[Id]),
        _ if within(Branch, Unreachable)
            || within(EmitVertex, EndStreamPrimitive)
            || within(RayQueryInitializeKHR, RayQueryConfirmIntersectionKHR) =>
        {
            (Statement, &[Id])
        }

        Undef
        | FunctionParameter
        | FunctionCall
        | ImageTexelPointer
        | AccessChain
        | Phi
        | ImageSparseTexelsResident => (Value, &[Id]),
        ReadClockKHR | ReportIntersectionKHR | IsHelperInvocationEXT | GroupNonUniformPartitionEXT => (Value, &[Id]),
        _ if within(ConstantTrue, SpecConstantComposite)
            || within(VectorExtractDynamic, SampledImage)
            || within(Image, AtomicXor)
            || within(GroupNonUniformElect, GroupNonUniformQuadSwap)
            || within(RayQueryProceedKHR, RayQueryGetIntersectionTypeKHR)
            || within(RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR) =>
        {
            (Value, &[Id])
        }
        _ => (Statement, &[Raw]),
    }
}
