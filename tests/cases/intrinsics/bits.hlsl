//@ in t0 uint: 0 0x00f0 0xfffffff0 0x80000000
//@ out u1 int: -1 7 31 31   -1 7 3 30   -1 4 4 31   0 4 28 1   0 0x0f000000 0x0fffffff 1
//@ out u1 int: 0 1 1 0   0 255 127 255   6 1 5 9   0 0x40080000 0x3c00 1
StructuredBuffer<uint4> In : register(t0);
RWStructuredBuffer<uint4> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint4 v = In[0];
  Out[0] = firstbithigh(v);
  Out[1] = firstbithigh(int4(v));
  Out[2] = firstbitlow(v);
  Out[3] = countbits(v);
  Out[4] = reversebits(v);
  Out[5] = uint4(AddUint64(v.wx, v.wx), AddUint64(uint2(1, 0), v.xx));
  Out[6] = D3DCOLORtoUBYTE4(float4(0.5, 1, v.x, 1));
  // The reference's zero byte is masked out.
  Out[7] = msad4(0x00040302 + v.x, uint2(0x04030201, 0x08070605), uint4(3, 1, 2, 3));
  uint low, high;
  asuint(3.0L + v.x, low, high);
  Out[8] = uint4(low, high, f32tof16(1.0 + v.x), f16tof32(0x3c00 + v.x));
}
