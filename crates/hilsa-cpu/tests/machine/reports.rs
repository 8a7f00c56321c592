//! Where the line between a fault and a right shader lies. Each row is the body of a shader of two groups of 16 threads.

use hilsa_cpu::Options;

const DECLARATIONS: &str = "
RWStructuredBuffer<uint> Out; globallycoherent RWStructuredBuffer<uint> Coherent; RWStructuredBuffer<uint16_t> Narrow;
groupshared uint g[16]; groupshared uint4 vectors[16];
struct Bits { uint a : 4; uint : 4; uint b : 4; }; RWStructuredBuffer<Bits> Packed;
void sometimes(bool does, out uint x) { if (does) x = 1; }
#define SYNC GroupMemoryBarrierWithGroupSync();";

fn check(rows: &[(&str, &str)]) {
    for &(body, expected) in rows {
        let source = format!(
            "{DECLARATIONS}
             [numthreads(16, 1, 1)] void main(uint t : SV_DispatchThreadID, uint i : SV_GroupIndex) {{ {body} }}"
        );
        let options = Options { size: [2, 1, 1], wave_size: 8, traps_nan: true, step_limit: 100, ..Options::default() };
        let fault = crate::run(&source, 64, &options).0.fault;
        let found = fault.as_ref().map_or("", |fault| fault.error.message());
        assert!(found.contains(expected) && found.is_empty() == expected.is_empty(), "{body}\n{fault:#?}");
    }
}

#[test]
fn undefined_values_are_followed_by_lane_and_by_bit() {
    check(&[
        ("uint x; if (i < 15) x = 1; Out[t] = x;", "is stored"),
        ("uint x; if (i < 15) x = 1; if (i < 15) Out[t] = x;", ""),
        ("uint x; Out[t] = x + 1;", "is stored"),
        ("uint x; Out[t] = x * Out[t] + (x & 0) + select(i < 16, 1, x);", ""),
        ("float x; Out[t] = x * 0;", ""),
        ("float x; Out[t] = x * float(Out[t]);", "is stored"),
        ("uint x; x = x & ~0xff | i; Out[t] = x << 24;", ""),
        ("uint x; x = x & ~0xff | i; Out[t] = x << 23;", "is stored"),
        ("Bits s; s.a = i; Out[t] = s.a; s.b = 2; Packed[t] = s;", ""),
        ("Bits s; s.a = i; Packed[t] = s;", "is stored"),
        ("float x; uint both = f32tof16(x) << 16 | f32tof16(i); Out[t] = f16tof32(both);", ""),
        ("float x; uint both = f32tof16(x) | f32tof16(i) << 16; Out[t] = f16tof32(both >> 16);", ""),
        ("float x; uint both = f32tof16(x) | f32tof16(i) << 16; Out[t] = f16tof32(both);", "is stored"),
        ("float4 v; v.xy = i; Out[t] = (v * 2).y;", ""),
        ("uint x = 1; sometimes(i > 0, x); Out[t] = x;", "is stored"),
        ("uint a[4]; a[i % 4] = 1; Out[t] = a[i % 4];", ""),
        ("uint a[4]; a[i % 4] = 1; if (a[0]) Out[t] = 1;", "condition"),
        ("for (uint n = 0; n < 2; n++) { uint x; if (n == 0) x = 1; Out[x] = 1; }", "address"),
        ("if (i) g[i] = 1; SYNC Out[t] = g[15 - i];", "is stored"),
        ("uint old; InterlockedAdd(g[0], 1, old); Out[t] = old;", "is stored"),
    ]);
}

