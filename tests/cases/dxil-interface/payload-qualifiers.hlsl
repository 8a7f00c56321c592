// A field's mask has four bits for each stage: caller, closest hit, miss and any hit, from the lowest.
//@ only: dxil
//@ args: -T lib_6_7
//@ args: -T lib_6_6 -enable-payload-qualifiers
//@ dxil: !dx.dxrPayloadAnnotations =
//@ dxil: %struct.Path undef, !
//@ dxil: %struct.Depth undef, !
//@ dxil: !\{i32 0, i32 4643\}
//@ dxil: !\{i32 0, i32 258\}
//@ dxil: !\{i32 0, i32 513\}
struct [raypayload] Depth {
  float far : read(caller) : write(miss);
};

struct [raypayload] Path {
  float4 color : read(caller, anyhit) : write(caller, closesthit, miss);
  bool isLit : read(miss) : write(caller);
  Depth depth;
};

[shader("miss")]
void miss(inout Path path) {
  path.color = path.isLit;
  path.depth.far = 1;
}
