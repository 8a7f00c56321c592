// A cast that only truncates or regroups names part of its operand, and a write through it leaves the rest alone.
//@ in t0 uint: 1
struct Wide { uint first; uint3 rest; };
struct Narrow { uint a, b; };
struct Record { uint list[4]; Wide wide; uint4 lanes; };
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);
RWStructuredBuffer<uint4> Rows : register(u2);

void fill(out uint pair[2]) { pair[0] = 7; pair[1] = 8; }
void bump(inout Narrow narrow) { narrow.b += 10; }

[numthreads(1, 1, 1)]
void main() {
  uint one = In[0];
  Record r = {1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4};
  fill((uint[2])r.list);
  ((uint[3])r.list)[one + 1] = 9;
  Rows[0] = (uint4)r.list;                  //@ out u2 uint: 7 8 9 4
  Narrow narrow = {5, 6};
  (Narrow)r.wide = narrow;
  bump((Narrow)r.wide);
  ((Narrow)r.wide).a++;
  Rows[1] = (uint4)r.wide;                  //@ out u2 uint: 6 16 3 4
  ((uint3)r.lanes).zx = uint2(30, 10);
  ((uint2)r.lanes)[one] *= 10;
  Rows[2] = r.lanes;                        //@ out u2 uint: 10 20 30 4
  Rows[3] = 1;
  (Narrow)Rows[3] = narrow;                 //@ out u2 uint: 5 6 1 1

  uint3x3 m = 0;
  ((uint2x2)m)._m10_m01 = uint2(1, 2);
  ((uint2x2)m)[one][one] = 3;
  (++m)[2].z = 9;
  Out[0] = m._m10;                          //@ out u1 uint: 2
  Out[1] = m._m01;                          //@ out u1 uint: 3
  Out[2] = m._m11;                          //@ out u1 uint: 4
  Out[3] = m._m22;                          //@ out u1 uint: 9
  (uint)r = 5;
  Out[4] = r.list[0] + r.list[1];           //@ out u1 uint: 13
  ((uint3x1)m)[one] = 6;
  Out[5] = m._m10 + m._m11;                 //@ out u1 uint: 10
}
