// The only payload of its type lives in the variable that is sent. Two of one type take turns in it.
//@ only: spirv
//@ args: -T lib_6_3 -fspv-target-env=vulkan1.2
//@ spirv 0: _ptr_Function_Shadow
//@ spirv 2: OpVariable %_ptr_Function_Color
struct Shadow { float lit; };
struct Color { float3 rgb; };
RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float3> Out;

[shader("raygeneration")]
void main() {
  RayDesc ray = { Out[0], 0, Out[1], 100 };
  Shadow shadow = { 1 };
  Color near = { Out[2] }, far = { Out[3] };
  TraceRay(Scene, 0, 255, 0, 1, 0, ray, near);
  TraceRay(Scene, 0, 255, 1, 1, 1, ray, shadow);
  TraceRay(Scene, 0, 255, 2, 1, 0, ray, far);
  Out[0] = shadow.lit * near.rgb + far.rgb;
}
