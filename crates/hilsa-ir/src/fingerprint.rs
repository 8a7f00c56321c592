//! The bytes that identify a module's code: two modules with the same fingerprint give the same object.
//!
//! Places in the source and debug information are left out. The lists of fields and variants in `text/schema.rs`
//! implement [`Fingerprint`] too, and the structs here are destructured, so no new field can be forgotten. `Hash` would
//! not do: it may leave out anything, and [`Op`](crate::Op)'s does.

use std::hash::{Hash, Hasher};

use cranelift_entity::{EntityRef, PrimaryMap};
use hilsa_base::Span;
use rustc_hash::FxHashMap;

use crate::*;

/// Collects what is hashed, without mixing it.
#[derive(Default)]
pub(crate) struct Sink {
    bytes: Vec<u8>,
    /// A number for each span that the optimiser looks instructions up by.
    marked_spans: FxHashMap<Span, u32>,
}

impl Hasher for Sink {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Only the discriminants of enums are written so, and they are small.
    #[inline(always)]
    fn write_isize(&mut self, discriminant: isize) {
        self.write_i16(discriminant as i16);
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes are the result")
    }
}

pub(crate) trait Fingerprint {
    fn feed(&self, sink: &mut Sink);
}

/// For types whose `Hash` is derived, and holds no span.
macro_rules! hashed {
    ($($name:ty),*) => {$(
        impl Fingerprint for $name {
            #[inline(always)]
            fn feed(&self, sink: &mut Sink) {
                self.hash(sink);
            }
        }
    )*};
}

hashed!(bool, char, i8, i64, u8, u16, u32, String, Type, Value, ResourceKind);
hashed!(StructId, InlineTypeId, GlobalId, FunctionId, RegionId, InstId, ScopeId, VariableId, DeclaredTypeId);

/// Feeds the listed fields of a struct, and skips those after the semicolon.
macro_rules! fields {
    ($name:ident { $($field:ident),* $(; $($skipped:ident),*)? }) => {
        impl $crate::fingerprint::Fingerprint for $name {
            fn feed(&self, sink: &mut $crate::fingerprint::Sink) {
                let $name { $($field,)* $($($skipped: _),*)? } = self;
                $($crate::fingerprint::Fingerprint::feed($field, sink);)*
            }
        }
    };
}
pub(crate) use fields;

fields! { Struct { name, fields } }
fields! { Global { name, ty, kind, span } }
fields! { Region { kind, hint, start, end, exits, results } }
fields! { Body { insts, operands, regions; records } }

impl Fingerprint for Inst {
    #[inline]
    fn feed(&self, sink: &mut Sink) {
        let Inst { op, ty, precise, span, scope: _, folded, first_operand, operand_count } = *self;
        op.feed(sink);
        let mark = sink.marked_spans.get(&span).copied();
        (ty, precise, folded.map(|folding| folding as u8), first_operand, operand_count, mark).hash(sink);
    }
}

impl Fingerprint for Span {
    fn feed(&self, _: &mut Sink) {}
}

impl Fingerprint for f32 {
    fn feed(&self, sink: &mut Sink) {
        self.to_bits().hash(sink);
    }
}

impl<T: Fingerprint> Fingerprint for [T] {
    fn feed(&self, sink: &mut Sink) {
        self.len().hash(sink);
        self.iter().for_each(|item| item.feed(sink));
    }
}

impl<T: Fingerprint> Fingerprint for Vec<T> {
    fn feed(&self, sink: &mut Sink) {
        self[..].feed(sink);
    }
}

impl<T: Fingerprint> Fingerprint for Option<T> {
    fn feed(&self, sink: &mut Sink) {
        self.as_slice().feed(sink);
    }
}

impl<K: EntityRef, T: Fingerprint> Fingerprint for PrimaryMap<K, T> {
    fn feed(&self, sink: &mut Sink) {
        self.values().as_slice().feed(sink);
    }
}

impl Module {
    /// For a module that has just been lowered.
    pub fn fingerprint(&self) -> Vec<u8> {
        let Module { context, functions, entry_points, restrictions, must_unroll, subobjects, precise_spans: _ } = self;
        let Context { types, globals, folds_in_16_bits, constants, debug: _, indices: _, spare_numbering: _ } = context;
        let Types { interned, structs, inline, layouts: _ } = types;
        let sink = &mut Sink::default();
        // The lowest bit marks a loop that must be unrolled, and the rest name a restriction.
        for (number, &Restriction { span, name, stages, missing_model }) in (1..).zip(restrictions) {
            let mark = *sink.marked_spans.entry(span).or_insert(number << 1);
            (mark, name, stages, missing_model).hash(sink);
        }
        must_unroll.keys().for_each(|&span| *sink.marked_spans.entry(span).or_default() |= 1);
        (restrictions.len(), interned.as_slice(), constants.as_slice(), folds_in_16_bits).hash(sink);
        let tables: [&dyn Fingerprint; 6] = [structs, inline, globals, functions, entry_points, subobjects];
        tables.into_iter().for_each(|table| table.feed(sink));
        std::mem::take(&mut sink.bytes)
    }
}
