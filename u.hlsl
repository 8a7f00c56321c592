StructuredBuffer<uint> In; ByteAddressBuffer Raw; Buffer<uint> Tb; RWStructuredBuffer<uint> Out; uint n,m; uint4 cv[4]; groupshared uint gs; uint f(uint x){return x+m;}
#define B InterlockedAdd(Out[i],s)
[numthreads(8,1,1)] void main(){ uint s=m; gs=n; GroupMemoryBarrierWithGroupSync(); uint i=0; {[unroll(3)] do { B; if (++i==n) break; } while (true);} Out[9]=s;}