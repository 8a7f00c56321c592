//! What the crate promises to programs that use it.

use hilsa::reflection::Reflection;
use hilsa::{
    ArgumentError, Compiler, Diagnostic, Error, FileSystem, HlslVersion, Includes, NoIncludes, Options, OptionsBuilder,
    Output, ShaderModel, Source, Stage, Target,
};

const _: () = {
    const fn crosses_threads<T: Send + Sync + 'static>() {}
    const fn is_an_error<T: std::error::Error + Send + Sync + 'static>() {}
    crosses_threads::<(Compiler, FileSystem, NoIncludes, Options, OptionsBuilder, Output, Reflection, Source)>();
    is_an_error::<ArgumentError>();
    is_an_error::<Diagnostic>();
    is_an_error::<Error>();
};

#[test]
fn typed_options_are_those_of_the_flags() {
    let pixel = || Options::builder(Stage::Pixel, ShaderModel::V6_2);
    for (builder, flags) in [
        (Options::builder(Stage::Vertex, ShaderModel::V6_0), "-Tvs_6_0"),
        (Options::builder(Stage::Hull, ShaderModel::V6_1), "-Ths_6_1"),
        (Options::builder(Stage::Domain, ShaderModel::V6_3), "-Tds_6_3"),
        (Options::builder(Stage::Geometry, ShaderModel::V6_4), "-Tgs_6_4"),
        (Options::builder(Stage::Compute, ShaderModel::V6_5), "-Tcs_6_5"),
        (Options::builder(Stage::Amplification, ShaderModel::V6_6), "-Tas_6_6"),
        (Options::builder(Stage::Mesh, ShaderModel::V6_7), "-Tms_6_7"),
        (Options::builder(Stage::Library, ShaderModel::V6_8), "-Tlib_6_8"),
        (pixel().target(Target::Vulkan1_0), "-Tps_6_2 -spirv"),
        (pixel().target(Target::Vulkan1_1), "-Tps_6_2 -spirv -fspv-target-env=vulkan1.1"),
        (pixel().target(Target::Vulkan1_2), "-Tps_6_2 -spirv -fspv-target-env=vulkan1.2"),
        (pixel().target(Target::Vulkan1_3), "-Tps_6_2 -spirv -fspv-target-env=vulkan1.3"),
        (pixel().target(Target::Vulkan1_3).target(Target::Dxil), "-Tps_6_2"),
        (pixel().entry_point("lit").hlsl_version(HlslVersion::V2018), "-Tps_6_2 -Elit -HV2018"),
        (pixel().define("FOG", 2).define("EMPTY", "").include_directory("-x"), "-Tps_6_2 -DFOG=2 -DEMPTY= -I-x"),
        (pixel().optimize(false).native_16bit_types(true), "-Tps_6_2 -Od -enable-16bit-types"),
        (pixel().debug_info(true).arguments(["-Zpr"]), "-Zi -Qembed_debug -T ps_6_2 -Zpr"),
        (pixel().debug_info(true).debug_info(false), "-Tps_6_2"),
    ] {
        let [built, parsed] = [builder.build(), Options::parse(flags.split(' '))].map(Result::unwrap);
        assert_eq!(format!("{built:?}"), format!("{parsed:?}"), "{flags}");
    }
}

#[test]
fn options_name_no_files() {
    for flags in ["-Tps_6_0 a.hlsl", "-Tps_6_0 -Fo a.dxil", "-P -Fi a.i"] {
        assert!(Options::parse(flags.split(' ')).unwrap_err().to_string().contains("name no files"), "{flags}");
    }
}

#[test]
fn the_file_system_passes_over_what_is_no_file() {
    assert!(FileSystem.load("Cargo.toml").unwrap().unwrap().text().contains("[package]"));
    for path in ["missing.hlsli", "src", "Cargo.toml/a.hlsli"] {
        assert!(FileSystem.load(path).unwrap().is_none(), "{path}");
    }
}

#[test]
fn inline_spirv_passes_if_it_is_unknown_or_unchecked() {
    let compiles = |opcode: u32, flags: &str| {
        let source = format!("[[vk::ext_instruction({opcode})]] void odd(int x); void main() {{ odd(1); }}");
        let options = Options::parse(flags.split(' ')).unwrap();
        hilsa::compile("a.hlsl", &source.as_str().into(), &options, &mut NoIncludes).is_ok()
    };
    let [store, unassigned] = [62, 60_000];
    assert!(!compiles(store, "-Tps_6_0 -spirv"));
    assert!(compiles(store, "-Tps_6_0 -spirv -Vd"));
    assert!(compiles(unassigned, "-Tps_6_0 -spirv"));
}
