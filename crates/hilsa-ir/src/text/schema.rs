//! The fields and variants of the IR's data. The compiler checks each list against its type.

use hilsa_base::config::{FlowHint, MatrixOrder, RegisterClass, RootSignatureVersion};
use hilsa_base::root_signature::{DescriptorRange, Parameter, ParameterKind, Registers, RootSignature, StaticSampler};
use hilsa_base::subobject::{Subobject, SubobjectKind};
use hilsa_base::{Span, Stage, Stages};

use super::reader::{Parsed, Reader};
use super::syntax::{Syntax, record, variants, written_as};
use super::writer::Writer;
use crate::debug::{Binding as VariableBinding, *};
use crate::interface::*;
use crate::{Binding, *};

// Types.
record! { Field { order, offset, starts_row, spelling, span, ..name, ty } }
record! { Spelling { is_vector, normalization, bit_fields, payload_access } }
record! { InlineType { opcode, operands, size, alignment } }
variants! { InlineOperand { Type(ty), Pointee(ty), Constant(value), Word(word) } }
record! { ResourceType { order, is_vector, normalization, samples, ..kind, element } }
variants! { ResourceShape {
    Texture1D, Texture1DArray, Texture2D, Texture2DArray, Texture2DMs, Texture2DMsArray, Texture3D, TextureCube,
    TextureCubeArray, TypedBuffer, RawBuffer, StructuredBuffer, ConstantBuffer, TextureBuffer, Sampler,
    ComparisonSampler, AccelerationStructure, FeedbackTexture2D, FeedbackTexture2DArray, SubpassInput, SubpassInputMs
} }
variants! { ResourceAccess { Read, ReadWrite, RasterizerOrdered, Append, Consume } }
variants! { Normalization = "none" { None, Unorm, Snorm } }
variants! { MatrixOrder = "column_major" { ColumnMajor, RowMajor } }

// Globals.
variants! { GlobalKind {
    Static(first), Constant(value), GroupShared, Resource(binding), Input(variable), Output(variable), Payload(kind),
    PushConstant, ShaderRecord, SpecializationConstant { id, default }
} }
record! { Binding {
    register, space, letter, vulkan, counter_binding, input_attachment, image_format, combined_sampler, coherence,
    is_block, member_rank, member_of, is_named, indexed_bytes, decorations
} }
variants! { Decoration {
    Literals(number, words), Ids(number, values), Strings(number, texts), StorageClass(number), Capability(number),
    Extension(name)
} }
variants! { Coherence = "group" { Group, Reorder, Device } }
variants! { PayloadKind { Ray, HitAttributes, Callable, Mesh } }
record! { StageVariable {
    semantic, index, row_indices, system_value, point, outer_length, interpolation, order, precise, normalization,
    is_parameter, stream, vulkan
} }
record! { Interpolation { kind, sampling } }
variants! { InterpolationKind = "unspecified" { Unspecified, Linear, NoPerspective, Flat } }
variants! { Sampling = "center" { Center, Centroid, Sample } }
record! { VulkanPlacement { location, index, builtin, builtin_number, decorations } }
variants! { SystemValue {
    VertexId, InstanceId, Position, RenderTargetArrayIndex, ViewportArrayIndex, ClipDistance, CullDistance,
    OutputControlPointId, DomainLocation, PrimitiveId, GsInstanceId, SampleIndex, IsFrontFace, Coverage, InnerCoverage,
    Target, Depth, DepthLessEqual, DepthGreaterEqual, StencilRef, DispatchThreadId, GroupId, GroupIndex, GroupThreadId,
    TessFactor, InsideTessFactor, ViewId, Barycentrics, ShadingRate, CullPrimitive, StartVertexLocation,
    StartInstanceLocation
} }
variants! { SignaturePoint {
    VertexIn, VertexOut, HullIn, PatchConstantIn, HullControlPointIn, HullControlPointOut, PatchConstantOut, DomainIn,
    DomainControlPointIn, DomainOut, GeometryVertexIn, GeometryIn, GeometryOut, PixelIn, PixelOut, ComputeIn, MeshIn,
    MeshVertexOut, MeshPrimitiveOut, MeshIndicesOut, AmplificationIn, Other
} }

