//@ only: dxil
//@ args: -T lib_6_3
struct Near { float depth : NEAR; };
struct Far { float depth : FAR; }; //@ error: only a geometry shader's first stream

[shader("geometry")] [maxvertexcount(1)]
void split(point Near given[1], inout PointStream<Near> near, inout PointStream<Far> far) {}
