//! What DXIL needs from the stages that all targets share.

use hilsa_base::target::*;

pub const RULES: TargetRules = TargetRules {
    language: LanguageRules {
        vulkan_dialect: false,
        has_printf: false,
        has_assertions: false,
        enforces_shader_model: true,
        checks_payloads: true,
        narrows_min_precision: true,
        evaluates_inputs_last: true,
        separates_bit_fields_by_sign: false,
        frexp_drops_sign: true,
        lacks_double_dot: true,
        lacks_render_target_queries: false,
    },
    resources: ResourceRules {
        binding: BindingModel::Registers,
        flags_choose_layout: false,
        ignores_bare_matrix_order: true,
        lacks_aggregate_texel_stores: false,
    },
    stages: StageRules {
        interface: InterfaceModel::Signatures,
        has_direct3d_limits: true,
        attributes_imply_stage: true,
        patch_constants: PatchConstantPhase::OwnEntryPoint,
        has_clip_planes: true,
        has_geometry_patches: true,
        has_domain_input_patches: false,
        needs_marked_per_vertex_inputs: false,
        has_mesh_points: false,
        needs_all_mesh_outputs: false,
        mesh_outputs_are_write_only: false,
    },
    code: CodeRules {
        calls: CallingConvention::Values,
        has_imports: true,
        must_unroll: true,
        unrolls_small_loops: true,
        rotates_loops: true,
        needs_constant_offsets: false,
        ray_queries_are_opaque: false,
        refuses_resource_choices: true,
        needs_interlock: false,
        moves_buffer_matrices_whole: true,
        removes_unread_stores: false,
        removes_overwritten_stores: true,
        simplifies_masks: true,
    },
};
