//! A program that holds its shaders already compiled. The work is in `build.rs`.

const DXIL: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sky.dxil"));
const SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sky.spv"));

fn main() {
    assert!(DXIL.starts_with(b"DXBC") && SPIRV.starts_with(&0x0723_0203_u32.to_le_bytes()));
    println!("{} bytes of DXIL and {} of SPIR-V", DXIL.len(), SPIRV.len());
}
