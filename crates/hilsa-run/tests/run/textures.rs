//! Textures and samplers. Each value was worked out from Direct3D's rules.

use crate::{assert_contains, pipeline, run, try_run};

const RESOURCES: &str = "
Buffers:
  - { Name: Line, Format: Float32, Data: [1, 2, 3, 4, 10, 20, 100], OutputProps: { Width: 4, MipLevels: 3 } }
  - { Name: Square, Format: Float32, Data: [1, 2, 3, 4], OutputProps: { Width: 2, Height: 2 } }
  - { Name: Layers, Format: Float32, Data: [1, 2, 3, 4, 5, 6], OutputProps: { Width: 2, MipLevels: 2, ArraySlices: 2 } }
  - { Name: Volume, Format: Float32, Data: [1, 2, 3, 4], OutputProps: { Width: 2, Height: 1, Depth: 2 } }
  - Name: Cube
    Format: Float32
    Data: [0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23, 30, 31, 32, 33, 40, 41, 42, 43, 50, 51, 52, 53]
    OutputProps: { Width: 2, Height: 2, ArraySlices: 6 }
  - { Name: Bytes, Format: UNorm8, Channels: 4, FillSize: 4 }
  - { Name: Shorts, Format: Int16, Channels: 2, FillSize: 4 }
Samplers:
  - { Name: Smooth, MipFilter: Linear }
  - { Name: Point, MinFilter: Nearest, MagFilter: Nearest }
  - { Name: Repeat, Address: Repeat }
  - { Name: Mirror, Address: Mirror }
  - { Name: Once, Address: MirrorOnce }
  - { Name: Border, Address: Border }
  - { Name: Coarse, MinLOD: 1, MipLODBias: 0.25 }
  - { Name: Less, Kind: SamplerComparison, ComparisonOp: Less }";

const DECLARATIONS: &str = "
    Texture1D<float> Line; Texture2D<float> Square; Texture1DArray<float> Layers; Texture3D<float> Volume;
    TextureCube<float> Cube; RWBuffer<float4> Bytes; RWBuffer<int2> Shorts;
    SamplerState Smooth, Point, Repeat, Mirror, Once, Border, Coarse; SamplerComparisonState Less;
    RWStructuredBuffer<float4> Out;";

fn check(cases: &[(&str, &[f32])]) {
    let stores: String = (0..).zip(cases).map(|(index, case)| format!("Out[{index}] = {};\n", case.0)).collect();
    let source = format!("{DECLARATIONS} [numthreads(1, 1, 1)] void main() {{ {stores} }}");
    let run = run(&source, "", &pipeline(RESOURCES).with_buffer("Out", &vec![0f32; 4 * cases.len()]));
    for ((expression, expected), actual) in cases.iter().zip(run.buffer("Out").unwrap().numbers::<f32>().chunks(4)) {
        assert_eq!(&actual[..expected.len()], *expected, "{expression}");
    }
}

#[test]
fn filters_and_address_modes() {
    check(&[
        ("Square.SampleLevel(Smooth, 0.5, 0)", &[2.5]),
        ("Square.SampleLevel(Point, float2(0.5, 0.49), 0)", &[2.0]),
        ("Square.SampleLevel(Point, 0.25, 0, int2(1, 1))", &[4.0]),
        ("Volume.SampleLevel(Smooth, float3(0.25, 0.5, 0.5), 0)", &[2.0]),
        ("Line.SampleLevel(Smooth, -3, 0)", &[1.0]),
        ("Line.SampleLevel(Repeat, 0, 0)", &[2.5]),
        ("Line.SampleLevel(Mirror, 1.375, 0)", &[3.0]),
        ("Line.SampleLevel(Mirror, -1.125, 0)", &[4.0]),
        ("Line.SampleLevel(Once, -0.375, 0)", &[2.0]),
        ("Line.SampleLevel(Border, 1, 0)", &[2.0]),
        ("Line.SampleLevel(Repeat, asfloat(0x7FC00000), 0)", &[2.5]),
        ("Line.SampleLevel(Smooth, 1e30, 0)", &[4.0]),
    ]);
}

