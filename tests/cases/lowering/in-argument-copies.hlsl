// An argument is a copy, whatever else the callee or a later argument changes.
//@ in t0 uint: 1 2 0
//@ out u1 uint: 2 1 1 2 2 1 1 2
//@ out u2 uint: 2 1
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

struct Pair {
  uint v[2];
  void takeReversed(Pair other) { v[0] = other.v[1]; v[1] = other.v[0]; }
  void reverseInto(out Pair other) { other.v[0] = v[1]; other.v[1] = v[0]; }
  void fromCurrent();
  void intoCurrent();
  void throughCurrent();
};

static Pair current;
RWStructuredBuffer<Pair> Pairs : register(u2);

void Pair::fromCurrent() { takeReversed(current); }
void Pair::intoCurrent() { reverseInto(current); }
void Pair::throughCurrent() { current.takeReversed(this); }

uint first(Pair pair, uint ignored) { return pair.v[In[2]]; }

void report(uint at) { Out[at] = current.v[0]; Out[at + 1] = current.v[1]; }

[numthreads(1, 1, 1)]
void main() {
  current.v[0] = In[0];
  current.v[1] = In[1];
  Pair local = current;
  Pairs[0] = current;
  current.fromCurrent();
  report(0);
  current.intoCurrent();
  report(2);
  current.throughCurrent();
  report(4);
  Out[6] = first(local, local.v[0]++);
  Out[7] = local.v[0];
  Pairs[0].takeReversed(Pairs[In[2]]);
}
