// Within a case that has one label, the selector is that label.
//@ in t0 int: 1 3
//@ out u1 int: 11 13
//@ dxil 4: switch i32
//@ spirv 4: OpSwitch
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

void write(int at, int mode) {
  switch (mode) {
    case 1: Out[at] = 11; break;
    case 3: Out[at] = 13; break;
  }
}

void choose(int at, int mode) {
  switch (mode) {
    case 1: write(at, mode); break;
    case 2: case 3: write(at, mode); break;
  }
}

[numthreads(1, 1, 1)]
void main() {
  choose(0, In[0]);
  choose(1, In[1]);
}
