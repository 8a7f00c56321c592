//@ args: -T lib_6_3
//@ only: dxil
//@ dxil: define .*\?blend@shapes@@YA\?AV\?\$vector@M\$03@@V2@0AIAHUBox@1@Y02M@Z
//@ dxil: declare .*\?elsewhere@@YAMI@Z
float elsewhere(uint index);

namespace shapes {
struct Box { float side; };

export float4 blend(float4 a, float4 b, out int count, Box box, float weights[3]) {
  count = 2;
  return a * weights[1] + b * box.side + elsewhere(3);
}
}
