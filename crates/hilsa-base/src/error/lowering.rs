//! Errors in the code and resources that an entry point reaches, which lowering finds.

errors! {
    codes 1400..=1499;
    1403 unknown_export(name) = "-exports names '{name}', which this library does not export";
    1404 export_name_used_twice(name) = "-exports gives the name '{name}' to this function and to another";
    1405 resource_in_linked_function(name) =
        "'{name}' is linked between libraries, so it can neither take nor return a resource";
    1406 builtin_needs_model(name, model) = "'{name}' needs shader model {model} or later";
    1407 builtin_in_wrong_stage(name, stage, allowed) =
        "'{name}' is not available in {stage} shaders; this profile has it in: {allowed}";
    1408 mesh_indices_read() = "a mesh shader's indices cannot be read";
    1409 mesh_outputs_read() = "on Vulkan, a mesh shader's outputs cannot be read";
    1410 assignment_to_temporary() = "this cannot be assigned to";
    1411 mesh_indices_assigned_in_part() = "a primitive's indices must be assigned all at once";
    1412 push_constants_as_handle() =
        "push constants and shader records cannot be returned or assigned as a 'ConstantBuffer'";
    1414 atomic_on_vector_texel() =
        "an atomic operation on a texture or typed buffer needs one whose elements are scalars";
    1415 stream_is_no_parameter() = "this stream is not a parameter of the geometry shader's entry point";
    1416 too_many_ray_queries(limit) = "this holds ray queries, and has more elements than the limit of {limit}";
    1417 negative_unroll_count() = "the loop around this cannot be unrolled a negative number of times";
    1418 several_push_constant_blocks() = "a shader can have only one block of push constants";
    1419 wrong_shader_record_type() = "only a 'cbuffer' or a 'ConstantBuffer' can be a shader record";
    1420 attribute_operand_not_constant() = "this must be a constant";
    1422 unbindable_type(ty) = "a '{ty}' cannot be bound by the application";
    1423 builtin_is_input_and_output(number) = "built-in {number} cannot be both an input and an output";
    1424 builtin_with_two_types() = "this built-in was declared before with another type";
    1425 vulkan_builtin_in_wrong_stage(name, stage) = "'{name}' is not available in {stage} shaders";
    1426 vulkan_gather_channel() = "Vulkan gathers comparisons only of the red channel";
    1427 vulkan_buffer_status() = "on Vulkan only a texture or typed buffer has a status";
    1429 ext_instruction_too_large() = "an instruction needs an opcode below 65,536, literals only among its first \
        16 operands, and a set whose name is under 1,020 bytes";
    1430 wrong_ext_type_operand() = "a type is defined from constants, and types defined before it";
    1431 execution_mode_not_constant() = "an execution mode and its operands must be constant numbers";
    1432 printf_unavailable() = "'printf' works only on Vulkan or the CPU, and with a format that is a string";
    1433 fields_overlap(name, other) = "'{name}' overlaps '{other}'";
    1440 groupshared_parameter_in_interface() =
        "an entry point, or a function that is linked between libraries, cannot have a 'groupshared' parameter";
    1441 groupshared_argument_without_address() =
        "a 'groupshared' parameter cannot refer to a swizzle, a bit-field or a part of a matrix";
}
