//! The symbol of each resource: a value whose LLVM type shows how the resource was declared, in the layout that the
//! application uses. Reflection reads those types, with their annotations.

use cranelift_entity::SecondaryMap;
use hilsa_base::config::MatrixOrder;
use hilsa_ir::{Context, Field, GlobalId, GlobalKind, ResourceShape, Scalar, Spelling, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Resource, Resources, type_name};
use crate::llvm::{self, AddressSpace, Alignment, Cast, Linkage, Operation};
use crate::scalars::llvm_scalar;

const HOST_LAYOUT: &str = "hostlayout.";

pub type Symbols = SecondaryMap<GlobalId, Option<llvm::Value>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    /// An undefined pointer, which only carries the type.
    Placeholder,
    /// A global, which a library's code loads and the linker resolves.
    Global,
    /// From shader model 6.6 that global holds handles, and the symbol is a cast of it that carries the type.
    Handle,
}

/// A struct that stands for a buffer or lies in one.
pub struct Declared<'m> {
    pub ty: llvm::Type,
    pub fields: std::borrow::Cow<'m, [Field]>,
    /// The cbuffer or tbuffer whose own fields these are.
    pub buffer: Option<GlobalId>,
}

/// Gives the symbols, and each struct that their types name.
pub fn declare<'m>(
    context: &'m Context,
    resources: &Resources,
    kind: SymbolKind,
    module: &mut llvm::Module,
) -> (Symbols, Vec<Declared<'m>>) {
    let (converted, names, structs) = Default::default();
    let mut declarer = Declarer { context, module, converted, names, structs };
    let mut symbols = Symbols::new();
    for resource in resources.iter() {
        let global = &context.globals[resource.global];
        let (record, module) = (declarer.resource(resource), &mut *declarer.module);
        let whole = |module: &mut llvm::Module, element| match context.types.resource(global.ty) {
            Some(_) => element,
            None => module.array(element, resource.count.unwrap_or(0)),
        };
        let ty = whole(module, record);
        let (pointer, name) = (module.pointer(ty, AddressSpace::Default), || format!("\x01?{}@@3", global.name));
        symbols[resource.global] = Some(match kind {
            SymbolKind::Placeholder => module.undefined(pointer),
            SymbolKind::Global => declare_global(module, name(), ty),
            SymbolKind::Handle => {
                let handle = module.handle_type();
                let handles = whole(module, handle);
                let global = declare_global(module, name(), handles);
                module.constant(pointer, llvm::Constant::Expression(Operation::Cast(Cast::Bits), vec![global]))
            }
        });
    }
    (symbols, declarer.structs)
}

fn declare_global(module: &mut llvm::Module, name: String, ty: llvm::Type) -> llvm::Value {
    let (pointer, linkage, alignment) =
        (module.pointer(ty, AddressSpace::Default), Linkage::External, Alignment::of(4));
    let (is_constant, has_unnamed_address, initializer) = (true, false, None);
    let global = llvm::Global { name, pointer, is_constant, has_unnamed_address, linkage, initializer, alignment };
    llvm::Value::Global(module.globals.push(global))
}

struct Declarer<'m, 'l> {
    context: &'m Context,
    module: &'l mut llvm::Module,
    /// The structs and the structured buffers that have been converted.
    converted: FxHashMap<Type, llvm::Type>,
    names: FxHashSet<String>,
    structs: Vec<Declared<'m>>,
}

