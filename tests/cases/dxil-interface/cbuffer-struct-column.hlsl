// In a struct, a `row_major` matrix of one column starts where a vector would, and keeps that lane in its other rows.
//@ only: dxil
//@ in b0 uint: 0 1 2 3 4 5 6 7
//@ out u1 uint: 1 5 6
struct Settings { uint before; row_major uint2x1 column; uint after; };
ConstantBuffer<Settings> Current : register(b0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Current.column._11;
  Out[1] = Current.column[Current.before + 1].x;
  Out[2] = Current.after;
}
