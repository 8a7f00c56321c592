//! What the functions of a module share: types, globals, debug information and constants.
//!
//! Constants are interned here and not in a body, so equal constants are equal [`Value`]s everywhere.

use cranelift_entity::PrimaryMap;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::debug::DebugInfo;
use crate::numbering::Numbering;
use crate::{ConstantId, Global, GlobalId, Scalar, Type, TypeKind, Types, Value, Values, VariableId};

/// It is kept apart from the functions, so that a pass can add to it while it reads them.
pub struct Context {
    pub types: Types,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub debug: DebugInfo,
    /// Whether the target computes minimum precision in 16 bits, so that folding must too.
    pub folds_in_16_bits: bool,
    pub(crate) constants: IndexSet<(Type, Constant), FxBuildHasher>,
    /// A cache of the small `uint` constants, which most indices are.
    pub(crate) indices: [Value; 32],
    /// What the last builder left, so that the next need not allocate one.
    pub(crate) spare_numbering: Numbering,
}

impl Default for Context {
    fn default() -> Context {
        // In the order of `Value::ABSENT`, `Value::FALSE` and `Value::TRUE`.
        let first =
            [(Type::VOID, Constant::Undefined), (Type::BOOL, Constant::Bits(0)), (Type::BOOL, Constant::Bits(1))];
        let mut constants = IndexSet::with_capacity_and_hasher(56, FxBuildHasher);
        constants.extend(first);
        Context {
            types: Types::default(),
            globals: PrimaryMap::new(),
            debug: DebugInfo::default(),
            folds_in_16_bits: false,
            constants,
            indices: [Value::ABSENT; _],
            spare_numbering: Numbering::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// Any value of its type, chosen anew at each use.
    Undefined,
    /// As [`Scalar::encode`] gives them.
    Bits(u64),
    /// One constant for each lane, row, element or field.
    Composite(Values),
    /// An array or struct of zeros. Numeric zeros are `Bits` and `Composite`.
    Zero,
    /// The address of a global.
    Global(GlobalId),
}

impl Context {
    pub fn intern(&mut self, ty: Type, constant: Constant) -> Value {
        Value::from(ConstantId::from_u32(self.constants.insert_full((ty, constant)).0 as u32))
    }

    pub fn constant(&self, value: Value) -> Option<&Constant> {
        value.as_constant().map(|id| &self.constants[id.as_u32() as usize].1)
    }

    pub fn constant_type(&self, id: ConstantId) -> Type {
        self.constants[id.as_u32() as usize].0
    }

    /// How many constants there are, for sizing a table indexed by [`ConstantId`].
    pub fn constant_count(&self) -> usize {
        self.constants.len()
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.intern(ty, Constant::Undefined)
    }

    /// A scalar, vector or matrix with `bits`, cut to its width, in every lane.
    pub fn bits(&mut self, ty: Type, bits: u64) -> Value {
        let Some(count) = self.types.count(ty) else {
            return self.intern(ty, Constant::Bits(bits & ty.scalar().mask()));
        };
        let element = self.bits(self.types.element(ty, 0), bits);
        self.intern(ty, Constant::Composite(Values::from_elem(element, count as usize)))
    }

    /// A scalar, vector or matrix with `number` in every lane.
    pub fn number(&mut self, ty: Type, number: f64) -> Value {
        self.bits(ty, ty.scalar().encode(number))
    }

    pub fn uint(&mut self, number: u32) -> Value {
        self.indices.get(number as usize).and_then(|known| known.present()).unwrap_or_else(|| {
            let value = self.intern(Type::U32, Constant::Bits(number.into()));
            if let Some(known) = self.indices.get_mut(number as usize) {
                *known = value;
            }
            value
        })
    }

    pub fn int(&mut self, number: i32) -> Value {
        self.intern(Type::I32, Constant::Bits(number.cast_unsigned().into()))
    }

    /// Zero in every number of `ty`. Handles in it are undefined.
    pub fn zero(&mut self, ty: Type) -> Value {
        match self.types.kind(ty) {
            _ if ty.is_numeric() => self.bits(ty, 0),
            TypeKind::Array(..) | TypeKind::Struct(_) => self.intern(ty, Constant::Zero),
            _ => self.undefined(ty),
        }
    }

    /// A pointer to `global`.
    pub fn address(&mut self, global: GlobalId) -> Value {
        let ty = self.types.pointer(self.globals[global].ty);
        self.intern(ty, Constant::Global(global))
    }

    /// A lane, row, element or field of a constant composite.
    pub fn constant_element(&mut self, composite: ConstantId, index: u32) -> Value {
        let (ty, constant) = &self.constants[composite.as_u32() as usize];
        let element = self.types.element(*ty, index);
        match constant {
            Constant::Composite(elements) if (index as usize) < elements.len() => elements[index as usize],
            Constant::Zero => self.zero(element),
            _ => self.undefined(element),
        }
    }

    /// The bits of a scalar constant.
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        if let Some(&Constant::Bits(bits)) = self.constant(value) { Some(bits) } else { None }
    }

    /// A scalar integer constant as an index, where a negative number is a very large one.
    pub fn as_index(&self, value: Value) -> Option<u32> {
        let (scalar, bits) = self.as_scalar(value)?;
        Some(u32::try_from(scalar.extend(bits)).unwrap_or(u32::MAX))
    }

    pub fn as_scalar(&self, value: Value) -> Option<(Scalar, u64)> {
        let bits = self.as_bits(value)?;
        Some((self.constant_type(value.as_constant()?).scalar(), bits))
    }

    /// The scalar that a numeric constant has in every lane.
    pub fn as_splat(&self, value: Value) -> Option<(Scalar, u64)> {
        match self.constant(value)? {
            Constant::Composite(parts) if parts.iter().all(|&part| part == parts[0]) => self.as_splat(*parts.first()?),
            _ => self.as_scalar(value),
        }
    }

    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        if let Some(&Constant::Global(global)) = self.constant(value) { Some(global) } else { None }
    }

    pub fn type_of_part(&self, variable: VariableId, path: &[u32]) -> Type {
        path.iter().fold(self.debug.type_of(variable), |whole, &index| self.types.element(whole, index))
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Undefined))
    }
}
