//@ args: -T ps_6_0
struct Trailing { float at[1]; };
struct Pair { float at[2]; };

// One instance warns, and the next fails in the same words at the same place.
template <typename T> float third(T values) {
  return values.at[2]; //@ error: out of bounds
}

float main() : SV_Target {
  return third((Trailing)0) + third((Pair)0);
}
