// Only the arrays that are indexed at run time stay in memory, and copies of unchanging ones are not made.
//@ in t0 int: 1 2
//@ out u1 int: 20 7 8 5 0 6 2
//@ dxil 2: alloca
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

struct Item { int key; int unused; };
struct Bag { int count; Item items[3]; };
static int counts[4] = { 0, 5, 0, 0 };

int pick(int values[3], int index) { return values[index]; }

[numthreads(1, 1, 1)]
void main() {
  int table[3];
  table[0] = 10;
  table[1] = 20;
  table[2] = 30;
  Out[0] = table[In[0]];

  Bag bag;
  bag.count = 3;
  for (int i = 0; i < bag.count; i++) bag.items[i].key = In[0] + 5 + i;
  Out[1] = bag.items[In[0]].key;

  int mine[3] = { In[0], In[1], In[1] * 4 };
  Out[2] = pick(mine, In[1]);

  counts[In[1]] = 6;
  Out[3] = counts[In[0]];
  Out[4] = counts[In[0] - 1];
  Out[5] = counts[In[0] + 1];
  Out[6] = pick(mine, In[0]);
}
