//! Compiles the examples and runs a shader, and prints a line with a fingerprint of each result.
//!
//! WebAssembly has nowhere to print. So that build is given the native one's lines in `NATIVE_FINGERPRINTS`, and exits
//! with the number of the first that differs, or with zero.

use std::hash::{DefaultHasher, Hasher};
use std::process::ExitCode;

use hilsa::{NoIncludes, Options};
use hilsa_run::{Pipeline, Settings, Shader};

const SHADERS: [(&str, &str); 10] = [
    (include_str!("../../examples/billboards.hlsl"), "-Tgs_6_0"),
    (include_str!("../../examples/lit.hlsl"), "-Tps_6_0"),
    (include_str!("../../examples/meshlets.hlsl"), "-Tas_6_5 -Ecull"),
    (include_str!("../../examples/meshlets.hlsl"), "-Tms_6_5 -Edraw"),
    (include_str!("../../examples/prefix_sum.hlsl"), "-Tcs_6_0"),
    (include_str!("../../examples/shadows.hlsl"), "-Tps_6_5"),
    (include_str!("../../examples/spheres.hlsl"), "-Tlib_6_3"),
    (include_str!("../../examples/terrain.hlsl"), "-Ths_6_0 -Edivide"),
    (include_str!("../../examples/terrain.hlsl"), "-Tds_6_0 -Edisplace"),
    (include_str!("../../examples/transform.hlsl"), "-Tvs_6_0"),
];

const VARIANTS: [&str; 4] =
    ["", "-Od -Zi", "-spirv -fspv-target-env=vulkan1.3", "-spirv -fspv-target-env=vulkan1.3 -Zi"];

fn fingerprint(source: &str, arguments: &str) -> String {
    let options = Options::parse(arguments.split_whitespace()).expect("the arguments are right").with_listing();
    let output = hilsa::compile("a.hlsl", &source.into(), &options, &mut NoIncludes).expect("the example compiles");
    let mut hasher = DefaultHasher::new();
    [&output.object, &output.pdb, output.listing.as_bytes()].into_iter().for_each(|bytes| hasher.write(bytes));
    format!("{:016x} {arguments}", hasher.finish())
}

fn picture_fingerprint() -> String {
    let source = "float4 main(float2 uv : UV) : SV_Target { return float4(sin(9 * uv), ddx(exp(uv))); }".into();
    let options = Options::parse(["-Tps_6_0"]).expect("the arguments are right");
    let mut shader = Shader::compile("a.hlsl", &source, &options, &mut NoIncludes).expect("the shader compiles");
    let run = shader.run(&Pipeline::default().with_screen(40, 40), &Settings::default()).expect("the shader runs");
    let mut hasher = DefaultHasher::new();
    hasher.write(run.buffers()[0].bytes());
    format!("{:016x} run", hasher.finish())
}

fn main() -> ExitCode {
    let mut lines = SHADERS
        .into_iter()
        .flat_map(|(source, flags)| VARIANTS.map(|variant| fingerprint(source, &format!("{flags} {variant}"))))
        .chain([picture_fingerprint()]);
    if cfg!(target_family = "wasm") {
        let mut native = option_env!("NATIVE_FINGERPRINTS").unwrap_or_default().lines();
        let difference = lines.position(|line| native.next() != Some(&line));
        return difference.map_or(ExitCode::SUCCESS, |index| ExitCode::from(index as u8 + 1));
    }
    lines.for_each(|line| println!("{line}"));
    ExitCode::SUCCESS
}
