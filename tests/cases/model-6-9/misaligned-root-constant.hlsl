//@ args: -T lib_6_9
//@ only: dxil
RWStructuredBuffer<uint> numbers;

[shader("raygeneration")]
void main() {
  dx::HitObject hit;
  numbers[0] = hit.LoadLocalRootTableConstant(2);  //@ error: a multiple of 4
}
