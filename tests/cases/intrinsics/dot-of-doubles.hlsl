RWStructuredBuffer<double2> Data;

[numthreads(1, 1, 1)]
void main() {
  Data[0] = dot(Data[1], Data[2]); //@ error dxil: vectors of double
  Data[3] = mul(Data[4], Data[5]) + dot(Data[6].x, Data[6].y);
}
