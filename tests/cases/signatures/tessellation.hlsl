//@ args: -T hs_6_0 -E hull
//@ args: -T ds_6_0 -E domain
struct Point { float4 position : POSITION; float2 weights[2] : WEIGHT; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float4 middle : MIDDLE; };

Factors factors(InputPatch<Point, 3> before, OutputPatch<Point, 3> after, uint patch : SV_PrimitiveID) {
  Factors result = {1, 2, 3, before[patch % 3].weights[1].x, after[1].position};
  return result;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point hull(InputPatch<Point, 3> points, uint index : SV_OutputControlPointID) { return points[index]; }

[domain("tri")]
float4 domain(Factors patch, OutputPatch<Point, 3> points, float3 at : SV_DomainLocation) : SV_Position {
  return points[0].position * at.x + points[2].position * at.z + patch.middle;
}
