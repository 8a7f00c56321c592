//! What the target environment and `-fspv-extension` offer, and the extension behind each capability.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#spir-v-version-and-extension>

use hilsa_base::Config;
use hilsa_base::config::SpirvConfig;
use hilsa_ir::Context;
use spirv::{Capability, Scope};

use crate::grammar::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Extension(pub &'static str);

pub const DEMOTE: Extension = Extension("SPV_EXT_demote_to_helper_invocation");
pub const EARLY_AND_LATE_TESTS: Extension = Extension("SPV_AMD_shader_early_and_late_fragment_tests");
pub const HLSL_FUNCTIONALITY: Extension = Extension("SPV_GOOGLE_hlsl_functionality1");
pub const KHR_DERIVATIVES: Extension = Extension("SPV_KHR_compute_shader_derivatives");
pub const MAXIMAL_RECONVERGENCE: Extension = Extension("SPV_KHR_maximal_reconvergence");
pub const NON_SEMANTIC_INFO: Extension = Extension("SPV_KHR_non_semantic_info");
pub const NV_DERIVATIVES: Extension = Extension("SPV_NV_compute_shader_derivatives");
pub const QUAD_CONTROL: Extension = Extension("SPV_KHR_quad_control");
pub const USER_TYPE: Extension = Extension("SPV_GOOGLE_user_type");
const EXT_MESH: Extension = Extension("SPV_EXT_mesh_shader");
const NV_RAY_TRACING: Extension = Extension("SPV_NV_ray_tracing");

impl Extension {
    /// The extension that provides a capability. Where the grammar offers several, this is DXC's choice.
    pub fn of(capability: Capability) -> Option<Extension> {
        Some(Extension(match capability {
            Capability::FragmentBarycentricKHR => "SPV_KHR_fragment_shader_barycentric",
            Capability::GroupNonUniformPartitionedEXT => "SPV_NV_shader_subgroup_partitioned",
            Capability::PhysicalStorageBufferAddresses => "SPV_KHR_physical_storage_buffer",
            Capability::ShaderViewportIndexLayerEXT => "SPV_EXT_shader_viewport_index_layer",
            Capability::VulkanMemoryModel => "SPV_KHR_vulkan_memory_model",
            _ => Kind::Capability.entry(capability as u32)?.extension()?,
        }))
    }

    /// Whether SPIR-V 1.`version` has it in its core. rspirv's grammar has no versions.
    pub fn is_core(self, version: u8) -> bool {
        match self.0 {
            "SPV_KHR_16bit_storage" | "SPV_KHR_device_group" | "SPV_KHR_multiview" => version >= 3,
            "SPV_KHR_shader_draw_parameters" => version >= 3,
            "SPV_KHR_float_controls" => version >= 4,
            "SPV_EXT_descriptor_indexing" | "SPV_KHR_physical_storage_buffer" => version >= 5,
            "SPV_KHR_vulkan_memory_model" => version >= 5,
            _ => version >= 6 && [DEMOTE, NON_SEMANTIC_INFO].contains(&self),
        }
    }

    /// Whether `-fspv-extension` names it.
    pub fn is_requested(self, config: &SpirvConfig) -> bool {
        config.extensions.iter().any(|name| name == self.0 || name == "KHR" && self.0.starts_with("SPV_KHR_"))
    }

    pub fn is_allowed(self, config: &SpirvConfig) -> bool {
        config.extensions.is_empty() || self.is_requested(config)
    }
}

/// The first SPIR-V 1.x that has a capability, and for the error, what it is for and the environment to ask for.
pub fn least_version(capability: Capability) -> Option<(u8, &'static str, &'static str)> {
    match capability {
        Capability::GroupNonUniform => Some((3, "wave operations", "vulkan1.1")),
        Capability::VulkanMemoryModel => Some((3, "the rules of the Vulkan memory model", "vulkan1.1")),
        Capability::RayTracingKHR => Some((4, "ray-tracing stages", "vulkan1.1spirv1.4")),
        Capability::MeshShadingEXT => Some((4, "the stages of SPV_EXT_mesh_shader", "vulkan1.1spirv1.4")),
        _ => None,
    }
}

/// Whether each resource of an array has a variable and a binding of its own. As in DXC, one global struct of resources
/// has this effect on every array.
pub fn flattens_resources(context: &Context, config: &SpirvConfig) -> bool {
    let mut bindings = context.globals.values().filter_map(|global| global.kind.binding());
    config.flatten_resource_arrays || bindings.any(|binding| binding.member_of.is_some())
}

/// The choices that the target environment makes, where SPIR-V has several ways to do something.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// The `x` of SPIR-V 1.x.
    pub version: u8,
    /// Whether `discard` makes the lane a helper. Otherwise it ends the lane.
    pub demotes: bool,
    pub nvidia_meshes: bool,
    pub nvidia_rays: bool,
    /// Whether an output that is never given a value is left out, as DXC does when it both packs and optimises.
    pub trims_outputs: bool,
    pub has_vulkan_memory_model: bool,
}

impl Dialect {
    pub fn of(config: &Config) -> Dialect {
        let (trims_outputs, config) = (config.dxil.pack_optimized && config.optimize, &config.spirv);
        let version = config.environment.spirv_minor_version();
        Dialect {
            version,
            demotes: DEMOTE.is_core(version) || DEMOTE.is_requested(config),
            nvidia_meshes: !(EXT_MESH.is_requested(config) || config.extensions.is_empty() && version >= 4),
            nvidia_rays: NV_RAY_TRACING.is_requested(config),
            trims_outputs,
            has_vulkan_memory_model: config.vulkan_memory_model,
        }
    }

    /// The scope of what all of a shader's invocations share. `Device` is an optional feature of the Vulkan model.
    pub fn device_scope(self) -> Scope {
        if self.has_vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
    }
}
