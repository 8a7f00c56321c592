//! What an application needs to know to use a shader, in the same terms for Direct3D and Vulkan.
//!
//! ```
//! let options = hilsa::Options::parse(["-T", "ps_6_0"])?.with_reflection();
//! let source = "cbuffer Look : register(b2) { float4 tint; } float4 main() : SV_Target { return tint; }";
//! let output = hilsa::compile("tint.hlsl", &source.into(), &options, &mut hilsa::NoIncludes)?;
//! let look = &output.reflection.unwrap().resources[0];
//! assert_eq!((look.name.as_str(), look.binding.unwrap().number), ("Look", 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod describe;

pub(crate) use describe::describe;

/// The interface of a compiled shader or library. What the optimiser removed is left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// One, unless this is a library.
    pub entry_points: Vec<EntryPoint>,
    /// In the order of their declarations.
    pub resources: Vec<Resource>,
    /// Vulkan's push constants.
    pub push_constants: Vec<Block>,
    /// Vulkan's shader records.
    pub shader_records: Vec<Block>,
    /// Vulkan's specialisation constants.
    pub specialization_constants: Vec<SpecializationConstant>,
}

/// A function that a pipeline can run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name that the application asks for.
    pub name: String,
    /// As `[shader("…")]` spells it.
    pub stage: &'static str,
    /// The size of a thread group, where the stage has them.
    pub threads: Option<[u32; 3]>,
    /// In the order of their declarations, except that Vulkan's built-ins may come last.
    pub inputs: Vec<StageVariable>,
    /// Likewise, with the result before the `out` parameters.
    pub outputs: Vec<StageVariable>,
}

/// An input or output of a stage. A struct gives one for each field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageVariable {
    /// As it was written, without its index.
    pub semantic: String,
    /// The semantic's index.
    pub index: u32,
    /// The type in HLSL, for one vertex, control point or primitive.
    pub type_name: String,
    /// The system value that it is, in its usual spelling.
    pub system_value: Option<&'static str>,
    /// Its first register or location. Some system values have none.
    pub location: Option<u32>,
    /// Its first component there.
    pub component: u32,
    /// Whether it belongs to a whole patch or primitive. On Direct3D, those have registers of their own.
    pub is_per_patch_or_primitive: bool,
    /// A geometry shader's stream.
    pub stream: u32,
}

/// A buffer, texture, sampler or acceleration structure, or an array of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resource {
    /// Loose global variables are the fields of `$Globals`.
    pub name: String,
    /// Such as `constant_buffer` or `texture_2d`. The manual lists them.
    pub kind: &'static str,
    /// `read`, `read_write`, `rasterizer_ordered`, `append` or `consume`.
    pub access: &'static str,
    /// The letter of its registers on Direct3D: `b`, `t`, `u` or `s`.
    pub register_class: char,
    /// `None` where a library leaves it to the linker.
    pub binding: Option<Binding>,
    /// How many there are. `None` for an unbounded array.
    pub count: Option<u32>,
    /// Whether the shader uses the buffer's counter.
    pub has_counter: bool,
    /// The counter's binding on Vulkan, in the buffer's set.
    pub counter_binding: Option<u32>,
    /// A texel, an element of a structured buffer, or all that a constant or texture buffer holds.
    pub element: Option<Type>,
    /// The bytes from one element of a structured buffer to the next.
    pub stride: Option<u32>,
}

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The register space, or the descriptor set.
    pub space: u32,
    /// The first register, or the binding.
    pub number: u32,
}

/// Data that reaches the shader without a descriptor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// The variable's name.
    pub name: String,
    /// A struct.
    pub contents: Type,
}

/// A variable with `vk::constant_id`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// The variable's name.
    pub name: String,
    /// The number in the attribute.
    pub id: u32,
    /// A scalar type in HLSL.
    pub type_name: String,
    /// Its value unless the application gives another. A `bool` is 0 or 1.
    pub default: f64,
}

/// A type as it lies in a buffer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Type {
    /// As HLSL spells it.
    pub name: String,
    /// In bytes.
    pub size: u32,
    /// What it is made of.
    pub shape: Shape,
}

/// The parts of a [`Type`]. A stride is in bytes, and a scalar is named as in HLSL.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are described here")]
pub enum Shape {
    /// A scalar has one component.
    #[non_exhaustive]
    Vector { scalar: &'static str, components: u32 },
    /// The stride is between rows if it is row-major, and otherwise between columns.
    #[non_exhaustive]
    Matrix { scalar: &'static str, rows: u32, columns: u32, is_row_major: bool, stride: u32 },
    #[non_exhaustive]
    Array { element: Box<Type>, length: u32, stride: u32 },
    /// A base struct is a first field, and a run of bit-fields is one integer.
    #[non_exhaustive]
    Struct { fields: Vec<Field> },
}

/// A field of a struct or of a buffer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// As it was declared.
    pub name: String,
    /// In bytes, from the start of its struct.
    pub offset: u32,
    /// Its type.
    pub ty: Type,
}
