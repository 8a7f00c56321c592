//! `--reflect`, on both targets.

use std::process::Command;

use serde_json::{Value, json};

const SOURCE: &str = "
struct Light { float3 color; row_major float2x3 basis; };
cbuffer Frame : register(b2, space1) { float time; float2 jitter; Light lights[2]; };
Texture2D<float4> unused;
Texture2D<float2> layers[3] : register(t4);
AppendStructuredBuffer<float3> log : register(u8);
[[vk::constant_id(7)]] const int steps = 5;
struct Push { uint layer; };
[[vk::push_constant]] Push push;

float4 main(float4 at : SV_Position, float u : COORD0, float v : COORD1) : SV_Target1 {
  log.Append(lights[steps & 1].color);
  return layers[push.layer][at.xy].xyxy * u * v;
}";

fn reflect(arguments: &[&str]) -> Value {
    let source = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&source, SOURCE).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hilsa"));
    let output = command.args(["-Tps_6_0", "--reflect", "-"]).args(arguments).arg(source.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The values of some keys, for each object in a list.
fn table(list: &Value, keys: &[&str]) -> Value {
    let row = |item: &Value| keys.iter().map(|&key| item[key].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(row).collect()
}

const BINDING: [&str; 5] = ["name", "kind", "space", "binding", "count"];
const PLACE: [&str; 4] = ["semantic", "index", "location", "component"];

#[test]
fn describes_direct3d_registers_and_packing() {
    let reflection = reflect(&[]);
    let resources = &reflection["resources"];
    let expected = json!([
        ["$Globals", "constant_buffer", 0, 0, 1],
        ["Frame", "constant_buffer", 1, 2, 1],
        ["layers", "texture_2d", 0, 4, 3],
        ["log", "structured_buffer", 0, 8, 1],
    ]);
    assert_eq!(table(resources, &BINDING), expected);
    assert_eq!(resources[3]["stride"], 12);
    let fields = &resources[1]["element"]["fields"];
    assert_eq!(table(fields, &["name", "offset"]), json!([["time", 0], ["jitter", 4], ["lights", 16]]));
    assert_eq!(fields[2]["type"]["name"], "Light[2]");
    assert_eq!(fields[2]["type"]["stride"], 48);
    assert_eq!(fields[2]["type"]["element"]["fields"][1]["type"]["row_major"], true);
    let entry = &reflection["entry_points"][0];
    let expected = json!([["SV_Position", 0, 0, 0], ["COORD", 0, 1, 0], ["COORD", 1, 1, 1]]);
    assert_eq!(table(&entry["inputs"], &PLACE), expected);
    assert_eq!(table(&entry["outputs"], &PLACE), json!([["SV_Target", 1, 1, 0]]));
}

#[test]
fn describes_vulkan_descriptors_locations_and_constants() {
    let reflection = reflect(&["-spirv", "-fvk-t-shift", "10", "0"]);
    let resources = &reflection["resources"];
    let expected = json!([
        ["Frame", "constant_buffer", 1, 2, 1],
        ["layers", "texture_2d", 0, 14, 3],
        ["log", "structured_buffer", 0, 8, 1],
    ]);
    assert_eq!(table(resources, &BINDING), expected);
    assert_eq!((&resources[2]["stride"], &resources[2]["counter_binding"]), (&json!(16), &json!(1)));
    let expected = json!([["COORD", 0, 0, 0], ["COORD", 1, 1, 0], ["SV_Position", 0, null, 0]]);
    assert_eq!(table(&reflection["entry_points"][0]["inputs"], &PLACE), expected);
    assert_eq!(table(&reflection["specialization_constants"], &["name", "id", "default"]), json!([["steps", 7, 5.0]]));
    assert_eq!(table(&reflection["push_constants"][0]["type"]["fields"], &["name", "offset"]), json!([["layer", 0]]));
}

#[test]
fn debug_information_changes_nothing() {
    for (target, debug) in [("-O3", "-Zi"), ("-spirv", "-Zi"), ("-spirv", "-fspv-debug=vulkan-with-source")] {
        assert_eq!(reflect(&[target, debug]), reflect(&[target]), "{target} {debug}");
    }
}
