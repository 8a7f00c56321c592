//! Errors in code that DXIL cannot express, or that its validator would refuse.

errors! {
    codes 1600..=1699;

    // Operations.
    1601 dxil_unsupported_operation() = "this operation does not exist in DXIL";
    1602 dxil_unsupported_overload(values) = "DXIL cannot do this with {values}";
    1603 dxil_endless_loop() = "the loop never ends, which DXIL forbids";
    1605 dxil_atomic_target() = "an atomic operation needs a number in group-shared memory or in a writable resource";
    1606 dxil_node_memory() = "only a node shader has node memory";
    1607 dxil_read_only_memory() = "this cannot be written";
    1608 dxil_component_out_of_range() = "the index is outside the vector or matrix";
    1609 dxil_no_thread_group(stage) = "a {stage} shader has no thread group to share memory or to wait for";
    1610 dxil_entry_only_in_export() = "only an entry point can do this, and this is part of an exported function";
    1611 dxil_stage_refused(minor, stage) = "validator 1.{minor} does not let a {stage} shader do this";
    1612 dxil_model_too_old(model) = "this needs shader model {model} or later";
    1613 dxil_too_much_group_memory(bytes, most) =
        "the groupshared variables take {bytes} bytes, and the most is {most}";

    // Resources.
    1621 dxil_unknown_resource() = "it is not certain which resource this is";
    1623 dxil_resource_in_memory() = "a resource cannot be kept in a variable that is indexed at run time";
    1624 dxil_row_out_of_range() = "the index is outside the constant buffer";
    1625 dxil_misaligned_constant() = "this has an explicit offset that is no multiple of its scalars' size";
    1626 dxil_counter_both_ways(name) = "a shader cannot both increment and decrement the counter of '{name}'";
    1627 dxil_texel_too_large() = "a texel holds at most 128 bits";
    1628 dxil_variable_offset() = "before shader model 6.7, a texture offset must be a constant from -8 to 7";
    1629 dxil_writable_multisampling() = "a writable multisampled texture needs shader model 6.7 or later";
    1630 dxil_comparison_lod() = "the level of detail of a comparison sampler needs shader model 6.8 or later";
    1631 dxil_feedback_size() = "DXIL cannot give the size of a feedback texture";
    1632 dxil_misaligned_root_constant() = "the offset of a root constant must be a multiple of 4";

    // Inputs and outputs.
    1641 dxil_element_out_of_range(semantic) = "the index is outside '{semantic}'";
    1642 dxil_vertex_out_of_range() = "the index is outside the vertices or control points";
    1643 dxil_not_in_signature(semantic) = "'{semantic}' cannot be used in this way";
    1644 dxil_quad_location() = "a location in a quad has no third component";
    1645 dxil_output_read() = "an output of this stage cannot be read";
    1646 dxil_input_written() = "an input of this stage cannot be written";
    1647 dxil_output_incomplete(semantic) = "the shader must write every component of {semantic}";
    1648 dxil_evaluated_non_input() = "only an input of the pixel shader can be evaluated";
    1649 dxil_vertex_of_interpolated_input() = "only a 'nointerpolation' input can be read at a vertex";
    1650 dxil_evaluated_flat_input() = "an input that is not interpolated cannot be evaluated";
    1651 dxil_evaluated_position() = "SV_Position cannot be evaluated at another place";
    1652 dxil_conservative_depth_position() =
        "a shader that writes a conservative depth must take SV_Position as 'centroid' or 'sample'";
    1653 dxil_no_room_for_view() = "the inputs leave no room for SV_ViewID";
    1654 dxil_helper_lane_inner_coverage() =
        "before shader model 6.6, IsHelperLane cannot be used with SV_InnerCoverage";

    // Geometry, mesh and amplification shaders.
    1671 dxil_library_streams() = "in a library, only a geometry shader's first stream can have outputs";
    1672 dxil_geometry_output_too_large(scalars, most) =
        "the vertices may take {scalars} scalars, and the most is {most}";
    1673 dxil_mesh_registers(registers, most) =
        "a vertex and a primitive take {registers} registers, and the most is {most}";
    1674 dxil_mesh_outputs_too_large(bytes, most) = "the outputs take {bytes} bytes, and the most is {most}";
    1675 dxil_mesh_payload_too_large(bytes, most) = "the payload takes {bytes} bytes, and the most is {most}";
    1676 dxil_mesh_memory_too_large(bytes, most) =
        "the payload and the outputs take {bytes} bytes, and the most is {most}";
    1678 dxil_mesh_counts_missing() = "SetMeshOutputCounts must be called on every path to this output";
    1679 dxil_called_twice(name) = "{name} can be called in only one place";
    1681 dxil_dispatch_skipped() = "DispatchMesh must be called on every path through the shader";
    1682 dxil_payload_in_two_spaces() = "a library cannot send both a groupshared and a local payload of one type";
}
