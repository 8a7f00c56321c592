//@ args: -T lib_6_6
//@ only: dxil
float ignored = 1; //@ warning: only a 'static' variable starts with one
static min10float coarse; //@ warning: promoted to 'min16float'
cbuffer Mixed { //@ warning: some members of this buffer
  float placed : packoffset(c0) : packoffset(c1); //@ warning: overrides this one
  float free;
}
static const int WIDTH = 3;
struct Fields {
  int bits : WIDTH; //@ warning: is a semantic here
  sample centroid float position; //@ warning: 'sample' overrides 'centroid'
  globallycoherent RWBuffer<float> shared_; //@ warning: not on a field
};
static struct Alone { int x; }; //@ warning: no variable follows
static const float tiny = 1e-50f; //@ warning: becomes zero
[unroll] void looped(); //@ warning: it is for statements
[numthreads(1, 1, 1)] void stageless() {} //@ warning: has no [shader(…)]
[shader("vertex")] float4 old() : POSITION { return 0; } //@ warning: the rasteriser reads 'SV_Position'

#define NOTHING
void punctuation(int x) {
  if (x); //@ warning: this ';' is the whole body
  if (x) NOTHING;
  while (x--);
  for (; x < 4; x++); //@ warning: this ';' is the whole body
    x *= 2;
  if (x) if (x > 1) x = 1; else x = 2; //@ warning: belongs to this inner 'if'
  if (x) if (x > 1) x = 1; else x = 2; else x = 3;
}