#[test]
fn races() {
    check(&[
        ("g[i] = i; Out[t] = g[i ^ 1];", "data race on 'g'"),
        ("g[i] = i; SYNC uint x = g[i ^ 1]; g[i] = x;", "data race on 'g'"),
        ("g[i] = i; SYNC uint x = g[i ^ 1]; SYNC g[i] = x;", ""),
        ("g[0] = 5; Out[t] = g[0]; Out[40] = 7;", ""),
        ("g[0] = 0; SYNC if (i < 4) g[0] = 5; Out[t] = g[0];", "data race"),
        ("Out[0] = t;", "data race on 'Out'"),
        ("if (i == 0) Out[0] = t + 1;", "data race on 'Out'"),
        ("Narrow[t] = t + 1;", ""),
        ("vectors[i] = 0; SYNC vectors[i].z = 1; Out[t] = dot(vectors[i ^ 1].xy, 1);", ""),
        ("Out[t] = 1; SYNC Out[t + 32] = Out[t ^ 1];", "data race"),
        ("Out[t] = 1; DeviceMemoryBarrier(); SYNC Out[t + 32] = Out[t ^ 1];", ""),
        ("uint x = Out[t ^ 1]; SYNC Out[t] = x + 1;", ""),
        ("g[i] = i; GroupMemoryBarrier(); Out[t] = g[i ^ 1];", "data race"),
        ("g[i] = WaveGetLaneIndex(); GroupMemoryBarrier(); Out[t] = g[i ^ 1];", ""),
        ("g[i] = WaveGetLaneIndex(); GroupMemoryBarrier(); Out[t] = g[i ^ 8];", "data race"),
        ("if (i == 0) g[0] = 0; InterlockedAdd(g[0], 1);", "data race"),
        ("g[0] = 0; SYNC InterlockedAdd(g[0], 1); Out[t] = g[0];", "data race"),
        ("g[0] = 0; SYNC InterlockedMax(g[0], i); Out[t] = g[0];", "data race"),
        ("g[0] = 0; SYNC uint old; InterlockedMax(g[0], i, old); Out[t] = g[0] >= old;", ""),
        ("if (t > Out[0]) InterlockedMax(Out[0], t);", ""),
        (
            "uint old = Out[0], was; do { was = old; InterlockedCompareExchange(Out[0], was, was + 1, old); } while (old != was);",
            "",
        ),
        (
            "Coherent[t] = 1; DeviceMemoryBarrier(); uint n; InterlockedAdd(Out[0], 1, n); if (n == 31) Out[1] = Coherent[0] + Coherent[16];",
            "",
        ),
        ("Coherent[t] = 1; if (t == 31) Out[1] = Coherent[0];", "data race"),
        ("InterlockedAdd(Out[0], 1); if (i == 0) Coherent[0] += 1;", "data race"),
        ("g[0] = 0; SYNC InterlockedAdd(g[0], 1); if (i == 15) Out[t] = g[0];", "data race"),
        ("g[0] = 0; SYNC InterlockedAdd(g[0], 1); SYNC if (i == 15) Out[t] = g[0];", ""),
        ("uint n; InterlockedAdd(Out[0], 1, n); if (n == 31) Out[0] = 0;", ""),
        ("if (i == 0) InterlockedAdd(Out[0], 1, g[0]); SYNC if (g[0] == 1 && i == 5) Out[0] = 0;", ""),
        ("g[i] = i; SYNC g[i ^ 1] = WavePrefixSum(g[i]) + 20;", ""),
        ("g[i] = i; SYNC g[i ^ 8] = WavePrefixSum(g[i]) + 20;", "data race"),
        ("g[i] = i; SYNC g[i] += WaveReadLaneAt(g[i ^ 1], 2);", ""),
        ("g[i] = i; uint sum = WaveActiveSum(i); Out[t] = sum + g[i ^ 1];", "data race"),
    ]);
}

#[test]
fn the_other_faults() {
    check(&[
        ("uint a[4] = {1, 2, 3, 4}; Out[t] = a[int(i) - 1];", "index -1 is out of bounds"),
        ("float2x2 m = i; Out[t] = m[i].x;", "index 2 is out of bounds"),
        ("Out[t + 100] = Out[t + 1000];", ""),
        ("if (t == 17) return; SYNC", "only 15 of the group's 16 threads"),
        ("if (t < 16) SYNC", ""),
        ("uint x = WaveReadLaneAt(i, WaveGetLaneIndex() - 1); if (!WaveIsFirstLane()) Out[t] = x;", ""),
        ("if (i % 8 != 3) Out[t] = WaveReadLaneAt(i, 3);", "reads lane 3"),
        ("if (i != 2) Out[t] = ddx(float(i));", "derivative"),
        ("if (i >= 4) Out[t] = ddx(float(i));", ""),
        ("for (uint n = 0; n != 7; n += 2) Out[t] = n;", "after 100 steps"),
        ("Out[t] = pow(float(i), 2.2);", ""),
        ("Out[t] = normalize(float2(i, 0)).x;", "makes (NaN, NaN) from (0.0, 0.0)"),
        ("float zero = 0; Out[t] = 1 / zero;", "makes inf from 1.0 and 0.0"),
        ("float zero = 0; Out[t] = smoothstep(zero, zero, 1) + min(asfloat(0x7f800000), i);", ""),
        ("assert(i < 15);", "with 15 and 15"),
    ]);
}

#[test]
fn a_loop_keeps_what_it_assigns_to_a_variable_that_is_used_again() {
    let source = "RWStructuredBuffer<uint> Out;
        [numthreads(1, 1, 1)] void main() {
          uint n, last = 0;
          for (n = 0; n < 3; n++) { Out[0] += last; last = 5; }
          last = 1;
          for (n = 0; n < 2; n++) Out[1] += last;
        }";
    let (outcome, buffers) = crate::run(source, 2, &Options { step_limit: 100, ..Options::default() });
    assert_eq!((outcome.fault, &buffers[0][..]), (None, &[10, 2][..]));
}

#[test]
fn without_checks_an_undefined_value_is_zero_and_an_index_is_clamped() {
    let source = "RWStructuredBuffer<uint> Out;
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
          uint x, a[2] = {10, 20};
          if (i == 3) return;
          GroupMemoryBarrierWithGroupSync();
          Out[i] = x + a[i] + WaveReadLaneAt(i, 3);
        }";
    let (outcome, buffers) = crate::run(source, 4, &Options { checks: false, ..Options::default() });
    assert_eq!((outcome.fault, &buffers[0][..]), (None, &[10, 20, 20, 0][..]));
}
