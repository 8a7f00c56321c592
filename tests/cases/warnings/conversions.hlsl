// Implicit conversions that lose something.
//@ args: -T cs_6_2 -enable-16bit-types
RWStructuredBuffer<uint> Out : register(u0);
globallycoherent RWStructuredBuffer<uint> Flags : register(u1);
struct Bits { uint low : 3; int high : 4; };

uint peek(RWStructuredBuffer<uint> buffer) { return buffer[0]; }
uint watch(globallycoherent RWStructuredBuffer<uint> buffer) { return buffer[0]; }

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  const float quarter = 0.25f;
  Out[0] = 1.5f;                       //@ warning: cannot hold 1.5
  Out[1] = id.x ? -2.5 : 1.0;          //@ warning: cannot hold -2.5
  Out[2] = uint(0.5);                  //@ warning: cannot hold 0.5
  Out[3] = (uint)0.5;
  Out[4] = 1.0 / 4;
  Out[5] = quarter;
  Out[6] = -1.0;                       //@ warning: out of the range of 'uint'
  Out[7] = id.x & 0x100000000;         //@ warning: cannot hold 4294967296
  Out[8] = id.x == 0x100000000;
  Out[9] = 1 << id.x;                  //@ warning: give it a suffix
  Out[10] = (1u << id.x) + (1 << 2);

  half h = 0.5f;
  h += asfloat(id.x);                  //@ warning: may lose precision
  h = 1e10f;                           //@ warning: may lose precision
  Bits bits;
  bits.low = 8;                        //@ warning: 3 bits cannot hold 8
  bits.high = -8;

  Out[11] = peek(Flags);               //@ warning: drops 'globallycoherent'
  Out[12] = watch(Out);                //@ warning: adds 'globallycoherent'
  Out[13] = watch(Flags) + peek((RWStructuredBuffer<uint>)Flags);
}
