//@ only: spirv
//@ args: -T ps_6_0
[[vk::input_attachment_index(0), vk::image_format("r32f")]] SubpassInput<float> Depth; //@ error: cannot name one

float main() : SV_Target { return Depth.SubpassLoad(); }
