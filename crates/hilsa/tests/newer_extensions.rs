//! The Vulkan extensions that are newer than the runner's `spirv-val`. These tests read hilsa's own listing.

use hilsa::{NoIncludes, Options};

fn listing(source: &str, flags: &str) -> String {
    let options = Options::parse(flags.split_whitespace().chain(["-spirv"])).unwrap();
    let output = hilsa::compile("shader.hlsl", &source.into(), &options, &mut NoIncludes).unwrap();
    assert!(output.included.is_empty());
    hilsa::disassemble(&output.object).unwrap()
}

#[test]
fn each_method_of_a_cooperative_matrix_becomes_its_instruction() {
    let flags = "-Tcs_6_6 -fspv-target-env=vulkan1.3 -enable-16bit-types";
    let listing = listing(include_str!("cooperative_matrices.hlsl"), flags);
    let lines = |op: &str, rest: &str| listing.lines().filter(|line| line.contains(op) && line.contains(rest)).count();
    for (op, rest, count) in [
        ("OpCapability", "CooperativeMatrixKHR", 1),
        ("OpMemoryModel", "Vulkan", 1),
        ("OpCooperativeMatrixLoadKHR", "None", 2),
        ("OpCooperativeMatrixLoadKHR", "MakePointerVisible|NonPrivatePointer %uint_2", 1),
        ("OpCooperativeMatrixLoadKHR", "MakePointerVisible|NonPrivatePointer %uint_5", 1),
        ("OpCooperativeMatrixStoreKHR", "MakePointerAvailable|NonPrivatePointer", 2),
        ("OpCooperativeMatrixStoreKHR", "Nontemporal", 1),
        ("OpCooperativeMatrixMulAddKHR", "None", 1),
        ("OpCooperativeMatrixMulAddKHR", "MatrixResultSignedComponentsKHR|SaturatingAccumulationKHR", 1),
        ("OpFNegate", "", 1),
        ("OpMatrixTimesScalar", "", 1),
        ("OpSDiv", "", 1),
        ("OpConvertFToS", "", 2),
        // An unsigned component widens to a signed one in two steps.
        ("OpUConvert", "", 1),
        ("OpBitcast", "", 1),
    ] {
        assert_eq!(lines(op, rest), count, "{op} {rest}\n{listing}");
    }
    let length = listing.lines().find(|line| line.contains("OpCooperativeMatrixLengthKHR")).unwrap();
    let operand = length.split_whitespace().last().unwrap();
    assert_eq!(lines(&format!("{operand} = OpTypeCooperativeMatrixKHR"), ""), 1);
}

#[test]
fn helper_lanes_join_waves_where_the_extensions_are_allowed() {
    let source = "[WaveOpsIncludeHelperLanes] float main(float x : X) : SV_Target { return WaveActiveSum(x); }";
    for (extensions, count) in [("", 1), ("-fspv-extension=KHR", 1), ("-fspv-extension=SPV_KHR_quad_control", 0)] {
        let listing = listing(source, &format!("-Tps_6_7 -fspv-target-env=vulkan1.1 {extensions}"));
        for word in ["QuadControlKHR", "SPV_KHR_quad_control", "RequireFullQuadsKHR", "MaximallyReconvergesKHR"] {
            assert_eq!(listing.matches(word).count(), count, "{word} with {extensions}");
        }
    }
}

#[test]
fn hit_objects_that_meet_share_a_variable() {
    for level in ["-Od", "-O3"] {
        let listing =
            listing(include_str!("hit_objects.hlsl"), &format!("-Tlib_6_9 -fspv-target-env=vulkan1.2 {level}"));
        let objects = |op: &str| -> Vec<_> {
            listing.lines().filter_map(|line| line.split_once(op)?.1.split_whitespace().next()).collect()
        };
        let [hit] = objects("OpHitObjectTraceRayEXT")[..] else { panic!("one ray is traced in\n{listing}") };
        for op in ["RecordMissEXT", "SetShaderBindingTableRecordIndexEXT", "ExecuteShaderEXT", "GetAttributesEXT"] {
            assert_eq!(objects(op), [hit], "{op} in\n{listing}");
        }
        // It starts empty, and a hint on its own comes with another that is.
        let reordered = objects("OpReorderThreadWithHitObjectEXT");
        assert!(reordered.len() == 2 && reordered[0] == hit && reordered[1] != hit, "{listing}");
        assert_eq!(objects("OpHitObjectRecordEmptyEXT"), reordered);
        assert!(listing.contains("SPV_EXT_shader_invocation_reorder"));
    }
}
