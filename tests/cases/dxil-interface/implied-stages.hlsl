// In a library, an attribute that only one stage has makes an entry point of its function.
//@ only: dxil
//@ args: -T lib_6_3
//@ dxil: !\{void \(\)\* @clipped, !"clipped"
//@ dxil: !\{void \(\)\* @early, !"early"
//@ dxil: !"SV_ClipDistance"
//@ dxil 0: @threads
float4 Plane;

[clipplanes(Plane)] float4 clipped(float4 position : POSITION) : SV_Position { return position; }
[earlydepthstencil] float4 early() : SV_Target { return 1; }
[numthreads(1, 1, 1)] void threads() {}
[shader("raygeneration")] [numthreads(1, 1, 1)] void ignoresIt() {}
