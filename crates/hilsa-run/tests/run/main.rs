//! Running shaders through the crate's public interface.

mod bindings;
mod data;
mod testing;
mod textures;
mod undefined;

use std::io::ErrorKind;

use hilsa::{NoIncludes, Options};
use hilsa_run::{Error, Pipeline, Run, Settings, Shader, WaveSize};

fn options(flags: &str) -> Options {
    Options::parse(["-Tcs_6_8"].into_iter().chain(flags.split_whitespace())).unwrap()
}

fn shader(source: &str, flags: &str) -> Shader {
    Shader::compile("a.hlsl", &source.into(), &options(flags), &mut NoIncludes)
        .unwrap_or_else(|error| panic!("{error}"))
}

fn parse(text: &str) -> Result<Pipeline, Error> {
    Pipeline::parse("p.yaml", text, |_| Err(ErrorKind::NotFound.into()))
}

fn pipeline(text: &str) -> Pipeline {
    parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn try_run(source: &str, flags: &str, pipeline: &Pipeline) -> Result<Run, String> {
    shader(source, flags).run(pipeline, &Settings::default()).map_err(|error| error.to_string())
}

fn run(source: &str, flags: &str, pipeline: &Pipeline) -> Run {
    try_run(source, flags, pipeline).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}

#[test]
fn shaders_pipelines_and_results_can_cross_threads() {
    fn is_send<T: Send>() {}
    is_send::<(Shader, Pipeline, Run, Error)>();
}

#[test]
fn tables_follow_the_declared_types_in_each_targets_layout() {
    let source = "
        struct Inner { bool lit; int low : 4; int high : 4; };
        struct Item { float scale; float3 place; row_major int2x2 turn; Inner inner; };
        RWStructuredBuffer<Item> Items;
        RWByteAddressBuffer Raw;
        StructuredBuffer<uint> In;
        [numthreads(1, 1, 1)] void main() {
            Item item = { 0.1, 1, 2, 3, 4, 5, 6, 7, true, -3, 2 };
            Items[0] = item;
            Raw.Store(0, In[0]);
        }";
    let expected = "\
Items: Item[1]
     scale            place              turn  inner.lit  inner.low  inner.high
  0    0.1  (1.0, 2.0, 3.0)  {(4, 5), (6, 7)}       true         -3           2
Raw: uint[1]
  0  0xFF
";
    for (flags, size) in [("", 40), ("-spirv -fvk-use-gl-layout", 64)] {
        let buffers = "- { Name: Raw, Format: Hex32, Data: [0] }\n- { Name: In, Format: UInt32, Data: [255] }";
        let pipeline =
            pipeline(&format!("Buffers:\n- {{ Name: Items, Format: Float32, FillSize: {size} }}\n{buffers}"));
        assert_eq!(run(source, flags, &pipeline).to_string(), expected, "{flags}");
    }
}

#[test]
fn every_wave_size_is_compared() {
    let source =
        "RWBuffer<uint> Out; [numthreads(16, 1, 1)] ATTRIBUTE void main(uint i : SV_GroupIndex) { Out[i] = VALUE; }";
    let with = |size, flags| {
        let mut settings = Settings::default();
        settings.wave_size = size;
        let result = shader(source, flags).run(&Pipeline::default().with_buffer("Out", &[0u32; 16]), &settings);
        result.map(|run| run.wave_sizes().to_vec()).map_err(|error| error.to_string())
    };
    assert_eq!(with(WaveSize::All, "-DATTRIBUTE= -DVALUE=WaveActiveMax(7)").unwrap(), [4, 8, 16, 32, 64, 128]);
    let dependent = with(WaveSize::All, "-DATTRIBUTE= -DVALUE=WaveActiveSum(1)").unwrap_err();
    assert_contains(&dependent, "depends on the wave's size: number 0 of 'Out' is 4 with 4 lanes, and 8 with 8");
    let wide = "-DATTRIBUTE=[WaveSize(64,128)] -DVALUE=WaveActiveSum(1)";
    assert_eq!((with(WaveSize::All, wide).unwrap(), with(WaveSize::Usual, wide).unwrap()), (vec![64, 128], vec![64]));
    assert_contains(&with(WaveSize::Lanes(32), wide).unwrap_err(), "does not allow");
    assert_contains(&with(WaveSize::Lanes(12), wide).unwrap_err(), "not 12");
}

#[test]
fn a_pixel_shader_is_drawn_with_derivatives() {
    let source = "float4 main(float4 p : SV_Position, float2 uv : UV) : SV_Target {
        if (p.x < 1 && p.y < 1) discard;
        return float4(uv.x, ddy(uv.y), 2, 1);
    }";
    let file = run(source, "-Tps_6_0", &Pipeline::default().with_screen(3, 2)).to_png().unwrap();
    let mut pixels = [0; 24];
    let frame = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (3, 2));
    assert_eq!(pixels[..8], [0, 0, 0, 0, 128, 128, 255, 255]);
}

#[test]
fn outsize_runs_are_refused() {
    let (compute, pixel) = ("[numthreads(1, 1, 1)] void main() {}", "float4 main() : SV_Target { return 1; }");
    let refusal = |source, flags, pipeline| try_run(source, flags, &pipeline).unwrap_err();
    assert_contains(&refusal(compute, "", Pipeline::default().with_groups([65536, 1, 1])), "limit of 65535");
    assert_contains(&refusal(compute, "", Pipeline::default().with_groups([65535; 3])), "limit");
    assert_contains(&refusal(pixel, "-Tps_6_0", Pipeline::default().with_screen(0, 4)), "from 1 to 16384");
    assert_contains(&refusal(pixel, "-Tps_6_0", Pipeline::default().with_screen(16384, 16384)), "1024 MiB");
    assert_contains(&refusal(pixel, "-Tps_6_0", Pipeline::default()), "size of a screen");
}
