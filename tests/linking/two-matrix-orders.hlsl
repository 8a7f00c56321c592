// The order is no part of a function's mangled name.
//@ args: -T lib_6_3 | -T cs_6_3
//@ error: 'raise' has one type in
RWStructuredBuffer<float> Out;

#if PART == 0
void raise(inout row_major float2x2 given);
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
  float2x2 square = 1;
  raise(square);
  Out[0] = square._12;
}
#elif PART == 1
export void raise(inout column_major float2x2 given) { given._12 += 10; }
#endif
