//! The operations on whole vectors that a library of shader model 6.9 may have, as scalar ones for an older model.
//!
//! <https://github.com/microsoft/hlsl-specs/blob/main/proposals/0030-dxil-vectors.md>

use hilsa_base::{Error, error};
use hilsa_dxil_format::llvm::{Binary, Constant, MathFlags, Operation, Type, Value};
use hilsa_dxil_format::opcode::Opcode::{self, *};

use super::values::{Item, Leaves};
use super::{Frame, Inliner};
use crate::shape::{is_leaf, sequence};

/// The most lanes that a scalar operation on a buffer moves.
const RUN: usize = 4;

/// One call of a library. Each of its arguments is a vector's lanes, or one value.
struct Call<'c, 'l> {
    frame: &'c Frame<'l>,
    position: usize,
    opcode: Opcode,
    /// That of one lane.
    overload: &'c str,
    arguments: Vec<Leaves>,
}

impl<'l> Inliner<'_, 'l> {
    pub(super) fn takes_vectors(&self, frame: &Frame, opcode: Opcode, arguments: &[Value]) -> bool {
        let source = &self.joined.libraries[frame.library].module;
        let is_vector = |&argument: &Value| !is_leaf(source, frame.body.type_of(source, frame.parameters, argument));
        opcode == RawBufferVectorLoad || arguments.iter().any(is_vector)
    }

    /// Gives the result's lanes. Where that is one of DXIL's structs, it gives those of all its fields.
    pub(super) fn lane_by_lane(
        &mut self,
        (frame, position): (&Frame<'l>, usize),
        (opcode, overload): (Opcode, &str),
        ty: Type,
        arguments: &[Value],
    ) -> Result<Item, Error> {
        let overload = overload.trim_start_matches(|letter: char| letter == 'v' || letter.is_ascii_digit());
        let lanes = |&argument: &Value| match self.operand_type(frame, argument) {
            ty if is_leaf(self.draft.module, ty) => self.leaf(frame, argument).map(|leaf| Leaves::from_elem(leaf, 1)),
            _ => self.operand_leaves(frame, argument),
        };
        let arguments: Vec<_> = arguments.iter().map(lanes).collect::<Result<_, _>>()?;
        let count = arguments.iter().map(Leaves::len).max().unwrap_or(0);
        if arguments.iter().any(|lanes| lanes.is_empty() || lanes.len() != 1 && lanes.len() != count) {
            return Err(error::link_damaged_code());
        }
        let call = &Call { frame, position, opcode, overload, arguments };
        let lanes = match (opcode, &call.arguments[..]) {
            (RawBufferVectorLoad, [_, _, _, _]) => self.load_runs(call, ty)?,
            (RawBufferVectorStore, [_, _, _, lanes, _]) => self.store_runs(call, lanes).map(|()| Leaves::new())?,
            (VectorReduceAnd, [lanes]) => return Ok(Item::Whole(self.reduce(Binary::And, lanes))),
            (VectorReduceOr, [lanes]) => return Ok(Item::Whole(self.reduce(Binary::Or, lanes))),
            (FDot, [left, right]) => {
                let first = self.draft.emit(Operation::Binary(Binary::Mul, MathFlags::NONE), ty, &[left[0], right[0]]);
                let add = |sum, (&a, &b): (&Value, &Value)| self.scalar_call(call, FMad, ty, &[a, b, sum]);
                return left.iter().zip(right).skip(1).try_fold(first, add).map(Item::Whole);
            }
            (WaveMatch, [_]) => {
                let masks = self.each_lane(call, ty, count)?;
                let word = |index| {
                    let words: Leaves = masks.iter().map(|&mask| self.extract(mask, index, Type::I32)).collect();
                    self.reduce(Binary::And, &words)
                };
                (0..4).map(word).collect()
            }
            _ => {
                let (element, _) = sequence(self.draft.module, ty).ok_or_else(error::link_damaged_code)?;
                self.each_lane(call, element, count)?
            }
        };
        Ok(self.parts(&lanes))
    }

    /// A field of one of DXIL's structs, whose lanes are a run of the inliner's leaves.
    pub(super) fn field_of_lanes(&mut self, (start, count): (u32, u32), ty: Type, index: usize) -> Result<Item, Error> {
        let fields = self.draft.module.as_struct(ty).1.to_vec();
        let counts: Vec<_> = fields.iter().map(|&field| self.joined.shapes.count(self.draft.module, field)).collect();
        if counts.iter().sum::<u64>() != count.into() || index >= fields.len() {
            return Err(error::link_damaged_code());
        }
        let first = start + counts[..index].iter().sum::<u64>() as u32;
        let is_one_value = is_leaf(self.draft.module, fields[index]);
        Ok(if is_one_value {
            Item::Whole(self.leaves[first as usize])
        } else {
            Item::Parts(first, counts[index] as u32)
        })
    }

    fn scalar_call(&mut self, call: &Call, opcode: Opcode, ty: Type, arguments: &[Value]) -> Result<Value, Error> {
        let value = self.operation((opcode, &format!(".{}", call.overload)), ty, arguments);
        self.copy_attachments(call.frame, call.position, value).map(|()| value)
    }

    fn each_lane(&mut self, call: &Call, ty: Type, count: usize) -> Result<Leaves, Error> {
        let arguments = |lane: usize| call.arguments.iter().map(move |lanes| lanes[lane % lanes.len()]);
        (0..count).map(|lane| self.scalar_call(call, call.opcode, ty, &arguments(lane).collect::<Leaves>())).collect()
    }

    fn reduce(&mut self, operator: Binary, lanes: &[Value]) -> Value {
        let (operation, ty) = (Operation::Binary(operator, MathFlags::NONE), self.draft.type_of(lanes[0]));
        lanes[1..].iter().fold(lanes[0], |so_far, &lane| self.draft.emit(operation, ty, &[so_far, lane]))
    }

    fn extract(&mut self, whole: Value, index: usize, ty: Type) -> Value {
        self.draft.emit(Operation::ExtractValue, ty, &[whole, Value::Index(index as u32)])
    }

    /// The handle, index and offset of a lane. In a raw buffer the index counts bytes, and the offset is undefined.
    fn place_of_lane(&mut self, call: &Call, element: Type, lane: usize) -> Leaves {
        let mut place: Leaves = call.arguments[..3].iter().map(|argument| argument[0]).collect();
        let bytes = if self.draft.module.as_constant(place[2]) == Some(&Constant::Undefined) { 1 } else { 2 };
        let least = if self.joined.symbols.has_native_16bit_types { 2 } else { 4 };
        let distance = self.draft.module.i32(lane as u32 * u32::from(self.draft.bytes(element).max(least)));
        let add = Operation::Binary(Binary::Add, MathFlags::NONE);
        place[bytes] = self.draft.emit_folded(add, Type::I32, &[place[bytes], distance]);
        place
    }

    fn mask(&mut self, lanes: usize) -> Value {
        self.draft.module.i8((1 << lanes) - 1)
    }

    /// The lanes, and then the status of the first run.
    fn load_runs(&mut self, call: &Call, result: Type) -> Result<Leaves, Error> {
        let vector = self.draft.module.part(result, 0).ok_or_else(error::link_damaged_code)?;
        let (types, mut lanes, mut status) =
            (self.joined.shapes.leaves(self.draft.module, vector)?, Leaves::new(), None);
        self.draft.spend(types.len())?;
        for run in types.chunks(RUN) {
            let (element, mut arguments) = (run[0], self.place_of_lane(call, run[0], lanes.len()));
            arguments.extend([self.mask(run.len()), call.arguments[3][0]]);
            let fields = [element, element, element, element, Type::I32];
            let ty = self.draft.module.structure(format!("dx.types.ResRet.{}", call.overload), &fields);
            let loaded = self.raw_access((RawBufferLoad, call.overload), ty, &arguments)?;
            lanes.extend((0..run.len()).map(|index| self.extract(loaded, index, element)));
            status.get_or_insert_with(|| self.extract(loaded, RUN, Type::I32));
        }
        lanes.extend(status);
        Ok(lanes)
    }

    fn store_runs(&mut self, call: &Call, lanes: &[Value]) -> Result<(), Error> {
        let element = self.draft.type_of(lanes[0]);
        for (first, run) in (0..).step_by(RUN).zip(lanes.chunks(RUN)) {
            let (mut arguments, unused) =
                (self.place_of_lane(call, element, first), self.draft.module.undefined(element));
            arguments.extend((0..RUN).map(|index| run.get(index).copied().unwrap_or(unused)));
            arguments.extend([self.mask(run.len()), call.arguments[4][0]]);
            self.raw_access((RawBufferStore, call.overload), Type::VOID, &arguments)?;
        }
        Ok(())
    }
}
