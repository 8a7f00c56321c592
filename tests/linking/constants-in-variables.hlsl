// A variable that starts as a constant may be changed by a later turn of a loop, by one arm, or at a varying index.
//@ args: -T lib_6_3 | -T cs_6_3
//@ args: -T lib_6_3 -Od | -T cs_6_3
//@ in t0 int: 3 1 0
//@ out u1 int: 6 4 7 2 1 9 5
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);
struct State { int count; int pair[2]; };
int count_of(State state);
void step(inout State state);
void set_if(inout State state, bool wanted, int count);
void set_at(inout State state, int index);

#if PART == 0
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
  State looped = {1, 0, 0}, chosen = {2, 0, 0}, passed = {2, 0, 0}, indexed = {5, 1, 1};
  int sum = 0;
  [loop] for (int turn = 0; turn < In[0]; turn++) {
    sum += count_of(looped);
    step(looped);
  }
  set_if(chosen, In[1], 7);
  set_if(passed, In[2], 7);
  set_at(indexed, In[1]);
  Out[0] = sum;
  Out[1] = count_of(looped);
  Out[2] = count_of(chosen);
  Out[3] = count_of(passed);
  Out[4] = indexed.pair[0];
  Out[5] = indexed.pair[1];
  Out[6] = count_of(indexed);
}
#elif PART == 1
export int count_of(State state) { return state.count; }
export void step(inout State state) { state.count++; }
export void set_if(inout State state, bool wanted, int count) { [branch] if (wanted) state.count = count; }
export void set_at(inout State state, int index) { state.pair[index] = 9; }
#endif
