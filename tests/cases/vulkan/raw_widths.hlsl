// A byte address buffer is an array of words, whatever is loaded from it.
//@ args: -T cs_6_2 -enable-16bit-types
//@ in t0 uint: 0x00020001 0x00040003 2 0xffffffff
//@ in u1 uint: 0xaaaaaaaa*6
//@ out u1 uint: 0x0002aaaa 0xaaaa0003 3 0xffffffff 0x00030004 32
ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint odd = In.Load(8);
  Out.Store(odd, In.Load<uint16_t2>(odd));
  uint64_t wide = In.Load<uint64_t>(8);
  Out.Store(8, wide + 1);
  Out.Store(16, In.Load<uint16_t2>(4).yx);
  Out.Store(20, firstbitlow(wide >> 32 << 32));
}
