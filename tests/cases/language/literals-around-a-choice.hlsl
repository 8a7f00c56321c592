// Arithmetic on integer literals is signed and 64 bits wide, even where some of them are chosen at run time.
//@ in t0 uint: 1 0
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  bool yes = In[0], no = In[1];
  Out[0] = (yes ? -8 : 8) / 2 + 10;                           //@ out u1 uint: 6
  Out[1] = (yes ? -7 : 7) % (no ? 3 : 4) + 10;                //@ out u1 uint: 7
  Out[2] = ((yes ? -8 : 8) >> (no ? 2 : 1)) + 10;             //@ out u1 uint: 6
  Out[3] = asuint(float((yes ? 1 : 2) / (no ? 3 : 2)));       //@ out u1 uint: 0
  Out[4] = (yes ? 65536 : 1) * (no ? 1 : 65536) / 1048576;    //@ out u1 uint: 4096
  Out[5] = (yes ? 1 : 2) << (no ? 1 : 33);                    //@ out u1 uint: 0
  Out[6] = (yes ? 65536 : 1) * (no ? 1 : 65537) + 1;          //@ out u1 uint: 65537
  Out[7] = (yes ? 65536 : 1) * (no ? 1 : 65536) > 0;          //@ out u1 uint: 1
  Out[8] = (yes ? 1 : 2) - (no ? 1 : 3) < (yes ? 0 : 0xffffffff); //@ out u1 uint: 1
  Out[9] = max(yes ? 3000000000 : 1, 5);                      //@ out u1 uint: 3000000000
  Out[10] = (yes ? 16777217.0 : 0.0) - 16777216.0;            //@ out u1 uint: 1
  Out[11] = bool((yes ? 1 << 31 : 1) * (no ? 1 : 2));         //@ out u1 uint: 1
  Out[12] = -(yes ? no ? 1 : 0x80000000 : 2) / (no ? 1 : 4);  //@ out u1 uint: 0xe0000000
}
