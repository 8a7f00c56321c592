StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);
Buffer<int> Several[4];

[numthreads(1, 1, 1)]
void main() {
  [unroll] for (int i = 0; i < 5; i++) Out[i] = Several[i][0]; //@ error: past the end
}
