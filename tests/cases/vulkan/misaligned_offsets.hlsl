//@ only: spirv
struct Wide { double3 value; };
struct Record {
  [[vk::offset(4)]] float3 withinRow;
  [[vk::offset(24)]] float3 straddling; //@ error: only Vulkan's scalar layout
  [[vk::offset(52)]] float2 pairs[2];   //@ error: only Vulkan's scalar layout
  [[vk::offset(80)]] double3 startingRow;
};
StructuredBuffer<Record> records;
cbuffer Constants {
  Wide wide : packoffset(c1); //@ error: only Vulkan's scalar layout
};
RWStructuredBuffer<double> results;

[numthreads(1, 1, 1)]
void main() { results[0] = records[0].withinRow.x + wide.value.x; }
