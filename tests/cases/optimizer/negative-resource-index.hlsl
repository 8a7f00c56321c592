//@ args: -T ps_6_0
Buffer<float> buffers[];

float first(int index) { return buffers[index][0]; } //@ error: past the end of the array of resources

float main() : SV_Target { return first(-1); }
