# Compiles shaders for Direct3D 12 and Vulkan, and compiles one again only when a file that it includes changes.
#
#     cmake -G Ninja -S . -B build && cmake --build build

cmake_minimum_required(VERSION 3.21)
project(shaders LANGUAGES NONE)

find_program(HILSA hilsa REQUIRED)

# add_shader(SOURCE OUTPUT FLAGS...)
function(add_shader source output)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  set(path "${CMAKE_CURRENT_BINARY_DIR}/${output}")
  add_custom_command(
    OUTPUT "${path}"
    COMMAND "${HILSA}" ${ARGN} -MF "${path}.d" -Fo "${path}" "${source}"
    DEPENDS "${source}" "${HILSA}"
    DEPFILE "${path}.d"
    COMMENT "Compiling ${output}"
    VERBATIM)
  add_custom_target("compile-${output}" ALL DEPENDS "${path}")
endfunction()

add_shader(shaders/screen.hlsl screen.dxil -T vs_6_0)
add_shader(shaders/screen.hlsl screen.spv -T vs_6_0 -spirv)
add_shader(shaders/sky.hlsl sky.dxil -T ps_6_0)
add_shader(shaders/sky.hlsl sky.spv -T ps_6_0 -spirv)
