struct Varyings {
  float4 position : SV_Position;
  float2 uv : TEXCOORD;
};
