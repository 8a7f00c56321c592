//! Internal to hilsa: the DXIL back end.
