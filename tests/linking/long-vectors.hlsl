// Operations on whole vectors become scalar ones for an older shader model, in which a driver can run them.
//@ args: -T lib_6_9 | -T cs_6_8
//@ args: -T lib_6_9 -Od | -T cs_6_5
//@ args: -T lib_6_9 | -T lib_6_8
//@ dxil 0: VectorLoad|VectorStore|vectorReduce
//@ in t0 float: 0 1 4 9 16 25 36
//@ in t1 uint: 0 1 3 7 15 31 0 0 0 0 0 0
//@ out u2 float: 0 0 1 2 3 4 5 6 91 1 0 1
//@ out u3 uint: 0 0 0 0 0 0 0 1 2 3 4 15
typedef vector<float, 7> Seven;
typedef vector<uint, 6> Six;
ByteAddressBuffer Squares : register(t0);
StructuredBuffer<Six> Masks : register(t1);
RWByteAddressBuffer Out : register(u2);
RWStructuredBuffer<Six> Counts : register(u3);
Seven roots(Seven squares);
static const Six extras[2] = {0, 0, 0, 0, 0, 10, 1, 1, 1, 1, 1, 1};

#if PART == 0
[shader("compute")] [numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  Seven found = roots(Squares.Load<Seven>(zero));
  Out.Store(zero + 4, found);
  Out.Store(32, float4(dot(found, found), any(found), all(found), WaveActiveAllEqual(found)[6]));
  Counts[1] = countbits(Masks[zero]) + extras[zero];
}
#elif PART == 1
export Seven roots(Seven squares) { return WaveActiveSum(sqrt(squares)); }
#endif
