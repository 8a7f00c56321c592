// Whatever folds can set the count of an unrolled loop.
//@ in t0 int: 1 2 3 4
//@ out u1 int: 10 4 6 3 7
//@ dxil 0: alloca|llvm.loop
//@ spirv 0: OpLoopMerge
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int values[4];
  [unroll] for (int i = 0; i < 4; i++) values[i] = In[i];
  int sum = 0;
  [unroll] for (int j = 3; j >= 0; --j) sum += values[j];
  Out[0] = sum;

  int steps = 0;
  [unroll] for (float x = 1; x < 16; x *= 2) steps++;
  Out[1] = steps;

  int pairs = 0;
  [unroll] for (int a = 0; a < 4; a++)
    [unroll] for (int b = 0; b < a; b++) pairs += In[0];
  Out[2] = pairs;

  int early = 0;
  [unroll] for (int k = 0; k < 4 && In[k] < 3; k++) early += In[k];
  Out[3] = early;

  int odd = 0, n = 0;
  [unroll] do {
    if (In[n] == 3) continue;
    odd += In[n];
  } while (++n < 4);
  Out[4] = odd;
}
