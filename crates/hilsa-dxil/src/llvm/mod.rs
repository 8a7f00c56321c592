//! As much of an LLVM 3.7 module as DXIL needs, and its bitcode.
//!
//! Types, constants and metadata are interned. The bitcode holds only those that something refers to.

mod bitcode;
mod function;
mod metadata;
mod types;

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::function::*;
use self::metadata::MetadataKind;
pub use self::metadata::{DebugNode, Metadata};
pub use self::types::{AddressSpace, Type, TypeKind};

const TRIPLE: &str = "dxil-ms-dx";

pub struct Module {
    /// Whether 16-bit types take two bytes in memory, which the data layout states.
    native_16bit_types: bool,
    types: IndexSet<TypeKind, FxBuildHasher>,
    named_structs: FxHashMap<String, Type>,
    constants: IndexSet<(Type, Constant), FxBuildHasher>,
    metadata: IndexSet<MetadataKind, FxBuildHasher>,
    small_numbers: SmallNumbers<Value>,
    small_metadata: SmallNumbers<Metadata>,
    named_metadata: IndexMap<&'static str, Vec<Metadata>, FxBuildHasher>,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub functions: PrimaryMap<FunctionId, Function>,
}

/// What has been made for the `i32`s that most operands and nodes hold: finding those need not hash.
struct SmallNumbers<T>([Option<T>; 96]);

impl<T: Copy> SmallNumbers<T> {
    fn get(&self, number: u32) -> Option<T> {
        *self.0.get(number as usize)?
    }

    fn keep(&mut self, number: u32, made: T) -> T {
        self.0.get_mut(number as usize).map_or(made, |slot| *slot.insert(made))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Global(GlobalId),
    Function(FunctionId),
    Constant(u32),
    Argument(u32),
    /// By its position in its body.
    Instruction(u32),
    Block(Label),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Undefined,
    /// Zero, or an aggregate of zeros.
    Null,
    /// Extended by its sign.
    Integer(i64),
    /// The bits, in the type's own width.
    Float(u64),
    Aggregate(Vec<Value>),
    /// The bits of each element of an array of integers, floats or doubles.
    Data(Vec<u64>),
    /// A `getelementptr inbounds`: the pointer, then the indices.
    ElementPointer(Vec<Value>),
    /// A `bitcast` of a global.
    Cast(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External = 0,
    Internal = 3,
}

pub struct Global {
    pub name: String,
    /// The type of a pointer to it, which holds its address space.
    pub pointer: Type,
    pub is_constant: bool,
    pub linkage: Linkage,
    pub initializer: Option<Value>,
    /// In bytes, or zero for none.
    pub alignment: u32,
}

impl Module {
    pub fn new(native_16bit_types: bool) -> Module {
        let mut types = IndexSet::with_capacity_and_hasher(28, FxBuildHasher);
        types.extend(types::PREDEFINED);
        Module {
            native_16bit_types,
            types,
            constants: IndexSet::with_capacity_and_hasher(56, FxBuildHasher),
            metadata: IndexSet::with_capacity_and_hasher(112, FxBuildHasher),
            named_structs: FxHashMap::default(),
            small_numbers: SmallNumbers([None; _]),
            small_metadata: SmallNumbers([None; _]),
            named_metadata: IndexMap::default(),
            globals: PrimaryMap::new(),
            functions: PrimaryMap::new(),
        }
    }

    fn data_layout(&self) -> &'static str {
        if self.native_16bit_types {
            "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
        } else {
            "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        }
    }

    /// The distinct sets that functions have, but for the empty one.
    fn attribute_sets(&self) -> IndexSet<Attributes, FxBuildHasher> {
        self.functions.values().map(|function| function.attributes).filter(|set| !set.is_empty()).collect()
    }

    pub fn constant(&mut self, ty: Type, constant: Constant) -> Value {
        let is_zero = |&part: &Value| self.as_constant(part) == Some(&Constant::Null);
        let constant = match constant {
            Constant::Integer(0) | Constant::Float(0) => Constant::Null,
            Constant::Aggregate(parts) if parts.iter().all(is_zero) => Constant::Null,
            Constant::Data(elements) if elements.iter().all(|&bits| bits == 0) => Constant::Null,
            other => other,
        };
        Value::Constant(self.constants.insert_full((ty, constant)).0 as u32)
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.constant(ty, Constant::Undefined)
    }

    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        if let Value::Constant(index) = value { Some(&self.constants[index as usize].1) } else { None }
    }

    /// An integer of the low bits of `bits`.
    pub fn integer(&mut self, ty: Type, bits: u64) -> Value {
        let TypeKind::Integer(width) = *self.kind(ty) else { panic!("{ty:?} is not an integer type") };
        self.constant(ty, Constant::Integer((bits << (64 - width)).cast_signed() >> (64 - width)))
    }

    pub fn i1(&mut self, truth: bool) -> Value {
        self.integer(Type::I1, truth.into())
    }

    pub fn i8(&mut self, number: u8) -> Value {
        self.integer(Type::I8, number.into())
    }

    pub fn i32(&mut self, number: u32) -> Value {
        self.small_numbers.get(number).unwrap_or_else(|| {
            let value = self.integer(Type::I32, number.into());
            self.small_numbers.keep(number, value)
        })
    }

    pub fn i64(&mut self, number: u64) -> Value {
        self.integer(Type::I64, number)
    }

    pub fn f32(&mut self, number: f32) -> Value {
        self.constant(Type::FLOAT, Constant::Float(number.to_bits().into()))
    }

    /// A constant `[n x i32]`.
    pub fn i32_array(&mut self, numbers: &[u32]) -> Value {
        let ty = self.array(Type::I32, numbers.len() as u32);
        let elements = numbers.iter().map(|&number| number.into()).collect();
        self.constant(ty, Constant::Data(elements))
    }

    /// A global that is declared here and has no contents, as a library's resources are.
    pub fn declare_global(&mut self, name: String, ty: Type, alignment: u32) -> Value {
        let pointer = self.pointer(ty, AddressSpace::Default);
        let linkage = Linkage::External;
        Value::Global(self.globals.push(Global {
            name,
            pointer,
            is_constant: true,
            linkage,
            initializer: None,
            alignment,
        }))
    }

    /// A function with no body yet. `ty` is a function type.
    pub fn declare_function(&mut self, name: String, ty: Type, attributes: Attributes) -> FunctionId {
        let pointer = self.pointer(ty, AddressSpace::Default);
        self.functions.push(Function { name, ty, pointer, attributes, linkage: Linkage::External, body: None })
    }

    /// The type of a global, function or constant.
    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Global(id) => self.globals[id].pointer,
            Value::Function(id) => self.functions[id].pointer,
            Value::Constant(index) => self.constants[index as usize].0,
            _ => panic!("{value:?} belongs to a body"),
        }
    }
}
