//@ args: -T ps_6_8
//@ only: dxil
void fence(uint memory, uint semantics) {
  Barrier(memory, semantics); //@ error: thread group
}

void node_fence(uint memory) {
  Barrier(memory, 0); //@ error: node memory
}

void main() {
  fence(GROUP_SHARED_MEMORY, GROUP_SCOPE);
  node_fence(NODE_INPUT_MEMORY);
}
