//! What the target environment and `-fspv-extension` offer, and the extension behind each capability.

use hilsa_base::Config;
use hilsa_base::config::SpirvConfig;
use hilsa_ir::{Context, GlobalKind};
use spirv::Capability;

/// An extension's name, and the `x` of the SPIR-V 1.x that absorbed it.
#[derive(Clone, Copy)]
pub struct Extension(pub &'static str, pub u8);

const NEVER: u8 = u8::MAX;

pub const DEMOTE: Extension = Extension("SPV_EXT_demote_to_helper_invocation", 6);
pub const EARLY_AND_LATE_TESTS: Extension = Extension("SPV_AMD_shader_early_and_late_fragment_tests", NEVER);
/// Unlike demotion itself, asking about it never joined the core.
pub const HELPER_QUERY: Extension = Extension(DEMOTE.0, NEVER);
pub const HLSL_FUNCTIONALITY: Extension = Extension("SPV_GOOGLE_hlsl_functionality1", NEVER);
pub const KHR_DERIVATIVES: Extension = Extension("SPV_KHR_compute_shader_derivatives", NEVER);
pub const MAXIMAL_RECONVERGENCE: Extension = Extension("SPV_KHR_maximal_reconvergence", NEVER);
pub const NON_SEMANTIC_INFO: Extension = Extension("SPV_KHR_non_semantic_info", 6);
pub const NV_DERIVATIVES: Extension = Extension("SPV_NV_compute_shader_derivatives", NEVER);
pub const USER_TYPE: Extension = Extension("SPV_GOOGLE_user_type", NEVER);
const EXT_MESH: Extension = Extension("SPV_EXT_mesh_shader", NEVER);
const NV_RAY_TRACING: Extension = Extension("SPV_NV_ray_tracing", NEVER);

impl Extension {
    pub fn of(capability: Capability) -> Option<Extension> {
        use Capability::*;
        Some(match capability {
            StorageBuffer16BitAccess
            | UniformAndStorageBuffer16BitAccess
            | StoragePushConstant16
            | StorageInputOutput16 => Extension("SPV_KHR_16bit_storage", 3),
            DrawParameters => Extension("SPV_KHR_shader_draw_parameters", 3),
            DeviceGroup => Extension("SPV_KHR_device_group", 3),
            MultiView => Extension("SPV_KHR_multiview", 3),
            DenormPreserve | DenormFlushToZero => Extension("SPV_KHR_float_controls", 4),
            ShaderNonUniform | RuntimeDescriptorArray => Extension("SPV_EXT_descriptor_indexing", 5),
            PhysicalStorageBufferAddresses => Extension("SPV_KHR_physical_storage_buffer", 5),
            DemoteToHelperInvocation => DEMOTE,
            FragmentBarycentricKHR => Extension("SPV_KHR_fragment_shader_barycentric", NEVER),
            FragmentFullyCoveredEXT => Extension("SPV_EXT_fragment_fully_covered", NEVER),
            FragmentShaderPixelInterlockEXT
            | FragmentShaderSampleInterlockEXT
            | FragmentShaderShadingRateInterlockEXT => Extension("SPV_EXT_fragment_shader_interlock", NEVER),
            FragmentShadingRateKHR => Extension("SPV_KHR_fragment_shading_rate", NEVER),
            GroupNonUniformPartitionedEXT => Extension("SPV_NV_shader_subgroup_partitioned", NEVER),
            Int64ImageEXT => Extension("SPV_EXT_shader_image_int64", NEVER),
            MeshShadingEXT => EXT_MESH,
            MeshShadingNV => Extension("SPV_NV_mesh_shader", NEVER),
            RayQueryKHR => Extension("SPV_KHR_ray_query", NEVER),
            RayTracingKHR => Extension("SPV_KHR_ray_tracing", NEVER),
            RayTracingNV => NV_RAY_TRACING,
            SampleMaskPostDepthCoverage => Extension("SPV_KHR_post_depth_coverage", NEVER),
            ShaderClockKHR => Extension("SPV_KHR_shader_clock", NEVER),
            ShaderViewportIndexLayerEXT => Extension("SPV_EXT_shader_viewport_index_layer", NEVER),
            ShaderViewportMaskNV => Extension("SPV_NV_viewport_array2", NEVER),
            StencilExportEXT => Extension("SPV_EXT_shader_stencil_export", NEVER),
            _ => return None,
        })
    }

    /// Whether `-fspv-extension` names it.
    pub fn is_requested(self, config: &SpirvConfig) -> bool {
        config.extensions.iter().any(|name| name == self.0 || name == "KHR" && self.0.starts_with("SPV_KHR_"))
    }

    pub fn is_allowed(self, config: &SpirvConfig) -> bool {
        config.extensions.is_empty() || self.is_requested(config)
    }
}

/// The least SPIR-V 1.x that has a capability, with what the capability is for and the environment to ask for.
pub fn least_version(capability: Capability) -> Option<(u8, &'static str, &'static str)> {
    match capability {
        Capability::GroupNonUniform => Some((3, "wave operations", "vulkan1.1")),
        Capability::RayTracingKHR => Some((4, "ray-tracing stages", "vulkan1.1spirv1.4")),
        Capability::MeshShadingEXT => Some((4, "the stages of SPV_EXT_mesh_shader", "vulkan1.1spirv1.4")),
        _ => None,
    }
}

/// Whether each resource of an array has a variable and a binding of its own. As in DXC, one global struct of resources
/// brings that about for every array.
pub fn flattens_resources(context: &Context, config: &SpirvConfig) -> bool {
    let is_member = |kind: &GlobalKind| matches!(kind, GlobalKind::Resource(binding) if binding.member_of.is_some());
    config.flatten_resource_arrays || context.globals.values().any(|global| is_member(&global.kind))
}

/// Which of several spellings the module uses.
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
}

impl Dialect {
    pub fn of(config: &Config) -> Dialect {
        let (trims_outputs, config) = (config.dxil.pack_optimized && config.optimize, &config.spirv);
        let version = config.environment.spirv_minor_version();
        Dialect {
            version,
            demotes: version >= DEMOTE.1 || DEMOTE.is_requested(config),
            nvidia_meshes: !(EXT_MESH.is_requested(config) || config.extensions.is_empty() && version >= 4),
            nvidia_rays: NV_RAY_TRACING.is_requested(config),
            trims_outputs,
        }
    }
}
