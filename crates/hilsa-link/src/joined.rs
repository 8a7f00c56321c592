//! What the libraries' code refers to, as it is gathered into one module: declared functions, variables and resources.

use hilsa_base::{Config, Error, Stage, error};
use hilsa_dxil_format::llvm::{
    AddressSpace, Attribute, AttributeKind, AttributeList, Constant, FunctionId, Global, GlobalId, Linkage, Module,
    Type, TypeKind, Value, unmangled,
};
use hilsa_dxil_format::opcode::Opcode;
use rustc_hash::FxHashMap;

use crate::import::Importer;
use crate::library::{Library, ROW_MAJOR_HOLDER, is_row_major_holder};
use crate::resources::Resources;
use crate::shape::{Shapes, VECTORS, constant_parts, is_leaf};
use crate::symbols::{Symbol, Symbols};

pub struct Joined<'l> {
    pub libraries: &'l [&'l Library],
    pub symbols: &'l Symbols<'l>,
    pub config: &'l Config,
    /// From each library to the joined module.
    pub importers: Vec<Importer<'l>>,
    pub shapes: Shapes,
    pub resources: Resources<'l>,
    pub declarations: Declarations,
    storage: FxHashMap<Type, Type>,
    declared: FxHashMap<Symbol, FunctionId>,
    globals: FxHashMap<(usize, GlobalId), GlobalId>,
    /// The library of each variable that is not static, by its name in the source.
    owners: FxHashMap<&'l str, usize>,
}

impl<'l> Joined<'l> {
    pub fn new(libraries: &'l [&'l Library], symbols: &'l Symbols<'l>, config: &'l Config) -> Joined<'l> {
        let importers = libraries.iter().map(|library| Importer::new(&library.module)).collect();
        let (shapes, declarations, storage, declared, globals, owners) = Default::default();
        let resources = Resources::new(libraries);
        Joined {
            libraries,
            symbols,
            config,
            importers,
            shapes,
            resources,
            declarations,
            storage,
            declared,
            globals,
            owners,
        }
    }

    /// The type in which the output keeps a `ty` in memory. Before shader model 6.9 a shader has no vectors, and it
    /// never has arrays of arrays.
    pub fn storage(&mut self, to: &mut Module, ty: Type) -> Type {
        let profile = self.config.profile;
        if profile.stage == Stage::Library || to.kind(ty).parts().is_empty() {
            return ty;
        }
        if let Some(&known) = self.storage.get(&ty) {
            return known;
        }
        let kind = to.kind(ty).clone();
        let parts: Vec<_> = kind.parts().iter().map(|&part| self.storage(to, part)).collect();
        let stored = match kind {
            TypeKind::Vector(..) if profile.model.0 >= VECTORS => ty,
            TypeKind::Array(_, length) | TypeKind::Vector(_, length) => match *to.kind(parts[0]) {
                TypeKind::Array(element, inner) => to.array(element, length.saturating_mul(inner)),
                _ => to.array(parts[0], length),
            },
            TypeKind::Pointer(_, space) => to.pointer(parts[0], space),
            TypeKind::Function(_) => to.intern_type(TypeKind::Function(parts)),
            TypeKind::Struct(name, _) if !is_leaf(to, ty) => to.structure(name, &parts),
            _ => ty,
        };
        *self.storage.entry(ty).or_insert(stored)
    }

    /// A constant in the type in which it is [stored](Self::storage).
    fn stored_constant(&mut self, to: &mut Module, value: Value) -> Result<Value, Error> {
        let ty = to.type_of(value);
        let stored = self.storage(to, ty);
        if stored == ty {
            return Ok(value);
        }
        if to.as_constant(value) == Some(&Constant::Null) || self.shapes.leaves(to, ty)?.is_empty() {
            return Ok(to.constant(stored, Constant::Null));
        }
        let mut parts = Vec::new();
        for part in constant_parts(to, value)? {
            let part = self.stored_constant(to, part)?;
            match (to.kind(stored), to.kind(to.type_of(part))) {
                (TypeKind::Array(..), TypeKind::Array(..)) => parts.extend(constant_parts(to, part)?),
                _ => parts.push(part),
            }
        }
        Ok(to.constant(stored, Constant::Aggregate(parts)))
    }

    /// The type that a function has in the output. That has no annotations, so it must show the orders of matrices.
    pub fn function_type(&mut self, to: &mut Module, symbol: Symbol) -> Type {
        let ty = self.importers[symbol.library].ty(to, self.symbols.function(symbol).ty);
        let mut parts = to.kind(ty).parts().to_vec();
        for position in self.symbols.row_major_references(symbol) {
            let (pointee, space) = to.pointee(parts[position]);
            if !is_row_major_holder(to, pointee) {
                let holder = to.structure(ROW_MAJOR_HOLDER, &[pointee]);
                parts[position] = to.pointer(holder, space);
            }
        }
        to.intern_type(TypeKind::Function(parts))
    }

