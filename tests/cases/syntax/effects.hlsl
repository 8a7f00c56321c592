// The effect framework's syntax is read and dropped.
texture old_picture; //@ warning: effect framework
float gain <string name = "Gain"; int most = 4;>; //@ warning: effect framework
SamplerState nearest { Filter = MIN_MAG_MIP_POINT; }; //@ warning: effect framework
sampler wrapped = sampler_state { AddressU = Wrap; }; //@ warning: effect framework

[numthreads(1, 1, 1)]
void main() {}

technique11 Main { //@ warning: effect framework
  pass First { SetComputeShader(CompileShader(cs_5_0, main())); }
}
