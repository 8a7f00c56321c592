// Direct3D packs a field into the spare lanes of a matrix's last row, even from outside the matrix's struct.
//@ args: -T cs_6_0 -fvk-use-dx-layout
//@ only: spirv
//@ in b0 float: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
//@ out u1 float: -4 5 6 13 14
struct Inner { row_major float2x2 basis; };
cbuffer Warp : register(b0) { row_major float2x2 basis; float gain; Inner inner; float bias; }
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Out[0] = determinant(basis);
  Out[1] = basis[lane + 1].y;
  Out[2] = gain;
  Out[3] = inner.basis._22;
  Out[4] = bias;
}
