//! Readings of one file of a check, which several features share.

mod describe;
mod index;
mod items;
mod view;

pub use describe::{Describer, squeezed};
pub use index::{Access, Entry, Index};
pub use items::{Item, flattened};
pub use view::{Key, Keys, Name, View};
