// The values in a partial specialisation are converted for their parameters before they are compared.
//@ out u0 int: 1 0 1 0
RWStructuredBuffer<int> Out : register(u0);
template<typename T, bool B> struct Flag { static const int value = 0; };
template<typename T> struct Flag<T, 2> { static const int value = 1; };
template<typename T, int N> struct Number { static const int value = 0; };
template<typename T> struct Number<T, 0xffffffff> { static const int value = 1; };

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Flag<int, true>::value;
  Out[1] = Flag<int, false>::value;
  Out[2] = Number<int, -1>::value;
  Out[3] = Number<int, 0xffff>::value;
}
