// In a struct, an empty struct starts a row, as does a matrix that would have several vectors in the default order.
// Among a block's own members neither does, but a matrix of bools counts as one of minimum precision.
//@ only: dxil
//@ in b0 uint: 0 1 2 3 4 5 6 7 8 9 10 11
//@ in b2 uint: 0 1 2 3 4 5 6 7 8 9 10 11
//@ out u1 uint: 4 8 1 2 8
struct Empty {};
struct Settings { uint before; Empty nothing; uint after; row_major uint1x2 pair; };
ConstantBuffer<Settings> Current : register(b0);
cbuffer Block : register(b2) { uint before; Empty nothing; uint after; row_major uint1x2 pair; bool1x1 flag; uint last; }
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Current.after;
  Out[1] = Current.pair._11;
  Out[2] = after;
  Out[3] = pair._11;
  Out[4] = last;
}
