//! Readings of a check that several features share.

mod describe;
mod layout;
mod search;
mod tokens;
mod view;

pub use describe::{Describer, squeezed};
pub use layout::{Layouts, Placement};
pub use search::{Effort, Subject, mentions};
pub use tokens::{Tokens, line_start};
pub use view::{Key, Keys, Name, View};
