// An output depends on inputs through values, branches, loops and memory, and on nothing else.
//@ only: dxil
//@ args: -T vs_6_1
//@ dxil: output 0 depends on inputs: \{ 0 \}
//@ dxil: output 1 depends on inputs: \{ 1 \}
//@ dxil: output 2 depends on inputs: \{ 2, 3 \}
//@ dxil: output 3 depends on inputs: \{ 4, 5, 6 \}
//@ dxil: Outputs dependent on ViewId: \{ 4 \}
Buffer<float> table;

float4 main(float4 a : A, uint3 b : B, uint view : SV_ViewID, out float viewed : VIEWED) : RESULT {
  float branched = 0;
  [branch] if (a.y > 0) branched = table[0];

  float looped = 1;
  [loop] while (looped < a.z) looped += a.w;

  float memory[4] = {1, 2, 3, 4};
  memory[b.x] = b.y;

  viewed = view;
  return float4(a.x, branched, looped, memory[b.z]);
}
