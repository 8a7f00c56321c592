//! Facts about a body that more than one pass needs. Each takes one walk, or a bounded few.

mod demand;
mod flow;
mod locals;
mod uniformity;

use std::ops::{Index, IndexMut};

use hilsa_ir::{Body, InstId};

pub(crate) use self::demand::Demand;
pub(crate) use self::flow::Flow;
pub(crate) use self::locals::{Local, Locals};
pub(crate) use self::uniformity::{Uniformity, Variation};

/// One item for each instruction of a body.
#[derive(Default)]
pub(crate) struct PerInst<T>(Vec<T>);

impl<T: Clone> PerInst<T> {
    pub fn new(body: &Body, first: T) -> PerInst<T> {
        PerInst(vec![first; body.len()])
    }
}

impl<T> Index<InstId> for PerInst<T> {
    type Output = T;

    fn index(&self, id: InstId) -> &T {
        &self.0[id.as_u32() as usize]
    }
}

impl<T> IndexMut<InstId> for PerInst<T> {
    fn index_mut(&mut self, id: InstId) -> &mut T {
        &mut self.0[id.as_u32() as usize]
    }
}
