//! The protocol's side of things: its positions, URIs and types, and what a client can take.

pub mod answers;
pub mod client;
pub mod lines;
pub mod uri;
