// Initialisers run in the order of declaration, even those of variables that nothing reads.
//@ in t0 int: 2
//@ out u1 int: 1 3 30 4 5
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

static int calls;
int next() { return ++calls; }

static int first = next();
static int unread = next();
static int third = next();
static const int tens[] = {10, 20, 30};

int remembering() {
  static int count = next();
  return count++;
}

[numthreads(1, 1, 1)]
void main() {
  Out[1] = third;
  Out[0] = first;
  Out[2] = tens[In[0]];
  Out[3] = remembering();
  Out[4] = remembering();
}
