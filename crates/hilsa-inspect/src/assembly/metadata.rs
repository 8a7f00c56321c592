//! Prints metadata. Nodes are numbered as they are met, each before those that it refers to.

use std::fmt::{self, Display, Write, from_fn};

use hilsa_base::text::list;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Needed, Printed, Printer, debug, quoted};
use crate::bitcode::{Metadata, Module};

/// The references of the nodes so far, by their numbers.
#[derive(Default)]
pub(super) struct Nodes(IndexSet<u64, FxBuildHasher>);

impl Nodes {
    /// Numbers a node, and all that it reaches. Strings and values are printed where they are used.
    pub fn number(&mut self, module: &Module, reference: u64) {
        let mut waiting = vec![reference];
        while let Some(reference) = waiting.pop() {
            match module.metadata.get(reference.wrapping_sub(1) as usize) {
                Some(Metadata::Tuple { references, .. }) if self.0.insert(reference) => {
                    waiting.extend(references.iter().rev())
                }
                Some(Metadata::Debug(record)) if self.0.insert(reference) => waiting.extend(debug::references(record)),
                _ => {}
            }
        }
    }
}

impl Printer<'_> {
    pub(super) fn metadata_at(&self, reference: u64) -> Printed<&Metadata> {
        let (Some(index), shared) = ((reference as usize).checked_sub(1), &self.module.metadata) else {
            return Ok(&Metadata::Null);
        };
        shared.get(index).or_else(|| self.local_metadata.get(index - shared.len())).needed()
    }

    /// Metadata as an operand.
    pub(super) fn metadata(&self, reference: u64) -> impl Display {
        from_fn(move |f| match self.metadata_at(reference)? {
            Metadata::Null => f.write_str("null"),
            Metadata::Text(text) => write!(f, "!{}", quoted(text)),
            &Metadata::Value(ty, id) => write!(f, "{} {}", self.ty(ty), self.value(id)),
            _ => write!(f, "!{}", self.nodes.0.get_index_of(&reference).needed()?),
        })
    }

    fn tuple(&self, references: &[u64]) -> impl Display {
        from_fn(move |f| write!(f, "!{{{}}}", list(references.iter().map(|&reference| self.metadata(reference)))))
    }

    pub(super) fn all_metadata(&self, out: &mut dyn Write) -> Printed {
        writeln!(out)?;
        self.module.named.iter().try_for_each(|(own, nodes)| writeln!(out, "!{own} = {}", self.tuple(nodes)))?;
        writeln!(out)?;
        for (number, &reference) in self.nodes.0.iter().enumerate() {
            write!(out, "!{number} = ")?;
            match self.metadata_at(reference)? {
                Metadata::Tuple { references, is_distinct } => {
                    writeln!(out, "{}{}", if *is_distinct { "distinct " } else { "" }, self.tuple(references))?;
                }
                Metadata::Debug(record) => self.debug_node(out, record)?,
                _ => return Err(fmt::Error),
            }
        }
        Ok(())
    }
}
