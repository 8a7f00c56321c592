//@ out u0 int: 1 2 3 4 5 6
RWStructuredBuffer<int> Out : register(u0);

int pick(int x) { return 1; }
static const int level = 5;

namespace outer {
int pick(float x) { return 2; }
struct Tag { int id; };
int beside(Tag tag) { return tag.id; }
namespace inner {
static const int level = 4;
int near() { return level; }
int far() { return ::level; }
}
}

namespace { int hidden() { return 6; } }

[numthreads(1, 1, 1)]
void main() {
  outer::Tag tag = { 3 };
  Out[2] = beside(tag);
  using namespace outer;
  Out[0] = pick(1);
  Out[1] = pick(1.0);
  Out[3] = inner::near();
  using inner::far;
  Out[4] = far();
  Out[5] = hidden();
}

// The members of a buffer can be named with or without the namespace around it.
namespace frame { cbuffer Constants { float time; } }
float twice() { return time + frame::time; }
