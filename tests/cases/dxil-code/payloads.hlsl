// Payloads and what crosses a call stay whole, with bools as words and matrices as arrays.
//@ args: -T lib_6_3
//@ args: -T lib_6_6
//@ only: dxil
//@ dxil: traceRay.struct.Payload
//@ dxil: define %class.matrix.float.2.3 @.*scale.*\(%class.matrix.float.2.3, %struct.Payload\*, i32\*, <2 x i1>\)
struct Payload { float3 colour; bool hit; float2x3 frame; float grid[2][2]; };
struct Attributes { float2 weights; };
RaytracingAccelerationStructure Scene;
uint index;

float3 elsewhere(float3 vector, out float scalar, float2x2 matrix);

export float2x3 scale(float2x3 matrix, Payload payload, inout bool flag, bool2 flags) {
  flag = flags.y;
  return matrix * payload.grid[index][1];
}

[shader("closesthit")]
void closest(inout Payload payload, Attributes attributes) {
  float scalar;
  payload.colour = elsewhere(attributes.weights.xyx, scalar, (float2x2)payload.frame);
  payload.hit = scalar > 0;
  payload.frame[index][2] = ObjectToWorld3x4()[1][2];
  TraceRay(Scene, 0, 1, 0, 0, 0, (RayDesc)0, payload);
}

[shader("anyhit")]
void any_hit(inout Payload payload, Attributes attributes) {
  payload.hit = true;
  if (attributes.weights.x > 0.5) IgnoreHit();
}
