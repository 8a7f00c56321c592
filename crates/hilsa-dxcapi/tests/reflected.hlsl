// A resource of each kind that reflection treats in its own way, used by a shader of each shape.
struct Inner { float3 position; row_major float2x3 frames[2]; double weight; };
struct Outer : Inner { uint low : 3; uint high : 5; bool flag; min16float2 small[3]; };

template <typename T> struct Box { T held; };
typedef struct { float3x1 column; row_major float1x2 row; } Thin;

cbuffer Shapes { Box<Box<uint2> > Boxed; Thin Matrices; namespace space { float Named; } }
struct Derived : Box<int> { float own; };
cbuffer Lists { float Before[2]; float Indexed[3]; float After[2]; Derived Child; }
StructuredBuffer<float1> Ones;
cbuffer Scene : register(b1, space2) { Outer Outers[2]; float3x2 Unused; half Gain; int1 Single; }
tbuffer Table { float4 Entry; float4x4 Transform; }
ConstantBuffer<Inner> Objects[2];
StructuredBuffer<Outer> Records;
RWStructuredBuffer<float3> Points[3];
AppendStructuredBuffer<int2x2> Log;
ByteAddressBuffer Bytes;
Texture2D<unorm float2> Colors[] : register(t0, space1);
Texture2DMS<int3, 4> Samples;
TextureCube<float> Shadow;
SamplerComparisonState Comparer;

float use(uint i) {
  Points[1][i] = Records[i].position;
  Log.Append(Bytes.Load(i));
  return Gain + Entry.x + Objects[1].position.x + Colors[i][uint2(0, 0)].x + Samples.Load(0, 1).x +
         Shadow.SampleCmpLevelZero(Comparer, 1, 0.5) + Outers[i].high + Boxed.held.held.y + Ones[i] + Indexed[i];
}

struct Vertex { float4 position : SV_Position; float2 uv[2] : UV; uint layer : LAYER; min16float fog : FOG; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

[shader("pixel")] [earlydepthstencil]
float4 pixel(Vertex vertex, uint front : SV_IsFrontFace, out uint coverage : SV_Coverage) : SV_Target1 {
  coverage = front;
  return use(vertex.layer) + vertex.uv[1].y;
}

groupshared uint Total;

[shader("compute")] [numthreads(4, 2, 3)]
void compute(uint i : SV_GroupIndex) {
  InterlockedAdd(Total, i);
  Points[0][i] = WaveActiveSum(Gain) + Total;
}

[shader("geometry")] [maxvertexcount(5)] [instance(2)]
void geometry(line Vertex vertices[2], inout PointStream<Vertex> stream) { stream.Append(vertices[1]); }

Factors factors() { return (Factors)Gain; }

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Vertex hull(InputPatch<Vertex, 4> patch) { return patch[1]; }

[shader("domain")] [domain("tri")]
float4 domain(OutputPatch<Vertex, 3> patch, Factors given) : SV_Position { return patch[0].position * given.inside; }
