//! Internal to hilsa: the target-neutral optimiser.