    pub fn attributes(&self, to: &mut Module, symbol: Symbol) -> Result<AttributeList, Error> {
        let (table, list) =
            (&self.libraries[symbol.library].module.attributes, self.symbols.function(symbol).attributes);
        to.attributes.import(table, list).ok_or_else(error::link_damaged_code)
    }

    /// Declares a function that no library defines. The type is that of the first library to call it.
    pub fn declaration(&mut self, to: &mut Module, symbol: Symbol) -> Result<FunctionId, Error> {
        if let Some(&known) = self.declared.get(&symbol) {
            return Ok(known);
        }
        let function = self.symbols.function(symbol);
        let ty = self.function_type(to, symbol);
        let ty = self.storage(to, ty);
        // An overload is named after its struct, which is renamed if another library has one of that name.
        let payload = to.kind(ty).parts().iter().find_map(|&part| match *to.kind(part) {
            TypeKind::Pointer(pointee, _) => Some(to.as_struct(pointee).0).filter(|name| !name.is_empty()),
            _ => None,
        });
        let name = match (function.name.strip_prefix("dx.op.").and_then(|rest| rest.split_once('.')), payload) {
            (Some((class, _)), Some(payload)) => format!("dx.op.{class}.{payload}"),
            _ => function.name.clone(),
        };
        let attributes = self.attributes(to, symbol)?;
        let id = self.declarations.by_name(to, name, ty, attributes);
        if !self.shapes.are_alike(to, to.functions[id].ty, ty)? {
            let first = self.declared.iter().filter(|&(_, &known)| known == id).map(|(first, _)| first.library).min();
            let [first, own] = [first.unwrap_or(symbol.library), symbol.library].map(|it| &self.libraries[it].name);
            return Err(error::link_other_type(unmangled(&function.name), own, first));
        }
        self.declared.insert(symbol, id);
        Ok(id)
    }

    /// A variable that is no resource.
    pub fn global(&mut self, to: &mut Module, library: usize, id: GlobalId) -> Result<Value, Error> {
        if let Some(&known) = self.globals.get(&(library, id)) {
            return Ok(Value::Global(known));
        }
        let (importer, own) = (&mut self.importers[library], &self.libraries[library].name);
        let global = &self.libraries[library].module.globals[id];
        // Both compilers add numbers after a dot to the names of a variable's pieces.
        let name = unmangled(&global.name).split('.').next().unwrap_or_default();
        let owner =
            if global.linkage == Linkage::External { *self.owners.entry(name).or_insert(library) } else { library };
        if owner != library {
            return Err(error::link_defined_twice(name, &self.libraries[owner].name, own));
        }
        let pointer = importer.ty(to, global.pointer);
        let initializer = global.initializer.map(|value| importer.constant(to, value)).transpose()?;
        let (declared, pointer) = (to.pointee(pointer).0, self.storage(to, pointer));
        let initializer = match initializer {
            _ if to.pointee(pointer).1 == AddressSpace::GroupShared => {
                initializer.map(|_| to.undefined(to.pointee(pointer).0))
            }
            Some(value) if to.type_of(value) == declared => Some(self.stored_constant(to, value)?),
            Some(_) => return Err(error::link_damaged_code()),
            None => return Err(error::link_undefined(name, own)),
        };
        let made = to.globals.push(Global { pointer, initializer, ..global.clone() });
        self.globals.insert((library, id), made);
        Ok(Value::Global(made))
    }
}

/// The functions that a module declares.
#[derive(Default)]
pub struct Declarations(FxHashMap<String, FunctionId>);

impl Declarations {
    pub fn by_name(&mut self, to: &mut Module, name: String, ty: Type, attributes: AttributeList) -> FunctionId {
        *self.0.entry(name).or_insert_with_key(|name| to.declare_function(name.clone(), ty, attributes))
    }

    /// The operands of a call to one of DXIL's operations. The overload has its dot, or is empty.
    pub fn call(
        &mut self,
        to: &mut Module,
        (opcode, overload): (Opcode, &str),
        result: Type,
        arguments: &[(Type, Value)],
    ) -> Vec<Value> {
        let name = format!("dx.op.{}{overload}", opcode.info().class_name);
        let function = self.0.get(&name).copied().unwrap_or_else(|| {
            let ty = to.function_type(result, [Type::I32].into_iter().chain(arguments.iter().map(|it| it.0)));
            let keywords = opcode.info().attribute.into_iter().chain([AttributeKind::NoUnwind]);
            let attributes = to.attributes.of_function(keywords.map(Attribute::Keyword));
            self.by_name(to, name, ty, attributes)
        });
        [Value::Function(function), to.i32(opcode as u32)].into_iter().chain(arguments.iter().map(|it| it.1)).collect()
    }
}
