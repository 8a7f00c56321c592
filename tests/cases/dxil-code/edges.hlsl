// Arms that only leave have no blocks, and their values still reach the right phis.
//@ in t0 int: 0 1 2 3 4 5
//@ out u1 int: 10 20 20 3 -1 40
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

int classify(int x) {
  switch (x) {
    case 0: return 10;
    case 1:
    case 2: return 20;
    case 3: break;
    default:
      [branch] if (x == 4) return -1;
      else return 40;
  }
  return x;
}

[numthreads(6, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Out[lane] = classify(In[lane]);
}
