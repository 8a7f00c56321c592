// A struct keeps the bits of its `bool`s on the way into a raw buffer too. Any other `bool` is stored as 0 or 1.
//@ needs a device: the machine reads each bool as 0 or 1
//@ in t0 uint: 7 0 9 4
//@ out u1 uint: 7 0 9 4  1 0 1 3  1
struct Entry { bool2 pair; bool flag; uint value; };
StructuredBuffer<Entry> In : register(t0);
RWByteAddressBuffer Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out.Store(0, In[0]);
  Entry made = { true, false, In[0].flag, 3 };
  Out.Store(16, made);
  Out.Store(32, In[0].flag);
}
