// What a name means decides how the text around it is parsed.
//@ out u0 int: 1 1 12 -3 2 7 5 9 4 6
RWStructuredBuffer<int> Out : register(u0);

#define TWICE(x) ((x) * 2)

namespace shapes {
typedef int Length;

template <typename T, int N = 2> struct Row {
  typedef T Element;
  T first() { return pick<0>() + matrix; }
  template <int I> T pick() { return items[I]; }
  T items[N];
  T matrix;
};
} // namespace shapes

struct Pair {
  int low : 8;
  int high : 8;
  int operator[](int index) { return index == 0 ? low : high; }
  int sum();
};

int Pair::sum() { return low + high; }

template <typename R> typename R::Element last(R row) { return row.template pick<1>(); }

enum class Side : uint { Left, Right = 4, };

[numthreads(1, 1, 1)]
void main() {
  int sample = 1, center = 2, line_count = 3;
  Out[0] = sample < center > (0);
  Out[1] = sample < int(line_count) && center > (sample);

  using namespace shapes;
  Row<Length, (8 >> 2)> row = {5, 7, 7};
  Out[2] = row.first();
  Out[3] = (Length)-line_count;
  {
    int Length = 5;
    Out[4] = (Length)-line_count;
  }
  Out[5] = last(row);

  Pair pair = {2, 3};
  Out[6] = pair.sum();
  Out[7] = 3.xxx.y * pair[1];
  unsigned side = (unsigned int)Side::Right;
  Out[8] = side;
  precise vector<int, 2> both = TWICE(1.5.rr);
  Out[9] = both.x + both.y;
}
