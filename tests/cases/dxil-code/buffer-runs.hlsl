// Neighbouring scalars move together, and a read asks only for the lanes that it needs.
//@ args: -T cs_6_2
//@ only: dxil
//@ in t0 float: 1 2 3 4  5 6 7 8
//@ out u1 float: 5 6 7 8 2
//@ dxil 2: call .*rawBufferLoad
//@ dxil 1: rawBufferLoad.f32.* i8 3, i32 4\)
//@ dxil 2: call .*rawBufferStore
struct Source { float4 vector; float2x2 matrix; };
struct Target { float2x2 matrix; float scalar; };
StructuredBuffer<Source> In : register(t0);
RWStructuredBuffer<Target> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  float4 vector = In[0].vector;
  Out[0].matrix = In[0].matrix;
  Out[0].scalar = vector.y;
}
