//@ only: dxil
//@ args: -T ps_6_2 -enable-16bit-types
//@ dxil: afterSquare; +; Offset: +24
//@ dxil: afterColumn; +; Offset: +44
cbuffer Block { half2x2 square; half afterSquare; half3x1 column; half afterColumn; }

half main() : SV_Target { return afterColumn; }
