//! How often each value is used.

use hilsa_ir::{Body, InstId, Value};

use super::PerInst;

/// The counts stop at 255.
pub(crate) struct Uses(PerInst<u8>);

impl Uses {
    pub fn new(body: &Body) -> Uses {
        let mut counts = PerInst::new(body, 0u8);
        for &used in body.all_operands() {
            counts[used] = counts[used].saturating_add(1);
        }
        Uses(counts)
    }

    /// The instruction that defines a value, if it has one use and so goes away with that.
    pub fn sole(&self, value: Value) -> Option<InstId> {
        value.as_inst().filter(|&id| self.0[id] == 1)
    }
}
