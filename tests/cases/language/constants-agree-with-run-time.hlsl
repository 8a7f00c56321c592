// A constant has the value that the same operation has at run time, on every host.
//@ args: -T cs_6_2 -enable-16bit-types
//@ in t0 float: 1 0.1
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = abs(fmod(1.0f, 0.1f) - fmod(In[0], In[1])) < 0.001; //@ out u1 uint: 1
  Out[1] = abs(1.0f % 0.1f - In[0] % In[1]) < 0.001;           //@ out u1 uint: 1
  Out[2] = asuint((float)0x2000002000000001ll);                //@ out u1 uint: 0x5e000001
  Out[3] = asuint16((half)1.00048828125000001e0);              //@ out u1 uint: 0x3c00
  Out[4] = asuint16((half)1.000488281251);                     //@ out u1 uint: 0x3c01
  Out[5] = asuint(0.0f / 0.0f);                                //@ out u1 uint: 0x7fc00000
  Out[6] = asuint(1.#INF - 1.#INF);                            //@ out u1 uint: 0x7fc00000
  Out[7] = asuint(-(0.0 / 0.0));                               //@ out u1 uint: 0xffc00000
  // Minimum precision is exactly 16 bits here.
  Out[8] = (min16uint)65535 + (min16uint)2;                    //@ out u1 uint: 1
  Out[9] = (min16float)2049;                                   //@ out u1 uint: 2048
  // An intrinsic of literals is a literal.
  Out[10] = sizeof(half(1) * sqrt(2.0) * radians(1.0));        //@ out u1 uint: 2
  Out[11] = sqrt(2.0) - 1.414213562373 < 1e-12;                //@ out u1 uint: 1
  Out[12] = max(1 << 33, 1) >> 32;                             //@ out u1 uint: 2
  Out[13] = reversebits(2);                                    //@ out u1 uint: 0x40000000
}
