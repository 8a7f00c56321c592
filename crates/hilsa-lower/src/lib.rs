//! Internal to hilsa: from the typed tree to IR.
