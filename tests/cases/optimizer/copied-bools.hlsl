// A struct that goes from buffer to buffer keeps the bits of its `bool`s. One `bool` that is read or assigned is 0 or 1.
//@ needs a device: the machine reads each bool as 0 or 1
//@ in t0 uint: 7 0 9 4 5 6
//@ out u1 uint: 7 0 9 4 5 6  7 0 9 4 5 7  1 0 0 0 0 1
//@ in b2 uint: 8 3
//@ out u3 uint: 8 3
struct Entry { bool2 pair; bool flag; bool more[2]; uint value; };
StructuredBuffer<Entry> In : register(t0);
RWStructuredBuffer<Entry> Out : register(u1);
struct Short { bool flag; uint value; };
ConstantBuffer<Short> Setting : register(b2);
RWStructuredBuffer<Short> Saved : register(u3);

[numthreads(1, 1, 1)]
void main() {
  Saved[0] = Setting;
  Out[0] = In[0];
  Entry changed = In[0];
  changed.value += changed.flag;
  Out[1] = changed;
  Out[2].pair = In[0].pair;
  Out[2].value = In[0].flag;
}
