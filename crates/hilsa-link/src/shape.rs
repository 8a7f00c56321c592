//! A type as a sequence of leaves: the scalars, pointers and DXIL objects that remain when it is taken apart.
//!
//! Compilers name and nest the types of one HLSL type differently, and cast pointers between them, but all keep its
//! leaves in the same order. So the linker counts in leaves, and never in fields or bytes.

use hilsa_base::{Error, error};
use hilsa_dxil_format::llvm::{Constant, Module, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

/// The first shader model in which a shader may have vectors.
pub const VECTORS: u8 = 9;
/// The most leaves of a value that is passed or copied whole.
const MOST_LEAVES: u64 = 1 << 16;

/// The structs that DXIL's operations take and give are leaves, as is the nameless result of `cmpxchg`.
pub fn is_leaf(module: &Module, ty: Type) -> bool {
    match module.kind(ty) {
        TypeKind::Array(..) | TypeKind::Vector(..) => false,
        TypeKind::Struct(name, _) => name.is_empty() || name.starts_with("dx.types."),
        _ => true,
    }
}

/// The element and the length of an array or vector.
pub fn sequence(module: &Module, ty: Type) -> Option<(Type, u64)> {
    match *module.kind(ty) {
        TypeKind::Array(element, length) | TypeKind::Vector(element, length) => Some((element, length.into())),
        _ => None,
    }
}

/// What is known of the types of one module.
#[derive(Default)]
pub struct Shapes {
    /// The number of leaves in each, by its id.
    counts: Vec<u64>,
    have_same_leaves: FxHashMap<[Type; 2], bool>,
}

impl Shapes {
    pub fn count(&mut self, module: &Module, ty: Type) -> u64 {
        // A type's parts have lower ids.
        while self.counts.len() <= ty.as_u32() as usize {
            let next = Type::from_u32(self.counts.len() as u32);
            let parts = module.kind(next).parts().iter().map(|part| self.counts[part.as_u32() as usize]);
            let count = parts.sum::<u64>().saturating_mul(sequence(module, next).map_or(1, |(_, length)| length));
            self.counts.push(if is_leaf(module, next) { 1 } else { count.min(u32::MAX.into()) });
        }
        self.counts[ty.as_u32() as usize]
    }

    /// How many leaves come before a field or element, and its type.
    pub fn part(&mut self, module: &Module, whole: Type, index: u64) -> Result<(u64, Type), Error> {
        let part = module.part(whole, index).filter(|_| !is_leaf(module, whole));
        let part = part.ok_or_else(error::link_unsupported_code)?;
        let before = match sequence(module, whole) {
            Some(_) => self.count(module, part).saturating_mul(index),
            None => module.as_struct(whole).1[..index as usize].iter().map(|&field| self.count(module, field)).sum(),
        };
        Ok((before, part))
    }

    pub fn leaves(&mut self, module: &Module, ty: Type) -> Result<Vec<Type>, Error> {
        if self.count(module, ty) > MOST_LEAVES {
            return Err(error::copy_too_large(MOST_LEAVES));
        }
        let mut leaves = Vec::new();
        self.append_leaves(module, ty, &mut leaves);
        Ok(leaves)
    }

    fn append_leaves(&self, module: &Module, ty: Type, leaves: &mut Vec<Type>) {
        if is_leaf(module, ty) {
            return leaves.push(ty);
        }
        let (start, count) = (leaves.len(), self.counts[ty.as_u32() as usize] as usize);
        let parts = module.kind(ty).parts().iter().filter(|_| count > 0);
        parts.for_each(|&part| self.append_leaves(module, part, leaves));
        let element = start..leaves.len();
        while leaves.len() < start + count {
            leaves.extend_from_within(element.clone());
        }
    }

    /// Whether two types have the same leaves, or point to or take and give such types.
    pub fn are_alike(&mut self, module: &Module, a: Type, b: Type) -> Result<bool, Error> {
        if a == b {
            return Ok(true);
        }
        let (TypeKind::Function(ours), TypeKind::Function(theirs)) = (module.kind(a), module.kind(b)) else {
            return match (module.kind(a), module.kind(b)) {
                (&TypeKind::Pointer(a, _), &TypeKind::Pointer(b, _)) => self.have_same_leaves(module, a, b),
                _ => self.have_same_leaves(module, a, b),
            };
        };
        let is_value = |&ty: &Type| !matches!(module.kind(ty), TypeKind::Function(_));
        let mut pairs = ours.iter().zip(theirs);
        let may_match = ours.len() == theirs.len() && ours.iter().all(is_value);
        pairs.try_fold(may_match, |so_far, (&a, &b)| Ok(so_far && self.are_alike(module, a, b)?))
    }

    fn have_same_leaves(&mut self, module: &Module, a: Type, b: Type) -> Result<bool, Error> {
        if let Some(&known) = self.have_same_leaves.get(&[a, b]) {
            return Ok(known);
        }
        let are_same = self.leaves(module, a)? == self.leaves(module, b)?;
        Ok(*self.have_same_leaves.entry([a, b]).or_insert(are_same))
    }
}

/// A field or element of a constant. One that is undefined is zero, since the validator refuses most uses of `undef`.
pub fn constant_part(module: &mut Module, whole: Value, index: u64) -> Option<Value> {
    let ty = module.part(module.type_of(whole), index)?;
    match module.as_constant(whole)? {
        Constant::Null | Constant::Undefined => Some(module.constant(ty, Constant::Null)),
        Constant::Data(elements) => elements.get(index as usize).copied().map(|bits| number(module, ty, bits)),
        Constant::Aggregate(parts) => {
            let part = parts.get(index as usize).copied().filter(|&part| module.type_of(part) == ty)?;
            Some(defined(module, part))
        }
        _ => None,
    }
}

/// All the fields or elements of a constant.
pub fn constant_parts(module: &mut Module, whole: Value) -> Result<Vec<Value>, Error> {
    let ty = module.type_of(whole);
    let count = sequence(module, ty).map_or(module.kind(ty).parts().len() as u64, |(_, length)| length);
    (0..count).map(|index| constant_part(module, whole, index).ok_or_else(error::link_damaged_code)).collect()
}

/// The integer or float with these bits.
pub fn number(module: &mut Module, ty: Type, bits: u64) -> Value {
    match module.kind(ty) {
        TypeKind::Integer(_) => module.integer(ty, bits),
        _ => module.constant(ty, Constant::Float(bits)),
    }
}

/// Zero in place of `undef`.
pub fn defined(module: &mut Module, value: Value) -> Value {
    match module.as_constant(value) {
        Some(Constant::Undefined) => module.constant(module.type_of(value), Constant::Null),
        _ => value,
    }
}

/// The bits of a constant number, with an integer extended by its sign.
pub fn constant_bits(module: &Module, value: Value) -> Option<u64> {
    matches!(module.as_constant(value)?, Constant::Null | Constant::Integer(_) | Constant::Float(_))
        .then(|| module.bits(value))
}
