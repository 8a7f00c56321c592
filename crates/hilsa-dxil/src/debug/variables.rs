//! Variables, and the calls of `llvm.dbg.declare` and `llvm.dbg.value` that say where their pieces are.

use hilsa_ir::debug::{Binding, Variable, VariableKind};
use hilsa_ir::{ScopeId, Type, VariableId};
use rustc_hash::FxHashMap;

use super::Describer;
use crate::codegen::{Note, Notes, Piece};
use crate::llvm::{self, Attachment, Attribute, AttributeKind, DebugKind, DebugNode, Metadata, MetadataKind};

const DW_TAG_AUTO_VARIABLE: u32 = 0x100;
const DW_TAG_ARG_VARIABLE: u32 = 0x101;
const DW_OP_BIT_PIECE: u64 = 0x9d;

#[derive(Default)]
pub(super) struct Cache {
    /// Each copy of a variable in the function that is being described, with the location of its declaration.
    nodes: FxHashMap<(ScopeId, VariableId), (Metadata, llvm::Location)>,
    intrinsics: FxHashMap<Intrinsic, llvm::Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Intrinsic {
    Declare,
    Value,
}

/// The bits of a variable that a piece stands for.
struct Bits {
    offset: u32,
    /// The type at the end of the path.
    ty: Type,
    /// The stride and length of each array whose every element is meant, from the innermost.
    arrays: Vec<[u32; 2]>,
}

impl Describer<'_> {
    /// `body` has the locations of its own instructions already.
    pub(super) fn add_variables(&mut self, body: &mut llvm::Body, notes: &Notes) {
        let declarations = notes.addresses.iter().filter(|(piece, _)| self.can_declare(piece));
        let declarations = declarations.filter_map(|(piece, &address)| match address? {
            address @ llvm::Value::Instruction(alloca) => Some((alloca + 1, Intrinsic::Declare, piece, address)),
            _ => None,
        });
        let values = notes.placed.iter().filter_map(|(position, note)| match note {
            Note::Value(piece, value) => Some((*position, Intrinsic::Value, piece, *value)),
            Note::Place(_) => None,
        });
        let mut calls: Vec<_> = declarations.chain(values).collect();
        calls.sort_by_key(|call| call.0);
        let positions: Vec<_> = calls.iter().map(|call| call.0).collect();
        let mut variables: Vec<_> = calls.iter().map(|(_, _, piece, _)| (piece.scope, piece.variable)).collect();
        variables.sort_unstable();
        variables.dedup();
        self.declare_variables(&variables);
        let renumber = body.insert_calls(&positions);
        for (earlier, (position, intrinsic, piece, value)) in (0..).zip(calls) {
            self.fill_in_call(body, position + earlier, intrinsic, piece, renumber(value));
        }
    }

    /// PIX reads an array of scalars, and a whole variable whose scalars lie in the order of their offsets.
    fn can_declare(&self, piece: &Piece) -> bool {
        let ty = self.context.type_of_part(piece.variable, &piece.path);
        ty.is_scalar()
            || piece.path.is_empty() && !self.context.types.holds(ty, &|leaf| !leaf.is_numeric() || leaf.is_matrix())
    }

    fn fill_in_call(
        &mut self,
        body: &mut llvm::Body,
        position: u32,
        intrinsic: Intrinsic,
        piece: &Piece,
        value: llvm::Value,
    ) {
        let (call, Bits { offset, ty, arrays }) = (llvm::Value::Instruction(position), self.bits(piece));
        let one = self.extent(ty).size;
        // Minimum precision has 32 bits in an array.
        let is_padded = ty.is_scalar() && ty.scalar().is_min_precision() && !arrays.is_empty();
        let dense = arrays.iter().try_fold(one, |size, &[stride, length]| (stride == size).then_some(size * length));
        let size = dense.filter(|_| !is_padded).unwrap_or_else(|| {
            let numbers = [offset].into_iter().chain(arrays.into_iter().flatten());
            let numbers: Vec<_> = numbers.map(|number| self.module.metadata_i32(number)).collect();
            body.attach(call, Attachment::named(self.module, "dx.dbg.varlayout"), self.module.metadata_node(&numbers));
            one
        });
        let is_whole = size == self.extent(self.context.debug.type_of(piece.variable)).size;
        let values = if is_whole { Vec::new() } else { vec![DW_OP_BIT_PIECE, offset.into(), size.into()] };
        let expression =
            self.module.intern_metadata(MetadataKind::Debug(DebugNode { kind: DebugKind::Expression, values }));

        let (variable, location) = self.variables.nodes[&(piece.scope, piece.variable)];
        let mut operands = vec![self.intrinsic(intrinsic), llvm::Value::Metadata(self.module.metadata_value(value))];
        operands.extend((intrinsic == Intrinsic::Value).then(|| self.module.integer(llvm::Type::I64, 0)));
        operands.extend([variable, expression].map(llvm::Value::Metadata));
        body.set_operands(call, &operands);
        body.locations[position as usize] = location;
    }

