// A type takes the orientation that is in force where it ends.
//@ only: dxil
//@ out u0 float: 1 2 3 4  1 2 3 4  1 3 2 4
typedef
#pragma pack_matrix(row_major)
float2x2 Rows
#pragma pack_matrix(column_major)
;

struct Element {
  Rows rows;
  matrix<float, 2, 2
#pragma pack_matrix(row_major)
  > also_rows;
#pragma pack_matrix(column_major)
  float2x2 columns;
};
RWStructuredBuffer<Element> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0].rows = Out[0].also_rows = Out[0].columns = float2x2(1, 2, 3, 4);
}
