//@ only: dxil
//@ args: -T ps_6_0
//@ dxil: float3 direction; +; Offset: +16
//@ dxil: row_major float2x3 turn; +; Offset: +32
//@ dxil: bool flags\[2\]; +; Offset: +64
//@ dxil: Scene; +; Offset: +0 Size: +84
//@ dxil: row_major float2x3 turn; +; Offset: +12
//@ dxil: \$Element; +; Offset: +0 Size: +36
struct Light { float3 direction; row_major float2x3 turn; };
cbuffer Scene { float time; Light sun; bool flags[2]; }
StructuredBuffer<Light> lights;

float3 main() : SV_Target { return time * lights[0].direction; }
