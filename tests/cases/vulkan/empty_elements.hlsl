// An array's stride cannot be zero: in a cbuffer each empty struct takes a row.
//@ only: spirv
//@ args: -T ps_6_0
//@ spirv: %type_Constants 1 Offset 32\n
struct Empty {};
cbuffer Constants {
  Empty nothing[2];
  float after;
}

float main() : SV_Target {
  return after;
}
