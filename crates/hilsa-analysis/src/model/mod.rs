//! Readings of one file of a check, which several features share.

mod describe;
mod index;
mod items;
mod tokens;
mod view;

pub use describe::{Describer, squeezed};
pub use index::{Access, Entry, Index};
pub use items::{Item, flattened};
pub use tokens::{Tokens, line_start};
pub use view::{Key, Keys, Name, View};
