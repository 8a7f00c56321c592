//@ only: spirv
//@ args: -T lib_6_3 -enable-16bit-types -fspv-target-env=vulkan1.2
struct Record {
  [[vk::offset(2)]] float value; //@ error: must be a multiple of 4
};
StructuredBuffer<Record> records;
RWByteAddressBuffer results;

[shader("pixel")]
void shade(half narrow : A, uint scope : B) {
  results.Store(0, EvaluateAttributeCentroid(narrow)); //@ error: only inputs of 32-bit floats
  results.Store(8, vk::ReadClock(scope));              //@ error: a clock's scope must be
}

[shader("compute")] [numthreads(3, 1, 1)]
void slope() { results.Store(0, ddx(records[0].value)); } //@ error: threads in quads

[shader("intersection")]
void intersect() { results.Store(0, HitKind()); } //@ error: no HitKind in an intersection shader
