//! Turns debug records into *notes* on the LLVM code, from which [`crate::debug`] writes the metadata.
//!
//! In optimised code a note only says which value a scalar of a variable has. PIX misreads those: it ignores constants
//! and `bool`s, and takes an assignment to happen where its value is computed. So in code that is to be stepped through,
//! each scalar gets memory of its own, and each assignment is a store. Each statement also gets an instruction.

use hilsa_ir::debug::{Binding, Event, Indices, Location, Record};
use hilsa_ir::{InstId, Op, Scalar, ScopeId, VariableId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Generator;
use super::values::first_lane;
use crate::llvm::{self, Access, AddressSpace, Alignment, Cast, Operation, Type};
use crate::scalars::llvm_scalar;

/// A part of one inlined copy of a variable.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Piece {
    pub scope: ScopeId,
    pub variable: VariableId,
    pub path: Indices,
}

pub enum Note {
    /// The instructions from here on come from this place.
    Place(Location),
    /// A scalar has this value from here on.
    Value(Piece, llvm::Value),
}

#[derive(Default)]
pub struct Notes {
    /// Each with the position of the instruction that it comes before, in order.
    pub placed: Vec<(u32, Note)>,
    /// The `alloca` in which a piece lies. `None` if unrolling has given it several, which no debugger can tell apart.
    pub addresses: IndexMap<Piece, Option<llvm::Value>, FxBuildHasher>,
    /// The notes made between blocks. They belong to the next block, unless their arm turns out to need none.
    pub(super) waiting: Vec<Note>,
    /// The memory of each scalar. The copies of a function share it, since no two run at once.
    homes: FxHashMap<(VariableId, Indices), llvm::Value>,
}

impl Notes {
    pub(super) fn place_waiting(&mut self, code: &llvm::Body) {
        self.placed.extend(self.waiting.drain(..).map(|note| (code.instructions().len() as u32, note)));
    }
}

impl Generator<'_> {
    fn note(&mut self, note: Note) {
        self.notes.waiting.push(note);
        if self.flow.is_in_block() {
            self.notes.place_waiting(&self.code);
        }
    }

    /// The scalars of a binding to a number, each with its path and its lane of the value.
    fn scalars_of(&self, binding: &Binding) -> Vec<(Indices, u32)> {
        let whole = self.ty(binding.value);
        let ty = self.context.type_of_part(binding.variable, &binding.path);
        if !whole.is_numeric() || !ty.is_numeric() {
            return Vec::new();
        }
        let path = |lane: u32| {
            let (row, column) = (lane / u32::from(ty.lanes()), lane % u32::from(ty.lanes()));
            let steps = [ty.is_matrix().then_some(row), (ty.lanes() > 1).then_some(column)];
            binding.path.iter().copied().chain(steps.into_iter().flatten()).collect()
        };
        let first = first_lane(whole, &binding.within);
        (0..ty.components().into()).map(|lane| (path(lane), first + lane)).collect()
    }

    /// Gives memory, in the first block, to each scalar that is ever assigned.
    pub(super) fn allocate_homes(&mut self) {
        let bindings = self.body.records().iter().filter_map(Record::binding);
        for binding in bindings.filter(|binding| !self.context.is_undefined(binding.value)) {
            for (path, _) in self.scalars_of(binding) {
                let key = (binding.variable, path);
                if !self.notes.homes.contains_key(&key) {
                    let scalar = self.ty(binding.value).scalar();
                    let held = if scalar == Scalar::Bool { Type::I32 } else { llvm_scalar(scalar) };
                    let (ty, one) = (self.llvm.pointer(held, AddressSpace::Default), self.llvm.i32(1));
                    let home = self.emit(Operation::Alloca(Alignment::of(scalar.bytes() as u8)), ty, &[one]);
                    self.notes.homes.insert(key, home);
                }
            }
        }
    }

    /// Notes the records before an instruction, and then its place.
    pub(super) fn note_records(&mut self, id: InstId) {
        for record in self.body.records_before(id) {
            match &record.event {
                Event::Statement => self.begin_statement(record.location),
                Event::Binding(binding) => self.note_binding(record.location.scope, binding),
            }
        }
        self.note(Note::Place(self.body[id].location()));
    }

    /// A load that nothing uses is what debuggers know from DXC as a place to stop.
    fn begin_statement(&mut self, location: Location) {
        self.note(Note::Place(location));
        let nothing = *self.shared.nothing.get_or_insert_with(|| super::flow::constant_zero(self.llvm, "dx.nothing.a"));
        self.emit(Operation::Load(Access::aligned(4)), Type::I32, &[nothing]);
    }

    fn note_binding(&mut self, scope: ScopeId, binding: &Binding) {
        let (variable, value) = (binding.variable, binding.value);
        if let Some((Op::Variable, _)) = self.body.definition(value) {
            let address = self.scalar(value);
            return self.note_address(Piece { scope, variable, path: binding.path.clone() }, address);
        }
        for (path, lane) in self.scalars_of(binding) {
            let piece = Piece { scope, variable, path };
            if !self.context.debug.keeps_variables {
                let known = self.existing_lane(value, lane);
                let known = known.unwrap_or_else(|| self.llvm.undefined(llvm_scalar(self.ty(value).scalar())));
                self.note(Note::Value(piece, known));
            } else if !self.context.is_undefined(value) {
                self.assign(piece, value, lane);
            }
        }
    }

    fn assign(&mut self, piece: Piece, value: hilsa_ir::Value, lane: u32) {
        let scalar = self.ty(value).scalar();
        let mut stored = self.existing_lane(value, lane).unwrap_or_else(|| {
            let operands = [self.scalar(value), self.llvm.i32(lane)];
            self.emit(Operation::ExtractElement, llvm_scalar(scalar), &operands)
        });
        if scalar == Scalar::Bool {
            stored = self.emit(Operation::Cast(Cast::ZeroExtend), Type::I32, &[stored]);
        }
        let home = self.notes.homes[&(piece.variable, piece.path.clone())];
        self.note_address(piece, home);
        self.emit(Operation::Store(Access::aligned(scalar.bytes() as u8)), Type::VOID, &[home, stored]);
    }

    fn note_address(&mut self, piece: Piece, address: llvm::Value) {
        self.notes.addresses.entry(piece).or_insert(Some(address)).take_if(|earlier| *earlier != address);
    }
}
