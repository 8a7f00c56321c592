// The types, offsets and names that debuggers read, where no interpreter can step.
//@ args: -T ps_6_2 -enable-16bit-types -Od -Zi -Qembed_debug -fspv-debug=vulkan
//@ dxil: DW_TAG_member, name: "near", baseType: !\d+, size: 16, align: 16\)
//@ dxil: DW_TAG_member, name: "far", baseType: !\d+, size: 64, align: 64, offset: 64\)
//@ dxil: DW_TAG_member, name: "low", baseType: !\d+, size: 3, align: 64, offset: 128\)
//@ dxil: DW_TAG_member, name: "high", baseType: !\d+, size: 5, align: 64, offset: 131\)
//@ dxil: declare\(metadata half\* .*var:"range" !DIExpression\(DW_OP_bit_piece, 0, 16\)
//@ dxil: declare\(metadata double\* .*var:"range" !DIExpression\(DW_OP_bit_piece, 64, 64\)
//@ dxil: declare\(metadata i32\* .*var:"range" !DIExpression\(DW_OP_bit_piece, 128, 32\)
//@ dxil: name: "vector<float, 2>", size: 64, align: 32, elements: !\d+, templateParams:
//@ dxil: DW_TAG_arg_variable, name: "uv", arg: 2
//@ dxil: name: "level \(line 35\)"
//@ spirv: OpString "low:3 high:5"
//@ spirv: OpString "@Texture2D<float4>"
//@ spirv: DebugValue %\w+ %Colors
//@ spirv: DebugTypeBasic %\w+ %uint_16\w* %uint_3
//@ spirv: DebugTypeBasic %\w+ %uint_64\w* %uint_3
//@ spirv: OpString "UNUSED"
Texture2D<float4> Colors;
SamplerState Linear;
static const float UNUSED = sqrt(4);

struct Range {
  half near;
  double far;
  uint low : 3;
  uint high : 5;
};

float4 look(Texture2D<float4> colors, float2 uv) { return colors.Sample(Linear, uv); }

float4 main(float2 uv : UV, uint level : LEVEL) : SV_Target {
  Range range = { half(uv.x), uv.y, level, 1 };
  if (range.far > range.near) {
    uint level = range.low + range.high;
    uv *= level;
  }
  return look(Colors, uv);
}
