// Lane n holds a number of class n, so a mask must give its own bit n. Each lane counts the masks that do.
//@ args: -T cs_6_2 -enable-16bit-types -D TYPE=half -D INPUT=Halves
//@ args: -T cs_6_2 -enable-16bit-types -D TYPE=float -D INPUT=Floats
//@ args: -T cs_6_2 -enable-16bit-types -D TYPE=double -D INPUT=Doubles
//@ in t0 half: 0x7d00 0xfe00 -inf -1 0x8001 0x8000 0 0x03ff 0x0400 inf
//@ in t1 float: 0x7fa00000 0xffc00000 -inf -1 0x80000001 0x80000000 0 0x007fffff 0x00800000 inf
//@ in t2 double: 0x7ff0000000000001 0xfff8000000000000 -inf -1 0x8000000000000001 0x8000000000000000 0
//@ in t2 double: 0x000fffffffffffff 0x0010000000000000 inf
//@ out u3 uint: 1024*10
StructuredBuffer<half> Halves : register(t0);
StructuredBuffer<float> Floats : register(t1);
StructuredBuffer<double> Doubles : register(t2);
RWStructuredBuffer<uint> Out : register(u3);

// The translator lacks IsNormal, so that one mask is asked in two halves.
#define TEST(mask)                                                                                                     \
  right += ((mask) == 264 ? __builtin_isfpclass(x, 8) || __builtin_isfpclass(x, 256) : __builtin_isfpclass(x, mask))   \
           == bool((mask) & bit);
#define TEST4(n) TEST(4 * (n)) TEST(4 * (n) + 1) TEST(4 * (n) + 2) TEST(4 * (n) + 3)
#define TEST16(n) TEST4(4 * (n)) TEST4(4 * (n) + 1) TEST4(4 * (n) + 2) TEST4(4 * (n) + 3)
#define TEST64(n) TEST16(4 * (n)) TEST16(4 * (n) + 1) TEST16(4 * (n) + 2) TEST16(4 * (n) + 3)
#define TEST256(n) TEST64(4 * (n)) TEST64(4 * (n) + 1) TEST64(4 * (n) + 2) TEST64(4 * (n) + 3)

[numthreads(10, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  TYPE x = INPUT[lane];
  uint bit = 1u << lane, right = 0;
  TEST256(0) TEST256(1) TEST256(2) TEST256(3)
  Out[lane] = right;
}
