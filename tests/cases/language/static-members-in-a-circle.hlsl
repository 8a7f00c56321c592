//@ out u0 float: 1
struct Circle {
  static const int first;
  static const int second;
};
const int Circle::first = Circle::second;
const int Circle::second = Circle::first;
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Circle::first + 1.0;
}
