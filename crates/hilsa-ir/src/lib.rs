//! Internal to hilsa: the intermediate representation.
