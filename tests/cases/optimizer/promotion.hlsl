// Variables become values through every kind of region, lane and row.
//@ in t0 int: 1 2 5
//@ out u1 int: 7 10 1 9 3 40 3 12 21
//@ dxil 0: alloca
//@ spirv 0: OpVariable .* Function
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

struct Pair { int first; int3 rest[2]; };
static int calls = 10;

void bump(inout Pair pair) {
  pair.rest[1].y += pair.first;
  calls++;
}

[numthreads(1, 1, 1)]
void main() {
  int x = 3;
  if (In[0] == 1) x = 7;
  Out[0] = x;

  int sum = 0;
  for (int i = 0; i < In[2]; i++) sum += i;
  Out[1] = sum;

  int3 v = int3(1, 2, 3);
  v[In[0]] = 9;
  Out[2] = v.x;
  Out[3] = v.y;
  Out[4] = v[In[1]];

  int2x2 m = int2x2(1, 2, 3, 4);
  m[In[0]][In[0]] *= 10;
  Out[5] = m._22;
  Out[6] = m[In[0]].x;

  Pair pair = (Pair)1;
  pair.first = 10;
  for (int j = 0; j < In[1]; j++) bump(pair);
  Out[7] = calls;
  Out[8] = pair.rest[1].y;
}
