// `precise` goes back through groupshared memory, a static in memory, a kept call and a struct that holds a resource.
//@ dxil 4: fmul float
//@ dxil 1: fmul fast float
//@ spirv 4: NoContraction
RWStructuredBuffer<float> Data;
groupshared float Tile[8];
static float Scaled[4];
struct Source { RWStructuredBuffer<float> buffer; float scale; };

[noinline] float square(float x) { return x * x; }

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Scaled[i & 3] = Data[i] * Data[8];
  Tile[i] = Scaled[i >> 1] * Data[9];
  GroupMemoryBarrierWithGroupSync();
  precise float exact = square(Tile[7 - i]);
  precise Source source = { Data, Data[10] * Data[11] };
  Data[i] = exact;
  source.buffer[i + 16] = source.scale;
  Data[i + 32] = Data[12] * Data[13];
}
