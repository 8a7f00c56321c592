//! A buffer as a run has left it.

use std::fmt::{self, Formatter};

use hilsa_cpu::texture::{Channel, little_endian};

use crate::value::Notation;
use crate::view::View;
use crate::{Number, table};

/// A buffer or a texture after a run.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) channel: Channel,
    pub(crate) is_hex: bool,
    /// How many resources of an array lie in `bytes`.
    pub(crate) elements: usize,
    pub(crate) counters: Vec<u32>,
    /// How the shader sees it, if it can write to it.
    pub(crate) view: Option<View>,
    pub(crate) is_render_target: bool,
}

impl Buffer {
    /// Its name in the pipeline.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Those of an array of resources follow one another.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes, read as numbers of one type.
    pub fn numbers<T: Number>(&self) -> Vec<T> {
        T::from_bytes(&self.bytes)
    }

    /// The hidden counter of a structured buffer that has one, or of each in an array.
    pub fn counters(&self) -> &[u32] {
        &self.counters
    }

    /// The bits of each number, by the pipeline's format.
    pub(crate) fn words(&self) -> impl Iterator<Item = u64> {
        self.bytes.chunks_exact(self.channel.bytes()).map(little_endian)
    }

    pub(crate) fn show(&self, bits: u64) -> String {
        Notation::of_format(self.channel, self.is_hex).show(bits)
    }

    pub(crate) fn write_tables(&self, f: &mut Formatter) -> fmt::Result {
        let Some(view) = &self.view else { return Ok(()) };
        let length = self.bytes.len() / self.elements;
        for element in 0..self.elements {
            let value = view.value(&self.bytes[element * length..][..length]);
            let index = if self.elements > 1 { format!("[{element}]") } else { String::new() };
            let counter = self.counters.get(element).map(|count| format!(", with the counter at {count}"));
            writeln!(f, "{}{index}: {}{}", self.name, value.type_name(), counter.unwrap_or_default())?;
            table::write(f, &value, |index| view.label(index))?;
        }
        Ok(())
    }
}
