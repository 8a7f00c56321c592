// An argument is copied wherever the callee could tell the difference.
//@ in t0 int: 5 1
//@ out u1 int: 7 5 6 2 1 9 5 3 30 10
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

static int counter;
static int table[2] = {5, 6};

void twice(inout int first, inout int second) {
  first += 1;
  second += 2;
}

int peek(inout int value) {
  value += 1;
  return counter;
}

void swap(inout int2 pair) { pair = pair.yx; }

int overwrite(int copy[2], int index) {
  table[index] = 9;
  return copy[index] - 1;
}

void halve(out float result) { result = 3.5; }

void scale(int factors[2], out int products[2]) {
  products[0] = factors[1] * 10;
  products[1] = factors[0] * 10;
}

[numthreads(1, 1, 1)]
void main() {
  int x = In[0];
  twice(x, x);
  Out[0] = x;

  counter = In[0];
  Out[1] = peek(counter);
  Out[2] = counter;

  int3 v = int3(1, 0, 2);
  swap(v.xz);
  Out[3] = v.x;
  Out[4] = v.z;

  Out[6] = overwrite(table, In[1]);
  Out[5] = table[1];

  halve(Out[7]);

  int numbers[2] = {In[1], 3};
  scale(numbers, numbers);
  Out[8] = numbers[0];
  Out[9] = numbers[1];
}
