// On Direct3D, a count ends a loop with a plain test whatever that test says. Any other loop runs as it is written.
//@ only: dxil
//@ in t0 int: 2 9
//@ out u1 int: 2 3 3 3 4  9 9 9 9 0 9 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int few = In[0], many = In[1], turns[12] = (int[12])0;
  [unroll(3)] for (int i = 0; i < few; i++) turns[0]++;
  [unroll(3)] for (int i = 0; i < many; i++) turns[1]++;
  [unroll(3)] do turns[2]++; while (turns[2] < many);
  [unroll(3)] while (true) { if (turns[4]++ == many) break; turns[3]++; }

  [unroll(3)] for (int i = 0; i < In[1]; i++) turns[5]++;
  [unroll(3)] for (int i = 0; i < many && i < In[1] + few; i++) turns[6]++;
  [unroll(3)] for (;;) { turns[7]++; if (turns[7] == many) break; }
  [unroll(3)] while (turns[8] < many) { if (++turns[8] == 77) { turns[9] = 1; break; } }
  [unroll(3)] while (turns[10] < many) { if (turns[10]++ == few) continue; few += 0; }
  [unroll] for (int i = 0; i < In[1]; i++) turns[11]++;
  [unroll] for (int i = 0; i < 12; i++) Out[i] = turns[i];
}
