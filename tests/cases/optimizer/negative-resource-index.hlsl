//@ args: -T ps_6_0
Buffer<float> buffers[];

float first(int index) { return buffers[index][0]; } //@ warning: is -1 here

float main() : SV_Target { return first(-1); }
