//@ args: -T ps_6_0
//@ only: spirv
struct Input {
  float3 position : SV_Position; //@ error: must be a float4
  uint vertex : SV_VertexID; //@ error: cannot be used at this place
  float typo : SV_Positon; //@ error: is not a system value
  float first : VALUE1;
  float second : value1; //@ error: is used twice
};

float4 main(Input input) : SV_Target { return input.first; }
