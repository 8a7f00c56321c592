static const float3 ZENITH = {0.1, 0.3, 0.8};
static const float3 HORIZON = {0.9, 0.7, 0.5};
