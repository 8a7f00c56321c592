//! Internal to hilsa: the SPIR-V back end.
