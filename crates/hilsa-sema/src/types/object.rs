//! The built-in types that are not numbers: resources, patches, streams, ray queries and Vulkan's own.

use super::{BuiltinType, Qualified, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object<'a> {
    Resource(Resource),
    InputPatch(Qualified, u32),
    OutputPatch(Qualified, u32),
    /// `PointStream`, `LineStream` or `TriangleStream`, and the vertex.
    Stream(BuiltinType, Qualified),
    RayQuery {
        flags: u32,
    },
    BufferPointer {
        pointee: Qualified,
        alignment: Option<u32>,
    },
    Spirv(SpirvType<'a>),
    /// `vk::integral_constant<T, value>`.
    IntegralConstant(TypeId, i64),
    /// `vk::Literal<T>`, where `T` is an integral constant.
    Literal(TypeId, i64),
    /// `vk::ext_result_id<T>`.
    ExtResultId(TypeId),
    /// `vk::ext_type`.
    ExtType,
    /// A descriptor heap. No finished tree holds one, nor either of the next two.
    Heap {
        samplers: bool,
    },
    /// An element of a heap that has yet to be given a type.
    HeapElement,
    Subobject(BuiltinType),
}

/// A texture, buffer, sampler, subpass input or acceleration structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub name: BuiltinType,
    /// `void` where the type has no element. Keeps `snorm`, `unorm` and a matrix's orientation.
    pub element: Qualified,
    /// The number in the type's arguments: a multisampled texture's samples, or a feedback texture's kind.
    pub parameter: u32,
}

/// `vk::SpirvType` or `vk::SpirvOpaqueType`, which has no size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpirvType<'a> {
    pub opcode: u32,
    pub size: u32,
    pub alignment: u32,
    pub operands: &'a [SpirvOperand],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpirvOperand {
    Type(TypeId),
    Constant(TypeId, i64),
    Literal(TypeId, i64),
}
