//! What a target needs from the stages that all targets share, as plain data.
//!
//! Each back end supplies one [`TargetRules`], and sema, lowering and the optimiser never learn which back end that
//! was. Many rules exist because DXC's DXIL and SPIR-V disagree, and shaders and applications rely on each. The default
//! is HLSL with none of those quirks or limits.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TargetRules {
    pub language: LanguageRules,
    pub resources: ResourceRules,
    pub stages: StageRules,
    pub code: CodeRules,
}

/// What a program may say, and what it means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LanguageRules {
    /// The dialect of [HLSL for Vulkan](https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst):
    /// `__spirv__`, the `vk` namespace and attributes, subpass inputs, Vulkan's limits on built-ins, and its warnings.
    pub vulkan_dialect: bool,
    pub has_printf: bool,
    /// There are `assert` and `[test]`.
    pub has_assertions: bool,
    /// A built-in or attribute is refused before the shader model that introduced it.
    pub enforces_shader_model: bool,
    /// A ray payload must not be empty, and its access qualifiers are checked.
    pub checks_payloads: bool,
    /// `min16float` and its kin are computed in 16 bits, not 32.
    pub narrows_min_precision: bool,
    /// Numeric `in` arguments are evaluated after the others, and from right to left.
    pub evaluates_inputs_last: bool,
    /// A signed and an unsigned bit-field never share a word.
    pub separates_bit_fields_by_sign: bool,
    pub frexp_drops_sign: bool,
    pub lacks_double_dot: bool,
    /// There is no `GetRenderTargetSampleCount` or `GetRenderTargetSamplePosition`.
    pub lacks_render_target_queries: bool,
}

/// How resources are bound and laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResourceRules {
    pub binding: BindingModel,
    /// `-fvk-use-dx-layout` and its kin choose the layout of buffers. Otherwise it is Direct3D's.
    pub flags_choose_layout: bool,
    /// A buffer's `Load` of a bare matrix reads rows, and its `row_major` or `column_major` is ignored.
    pub ignores_bare_matrix_order: bool,
    /// The element of an `RWBuffer` must be a scalar or a vector.
    pub lacks_aggregate_texel_stores: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BindingModel {
    /// Each class of resource has its own registers in each space. `$Globals` comes first, in one space, and resources
    /// inside structs and constant buffers are bound apart, each to the next register of its class.
    #[default]
    Registers,
    /// Resources of all classes share the bindings of a set, in the order of their declarations.
    DescriptorSets,
}

/// What entry points may look like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StageRules {
    pub interface: InterfaceModel,
    /// Direct3D's limits on sizes and counts hold, as do its rules on which attributes and parameters go together.
    /// Otherwise the limits are the device's to set, and a misplaced attribute is ignored.
    pub has_direct3d_limits: bool,
    /// In a library, an attribute that only one stage has makes an entry point, as `[shader]` does.
    pub attributes_imply_stage: bool,
    pub patch_constants: PatchConstantPhase,
    pub has_clip_planes: bool,
    /// A geometry shader may take an `InputPatch`.
    pub has_geometry_patches: bool,
    /// A domain shader may call its patch an `InputPatch`.
    pub has_domain_input_patches: bool,
    /// The argument of `GetAttributeAtVertex` must be `nointerpolation` in every declaration that it passes through.
    pub needs_marked_per_vertex_inputs: bool,
    pub has_mesh_points: bool,
    /// A mesh shader needs both `vertices` and `indices`.
    pub needs_all_mesh_outputs: bool,
    pub mesh_outputs_are_write_only: bool,
}

/// How values pass between stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum InterfaceModel {
    /// In the rows of a signature, with a semantic index for each row.
    #[default]
    Signatures,
    /// In typed variables, with a semantic index for each variable.
    Variables,
}

/// Where a hull shader's patch-constant function runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PatchConstantPhase {
    #[default]
    OwnEntryPoint,
    /// At the end of the invocation for the first control point, after a barrier.
    FirstInvocation,
}

/// What the code that reaches the back end must look like, and which optimisations suit it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CodeRules {
    pub calls: CallingConvention,
    /// A library may call a function that it does not define.
    pub has_imports: bool,
    /// `[unroll]` is an order, and its count bounds the loop. Otherwise it is a hint.
    pub must_unroll: bool,
    /// Small loops are unrolled without being asked. Otherwise that is left to the driver.
    pub unrolls_small_loops: bool,
    /// Some loops have their test moved to the bottom, for drivers that see only a graph of blocks.
    pub rotates_loops: bool,
    /// A texel offset must be a constant in every shader model, not only before 6.7.
    pub needs_constant_offsets: bool,
    /// A ray query, like a resource, cannot be kept in memory or chosen at run time.
    pub ray_queries_are_opaque: bool,
    /// A resource that is chosen at run time is an error, unless it is from a descriptor heap.
    pub refuses_resource_choices: bool,
    /// Only an entry point can use a rasteriser-ordered view, since it enters and leaves the interlock.
    pub needs_interlock: bool,
    /// A matrix in a buffer is loaded and stored whole, since the back end moves it by its stored vectors.
    pub moves_buffer_matrices_whole: bool,
    /// Stores to groupshared memory and statics that nothing reads are removed, and so are the resources that fed them.
    pub removes_unread_stores: bool,
    /// Likewise for stores to statics and variables that are overwritten before anything reads them.
    pub removes_overwritten_stores: bool,
    /// Masks and 16-bit round trips are simplified as LLVM does, which decides the features and resources that remain.
    pub simplifies_masks: bool,
}

/// How arguments reach a function that is not inlined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CallingConvention {
    /// Every argument is a pointer, and the result is a value.
    #[default]
    Pointers,
    /// Numeric inputs are values. Outputs, aggregates and an aggregate result go by pointer, which only a library's
    /// exports and imports may take.
    Values,
}
