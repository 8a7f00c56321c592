// Fall-through, a default in the middle, and a variable that a later case shares.
//@ in t0 int: 0 1 2 3 4 5 9
//@ out u1 int: 111 110 100 7 8 -1 1007
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  for (int i = 0; i < 7; ++i) {
    int sum = 0;
    Out[i] = -1;
    switch (In[i]) {
      case 0: sum += 1;
      case 1: sum += 10;
      case 2: sum += 100; break;
      default: sum += 1000;
      case 3:
        int shared_later;
        sum += 7;
        break;
      case 4:
        shared_later = 8;
        sum = shared_later;
        break;
      case 5: continue;
    }
    Out[i] = sum;
  }
}
