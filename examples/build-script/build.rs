//! Compiles a shader for both targets, and has Cargo do so again when it or a file that it includes changes.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use hilsa::{FileSystem, Options, ShaderModel, Source, Stage, Target};

const SHADER: &str = "../cmake/shaders/sky.hlsl";

fn main() {
    for (target, output) in [(Target::Dxil, "sky.dxil"), (Target::Vulkan1_1, "sky.spv")] {
        if let Err(error) = build(target, output) {
            tell_cargo("error", &error.to_string());
        }
    }
}

fn build(target: Target, file: &str) -> Result<(), Box<dyn Error>> {
    let options = Options::builder(Stage::Pixel, ShaderModel::V6_0).target(target).build()?;
    let output = hilsa::compile(SHADER, &Source::read(SHADER)?, &options, &mut FileSystem)?;
    tell_cargo("rerun-if-changed", SHADER);
    output.included.iter().for_each(|path| tell_cargo("rerun-if-changed", path));
    output.warnings.iter().for_each(|warning| tell_cargo("warning", &warning.to_string()));
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join(file), output.object)?)
}

fn tell_cargo(kind: &str, text: &str) {
    text.lines().for_each(|line| println!("cargo::{kind}={line}"));
}
