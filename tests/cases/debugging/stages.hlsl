// The variables that a stage keeps in its inputs or in a payload show what has been read or written of them.
//@ args: -T lib_6_3 -Od -Zi -Qembed_debug -fspv-debug=vulkan -fspv-target-env=vulkan1.2
//@ dxil: declare\(metadata float\* .*var:"corners" !DIExpression\(DW_OP_bit_piece, 288, 32\) func:"expand"
//@ dxil: declare\(metadata float\* .*var:"hit" !DIExpression\(DW_OP_bit_piece, 32, 32\) func:"miss"
//@ dxil: declare\(metadata %struct.Hit\* .*var:"fresh" !DIExpression\(\) func:"generate"
//@ spirv: OpString "corners"
//@ spirv: OpString "hit"
//@ spirv: DebugDeclare
RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float> Out;

struct Vertex { float4 place : SV_Position; float size : SIZE; };
struct Hit { uint count; float distance; };

[shader("geometry")]
[maxvertexcount(1)]
void expand(line Vertex corners[2], inout PointStream<Vertex> points) {
  Vertex middle = corners[0];
  middle.size += corners[1].size;
  points.Append(middle);
}

[shader("miss")]
void miss(inout Hit hit) { hit.distance = RayTCurrent(); }

[shader("raygeneration")]
void generate() {
  Hit fresh = { 1, 2 };
  RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 9 };
  TraceRay(Scene, 0, 255, 0, 0, 0, ray, fresh);
  Out[0] = fresh.distance;
}
