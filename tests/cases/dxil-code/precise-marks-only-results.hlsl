//@ only: dxil
//@ args: -T ps_6_0 -Gis
//@ dxil: @dx.op.dot2.f32\(i32 54.*!dx.precise
//@ dxil 0: call void .*!dx.precise
float main(float2 uv : UV) : SV_Target { return dot(uv, uv); }
