struct Pair { int a, b; };
RWStructuredBuffer<float4> Out;
Texture2D Texture;
TextureCube Cube;
SamplerComparisonState Comparer;
ByteAddressBuffer Bytes;

[numthreads(1, 1, 1)]
void main() {
  Pair pair = (Pair)0;
  float2x2 matrix2 = 0;
  const float fixed = 0;
  WaveActiveCountBits(); //@ error: expects 1 argument, but found 0
  lerp(1, 2, 3, 4); //@ error: expects 3 arguments, but found 4
  WaveActiveCountBits(pair); //@ error: expects 'bool' for 'condition', but found 'Pair'
  sqrt(pair); //@ error: expects a scalar, vector or matrix
  cross(Out[0].xy, Out[0].xyz); //@ error: expects a vector of 3
  max(Out[0], matrix2); //@ error: expects a scalar or vector for 'y', but found 'float2x2'
  asfloat(1.0L); //@ error: expects float, int or uint
  WaveActiveBitOr(pair.a); //@ error: expects uint or uint64_t
  modf(1.5, fixed); //@ error: a variable that can be written
  asint16(1); //@ error: -enable-16bit-types
  sin<float>(1); //@ error: takes no template arguments
  Texture.Sample(Comparer, 0); //@ error: SamplerState
  Texture.Lod(0); //@ error: has no method 'Lod'
  Texture.SampleLeve(Comparer, 0, 0); //@ error: did you mean 'SampleLevel'
  Cube.Load(0); //@ error: has no method 'Load'
  Bytes.Load<Texture2D>(0); //@ error: holds only numbers
}
