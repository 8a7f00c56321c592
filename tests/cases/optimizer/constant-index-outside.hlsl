// An index that becomes a constant out of bounds draws a warning, unless it cannot run or its value is unused.
RWStructuredBuffer<float> Out;
groupshared float Shared[2];
static const float Table[2] = { 1, 2 };

float pick(float values[3], int k) { return values[k]; } //@ warning: is 3 here
float guarded(float values[3], int k) { if (k < 3) return values[k]; return 0; }
float unused(float values[3], int k) { return values[k]; }
float look_up(int k) { return Table[k]; } //@ warning: is -1 here
void share(int k) { Shared[k] = 1; } //@ warning: is 2 here

[numthreads(1, 1, 1)]
void main() {
  float values[3] = { Out[0], Out[1], Out[2] };
  unused(values, 4);
  share(2);
  Out[0] = pick(values, 3) + guarded(values, 3) + look_up(-1) + Shared[0];
}
