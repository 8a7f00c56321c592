//! Internal to hilsa: reads DXIL, whichever compiler wrote it, for listings and for the shared library's reflection.
//!
//! Nothing here trusts its input. What is damaged gives `None`, or reads as zero or as empty.

mod assembly;
pub mod bitcode;
pub mod container;
pub mod interface;
mod listing;
pub mod program_database;

pub use listing::listing;
