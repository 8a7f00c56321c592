//! Internal to hilsa: names, types, overloads, templates and built-ins.
