//@ only: dxil
//@ args: -T lib_6_3 -export-shaders-only
//@ dxil 1: define
RWBuffer<float> Out : register(u0);

export float twice(float x) { return 2 * x; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() { Out[0] = twice(Out[1]); }
