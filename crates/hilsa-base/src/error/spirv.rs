//! Errors in code and declarations that SPIR-V for Vulkan cannot express.

errors! {
    codes 1800..=1999;

    // The environment, and the limits of the format.
    1801 spirv_environment_too_old(feature, environment) = "{feature} need -fspv-target-env={environment} or later";
    1802 spirv_extension_not_listed(name) = "this needs the extension {name}, which -fspv-extension does not list";
    1803 spirv_entry_name_reused(stage) = "-fspv-entrypoint-name gives this {stage} shader the name of another";
    1804 spirv_exported_function() =
        "Vulkan cannot load a module that exports functions; for a module that is linked later, \
        use -fspv-target-env=universal1.5 or -Vd";
    1805 spirv_no_entry_point() =
        "Vulkan cannot load a library with no [shader] entry point; for a module that is linked later, \
        use -fspv-target-env=universal1.5 or -Vd";
    1806 spirv_too_many_threads() = "this group has more threads than Vulkan can count";
    1807 spirv_instruction_too_long() = "the shader needs an instruction longer than SPIR-V's 65,535 words";
    1808 spirv_too_many_ids(most) = "the shader needs more ids than SPIR-V's limit of {most}";
    1809 spirv_nested_too_deeply(most) = "control flow nests more deeply than SPIR-V's limit of {most}";
    1810 spirv_too_many_cases(most) = "this switch has more cases than SPIR-V's limit of {most}";
    1811 spirv_too_many_fields(name, most) = "'{name}' has more fields than SPIR-V's limit of {most}";

    // Operations.
    1821 spirv_unsupported_operation() = "Vulkan has no equivalent of this operation";
    1822 spirv_no_derivatives(stage) = "this needs derivatives, which a {stage} shader does not have";
    1823 spirv_evaluated_type() = "Vulkan can evaluate only inputs of 32-bit floats";
    1824 spirv_clock_scope() = "a clock's scope must be vk::DeviceScope or vk::SubgroupScope";
    1825 spirv_variable_offset() = "Vulkan needs the offset of a sample or load to be a constant";
    1826 spirv_texel_atomic() = "Vulkan has atomic operations only on texels of one 32-bit or 64-bit channel";
    1827 spirv_float_compare_exchange() = "Vulkan compares and exchanges floats only in a byte address buffer";
    1829 spirv_unknown_variable() = "Vulkan needs to know which variable this is";
    1830 spirv_empty_array_indexed() = "this indexes an array of no elements in a buffer";
    1831 spirv_passed_by_reference(name) = "on Vulkan '{name}' cannot be passed by reference";
    1832 spirv_group_shared_without_group(name, stage) =
        "'{name}' is groupshared, and a {stage} shader has no thread group";

    // Resources and their bindings.
    1841 spirv_unknown_resource() = "Vulkan needs to know which declared resource this is";
    1842 spirv_flattened_array_too_large() =
        "each resource of this array has a binding of its own, and there are too many to choose among";
    1843 spirv_resource_in_memory() = "on Vulkan a resource cannot be held in memory or passed out of line";
    1844 spirv_empty_resource_array(name) = "'{name}' is an array of no resources";
    1845 spirv_sampler_feedback() = "Vulkan has no sampler feedback";
    1846 spirv_nested_buffer_array() = "on Vulkan an array of writable structured buffers can have only one dimension";
    1847 spirv_subpass_format() = "a subpass input has its attachment's format, and cannot name one";
    1848 spirv_half_texels() = "Vulkan has no textures or typed buffers of 16-bit floats";
    1849 spirv_double_texels() = "Vulkan has no textures or typed buffers of doubles";
    1850 spirv_format_mismatch(format, ty) = "the image format {format} does not hold texels of type '{ty}'";
    1851 spirv_cannot_be_combined() =
        "only a sampler, or a texture that can be sampled, can be a vk::combinedImageSampler";
    1852 spirv_combined_sampler_alone() =
        "no texture with vk::combinedImageSampler shares this sampler's set and binding";
    1853 spirv_combined_sampler_misused() = "a combined sampler can sample only the texture that it is combined with";
    1854 spirv_register_not_mapped(name) = "no -fvk-bind-register or -fvk-bind-globals places '{name}'";
    1855 spirv_misaligned_offset(name, alignment) = "the offset of '{name}' must be a multiple of {alignment}";
    1857 spirv_offset_needs_scalar_layout(name, offset) =
        "only Vulkan's scalar layout lets '{name}' lie at offset {offset}";

    // Inputs, outputs and execution modes.
    1871 spirv_location_missing(semantic) = "'{semantic}' needs a vk::location, because others beside it have one";
    1872 spirv_locations_overlap(semantic, other) = "'{semantic}' overlaps the location of '{other}'";
    1873 spirv_dual_source_location() = "dual-source blending needs vk::location(0), and a vk::index of 0 or 1";
    1874 spirv_index_outside_pixel_output() = "only a pixel shader's output can have a vk::index";
    1875 spirv_index_without_location() = "a vk::index needs a vk::location beside it";
    1876 spirv_built_in_with_location() = "a vk::builtin cannot have a vk::location";
    1877 spirv_unknown_built_in(name) = "vk::builtin has no built-in named '{name}'";
    1878 spirv_built_in_type(name, expected) = "the built-in {name} must be {expected}";
    1879 spirv_built_in_unavailable(name) = "the built-in {name} is not available here";
    1880 spirv_built_in_redeclared(name) = "'{name}' is a built-in that is also declared with another type";
    1881 spirv_built_in_too_small(semantic, built_in) = "'{semantic}' has more components than Vulkan's {built_in}";
    1882 spirv_system_value_unavailable(name) = "Vulkan does not have {name} here";
    1884 spirv_point_size_in_pixel_shader() = "Vulkan does not give a pixel shader the built-in PointSize";
    1885 spirv_stage_variable_misused(semantic) = "on Vulkan '{semantic}' can only be read and written";
    1886 spirv_empty_array_between_stages() = "an array of no elements cannot pass between stages";
    1887 spirv_exclusive_modes(first, second) = "a shader cannot have both of the execution modes {first} and {second}";
    1888 spirv_pow2_partitioning() = "Vulkan has no 'pow2' partitioning";

    // Meshes and rays.
    1901 spirv_second_task_payload() = "an amplification shader has one payload, and this is another";
    1902 spirv_mesh_count_too_large(most, what) = "this shader has room for only {most} {what}";
    1903 spirv_nvidia_mesh_local_payload() = "a payload that is not groupshared needs SPV_EXT_mesh_shader";
    1904 spirv_nvidia_mesh_bool_payload() = "a payload can hold a bool only with SPV_EXT_mesh_shader";
    1905 spirv_nvidia_mesh_derivatives(stage) = "derivatives in a {stage} shader need SPV_EXT_mesh_shader";
    1906 spirv_nvidia_mesh_culling() = "SV_CullPrimitive needs SPV_EXT_mesh_shader";
    1907 spirv_hit_kind_in_intersection() = "Vulkan has no HitKind in an intersection shader";
    1909 spirv_hit_attribute_types() = "on Vulkan all the hits that a shader reports must have attributes of one type";
    1910 spirv_shader_record_stage() = "only a ray-tracing shader has a shader record";
    1911 spirv_hit_object_copied() = "Vulkan cannot copy a hit object, nor choose one by a variable index";

    // Inline SPIR-V.
    1921 spirv_literal_not_constant() = "a vk::ext_literal argument must be a constant";
    1922 spirv_unknown_inline_type() =
        "an inline SPIR-V type here has no definition, or an opcode that is no known type's";
    1923 spirv_unknown_storage_class(class) = "SPIR-V has no storage class {class}";
    1924 spirv_unknown_glsl_instruction(opcode) = "in SPIR-V, GLSL.std.450 has no instruction {opcode}";
    1925 spirv_instruction_has_result(name) = "in SPIR-V, {name} has a result, so its function cannot be void";
    1926 spirv_instruction_has_no_result(name) = "in SPIR-V, {name} has no value, so its function must be void";
    1927 spirv_too_few_operands(name) = "in SPIR-V, {name} takes more operands";
    1928 spirv_too_many_operands(name, position) = "in SPIR-V, {name} has no operand {position}";
    1929 spirv_operand_must_be_id(name, position) = "in SPIR-V, {name} takes an id as operand {position}";
    1930 spirv_operand_must_be_literal(name, position) = "in SPIR-V, {name} takes a literal as operand {position}";
}
