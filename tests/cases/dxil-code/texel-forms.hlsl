// Texels that no format holds, a tbuffer, a status, and a bias beyond the hardware's range.
//@ args: -T ps_6_2 -enable-16bit-types
//@ only: dxil
//@ dxil: sampleBias.*float -1.600000e\+01
//@ dxil 2: call .*checkAccessFullyMapped
tbuffer Table { half3 halves; double wide; bool flag; float4x4 matrices[2]; };
Buffer<double> Doubles;
RWBuffer<bool> Flags;
StructuredBuffer<float4> Vectors;
Texture2D Image;
SamplerState Linear;

float4 main(nointerpolation uint index : INDEX) : SV_Target {
  uint first, second;
  float4 sum = (float)Doubles.Load(index, first) + Vectors.Load(index, second);
  Flags[index] = CheckAccessFullyMapped(first) && CheckAccessFullyMapped(second);
  return sum + halves.y + (float)wide + flag + matrices[index][index] + Image.SampleBias(Linear, 0.5, -20);
}
