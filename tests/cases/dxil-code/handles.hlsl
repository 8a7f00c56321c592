// Each form of handle carries the non-uniform flag, through arithmetic too.
//@ args: -T cs_6_0
//@ args: -T cs_6_6
//@ args: -T lib_6_3
//@ args: -T lib_6_6
//@ only: dxil
//@ dxil 1: createHandle\w*\(.*i1 true\)|getelementptr.*!dx.nonuniform
Buffer<float> Tables[4][2] : register(t3);
RWStructuredBuffer<float> Out : register(u0);

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex, uint3 group : SV_GroupID) {
  Out[lane] = Tables[NonUniformResourceIndex(lane) ^ 1][1][0] + Tables[group.x][0][0] + Tables[2][1][0];
}
