// Readers know resources by DXC's names for their types, and a library of shader model 6.6 loads handles.
//@ only: dxil
//@ args: -T lib_6_6
//@ dxil: %"class.Texture2D<vector<float, 4> >" = type \{ <4 x float>, %".*::mips_type" \}
//@ dxil: %"hostlayout.class.StructuredBuffer<Bone>" = type \{ %hostlayout.struct.Bone \}
//@ dxil: %struct.RWByteAddressBuffer\* bitcast \(%dx.types.Handle\*
//@ dxil: call .*@dx.op.createHandleForLib.dx.types.Handle
struct Bone { float2x2 turn; };
Texture2D Pictures[2];
StructuredBuffer<Bone> Bones;
RWByteAddressBuffer Out;

export void copy(uint which) { Out.Store(0, Pictures[which].Load(0).x + Bones[0].turn._11); }