#[test]
fn mips_and_layers() {
    check(&[
        ("Line.SampleLevel(Smooth, 0.25, 1.5)", &[55.0]),
        ("Line.SampleLevel(Point, 0.25, 0.6)", &[10.0]),
        ("Line.SampleLevel(Smooth, 0.25, 9)", &[100.0]),
        ("Line.SampleLevel(Coarse, 0.25, 0)", &[10.0]),
        ("Line.SampleLevel(Coarse, 0.25, 1.3)", &[100.0]),
        ("Line.SampleGrad(Smooth, 0.75, 0.125, 0.5)", &[20.0]),
        ("Line.SampleGrad(Smooth, 0.75, 0, 0, 0, 2)", &[100.0]),
        ("Layers.SampleLevel(Point, float2(0.75, 0.6), 0)", &[5.0]),
        ("Layers.SampleLevel(Point, float2(0.75, 7), 1)", &[6.0]),
        ("Layers.Load(int3(0, 0, 1))", &[3.0]),
        ("float4(Line.Load(int2(2, 1)), Line.Load(int2(0, 3)), Layers[uint2(0, 2)], Square[int2(-1, 0)])", &[0.0; 4]),
    ]);
}

#[test]
fn cubes_have_no_seams() {
    check(&[
        ("Cube.SampleLevel(Point, float3(1, 0.5, 0.5), 0)", &[0.0]),
        ("Cube.SampleLevel(Point, float3(-1, -0.5, 0.5), 0)", &[13.0]),
        ("Cube.SampleLevel(Point, float3(0.5, 1, -0.5), 0)", &[21.0]),
        ("Cube.SampleLevel(Point, float3(0.5, -1, -0.5), 0)", &[33.0]),
        ("Cube.SampleLevel(Point, float3(1, 1, 1), 0)", &[41.0]),
        ("Cube.SampleLevel(Point, float3(0.5, 0.5, -1), 0)", &[50.0]),
        ("Cube.SampleLevel(Smooth, float3(1, 0.5, 1), 0)", &[20.5]),
        ("Cube.SampleLevel(Smooth, float3(-0.5, 1, -1), 0)", &[35.5]),
    ]);
}

#[test]
fn gathers_and_comparisons() {
    check(&[
        ("Square.Gather(Point, 0.5)", &[3.0, 4.0, 2.0, 1.0]),
        ("Square.GatherRed(Repeat, 0.5, int2(1, 0))", &[4.0, 3.0, 1.0, 2.0]),
        ("Square.GatherCmp(Less, 0.5, 2)", &[1.0, 1.0, 0.0, 0.0]),
        ("Square.SampleCmpLevelZero(Less, 0.5, 3.5)", &[0.25]),
    ]);
}

#[test]
fn a_store_is_converted_to_the_format() {
    check(&[
        ("(Bytes[0] = float4(-1, 0.2, 7, asfloat(0x7FC00000)), Bytes[0])", &[0.0, 0.2, 1.0, 0.0]),
        ("(Shorts[0] = int2(-5, 70000), Shorts[0].xyxy)", &[-5.0, 32767.0]),
    ]);
}

#[test]
fn a_texture_must_have_the_declared_shape_and_all_its_bytes() {
    let refusal = |ty, texture| {
        let source = format!(
            "{ty} {texture}; SamplerState Point; RWBuffer<float4> Bytes;
            [numthreads(1, 1, 1)] void main() {{ Bytes[0] = {texture}.SampleLevel(Point, 0, 0); }}"
        );
        try_run(&source, "", &pipeline(RESOURCES).with_buffer("Line", &[0f32; 6])).unwrap_err()
    };
    assert_contains(&refusal("Texture2D", "Volume"), "is 2 by 1 by 2 texels");
    assert_contains(&refusal("TextureCube", "Square"), "has 1 'ArraySlices'");
    assert_contains(&refusal("Texture1D", "Line"), "has 24 bytes, where its size and its channels make 28");
    assert_contains(&refusal("Texture2D", "Shorts"), "has no 'OutputProps'");
}
