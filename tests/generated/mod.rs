//! Test files that are written by code, which works out their expected values without the compiler's help.

mod aggregates;
mod classes;
mod layout;
mod operation_table;
mod operations;
pub mod programs;
mod scalar;

use std::sync::Arc;

use crate::case::Target;

pub struct Recipe {
    pub name: String,
    /// `None` is both targets.
    pub only: Option<Target>,
    pub write: Arc<dyn Fn() -> String + Send + Sync>,
}

/// The tests that cross every operation with every type, and aggregates with every kind of buffer.
pub fn matrices() -> impl Iterator<Item = Recipe> {
    operations::recipes().chain(classes::recipes()).chain(aggregates::recipes())
}

pub fn recipe(name: String, write: impl Fn() -> String + Send + Sync + 'static) -> Recipe {
    Recipe { name, only: None, write: Arc::new(write) }
}

fn join(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn pick<T: Clone>(random: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[random.u32(..choices.len() as u32) as usize].clone()
}
