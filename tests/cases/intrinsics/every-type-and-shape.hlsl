// Each element-wise function, on each element type and shape, must agree with itself on the elements one by one.
// Out holds the line of the last that did not.
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.1 -D TYPE=float -D FLOAT
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.1 -D TYPE=half -D FLOAT -enable-16bit-types
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.1 -D TYPE=double -D DOUBLE
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.1 -D TYPE=int -D INTEGER
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.1 -D TYPE=uint16_t -D INTEGER -enable-16bit-types
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.1 -D TYPE=min16int -D INTEGER
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.1 -D TYPE=uint64_t -D INTEGER
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.1 -D TYPE=bool -D INTEGER
//@ in t0 float: 0.25 0.5 0.75 0.125 0.375 0.625  3 -2 0 7 1 12  1 5 -3 2 9 4
//@ out u1 uint: 0
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

struct Elements { TYPE at[6]; };

Elements read(uint first) {
  Elements elements;
  [unroll] for (uint i = 0; i < 6; i++) {
#if INTEGER
    elements.at[i] = int(In[first + i]);
#else
    elements.at[i] = In[first + i];
#endif
  }
  return elements;
}

template <typename Shape, uint COUNT> void check(inout uint failure) {
  struct Results { float at[COUNT]; };
  Elements xs = read(0), ys = read(6), zs = read(12);

#define CHECK(expression) {                                                                                            \
    Shape x = (Shape)xs, y = (Shape)ys, z = (Shape)zs;                                                                 \
    Results whole = (Results)(expression);                                                                             \
    [unroll] for (uint i = 0; i < COUNT; i++) {                                                                        \
      TYPE x = xs.at[i], y = ys.at[i], z = zs.at[i];                                                                   \
      float alone = (expression);                                                                                      \
      failure = abs(whole.at[i] - alone) <= 0.01 * abs(alone) ? failure : __LINE__;                                    \
    }                                                                                                                  \
  }

  CHECK(abs(y)) CHECK(sign(y)) CHECK(min(y, z)) CHECK(max(y, z)) CHECK(clamp(y, x, 4)) CHECK(mad(x, y, z))
  CHECK(select(y, x, z)) CHECK(and(y, z)) CHECK(or(x, y))
#if !DOUBLE // Lavapipe aborts when it reads another lane's double.
  CHECK(WaveReadLaneFirst(y)) CHECK(WaveReadLaneAt(y, 0)) CHECK(WaveActiveAllEqual(y))
#endif
  CHECK(WaveActiveSum(y)) CHECK(WaveActiveProduct(y)) CHECK(WaveActiveMin(y)) CHECK(WaveActiveMax(y))
  CHECK(WavePrefixSum(y)) CHECK(WavePrefixProduct(y))
#if INTEGER
  CHECK(countbits(y)) CHECK(firstbitlow(y)) CHECK(firstbithigh(y)) CHECK(reversebits(y))
#else
  CHECK(saturate(y)) CHECK(rcp(z)) CHECK(isnan(y)) CHECK(isinf(y)) CHECK(isfinite(y))
#endif
#if DOUBLE
  CHECK(fma(x, y, z))
#elif FLOAT
  CHECK(floor(x * z)) CHECK(ceil(x * z)) CHECK(trunc(x * z)) CHECK(round(x * z)) CHECK(frac(x * z))
  CHECK(fmod(y, z)) CHECK(modf(x * z, y)) CHECK(frexp(x, y)) CHECK(ldexp(x, y))
  CHECK(lerp(y, z, x)) CHECK(step(y, z)) CHECK(smoothstep(0, 1, x))
  CHECK(sqrt(x)) CHECK(rsqrt(x)) CHECK(pow(x, 3)) CHECK(exp(x)) CHECK(exp2(x))
  CHECK(log(x)) CHECK(log2(x)) CHECK(log10(x))
  CHECK(sin(x)) CHECK(cos(x)) CHECK(tan(x)) CHECK(asin(x)) CHECK(acos(x)) CHECK(atan(x)) CHECK(atan2(y, z))
  CHECK(sinh(x)) CHECK(cosh(x)) CHECK(tanh(x)) CHECK(degrees(x)) CHECK(radians(x))
  CHECK(f16tof32(f32tof16(x)))
#endif
}

[numthreads(1, 1, 1)]
void main() {
  uint failure = 0;
  check<vector<TYPE, 1>, 1>(failure);
  check<vector<TYPE, 3>, 3>(failure);
  check<matrix<TYPE, 1, 1>, 1>(failure);
  check<matrix<TYPE, 1, 2>, 2>(failure);
  check<matrix<TYPE, 2, 1>, 2>(failure);
  check<matrix<TYPE, 2, 3>, 6>(failure);
  Out[0] = failure;
}
