// One instruction cannot list 65,536 constants.
//@ only: spirv
//@ spirv: OpTypeArray %_arr_uint_uint_4096 %uint_16
#define TIMES_8(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define TIMES_64(...) TIMES_8(TIMES_8(__VA_ARGS__))
static const uint Table[65536] = {TIMES_64(TIMES_64(1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4))};
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Table[In[0]];
  Out[1] = Table[In[1]];
}
