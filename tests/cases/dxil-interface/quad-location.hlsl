//@ only: dxil
//@ args: -T ds_6_0
[domain("quad")] float4 main(float3 place : SV_DomainLocation) : SV_Position { //@ error: only two components
  return place.z;
}
