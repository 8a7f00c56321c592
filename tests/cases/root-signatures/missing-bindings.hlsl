//@ only: dxil
//@ args: -T ps_6_0
Buffer<float> typed : register(t0);      //@ error: must hold it in a descriptor table
Buffer<float> partly[3] : register(t1);  //@ error: not wholly in any range
ByteAddressBuffer hidden : register(t8); //@ error: not wholly in any range

[RootSignature("SRV(t0), DescriptorTable(SRV(t1, numDescriptors = 2)), SRV(t8, visibility = SHADER_VISIBILITY_VERTEX)")]
float main() : SV_Target { return typed[0] + partly[1][0] + hidden.Load(0); }
