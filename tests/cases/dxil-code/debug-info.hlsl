// Debug information names each instruction's line, and carries the source and the arguments.
//@ args: -T cs_6_0 -Zi -Qembed_debug -D GAIN=2
//@ args: -T lib_6_6 -Zi -Qembed_debug -D GAIN=2
//@ only: dxil
//@ dxil: dx.op.unary.f32.*line:13 col:10
//@ dxil: !DISubprogram\(name: "main".*line: 18
//@ dxil: !\{!"GAIN=2"\}
//@ dxil: !"-Zi", !"-Qembed_debug", !"-D", !"GAIN=2"
//@ dxil: \\0ARWStructuredBuffer<float> Out;
RWStructuredBuffer<float> Out;

float wave(float x) {
  return sin(x) * GAIN;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
  for (uint i = 1; i < Out[0]; i++) Out[i] = wave(Out[i]);
}
