// A column-major matrix of integers moves four scalars at a time, in the order of memory.
//@ only: dxil
//@ in t0 int: 1 2 3 4 5 6
//@ out u1 int: 2 4 6 8 10 12
//@ dxil 2: bufferLoad.i32\(i32 68
//@ dxil 2: bufferStore.i32\(i32 69
struct Item { int2x3 m; };
StructuredBuffer<Item> In : register(t0);
RWStructuredBuffer<Item> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Item item = In[0];
  item.m *= 2;
  Out[0] = item;
}
