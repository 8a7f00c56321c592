//! Internal to hilsa: the lexer, preprocessor and parser.

pub mod ast;
pub mod root_signature;
