//@ args: -T cs_6_0 -HV 202x
_Static_assert(__is_same(__decltype(1), int), "");
_Static_assert(__is_same(__decltype(4294967296), int64_t), "");
_Static_assert(__is_same(__decltype(1l), int64_t), "");
_Static_assert(__is_same(__decltype(4294967296u), uint64_t), "");
_Static_assert(__is_same(__decltype(1.0), float), "");
_Static_assert(__is_same(__decltype(half(1) * 2.0), float), "");

[numthreads(1, 1, 1)]
void main() {}
