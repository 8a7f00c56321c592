static const int Table[2][2] = { 1, 2, { 3, 4 } };
static const uint3 Size = uint3(8, 4, 1);
struct Limits { int low, high; };
static const Limits Range = { -2, 5 };
enum Bits : uint { None, One, Four = One << 2, Five };

_Static_assert(Table[1][0] == 3 && Size.y * Size[0] == 32 && Range.high - Range.low == 7, "");
_Static_assert(Five == 5 && max(Four, 2) == 4 && asuint(1.0f) == 0x3f800000, "");
_Static_assert(uint(-1) / 2 == 2147483647 && -7 / 2 == -3 && -7 % 2 == -1 && (1u << 33) == 2, "");
_Static_assert(int(2.9) == 2 && (true || 1 / 0) && (Size.z ? 1 : Table[5][5]) == 1, "");

//@ dxil: !\{i32 8, i32 4, i32 1\}
//@ spirv: LocalSize 8 4 1
[numthreads(Size.x, Size.y, Size.z)]
void main() {
  const int count = 2;
  float local[count * Table[0][1]];
  _Static_assert(sizeof(local) == 16, "");
}
