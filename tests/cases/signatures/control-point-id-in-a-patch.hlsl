//@ only: dxil
//@ args: -T hs_6_0
struct Point { uint ids[2] : SV_OutputControlPointID; };
void levels(out float outer[2] : SV_TessFactor) { outer[0] = outer[1] = 1; }

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("levels")]
float main(InputPatch<Point, 2> points) : OUT { return 1; } //@ error: cannot be used at this place
