//! A module's types and decorations.

use std::collections::HashMap;

use spirv::{Decoration, Op};

use super::{Id, Value};
use crate::Checked;

#[derive(Clone)]
pub enum Type {
    /// With its bits, of which a `bool` has one.
    Scalar(u32),
    Vector(Id, usize),
    /// Of columns.
    Matrix(Id, usize),
    /// With no length if the buffer's size sets it.
    Array(Id, Option<usize>),
    Struct(Vec<Id>),
    Pointer(Id),
    Opaque,
}

pub struct Types {
    /// Each with its count of scalars.
    all: Vec<(Type, usize)>,
    /// By id and member. One with no operand has zero.
    decorations: HashMap<(Id, Option<usize>, u32), u32>,
}

impl Types {
    pub fn new(bound: usize) -> Types {
        Types { all: vec![(Type::Opaque, 0); bound], decorations: HashMap::new() }
    }

    /// Takes an instruction if it is a type or a decoration, and says whether it did.
    pub fn declare(&mut self, op: Op, operands: &[u32], constants: &[Value]) -> Checked<bool> {
        let ty = match (op, operands) {
            (Op::Decorate, &[id, kind, ref value @ ..]) | (Op::MemberDecorate, &[id, _, kind, ref value @ ..]) => {
                let member = (op == Op::MemberDecorate).then_some(operands[1] as usize);
                self.decorations.insert((id, member, kind), value.first().copied().unwrap_or(0));
                return Ok(true);
            }
            (Op::TypeVoid | Op::TypeFunction | Op::TypeImage, _) => Type::Opaque,
            (Op::TypeBool, _) => Type::Scalar(1),
            (Op::TypeInt, &[_, bits @ (32 | 64), _]) | (Op::TypeFloat, &[_, bits @ 32]) => Type::Scalar(bits),
            (Op::TypeInt | Op::TypeFloat, _) => return Err(format!("cannot run Op{op:?} {operands:?}").into()),
            (Op::TypeVector, &[_, lane, count]) => Type::Vector(lane, count as usize),
            (Op::TypeMatrix, &[_, column, count]) => Type::Matrix(column, count as usize),
            (Op::TypeArray, &[_, element, length]) => {
                Type::Array(element, constants[length as usize].lanes[0].map(|length| length as usize))
            }
            (Op::TypeRuntimeArray, &[_, element]) => Type::Array(element, None),
            (Op::TypeStruct, &[_, ref members @ ..]) => Type::Struct(members.into()),
            (Op::TypePointer, &[_, _, pointee]) => Type::Pointer(pointee),
            _ => return Ok(false),
        };
        let id = operands[0];
        self.all[id as usize].0 = ty;
        self.all[id as usize].1 = match (&self[id], self.count(id)) {
            (Type::Scalar(_), _) => 1,
            (_, Some(count @ 1..)) => self.start(id, &[count as u32 - 1]) + self.size(self.part(id, count - 1)),
            _ => 0,
        };
        Ok(true)
    }

    pub fn decoration(&self, id: Id, member: Option<usize>, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(id, member, kind as u32)).copied()
    }

    /// How many scalars it holds.
    pub fn size(&self, ty: Id) -> usize {
        self.all[ty as usize].1
    }

    /// How many lanes, columns, elements or members it has.
    pub fn count(&self, ty: Id) -> Option<usize> {
        match self[ty] {
            Type::Vector(_, count) | Type::Matrix(_, count) => Some(count),
            Type::Array(_, length) => length,
            Type::Struct(ref members) => Some(members.len()),
            Type::Scalar(_) | Type::Pointer(_) | Type::Opaque => None,
        }
    }

    pub fn part(&self, ty: Id, index: usize) -> Id {
        match self[ty] {
            Type::Vector(part, _) | Type::Matrix(part, _) | Type::Array(part, _) => part,
            Type::Struct(ref members) => members[index],
            Type::Scalar(_) | Type::Pointer(_) | Type::Opaque => unreachable!("the module is valid"),
        }
    }

    /// How many scalars come before the part at the end of a path.
    pub fn start(&self, ty: Id, path: &[u32]) -> usize {
        let Some((&index, rest)) = path.split_first() else { return 0 };
        let part = self.part(ty, index as usize);
        let before = match &self[ty] {
            Type::Struct(members) => members[..index as usize].iter().map(|&member| self.size(member)).sum(),
            _ => index as usize * self.size(part),
        };
        before + self.start(part, rest)
    }

    /// Of the scalars of a number, vector or matrix.
    pub fn bits(&self, ty: Id) -> u32 {
        if let Type::Scalar(bits) = self[ty] { bits } else { self.bits(self.part(ty, 0)) }
    }
}

impl std::ops::Index<Id> for Types {
    type Output = Type;

    fn index(&self, ty: Id) -> &Type {
        &self.all[ty as usize].0
    }
}
