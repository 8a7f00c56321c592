//@ in t3 uint: 21
//@ out u0 uint: 42 7
static const uint Skip = 2;
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1[Skip]);

uint doubled(struct Item item);
typedef struct Other Other;
struct Item { uint value; };
struct Other { uint value; };
uint doubled(Item item) { return 2 * item.value; }

groupshared uint none[0];
uint neverCalled(uint index) { return none[index]; }

technique10 Old <string author = "x";> { pass First {} }

[numthreads(1, 1, 1)]
void main() {
  Item item = {In[0]};
  Other other = {7};
  Out[0] = doubled(item);
  Out[1] = other.value;
}
