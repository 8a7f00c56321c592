// Returns, `continue` and chains of `else if` keep their meaning as they become plain arms.
//@ in t0 int: 1 2 3 4
//@ out u1 int: 10 20 31 40 2 -1 8 5 6
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

int classify(int x) {
  if (x == 1) return 10;
  if (x < 4) {
    if (x == 2) return 20;
    x = 31;
  } else {
    return 40;
  }
  return x;
}

int find(int wanted) {
  for (int i = 0; i < In[3]; i++)
    if (In[i] == wanted) return i;
  return -1;
}

int named(int x) {
  switch (x) {
    case 1: return 5;
    case 2: break;
    default: return 7;
  }
  return 6;
}

[numthreads(1, 1, 1)]
void main() {
  for (int i = 0; i < In[3]; i++) Out[i] = classify(In[i]);
  Out[4] = find(3);
  Out[5] = find(9);
  int sum = 0;
  for (int j = 0; j < In[3]; j++) {
    if (In[j] == 2) continue;
    if (In[j] == 9) break;
    sum += In[j];
  }
  Out[6] = sum;
  Out[7] = named(In[0]);
  Out[8] = named(In[1]);
}
