// The object before a static member is evaluated, and a static local gets its value when control first passes it.
//@ in t1 uint: 0 7
//@ out u0 uint: 5 1 7 7
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Item {
  uint value;
  static uint five() { return 5; }
};

uint firstSeen() {
  static uint seen = Out[2];
  return seen;
}

[numthreads(1, 1, 1)]
void main() {
  Item items[2] = {1, 2};
  uint i = In[0];
  Out[0] = items[i++].five();
  Out[1] = i;
  Out[2] = In[1];
  firstSeen();
  Out[2] = 0;
  Out[3] = firstSeen();
  Out[2] = firstSeen();
}
