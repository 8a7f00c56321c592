//! What SPIR-V for Vulkan needs from the stages that all targets share.

use hilsa_base::target::*;

pub const RULES: TargetRules = TargetRules {
    language: LanguageRules {
        vulkan_dialect: true,
        has_printf: true,
        has_assertions: false,
        enforces_shader_model: false,
        checks_payloads: false,
        narrows_min_precision: false,
        evaluates_inputs_last: false,
        separates_bit_fields_by_sign: true,
        frexp_drops_sign: false,
        lacks_double_dot: false,
        lacks_render_target_queries: true,
    },
    resources: ResourceRules {
        binding: BindingModel::DescriptorSets,
        flags_choose_layout: true,
        ignores_bare_matrix_order: false,
        lacks_aggregate_texel_stores: true,
    },
    stages: StageRules {
        interface: InterfaceModel::Variables,
        has_direct3d_limits: false,
        attributes_imply_stage: false,
        patch_constants: PatchConstantPhase::FirstInvocation,
        has_clip_planes: false,
        has_geometry_patches: false,
        has_domain_input_patches: true,
        needs_marked_per_vertex_inputs: true,
        has_mesh_points: true,
        needs_all_mesh_outputs: true,
        mesh_outputs_are_write_only: true,
    },
    code: CodeRules {
        calls: CallingConvention::Pointers,
        has_imports: false,
        must_unroll: false,
        unrolls_small_loops: false,
        rotates_loops: false,
        needs_constant_offsets: true,
        ray_queries_are_opaque: true,
        refuses_resource_choices: false,
        needs_interlock: true,
        moves_buffer_matrices_whole: false,
        removes_unread_stores: true,
        removes_overwritten_stores: false,
        simplifies_masks: false,
    },
};
