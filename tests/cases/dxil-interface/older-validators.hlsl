// Each validator has its own layouts of parts and its own rules for flags, which the latest applies when asked to.
//@ only: dxil
//@ args: -T ps_6_1 -E pixel -validator-version 1.4
//@ args: -T ps_6_1 -E pixel -validator-version 1.5
//@ args: -T ps_6_6 -E pixel -validator-version 1.6
//@ args: -T ps_6_7 -E pixel -validator-version 1.7
//@ args: -T ms_6_6 -E mesh -validator-version 1.6
//@ args: -T lib_6_3 -validator-version 1.4
//@ args: -T lib_6_5 -validator-version 1.5
//@ args: -T lib_6_6 -validator-version 1.6 -enable-16bit-types
//@ args: -T lib_6_7 -validator-version 1.7
//@ dxil: = !\{i32 1, i32 [4-7]\}
//@ dxil 0: = !\{i32 1, i32 8\}

Texture2D picture : register(t0);
SamplerState smooth : register(s0);
RWBuffer<uint> counts[9] : register(u1);
groupshared uint total;

RaytracingPipelineConfig1 pipeline = { 1, RAYTRACING_PIPELINE_FLAG_NONE };

struct Varyings {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
  float3 unread : TEXCOORD1;
  float clipA : SV_ClipDistance0;
  float clipB : SV_ClipDistance1;
};

[shader("pixel")]
float2 pixel(Varyings input, bool flag : FLAG, float3 weights : SV_Barycentrics) : SV_Target {
  counts[2][0] = QuadReadAcrossX(flag);
  return picture.Sample(smooth, input.uv, 0, weights.x).xy;
}

[noinline] export float widest(half x) { return WaveActiveMax(x * x); }

[shader("compute")] [numthreads(4, 1, 1)]
void compute(uint thread : SV_GroupIndex) {
  total = widest(thread);
  GroupMemoryBarrierWithGroupSync();
  counts[0][thread] = total;
}

export float quads(float x) { return QuadReadAcrossY(x); }

struct Corner { float4 position : SV_Position; };

[numthreads(4, 1, 1)] [outputtopology("triangle")]
void mesh(uint thread : SV_GroupIndex, out vertices Corner corners[4], out indices uint3 faces[4]) {
  SetMeshOutputCounts(4, 4);
  counts[1][thread] = 1;
  corners[thread].position = thread;
  faces[thread] = uint3(0, 1, 2);
}
