// The read is dropped, and then the array must not be declared.
//@ only: dxil
//@ dxil 0: addrspace\(3\)
RWBuffer<float> Out;
groupshared float values[4];

float at(int index) { return values[index]; }

[numthreads(1, 1, 1)]
void main() { Out[0] = at(4); }
