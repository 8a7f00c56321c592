// The names that SPIRV-Reflect and SPIRV-Cross give applications are DXC's, and so is the order of the interface.
//@ only: spirv
//@ args: -T vs_6_0 -fspv-reflect
//@ spirv: OpEntryPoint Vertex %main "main" %in_var_POSITION %in_var_TEXCOORD0 %in_var_color1 %out_var_LAYER0
//@ spirv: OpName \S+ "in\.var\.TEXCOORD0"
//@ spirv: UserSemantic "TEXCOORD0"
//@ spirv: OpName \S+ "\$Globals"
//@ spirv: OpName \S+ "type\.\$Globals"
//@ spirv: OpMemberName %type__Globals 0 "gain"
//@ spirv: OpName \S+ "Scene"
//@ spirv: OpName \S+ "type\.Scene"
//@ spirv: OpName \S+ "type\.ConstantBuffer\.Light"
//@ spirv: OpName \S+ "type\.PushConstant\.Draw"
//@ spirv: OpName \S+ "type\.StructuredBuffer\.Box"
//@ spirv: OpName \S+ "Box"
//@ spirv: OpName \S+ "type\.AppendStructuredBuffer\.v4float"
//@ spirv: OpName \S+ "counter\.var\.log"
//@ spirv: CounterBuffer %counter_var_log
namespace world { struct Light { float power; }; }
template <typename T> struct Box { T held; };
typedef struct { int layer; } Draw;

float gain;
cbuffer Scene { float time; }
ConstantBuffer<world::Light> sun;
StructuredBuffer<Box<world::Light> > lamps;
AppendStructuredBuffer<float4> log;
[[vk::push_constant]] Draw draw;

// Only a pixel shader interpolates, so an integer that leaves a vertex shader may say how.
float4 main(float4 position : POSITION, float2 uv : TEXCOORD0, float4 color : color1, out noperspective int layer : LAYER0)
    : SV_Position {
  log.Append(color);
  layer = draw.layer;
  return uv.x * position * gain * time * sun.power * lamps[0].held.power;
}
