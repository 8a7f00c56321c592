// A cast between one scalar and a struct of bit-fields moves the whole integer.
//@ in t0 uint: 0x1234
//@ out u1 uint: 0x34 0x12 0x1235
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

struct Bytes {
  uint low : 8;
  uint high : 8;
};

[numthreads(1, 1, 1)]
void main() {
  Bytes bytes = (Bytes)In[0];
  Out[0] = bytes.low++;
  Out[1] = bytes.high;
  Out[2] = (uint)bytes;
}
