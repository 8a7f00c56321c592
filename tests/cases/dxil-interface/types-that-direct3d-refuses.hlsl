//@ only: dxil
//@ args: -T lib_6_5
struct Culled { uint culled : SV_CullPrimitive; };
#define MESH [shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
#define HULL(points, function) [shader("hull")] [domain("isoline")] [partitioning("integer")] \
  [outputtopology("line")] [outputcontrolpoints(points)] [patchconstantfunc(function)]

[shader("pixel")] void face(min16uint front : SV_IsFrontFace) {} //@ error: with 32 bits
[shader("pixel")] min16uint coverage() : SV_Coverage { return 1; } //@ error: with 32 bits
MESH void cull(out primitives Culled all[1]) {} //@ error: must be a bool
MESH void given(in payload float4 numbers) {} //@ error: must be a struct of numbers

void shifted(out float outer[2] : SV_TessFactor1) { outer[0] = outer[1] = 1; }
void byPoint(uint id : SV_OutputControlPointID, out float outer[2] : SV_TessFactor) { outer[0] = outer[1] = id; }
HULL(2, "shifted") void a() {} //@ error: cannot have an index above 0
HULL(2, "byPoint") float b(uint id : SV_OutputControlPointID) : A { return id; } //@ error: cannot be used at this place