impl<'m> Declarer<'m, '_> {
    fn resource(&mut self, resource: &Resource) -> llvm::Type {
        let (global, ty) = (&self.context.globals[resource.global], resource.ty);
        let is_block = matches!(&global.kind, GlobalKind::Resource(binding) if binding.is_block);
        let spelling = || Spelling { is_vector: ty.is_vector, ..Spelling::default() };
        let whole =
            |name: &str| vec![Field { order: ty.order, spelling: spelling(), ..Field::new(name, ty.element) }].into();
        let name = |context: &Context| type_name::of_resource(&context.types, ty);
        match (ty.kind.shape, self.context.types.as_struct(ty.element)) {
            (ResourceShape::ConstantBuffer | ResourceShape::TextureBuffer, block) => {
                let fields =
                    block.filter(|_| is_block).map_or_else(|| whole(&global.name), |block| (&block.fields).into());
                self.structure(global.name.clone(), fields, Some(resource.global))
            }
            (ResourceShape::StructuredBuffer, _) => {
                let (handle, _) = self.context.types.flatten_arrays(global.ty);
                let known = self.converted.get(&handle).copied();
                let record = known.unwrap_or_else(|| self.structure(name(self.context), whole("h"), None));
                *self.converted.entry(handle).or_insert(record)
            }
            (shape, _) if ty.element.is_numeric() && shape.is_typed() && !shape.is_feedback() => {
                // A texel of minimum precision keeps its own width.
                let mut fields =
                    vec![self.vector(ty.element.scalar(), super::texel_components(ty).into(), llvm_scalar)];
                let name = name(self.context);
                if let Some(member) = type_name::subscripted_member(ty.kind) {
                    fields.push(self.module.structure(format!("{name}::{member}_type"), &[llvm::Type::I32]));
                }
                self.module.structure(name, &fields)
            }
            _ => self.module.structure(name(self.context), &[llvm::Type::I32]),
        }
    }

    /// The name is made unique here, since the overloads of `createHandleForLib` are named after it.
    fn structure(
        &mut self,
        mut name: String,
        fields: std::borrow::Cow<'m, [Field]>,
        buffer: Option<GlobalId>,
    ) -> llvm::Type {
        let types: Vec<_> = fields.iter().map(|field| self.convert(field.ty, field)).collect();
        if fields.iter().any(|field| self.differs_on_host(field.ty)) {
            name.insert_str(0, HOST_LAYOUT);
        }
        while !self.names.insert(name.clone()) {
            name = format!("{name}.{}", self.structs.len());
        }
        let ty = self.module.structure(name, &types);
        self.structs.push(Declared { ty, fields, buffer });
        ty
    }

    /// Whether the application's layout of a type differs from the code's. A struct must have been converted first.
    fn differs_on_host(&self, ty: Type) -> bool {
        let (leaf, _) = self.context.types.flatten_arrays(ty);
        match self.converted.get(&leaf).map(|&converted| self.module.kind(converted)) {
            Some(llvm::TypeKind::Struct(name, _)) => name.starts_with(HOST_LAYOUT),
            _ => leaf.is_matrix() || leaf.is_numeric() && leaf.scalar().is_min_precision(),
        }
    }

    fn vector(&mut self, scalar: Scalar, lanes: u16, convert: fn(Scalar) -> llvm::Type) -> llvm::Type {
        let scalar = if scalar == Scalar::Bool { llvm::Type::I32 } else { convert(scalar) };
        if lanes == 1 { scalar } else { self.module.vector(scalar, lanes.into()) }
    }

    /// `ty` is the field's type, or an element of it.
    fn convert(&mut self, ty: Type, field: &Field) -> llvm::Type {
        let stored = |scalar: Scalar| llvm_scalar(scalar.full_precision());
        match self.context.types.kind(ty) {
            TypeKind::Scalar(scalar) if field.spelling.is_vector => {
                let scalar = self.vector(scalar, 1, stored);
                self.module.vector(scalar, 1)
            }
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) => self.vector(scalar, ty.lanes(), stored),
            TypeKind::Matrix(scalar, rows, columns) => {
                let (count, lanes) =
                    if field.order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                let scalar = self.vector(scalar, 1, stored);
                let line = self.module.vector(scalar, lanes.into());
                if count == 1 { line } else { self.module.array(line, count.into()) }
            }
            TypeKind::Array(element, length) => {
                let element = self.convert(element, field);
                self.module.array(element, length.unwrap_or(0))
            }
            TypeKind::Struct(id) => self.converted.get(&ty).copied().unwrap_or_else(|| {
                let definition = &self.context.types.structs[id];
                let name = ["struct.", &type_name::reflected(&definition.name)].concat();
                let converted = self.structure(name, (&definition.fields).into(), None);
                self.converted.insert(ty, converted);
                converted
            }),
            _ => self.module.structure("hostlayout.object", &[]),
        }
    }
}
