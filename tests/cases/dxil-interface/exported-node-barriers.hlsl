//@ args: -T lib_6_8
//@ only: dxil
//@ dxil 5: call void @dx.op.barrierByMemoryType
export void input() { Barrier(NODE_INPUT_MEMORY, DEVICE_SCOPE); }
export void output() { Barrier(NODE_OUTPUT_MEMORY, GROUP_SYNC); }
export void with_views() { Barrier(NODE_OUTPUT_MEMORY | UAV_MEMORY, DEVICE_SCOPE); }
export void with_group() { Barrier(NODE_INPUT_MEMORY | GROUP_SHARED_MEMORY, GROUP_SCOPE); }
export void everything() { Barrier(ALL_MEMORY, DEVICE_SCOPE); }
