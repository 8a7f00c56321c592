//! The macros that are defined before the main file is read, as the text of their directives.

use std::fmt::Write;

use hilsa_base::{Config, Stage};

/// Shaders test these to choose code for DXC, so they give the version of DXC that hilsa stands in for.
/// Clang's extensions are not part of HLSL.
const CONSTANT: &str = "\
#define __hilsa__ 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 8
#define __DXC_VERSION_RELEASE 2405
#define __DXC_VERSION_COMMITS 0
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __llvm__ 1
#define __GNUC__ 4
#define __FLT_MIN__ 1.17549435e-38F
#define __FLT_MAX__ 3.40282347e+38F
#define __FLT_EPSILON__ 1.19209290e-7F
#define __FLT_DENORM_MIN__ 1.40129846e-45F
#define __DBL_MIN__ 2.2250738585072014e-308
#define __DBL_MAX__ 1.7976931348623157e+308
#define __DBL_EPSILON__ 2.2204460492503131e-16
#define __DBL_DENORM_MIN__ 4.9406564584124654e-324
#define __SHADER_TARGET_MAJOR 6
#define __has_attribute(x) 0
#define __has_builtin(x) 0
#define __has_cpp_attribute(x) 0
#define __has_declspec_attribute(x) 0
#define __has_extension(x) __has_feature(x)
#define __has_warning(x) 0
";

const NO_FEATURES: &str = "#define __has_feature(x) 0\n";
/// The one feature that there is expands to an argument, which takes the second place from the 0.
const VULKAN_FEATURES: &str = "\
#define __has_feature(x) __hilsa_choose(__hilsa_feature_##x, 0, 0)
#define __hilsa_feature_hlsl_vk_buffer_pointer 0, 1
#define __hilsa_choose(...) __hilsa_second(__VA_ARGS__)
#define __hilsa_second(first, second, ...) second
";

const STAGES: [(&str, Stage); 9] = [
    ("__SHADER_STAGE_PIXEL", Stage::Pixel),
    ("__SHADER_STAGE_VERTEX", Stage::Vertex),
    ("__SHADER_STAGE_GEOMETRY", Stage::Geometry),
    ("__SHADER_STAGE_HULL", Stage::Hull),
    ("__SHADER_STAGE_DOMAIN", Stage::Domain),
    ("__SHADER_STAGE_COMPUTE", Stage::Compute),
    ("__SHADER_STAGE_LIBRARY", Stage::Library),
    ("__SHADER_STAGE_MESH", Stage::Mesh),
    ("__SHADER_STAGE_AMPLIFICATION", Stage::Amplification),
];

pub(super) fn built_in(config: &Config) -> String {
    let mut text =
        [CONSTANT, if config.rules.language.vulkan_dialect { VULKAN_FEATURES } else { NO_FEATURES }].concat();
    let mut define = |name: &str, value: u32| {
        writeln!(text, "#define {name} {value}").expect("a string takes any text");
    };
    for (name, stage) in STAGES {
        define(name, stage as u32);
    }
    define("__SHADER_TARGET_STAGE", config.profile.stage as u32);
    define("__SHADER_TARGET_MINOR", config.profile.model.0.into());
    define("__HLSL_VERSION", config.version as u32);
    if config.native_16bit_types {
        define("__HLSL_ENABLE_16_BIT", 1);
    }
    if config.rules.language.vulkan_dialect {
        define("__spirv__", 1);
        define("__SPIRV_MAJOR_VERSION__", 1);
        define("__SPIRV_MINOR_VERSION__", config.spirv.environment.spirv_minor_version().into());
    }
    text
}

pub(super) fn command_line(config: &Config) -> String {
    let mut text = String::new();
    for (name, body) in &config.defines {
        text += &format!("#define {name} {body}").replace(['\n', '\r'], " ");
        // A final backslash takes the next line, so it is given an empty one.
        text += if body.trim_end().ends_with('\\') { "\n\n" } else { "\n" };
    }
    text
}