    fn bits(&mut self, piece: &Piece) -> Bits {
        let mut bits = Bits { offset: 0, ty: self.context.debug.type_of(piece.variable), arrays: Vec::new() };
        for &index in &piece.path {
            match index {
                Binding::EVERY => {
                    bits.arrays.insert(0, [self.offset(bits.ty, 1), self.context.types.count(bits.ty).unwrap_or(0)])
                }
                _ => bits.offset += self.offset(bits.ty, index),
            }
            bits.ty = self.context.types.element(bits.ty, index);
        }
        bits.arrays.retain(|&[_, length]| length != 1);
        bits
    }

    /// PIX shows no variable at all where two that are in scope have one name, so the later gets its line as well.
    fn declare_variables(&mut self, copies: &[(ScopeId, VariableId)]) {
        let debug = &self.context.debug;
        let mut first_of_name = FxHashMap::default();
        for &(scope, id) in copies {
            first_of_name.entry((debug.origin(scope), &*debug.variables[id].name)).or_insert(id);
        }
        self.variables.nodes.clear();
        for &(scope, id) in copies {
            let (Variable { name, kind, .. }, (own, call)) = (&debug.variables[id], debug.origin(scope));
            let line_of =
                |id: VariableId| self.sources.locate(debug.variables[id].location.span).map_or(0, |at| at.line);
            let mut namesakes = debug.enclosing(own).filter_map(|outer| first_of_name.get(&((outer, call), &**name)));
            let name = match kind {
                // PIX shows a local of the outermost function in every scope, if its name has this prefix.
                VariableKind::Global => format!("global.{name}"),
                _ if namesakes.any(|&other| other != id && line_of(other) <= line_of(id)) => {
                    format!("{name} (line {})", line_of(id))
                }
                _ => name.clone(),
            };
            self.declare_variable(scope, id, &name);
        }
    }

    fn declare_variable(&mut self, scope: ScopeId, id: VariableId, name: &str) {
        let (variable, name) = (&self.context.debug.variables[id], self.module.metadata_string(name));
        let number = self.context.debug.argument_number(id).unwrap_or(0);
        let tag = if number == 0 { DW_TAG_AUTO_VARIABLE } else { DW_TAG_ARG_VARIABLE };
        let ((file, line, column), ty) = (self.place(variable.location.span), self.declared_type(variable.ty));
        let location = llvm::Location { line, column, scope: self.scope(scope).0, inlined_at: self.inlined_at(scope) };
        let references = [("scope", location.scope), ("name", name), ("file", file), ("type", ty)];
        let node = self.node(DebugKind::LocalVariable, &[("tag", tag), ("line", line), ("arg", number)], &references);
        self.variables.nodes.insert((scope, id), (node, location));
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic) -> llvm::Value {
        const METADATA: llvm::Type = llvm::Type::METADATA;
        let module = &mut *self.module;
        *self.variables.intrinsics.entry(intrinsic).or_insert_with(|| {
            let (name, parameters): (_, &[_]) = match intrinsic {
                Intrinsic::Declare => ("llvm.dbg.declare", &[METADATA; 3]),
                Intrinsic::Value => ("llvm.dbg.value", &[METADATA, llvm::Type::I64, METADATA, METADATA]),
            };
            let ty = module.function_type(llvm::Type::VOID, parameters.iter().copied());
            let attributes = module
                .attributes
                .of_function([AttributeKind::NoUnwind, AttributeKind::ReadNone].map(Attribute::Keyword));
            llvm::Value::Function(module.declare_function(name.to_owned(), ty, attributes))
        })
    }
}
