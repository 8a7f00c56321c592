// Uses of a payload's fields that their qualifiers do not allow for.
//@ only: dxil
//@ args: -T lib_6_7
struct [raypayload] Payload {
  float seed : write(caller) : read(closesthit, miss);
  float color : write(closesthit, miss) : read(caller);
  float depth : write(caller, closesthit) : read(caller);
};
struct Hit { float2 weights; };
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u1);

void shade(inout Payload p) { p.color = p.seed; }
void elsewhere(inout Payload p);

[shader("closesthit")] void right(inout Payload p, Hit hit) { shade(p); p.depth = p.color; }
[shader("closesthit")] void wrong(inout Payload p, Hit hit) { //@ warning: 'depth' loses its earlier value
  Out[0] = p.color;                                           //@ warning: 'color' has no 'read' for this stage
  p.seed = 1;                                                 //@ warning: 'seed' has no 'write' for this stage
  if (hit.weights.x > 0) p.depth = 1;
}
[shader("miss")] void linked(inout Payload p) { elsewhere(p); } //@ warning: cannot be checked

[shader("raygeneration")] void cast() {
  Payload p, q, r;
  p.seed = p.depth = 1;
  TraceRay(Scene, 0, 1, 0, 0, 0, (RayDesc)0, p);
  Out[0] = p.color + p.depth;
  q.depth = 1;
  TraceRay(Scene, 0, 1, 0, 0, 0, (RayDesc)0, q); //@ warning: 'seed' has 'write(caller)', but is not written
  Out[1] = q.color + q.depth + q.seed;           //@ warning: 'seed' has no 'read(caller)'
  r.seed = r.depth = 1;
  TraceRay(Scene, 0, 1, 0, 0, 0, (RayDesc)0, r); //@ warning: 'color' has 'read(caller)', but is not read
  Out[2] = r.depth;
}
