// On DXIL, a switch whose cases lead to several places is a chain of comparisons. The translator aborts on a `switch`.
//@ in t0 uint: 3 2 4 1 2
//@ out u1 uint: 0 7 7 0 0 3
//@ dxil 0: switch i32
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint i = 0;
  [loop] for (; i < 5; i++) {
    switch (In[i]) {
      case 3: continue;
      case 2: case 4: Out[i] = 7; continue;
    }
    break;
  }
  Out[5] = i;
}
