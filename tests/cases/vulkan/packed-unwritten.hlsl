// As in DXC, a packed signature has no variable for an output that is never written, though it keeps its place.
//@ only: spirv
//@ args: -T vs_6_0 -pack-optimized
//@ spirv 0: UNWRITTEN
//@ spirv: OpDecorate %out_var_WRITTEN Location 1
struct Vertex { float4 unwritten : UNWRITTEN; float4 written : WRITTEN; };

Vertex main() {
  Vertex vertex;
  vertex.written = 1;
  return vertex;
}
