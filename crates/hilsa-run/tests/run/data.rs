//! Pipeline files: their numbers, the files that they name, their results, and what is wrong with them.

use hilsa_run::{Number, Pipeline};

use crate::{assert_contains, parse, pipeline, run};

const IDLE: &str = "[numthreads(1, 1, 1)] void main() {}";

fn numbers<T: Number>(pipeline: &Pipeline) -> Vec<T> {
    run(IDLE, "", pipeline).buffers()[0].numbers()
}

#[test]
fn numbers_are_spelled_as_llvm_reads_them() {
    let buffer = |rest| pipeline(&format!("\u{feff}---\r\nBuffers:\r\n  - {{ Name: A, {rest} }}\r\n...\r\n"));
    assert_eq!(numbers::<i32>(&buffer("Format: Int32, Data: [-1, 0xFFFFFFFE,,\t010, 0b11]")), [-1, -2, 8, 3]);
    assert_eq!(numbers::<u16>(&buffer("Format: Float16, FillSize: 4, FillValue: 0x3C00")), [0x3C00; 2]);
    let floats = numbers::<u32>(&buffer("Format: Float32, Data: [-0, 0x1.8p1, -inf, NaN, 1e-45]"));
    assert_eq!(floats, [1 << 31, 3f32.to_bits(), 0xFF80_0000, 0x7FC0_0000, 1]);
}

fn from_file(name: &str, keys: &str, bytes: &[u8]) -> Result<Pipeline, String> {
    let text = format!("Buffers: [{{ Name: A, File: {name}, {keys} }}]");
    let load = |path: &str| {
        assert_eq!(path.replace('\\', "/"), format!("folder/{name}"));
        Ok(bytes.to_vec())
    };
    Pipeline::parse("folder/p.yaml", &text, load).map_err(|error| error.to_string())
}

fn npy(descr: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}   \n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn numpy_arrays_are_converted_to_the_format() {
    let doubles = npy("<f8", false, "(2,)", &[0.5f64, -3.0].map(f64::to_le_bytes).concat());
    assert_eq!(numbers::<f32>(&from_file("a.npy", "Format: Float32", &doubles).unwrap()), [0.5, -3.0]);
    assert_contains(&from_file("a.npy", "Format: Int32", &doubles).unwrap_err(), "0.5 is not an integer");
    let columns = npy(">i2", true, "(2, 3)", &[1i16, 4, 2, 5, 3, -6].map(i16::to_be_bytes).concat());
    assert_eq!(numbers::<i32>(&from_file("a.npy", "Format: Int32", &columns).unwrap()), [1, 2, 3, 4, 5, -6]);
    assert_contains(&from_file("a.npy", "Format: UInt32", &columns).unwrap_err(), "-6 does not fit");
    assert_contains(
        &from_file("a.npy", "Format: Int32", &npy("<i4", false, "(9,)", &[0; 4])).unwrap_err(),
        "4 bytes for 9",
    );
    assert_contains(
        &from_file("a.npy", "Format: Int32", &npy("|O", false, "()", &[])).unwrap_err(),
        "'|O' is not supported",
    );
}

#[test]
fn a_png_is_a_texture_and_any_other_file_is_raw() {
    let mut grey = Vec::new();
    png::Encoder::new(&mut grey, 2, 1).write_header().unwrap().write_image_data(&[51, 255]).unwrap();
    let source =
        "Texture2D A; RWStructuredBuffer<float4> Out; [numthreads(1, 1, 1)] void main() { Out[0] = A[uint2(0, 0)]; }";
    for format in ["Format: UNorm8", "Format: Float32"] {
        let pipeline = from_file("a.PNG", format, &grey).unwrap().with_buffer("Out", &[0f32; 4]);
        assert_eq!(run(source, "", &pipeline).buffer("Out").unwrap().numbers::<f32>(), [0.2, 0.2, 0.2, 1.0]);
    }
    assert_eq!(numbers::<u32>(&from_file("a.png", "Format: UInt32, Channels: 1", &grey).unwrap()), [51, 255]);
    assert_contains(&from_file("a.png", "Format: UNorm8", &grey[..40]).unwrap_err(), "a.png'");
    assert_eq!(numbers::<u16>(&from_file("a.bin", "Format: UInt16", &[1, 2]).unwrap()), [0x201]);
    assert_contains(&from_file("a.bin", "Format: UInt32", &[1, 2]).unwrap_err(), "not a multiple of 4");
}

