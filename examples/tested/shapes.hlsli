// Signed distances to shapes at the origin: negative inside, and positive outside.
// To run its tests: hilsa test examples/tested/shapes.hlsli
#pragma once

namespace shapes {

float circle(float2 p, float radius) {
  return length(p) - radius;
}

float box(float2 p, float2 half_size) {
  float2 beyond = abs(p) - half_size;
  return length(max(beyond, 0)) + min(max(beyond.x, beyond.y), 0);
}

// The union of two shapes, with a fillet where they are within `reach` of each other.
float blend(float a, float b, float reach) {
  float overlap = max(reach - abs(a - b), 0) / reach;
  return min(a, b) - overlap * overlap * reach / 4;
}

#ifdef __HILSA_TEST__

[test] void distances_are_negative_inside() {
  assert(circle(float2(3, 4), 6) == -1);
  assert(box(float2(0.5, 0), float2(1, 2)) == -0.5);
}

[test] void a_corner_of_a_box_is_nearest_on_the_diagonal() {
  assert(box(float2(4, 6), float2(1, 2)) == 5);
}

[test] void blending_changes_only_what_is_within_reach() {
  assert(blend(1, 3, 1) == 1);
  assert(blend(1, 1, 1) < 1);
}

#endif

}
