// Exits that SPIR-V cannot take in one branch: out of two loops, out of a switch in a loop, and past a continue.
//@ only: spirv
//@ in t0 int: 3 4 7 100
//@ out u1 int: 103 -1 46 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

int find(int wanted) {
  [loop] for (int i = 0; i < In[0]; ++i) {
    [loop] for (int j = 0; j < In[1]; ++j) {
      if (i * In[1] + j == wanted)
        return i * 100 + j;
    }
  }
  return -1;
}

int mixed(int count) {
  int sum = 0;
  [loop] for (int i = 0;; ++i) {
    switch (i % 3) {
    case 0:
      if (i >= count)
        return sum;
      continue;
    case 1:
      sum += 10;
      break;
    }
    sum += i > 6 ? 0 : i / 2;
    if (i == 8)
      sum += 11;
  }
}

int test_at_the_end(int limit) {
  int n = 0;
  [loop] do {
    n += 3;
    if (n == 6)
      continue;
    Out[3] = n;
  } while (n < limit);
  return n;
}

[numthreads(1, 1, 1)]
void main() {
  Out[0] = find(In[2]);
  Out[1] = find(In[3]);
  Out[2] = mixed(In[2]);
  test_at_the_end(In[2]);
}
