//@ bind t0 texture 2
//@ bind s1
//@ in t0 float: 1 10 0 0  2 20 0 0  3 30 0 0  4 40 0 0
//@ out u2 float: 2 3 4 4   3 4 2 1   30 40 20 10   2 2 1 2
Texture2D<float4> Texture : register(t0);
SamplerState Nearest : register(s1);
RWStructuredBuffer<float4> Out : register(u2);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = float4(Texture[uint2(1, 0)].x, Texture.mips[0][uint2(0, 1)].x, Texture.Load(0, int2(1, 1)).x,
                  Texture.SampleLevel(Nearest, 0.75, 0).x);
  Out[1] = Texture.Gather(Nearest, 0.5);
  Out[2] = Texture.GatherGreen(Nearest, 0.5, 0, 0, 0, 0);
  float width, height, levels;
  uint count, rows;
  Texture.GetDimensions(0, width, height, levels);
  Texture.GetDimensions(count, rows);
  Out[3] = float4(width, height, levels, rows);
}
