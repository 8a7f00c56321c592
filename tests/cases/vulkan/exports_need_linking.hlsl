//@ only: spirv
//@ args: -T lib_6_3 -fspv-target-env=vulkan1.2
export float twice(float x) { return 2 * x; } //@ error: universal1.5
