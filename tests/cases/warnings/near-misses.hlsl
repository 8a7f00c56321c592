// Code that resembles what draws a warning, and about which DXC is silent.
//@ args: -T cs_6_0 -WX
RWStructuredBuffer<uint> Out : register(u0);

template<typename T> T most(T x) { return sizeof(T) == 8 ? 0x100000000 : x; }
template<typename T> void maybe(out T x) { if (Out[0]) x = 1; }
template<typename T> struct Source { void maybe(out uint x) { if (Out[0]) x = 1; } };
void unnamed(out uint) {}

[numthreads(1, 1, 1)]
void main(uint n : SV_GroupIndex) {
  uint packed, spare;
  for (uint i = 0; i < 4; i++) packed = (packed << 8) | (Out[i] & 255);
  Source<int> source;
  maybe(spare);
  source.maybe(spare);
  unnamed(spare);
  uint2 unread = { -1.0, 2.0 };
  Out[0] = packed + most(n);
}
