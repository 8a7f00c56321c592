// What `using namespace` brings in counts as declared in the nearest namespace around both it and its source.
//@ out u0 int: 2 1 3 1 4
RWStructuredBuffer<int> Out : register(u0);

namespace far { static const int level = 1; typedef int Count; }
namespace same { using far::level; typedef int Count; }
namespace over { using namespace far; static const int level = 3; }
namespace through { using namespace over; }

namespace outer {
static const int level = 2;
int hidden() { using namespace far; return level; }
}

namespace frame { cbuffer Constants { int step; } }
namespace other { static const int step = 4; }

[numthreads(1, 1, 1)]
void main() {
  using namespace far;
  using namespace same;
  using namespace other;
  Out[0] = outer::hidden();
  Out[1] = level;
  Out[2] = through::level;
  Out[3] = (Count)1.5;
  Out[4] = step;
}
