// Hull shaders share a patch-constant function where its code is the same for them, and no name is defined twice.
//@ only: dxil
//@ args: -T lib_6_3
//@ dxil 1: define void @"\\01\?levels@[^.]*"
//@ dxil 1: define void @"\\01\?levels@.*\.1"
struct Point { float height : HEIGHT; };
struct Wider { float width : WIDTH; float height : HEIGHT; };

void levels(InputPatch<Point, 2> points, out float outer[2] : SV_TessFactor) { outer[0] = outer[1] = points[1].height; }

#define HULL [shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")] \
  [outputcontrolpoints(2)] [patchconstantfunc("levels")]
HULL Point first(InputPatch<Point, 2> points) { return points[0]; }
HULL Point second(InputPatch<Point, 2> points) { return points[1]; }
HULL Wider third(InputPatch<Wider, 2> points) { return points[1]; }

void after(OutputPatch<Point, 2> points, out float outer[2] : SV_TessFactor) { outer[0] = outer[1] = points[1].height; }
[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("after")]
Point fourth(InputPatch<Point, 2> points) { return points[0]; }

[noinline] [shader("intersection")] void kept() {}
