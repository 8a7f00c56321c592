//! Internal to hilsa: the DXIL back end.

pub mod llvm;