// Functions.
record! { Function { mangled_name, span, ..name, parameters, result, linkage, body } }
variants! { Linkage { Inline, Internal, Entry, Export, Import } }
variants! { RegionKind { Block, If, Switch, Loop } }
variants! { FlowHint { None, Branch, Flatten, KeepLoop, Unroll(count) } }
operation_variants!();
variants! { Axis { X, Y } }
variants! { Granularity { Any, Coarse, Fine } }
variants! { Atomic { Add, And, Or, Xor, Min, Max, Exchange } }
variants! { Reduction { Sum, Product, Min, Max, And, Or, Xor } }
variants! { QuadDirection { X, Y, Diagonal } }
variants! { PackMode { Truncate, ClampUnsigned, ClampSigned } }
variants! { Lod { Implicit, Bias, Level, Gradient } }
variants! { InterpolateAt { Centroid, Sample, Offset, Vertex } }
variants! { RayValue {
    DispatchIndex, DispatchDimensions, WorldOrigin, WorldDirection, ObjectOrigin, ObjectDirection, TMin, T, Flags,
    InstanceIndex, InstanceId, InstanceContribution, GeometryIndex, PrimitiveIndex, HitKind, ObjectToWorld,
    WorldToObject, Status, Barycentrics, FrontFace, ProceduralNonOpaque
} }
variants! { Hit { Candidate, Committed } }
variants! { HitOp {
    Trace, FromQuery, Miss, Nop, Invoke, Reorder, IsHit, IsMiss, IsNop, Value(value), Attributes, TableIndex,
    WithTableIndex, RootConstant
} }
variants! { DxilOp {
    ConstantRow, LoadInput, Evaluate(at), StoreOutput, StoreIndices, BufferLoad, BufferStore, BufferAtomic(operation),
    BufferCompareExchange, Coverage
} }
variants! { SpirvOp {
    ReadClock, BufferAddress { alignment }, Inline { opcode, literals, set_words }, Word, Copy, Reinterpret,
    PackHalves, UnpackHalves
} }
written_as!(FloatClass as u16: |classes| classes.bits(), FloatClass::from_bits_retain);
written_as!(Barrier as u8: |flags| flags.bits(), Barrier::from_bits_retain);

// Debug information.
variants! { Scope { Global, Function { name, span }, Block { parent, span }, Inlined { scope, at } } }
written_as!(Location as ScopeId: |location| location.scope, |scope| Location { span: Span::NONE, scope });
record! { Variable { name, ty, kind, location } }
variants! { VariableKind = "local" { Local, Parameter { index, is_in, is_out }, This, Global } }
record! { DeclaredType { name, ty, element, members, enumerators } }
record! { Member { name, ty, field, bits } }
variants! { Event { Statement, Binding(binding) } }
record! { VariableBinding { variable, path, value, within } }
written_as!(Indices as Vec<u32>: |indices| indices.to_vec(), Indices::from_vec);

// Entry points.
record! { EntryPoint {
    name, stage, function, inputs, outputs, threads, wave_size, early_depth_stencil, wave_ops_include_helper_lanes,
    reads_vertices, input_control_points, domain, hull, geometry, mesh, payload, hit_attributes, dispatched_payload,
    root_signature, execution_modes, inline_modes, decorations, span
} }
record! { InlineMode { number, operands, takes_ids } }
record! { RootSignatureText { text, span } }
record! { WaveSize { min, max, preferred } }
record! { Hull { patch_constant_function, output_control_points, partitioning, topology, max_tess_factor } }
record! { Geometry { input, output, max_vertex_count, instances, stream_mask } }
record! { Mesh { topology, max_vertices, max_primitives } }
variants! { Domain { Isoline, Triangle, Quad } }
variants! { Partitioning { Integer, PowerOfTwo, FractionalOdd, FractionalEven } }
variants! { OutputTopology { Point, Line, Triangle, TriangleClockwise, TriangleCounterClockwise } }
variants! { InputPrimitive { Undefined, Point, Line, Triangle, LineAdjacency, TriangleAdjacency, Patch } }
variants! { Stage {
    Pixel, Vertex, Geometry, Hull, Domain, Compute, Library, RayGeneration, Intersection, AnyHit, ClosestHit, Miss,
    Callable, Mesh, Amplification
} }
written_as!(Stages as Vec<Stage>: |stages| stages.iter().collect(), |stages| Stages::of(&stages));

// Subobjects.
record! { Subobject { name, kind } }
variants! { SubobjectKind {
    StateObjectConfig { flags }, GlobalRootSignature(signature), LocalRootSignature(signature),
    SubobjectToExportsAssociation { subobject, exports },
    RaytracingShaderConfig { max_payload_size, max_attribute_size },
    RaytracingPipelineConfig { max_recursion_depth, flags }, HitGroup { any_hit, closest_hit, intersection }
} }
record! { RootSignature { version, flags, parameters, samplers, span } }
record! { Parameter { visibility, kind } }
record! { Registers { class, space, first, count } }
record! { DescriptorRange { registers, flags, offset } }
record! { StaticSampler {
    filter, address, lod_bias, max_anisotropy, comparison, border_color, min_lod, max_lod, registers, visibility
} }
variants! { ParameterKind { Table(ranges), Constants { registers, count }, Descriptor { registers, flags } } }
variants! { RegisterClass { ShaderResource, UnorderedAccess, ConstantBuffer, Sampler } }
variants! { RootSignatureVersion { V1_0, V1_1 } }
