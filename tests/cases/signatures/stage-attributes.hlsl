//@ args: -T lib_6_7
//@ only: dxil
struct Vertex { float4 position : SV_Position; };

[shader("compute")] [numthreads(64, 64, 1)]
void crowded() {} //@ error: the number of threads in a group

[shader("geometry")] [maxvertexcount(1)]
void tooFew(triangle Vertex corners[2], inout PointStream<Vertex> points) {} //@ error: must be an array of 3

[shader("domain")] [domain("quad")]
void wrongDomain(float edges[3] : SV_TessFactor) {} //@ error: this domain has 4 of SV_TessFactor
