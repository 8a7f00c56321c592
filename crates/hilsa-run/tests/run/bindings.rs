//! Which resource of the shader gets which of the pipeline's.

use crate::{assert_contains, pipeline, run, try_run};

const BUFFERS: &str = "
Buffers:
  - { Name: One, Format: UInt32, Data: [1] }
  - { Name: Pair, Format: UInt32, ArraySize: 2, Data: [[20], [300]] }
  - { Name: Result, Format: UInt32, Data: [0] }
";

fn result(source: &str, flags: &str, rest: &str) -> u32 {
    run(source, flags, &pipeline(&format!("{BUFFERS}{rest}"))).buffer("Result").unwrap().numbers()[0]
}

#[test]
fn implicit_bindings_are_those_of_the_compiled_shader() {
    let source = "
        StructuredBuffer<uint> Dropped, A, B[2];
        RWStructuredBuffer<uint> Out;
        [numthreads(1, 1, 1)] void main() { uint unused = Dropped[0]; Out[0] = A[0] + B[1][0]; }";
    let sets = "
DescriptorSets:
  - Resources:
    - { Name: One, Kind: StructuredBuffer, DirectXBinding: { Register: 0, Space: 0 }, VulkanBinding: { Binding: 1 } }
    - { Name: Pair, Kind: StructuredBuffer, DirectXBinding: { Register: 1, Space: 0 }, VulkanBinding: { Binding: 2 } }
    - { Name: Result, Kind: RWStructuredBuffer, DirectXBinding: { Register: 0, Space: 0 }, VulkanBinding: { Binding: 3 } }";
    assert_eq!([result(source, "", sets), result(source, "-spirv", sets)], [301, 301]);
}

#[test]
fn a_root_signature_decides_the_registers() {
    let source = r#"
        cbuffer Constants : register(b3) { uint scale; }
        StructuredBuffer<uint> Second : register(t8);
        RWStructuredBuffer<uint> Out : register(u5);
        [RootSignature("RootConstants(num32BitConstants = 1, b3), DescriptorTable(SRV(t8, offset = 1)), UAV(u5)")]
        [numthreads(1, 1, 1)] void main() { Out[0] = scale + Second[0]; }"#;
    let rest = "
RuntimeSettings:
  DirectX:
    RootParameters:
      - { Kind: Constant, Name: One }
      - { Kind: DescriptorTable }
      - { Kind: RootDescriptor, Resource: { Name: Result, Kind: RWStructuredBuffer } }
DescriptorSets:
  - Resources: [{ Name: Pair, Kind: StructuredBuffer }]";
    assert_eq!(result(source, "", rest), 301);
}

#[test]
fn heaps_push_constants_and_specializations_are_bound() {
    let source = "
        struct Pushed { uint first, second; };
        [[vk::push_constant]] Pushed pushed;
        [[vk::constant_id(4)]] const uint EXTRA = 0;
        [numthreads(1, 1, 1)] void main() {
            RWStructuredBuffer<uint> result = ResourceDescriptorHeap[7];
            result[0] = pushed.second + EXTRA;
        }";
    let rest = "
Shaders: [{ Stage: Compute, Entry: main, SpecializationConstants: [{ ConstantID: 4, Type: UInt32, Value: 50 }] }]
PushConstants: [{ Stage: Compute, Values: [{ Format: UInt32, Offset: 4, Data: [6] }] }]
DescriptorSets: [{ Resources: [{ Name: Result, Kind: RWStructuredBuffer, HeapIndex: 7 }] }]";
    assert_eq!(result(source, "-spirv", rest), 56);
}

#[test]
fn a_counter_comes_back() {
    let source = "AppendStructuredBuffer<uint> Result; [numthreads(1, 1, 1)] void main() { Result.Append(9); }";
    let run = run(source, "", &pipeline(BUFFERS));
    assert_eq!((run.buffer("Result").unwrap().counters(), run.buffer("One").unwrap().counters()), (&[1][..], &[][..]));
}

#[test]
fn a_missing_or_unsuitable_resource_is_reported_at_its_declaration() {
    let source = "\nRWBuffer<uint> Result : register(u2);\n[numthreads(1, 1, 1)] void main() { Result[0] = 1; }";
    let refusal = |flags, entry| {
        let sets = format!("{BUFFERS}DescriptorSets: [{{ Resources: [{{ Name: Result, {entry} }}] }}]");
        try_run(source, flags, &pipeline(&sets)).unwrap_err()
    };
    let elsewhere = "Kind: RWBuffer, DirectXBinding: { Register: 1 }";
    assert_eq!(
        refusal("", elsewhere),
        "a.hlsl:2:16: error: the shader uses 'Result', but the pipeline has no RWBuffer at u2, space0"
    );
    assert_contains(&refusal("-spirv", elsewhere), "at binding 2 of set 0");
    assert_contains(
        &refusal("", "Kind: RWStructuredBuffer, DirectXBinding: { Register: 2 }"),
        "'Result' is a RWBuffer, but",
    );
    assert_contains(&try_run(source, "", &Default::default()).unwrap_err(), "no RWBuffer of that name");
}
