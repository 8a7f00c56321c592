// Vulkan lets the domain shader alone state the domain and the partitioning.
//@ args: -T hs_6_0
//@ spirv 0: Spacing
void levels(out float outer[3] : SV_TessFactor) { outer[0] = outer[1] = outer[2] = 1; }

[outputcontrolpoints(3)] [outputtopology("point")] [patchconstantfunc("levels")]
float main(uint id : SV_OutputControlPointID) : OUT { return id; } //@ error dxil: needs the attribute
