//@ in t0 float: -7.5 2 12 0
//@ out u1 ~float: -1.5 2 -0.5 -7   0.75 4 0 0   -30 56.25 1.07918 114.592   1 2 144 1   1 0 0 1   1 4 12 0
StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float4> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  float4 v = In[0];
  float whole, fraction = modf(v.x, whole);
  Out[0] = float4(fmod(v.x, v.y), fmod(v.y, v.x), fraction, whole);
  float2 exponents, mantissas = frexp(v.zw, exponents);
  Out[1] = float4(mantissas.x, exponents.x, mantissas.y, exponents.y);
  Out[2] = float4(ldexp(v.x, v.y), pow(v.x, 2), log10(v.z), degrees(v.y));
  Out[3] = lit(v.y, v.z, v.y);
  Out[4] = lit(v.x, v.z, v.y);
  Out[5] = dst(v, v);
}
