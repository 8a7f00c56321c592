// On Direct3D, a count ends the loop whatever its test says.
//@ only: dxil
//@ in t0 int: 2 9
//@ out u1 int: 2 3 3
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int3 turns = 0;
  [unroll(3)] for (int i = 0; i < In[0]; i++) turns.x++;
  [unroll(3)] for (int j = 0; j < In[1]; j++) turns.y++;
  [unroll(3)] do turns.z++; while (turns.z < In[1]);
  Out[0] = turns.x;
  Out[1] = turns.y;
  Out[2] = turns.z;
}
