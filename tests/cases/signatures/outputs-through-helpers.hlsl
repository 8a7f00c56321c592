// Streams and a mesh's arrays are written in place by the functions that they are passed to.
//@ args: -T gs_6_0 -E geometry
//@ args: -T ms_6_5 -E mesh -fspv-target-env=vulkan1.3
struct Vertex { float4 position : SV_Position; float2 uv : UV; };

void emit(Vertex vertex, inout TriangleStream<Vertex> stream) { stream.Append(vertex); }

[maxvertexcount(3)]
void geometry(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
  for (int i = 0; i < 3; ++i)
    emit(corners[i], stream);
  stream.RestartStrip();
}

void place(out Vertex vertex, float x) {
  vertex.position = x;
  vertex.uv.yx = float2(x, 1);
}

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint index : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  place(corners[index], index);
  triangles[0] = uint3(0, 1, 2);
}