#[test]
fn results_are_checked_by_their_rules() {
    let check = |rule| {
        let text = format!(
            "Buffers: [{{ Name: A, Format: Float32, Data: [nan, 0, 1.0000002] }}, {{ Name: B, Format: Float32, Data: [-nan, 1e-40, 1] }}]
Results: [{{ Result: Near, Actual: A, Expected: B, Rule: {rule} }}]"
        );
        run(IDLE, "", &pipeline(&text)).check_results().map_err(|error| error.to_string())
    };
    assert_eq!([check("BufferFloatULP, ULPT: 2"), check("BufferFloatEpsilon, Epsilon: 1e-6")], [Ok(()), Ok(())]);
    let wrong = "p.yaml:2:11: error: the result 'Near' is wrong: number 2 of 'A' is 1.0000002 where 'B' has 1.0";
    assert_eq!(check("BufferFloatULP, ULPT: 1").unwrap_err(), wrong);
    assert_contains(&check("BufferFloatULP, ULPT: 2, DenormMode: Preserve").unwrap_err(), "number 1 ");
    assert_contains(&check("BufferExact").unwrap_err(), "and 2 more differ");
}

#[test]
fn a_bad_file_is_refused_at_its_place() {
    let deep = format!("Buffers: {}", "[".repeat(1_000_000));
    for (text, expected) in [
        ("", "p.yaml:1:1: error: the file describes nothing"),
        ("Buffers: [", "p.yaml:2:1: error: invalid YAML"),
        ("\0", "invalid YAML"),
        (&deep, "deeper than the limit"),
        ("Buffers: [!, !tag, ']', !,]", "expected some of the keys"),
        ("Buffers: [{ Name: A, Format: Int32, FillSize: 7 }]", "7 is not a multiple of 4"),
        (
            "Buffers: [{ Name: A, Format: Hex8, FillSize: 1, ArraySize: 100000 }]
DescriptorSets: [&s { Resources: [&a { Name: A, Kind: Buffer }, *a, *a, *a] }, *s, *s]",
            "limit of 1000000 resources",
        ),
        ("Buffers: &a [*a]", "expected some of the keys"),
        ("Bufers: []", "p.yaml:1:1: error: 'Bufers' is not supported here; expected some of the keys Shaders, Buffers"),
        ("Buffers: []\nBuffers: []", "p.yaml:2:1: error: 'Buffers' is given twice"),
        ("Shaders: [{ Stage: Vertex }]", "expected one of Compute, Pixel"),
        ("Buffers:\n- Name: A", "p.yaml:2:3: error: this needs the key 'Format'"),
        ("Buffers: [{ Name: A, Format: Int32 }]", "needs one of 'Data', 'FillSize' and 'File'"),
        ("Buffers: [{ Name: A, Format: Int16, Data: [70000] }]", "1:44: error: expected an integer of 16 bits"),
        ("Buffers: [{ Name: A, Format: Float16, Data: [1.5] }]", "written as its bits"),
        ("Buffers: [{ Name: A, Format: Int32, ArraySize: 2, Data: [[1], [2, 3]] }]", "all of one length"),
        ("Buffers: [{ Name: A, Format: Int32, FillSize: 4000000000 }]", "limit of 1024 MiB"),
        ("Buffers: [{ Name: A, Format: Int32, FillSize: 4096, ArraySize: 1000000 }]", "limit of 1024 MiB"),
        ("Buffers: [{ Name: A, Format: Int32, File: gone.bin }]", "cannot read 'gone.bin'"),
        ("DescriptorSets: [{ Resources: [{ Name: A, Kind: Buffer }] }]", "none of the 'Buffers' is named 'A'"),
        ("DescriptorSets: [{ Resources: [{ Name: A, Kind: Bufer }] }]", "'Bufer' is not a supported kind"),
        ("DispatchParameters: { DispatchGroupCount: [1, 1] }", "expected three numbers"),
    ] {
        assert_contains(&parse(text).unwrap_err().to_string(), expected);
    }
}
