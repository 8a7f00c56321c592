//! The names of the built-in types. The parser knows them with no prelude, and users' names may hide them.

/// A scalar type as it is spelled. What `half` or `min16float` means depends on the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarName {
    Bool,
    /// `int`, `int32_t`
    Int,
    /// `uint`, `dword`, `uint32_t`, `unsigned`, and the types of flags, such as `RAY_FLAG`
    Uint,
    Half,
    /// `float`, `float32_t`
    Float,
    /// `double`, `float64_t`
    Double,
    Min10Float,
    Min16Float,
    Min12Int,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Float16,
    Int64,
    Uint64,
    /// `int8_t4_packed`
    PackedInt8,
    /// `uint8_t4_packed`
    PackedUint8,
}

/// The digits at the end of a type's name. A longer vector is written `vector<T, N>`, which is a [`BuiltinType`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    Matrix { rows: u8, columns: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NumericType {
    pub scalar: ScalarName,
    pub shape: Shape,
}

impl NumericType {
    /// Whether it is a type only with `-enable-16bit-types`.
    pub(crate) fn is_16bit(self) -> bool {
        matches!(self.scalar, ScalarName::Int16 | ScalarName::Uint16 | ScalarName::Float16)
    }

    /// Decodes a name such as `float`, `uint16_t3` or `half4x4`.
    pub fn from_name(name: &str) -> Option<NumericType> {
        let (stem, shape) = match *name.as_bytes() {
            [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                (&name[..name.len() - 3], Shape::Matrix { rows: rows - b'0', columns: columns - b'0' })
            }
            [.., length @ b'1'..=b'4'] => (&name[..name.len() - 1], Shape::Vector(length - b'0')),
            _ => (name, Shape::Scalar),
        };
        let scalar = match stem {
            "bool" => ScalarName::Bool,
            "int" | "int32_t" => ScalarName::Int,
            "uint" | "dword" | "uint32_t" => ScalarName::Uint,
            "half" => ScalarName::Half,
            "float" | "float32_t" => ScalarName::Float,
            "double" | "float64_t" => ScalarName::Double,
            "min10float" => ScalarName::Min10Float,
            "min16float" => ScalarName::Min16Float,
            "min12int" => ScalarName::Min12Int,
            "min16int" => ScalarName::Min16Int,
            "min16uint" => ScalarName::Min16Uint,
            "int16_t" => ScalarName::Int16,
            "uint16_t" => ScalarName::Uint16,
            "float16_t" => ScalarName::Float16,
            "int64_t" => ScalarName::Int64,
            "uint64_t" => ScalarName::Uint64,
            "int8_t4_packed" => ScalarName::PackedInt8,
            "uint8_t4_packed" => ScalarName::PackedUint8,
            "RAY_FLAG"
            | "RAYQUERY_FLAG"
            | "COMMITTED_STATUS"
            | "CANDIDATE_TYPE"
            | "STATE_OBJECT_FLAGS"
            | "RAYTRACING_PIPELINE_FLAG"
            | "MEMORY_TYPE_FLAG"
            | "BARRIER_SEMANTIC_FLAG"
                if shape == Shape::Scalar =>
            {
                ScalarName::Uint
            }
            _ => return None,
        };
        Some(NumericType { scalar, shape })
    }
}

macro_rules! builtin_types {
    ($($group:ident: $($variant:ident $(= $spelling:literal)?),*;)*) => {
        /// Every built-in type name that is not a [`NumericType`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BuiltinType { $($($variant,)*)* }

        impl BuiltinType {
            /// Those that need no `vk::`.
            pub fn global() -> impl Iterator<Item = BuiltinType> {
                [$($(BuiltinType::$variant,)*)*].into_iter().filter(|it| it.group() != BuiltinGroup::VulkanTemplate)
            }

            pub fn name(self) -> &'static str {
                match self { $($(BuiltinType::$variant => builtin_types!(@name $variant $($spelling)?),)*)* }
            }

            pub(crate) fn group(self) -> BuiltinGroup {
                match self { $($(BuiltinType::$variant)|* => BuiltinGroup::$group,)* }
            }

            pub(crate) fn from_name(name: &str) -> Option<BuiltinType> {
                match name {
                    $($(builtin_types!(@name $variant $($spelling)?) => Some(BuiltinType::$variant),)*)*
                    "sampler" => Some(BuiltinType::SamplerState),
                    _ => None,
                }
            }
        }
    };
    (@name $variant:ident) => { stringify!($variant) };
    (@name $variant:ident $spelling:literal) => { $spelling };
}

impl BuiltinType {
    pub fn is_template(self) -> bool {
        self.group() != BuiltinGroup::Plain
    }
}

/// What the parser must know of a built-in type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltinGroup {
    Plain,
    Template,
    /// A template of `namespace vk`.
    VulkanTemplate,
    /// A template of `namespace vk` that is also global.
    GlobalVulkanTemplate,
}

builtin_types! {
    Plain: String = "string", SamplerState, SamplerComparisonState, ByteAddressBuffer, RWByteAddressBuffer,
        RasterizerOrderedByteAddressBuffer, RayDesc, BuiltInTriangleIntersectionAttributes,
        RaytracingAccelerationStructure, StateObjectConfig, GlobalRootSignature, LocalRootSignature,
        SubobjectToExportsAssociation, RaytracingShaderConfig, RaytracingPipelineConfig, RaytracingPipelineConfig1,
        TriangleHitGroup, ProceduralPrimitiveHitGroup;
    Template: Vector = "vector", Matrix = "matrix", Buffer, RWBuffer, RasterizerOrderedBuffer, StructuredBuffer,
        RWStructuredBuffer, RasterizerOrderedStructuredBuffer, AppendStructuredBuffer, ConsumeStructuredBuffer,
        ConstantBuffer, TextureBuffer, Texture1D, Texture1DArray, Texture2D, Texture2DArray, Texture2DMS,
        Texture2DMSArray, Texture3D, TextureCube, TextureCubeArray, RWTexture1D, RWTexture1DArray, RWTexture2D,
        RWTexture2DArray, RWTexture2DMS, RWTexture2DMSArray, RWTexture3D, RasterizerOrderedTexture1D,
        RasterizerOrderedTexture1DArray, RasterizerOrderedTexture2D, RasterizerOrderedTexture2DArray,
        RasterizerOrderedTexture3D, FeedbackTexture2D, FeedbackTexture2DArray, InputPatch, OutputPatch, PointStream,
        LineStream, TriangleStream, RayQuery;
    GlobalVulkanTemplate: SubpassInput, SubpassInputMS;
    VulkanTemplate: SpirvType, SpirvOpaqueType, IntegralConstant = "integral_constant", Literal, BufferPointer,
        ExtType = "ext_type", ExtResultId = "ext_result_id", SampledTexture1D, SampledTexture1DArray,
        SampledTexture2D, SampledTexture2DArray, SampledTexture2DMS, SampledTexture2DMSArray, SampledTexture3D,
        SampledTextureCUBE, SampledTextureCUBEArray;
}
