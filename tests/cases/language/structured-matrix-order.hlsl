// On DXIL, a matrix that is itself the element of a structured buffer has the default orientation.
//@ only: dxil
//@ out u0 float: 1 3 2 4
typedef row_major float2x2 Rows;
RWStructuredBuffer<Rows> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = float2x2(1, 2, 3, 4);
}
