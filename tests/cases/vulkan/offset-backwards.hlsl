// A field follows the one before it, wherever `vk::offset` has put that.
//@ only: spirv
//@ spirv: OpMemberDecorate %\S+ 2 Offset 4
struct Constants { [[vk::offset(16)]] float late; [[vk::offset(0)]] float early; float next; };
[[vk::push_constant]] Constants Pushed;
RWBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = Pushed.next; }
