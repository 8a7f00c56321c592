//@ only: dxil
struct Huge { float values[513]; };
Buffer<float> three[3] : register(t2);
Buffer<float> inside : register(t4);         //@ error: overlaps 'three' at register t4
Buffer<float> endless[] : register(t0, space1);
Buffer<float> crowded : register(space1);    //@ error: no 't' registers left
StructuredBuffer<Huge> huge;                 //@ error: elements of 2052 bytes
RasterizerOrderedBuffer<float> ordered;      //@ error: only a pixel shader

[numthreads(1, 1, 1)]
void main() {
  ordered[0] = three[1][0] + inside[0] + endless[7][0] + crowded[0] + huge[0].values[3];
}
