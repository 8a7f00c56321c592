// A patch-constant function is held to its hull shader's stage, and an entry point to the library's shader model.
//@ only: dxil
//@ args: -T lib_6_3
groupshared float Detail;

void levels(out float outer[2] : SV_TessFactor) {
  outer[0] = outer[1] = Detail; //@ error: a hull shader has no thread group
}

[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("levels")]
void hull() {}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void mesh() {} //@ error: needs shader model 6.5
