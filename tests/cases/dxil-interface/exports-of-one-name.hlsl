//@ only: dxil
//@ args: -T lib_6_3 -exports both=one;both=two
export float one() { return 1; }
export float two() { return 2; } //@ error: gives the name 'both' to this function and to another
