//! As much of an [LLVM 3.7 module] as DXIL uses. The back end builds one, [`Module::to_bitcode`] writes it,
//! [`Module::from_bitcode`] reads any compiler's, and `hilsa-inspect` prints it.
//!
//! Types, constants, attributes and metadata are interned. The bitcode holds only the types, constants and metadata
//! that something refers to.
//!
//! [LLVM 3.7 module]: https://releases.llvm.org/3.7.0/docs/LangRef.html

mod attributes;
mod bitcode;
mod body;
mod debug;
mod metadata;
mod operation;
mod types;

use std::borrow::Cow;

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::attributes::*;
pub use self::body::*;
pub use self::debug::*;
pub use self::metadata::*;
pub use self::operation::*;
pub use self::types::*;

const NATIVE_16BIT_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
const MIN_PRECISION_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

pub struct Module {
    pub triple: Cow<'static, str>,
    pub data_layout: Cow<'static, str>,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub attributes: AttributeTable,
    pub named_metadata: IndexMap<Cow<'static, str>, Vec<Metadata>, FxBuildHasher>,
    types: IndexSet<TypeKind, FxBuildHasher>,
    named_structs: FxHashMap<String, Type>,
    constants: IndexSet<(Type, Constant), FxBuildHasher>,
    metadata: MetadataTable,
    small_numbers: SmallNumbers<Value>,
    small_metadata: SmallNumbers<Metadata>,
}

/// A cache for the small `i32`s that most operands and nodes hold, so that finding them needs no hashing.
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

/// A position in the module's table of metadata.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Metadata(pub u32);

impl Metadata {
    pub const NULL: Metadata = Metadata(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Global(GlobalId),
    Function(FunctionId),
    Constant(u32),
    Argument(u32),
    /// By its position in its body.
    Instruction(u32),
    Block(Label),
    /// An index of `extractvalue` or `insertvalue`, which is a literal and not a constant.
    Index(u32),
    /// An argument of a debug intrinsic.
    Metadata(Metadata),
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
    /// The bits of each element of an array or vector of numbers.
    Data(Vec<u64>),
    /// A cast, a binary operator or a `getelementptr`, with its operands.
    Expression(Operation, Vec<Value>),
}

enumeration! {
    enum Linkage => name: &'static str {
        External = 0 => "external", Appending = 2 => "appending", Internal = 3 => "internal", Private = 9 => "private",
        AvailableExternally = 12 => "available_externally", Weak = 16 => "weak", WeakOdr = 17 => "weak_odr",
        LinkOnce = 18 => "linkonce", LinkOnceOdr = 19 => "linkonce_odr",
    }
}

#[derive(Clone)]
pub struct Global {
    /// Empty if it has none.
    pub name: String,
    /// The type of a pointer to it, which holds its address space.
    pub pointer: Type,
    pub is_constant: bool,
    pub has_unnamed_address: bool,
    pub linkage: Linkage,
    pub initializer: Option<Value>,
    pub alignment: Alignment,
}

pub struct Function {
    pub name: String,
    pub ty: Type,
    pointer: Type,
    pub attributes: AttributeList,
    pub linkage: Linkage,
    pub convention: CallingConvention,
    pub alignment: Alignment,
    /// A declaration has none.
    pub body: Option<Body>,
}

impl Function {
    /// Whether it is declared for the linker to find, unlike DXIL's operations and LLVM's intrinsics.
    pub fn is_import(&self) -> bool {
        self.body.is_none() && !self.name.starts_with("dx.op.") && !self.name.starts_with("llvm.")
    }
}

/// A symbol's name in the source, without namespaces.
pub fn unmangled(name: &str) -> &str {
    name.strip_prefix("\x01?").and_then(|rest| rest.split('@').next()).unwrap_or(name)
}

impl Module {
    pub fn new(native_16bit_types: bool) -> Module {
        let mut types = IndexSet::with_capacity_and_hasher(56, FxBuildHasher);
        types.extend(types::PREDEFINED);
        Module {
            triple: "dxil-ms-dx".into(),
            data_layout: if native_16bit_types { NATIVE_16BIT_LAYOUT } else { MIN_PRECISION_LAYOUT }.into(),
            globals: PrimaryMap::new(),
            functions: PrimaryMap::new(),
            attributes: AttributeTable::default(),
            named_metadata: IndexMap::with_capacity_and_hasher(14, FxBuildHasher),
            types,
            named_structs: FxHashMap::default(),
            constants: IndexSet::with_capacity_and_hasher(56, FxBuildHasher),
            metadata: MetadataTable::with_capacity(112),
            small_numbers: SmallNumbers([None; _]),
            small_metadata: SmallNumbers([None; _]),
        }
    }

    pub fn has_native_16bit_types(&self) -> bool {
        self.data_layout == NATIVE_16BIT_LAYOUT
    }

    /// The functions that have bodies.
    pub fn definitions(&self) -> impl Iterator<Item = (&Function, &Body)> {
        self.functions.values().filter_map(|function| Some((function, function.body.as_ref()?)))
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

    /// The bits of an integer or float constant, and zero for any other value.
    pub fn bits(&self, value: Value) -> u64 {
        match self.as_constant(value) {
            Some(&Constant::Integer(number)) => number.cast_unsigned(),
            Some(&Constant::Float(bits)) => bits,
            _ => 0,
        }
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

    pub fn f32(&mut self, number: f32) -> Value {
        self.constant(Type::FLOAT, Constant::Float(number.to_bits().into()))
    }

    /// A constant `[n x i32]`.
    pub fn i32_array(&mut self, numbers: &[u32]) -> Value {
        let ty = self.array(Type::I32, numbers.len() as u32);
        let elements = numbers.iter().map(|&number| number.into()).collect();
        self.constant(ty, Constant::Data(elements))
    }

    /// A constant `[n x i8]`.
    pub fn i8_array(&mut self, bytes: &[u8]) -> Value {
        let ty = self.array(Type::I8, bytes.len() as u32);
        self.constant(ty, Constant::Data(bytes.iter().map(|&byte| byte.into()).collect()))
    }

    /// A function with no body yet. `ty` is a function type.
    pub fn declare_function(&mut self, name: String, ty: Type, attributes: AttributeList) -> FunctionId {
        let pointer = self.pointer(ty, AddressSpace::Default);
        let (linkage, convention, alignment) = (Linkage::External, CallingConvention::C, Alignment::NONE);
        self.functions.push(Function { name, ty, pointer, attributes, linkage, convention, alignment, body: None })
    }

    /// The global that a constant pointer points into.
    pub fn base_global(&self, pointer: Value) -> Option<GlobalId> {
        match (pointer, self.as_constant(pointer)) {
            (Value::Global(global), _) => Some(global),
            (_, Some(Constant::Expression(_, operands))) => self.base_global(operands[0]),
            _ => None,
        }
    }

    /// The type of any value but an argument or an instruction, for which there is [`Body::type_of`].
    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Global(id) => self.globals[id].pointer,
            Value::Function(id) => self.functions[id].pointer,
            Value::Constant(index) => self.constants[index as usize].0,
            Value::Block(_) => Type::LABEL,
            Value::Index(_) => Type::I32,
            Value::Metadata(_) => Type::METADATA,
            Value::Argument(_) | Value::Instruction(_) => panic!("{value:?} belongs to a body"),
        }
    }
}
