[numthreads(1, 1, 1)]
void main(
  float weight : WEIGHT //@ error: cannot be used at this place in a compute shader
) {}
