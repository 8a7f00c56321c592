//! What `-fspv-debug=vulkan` adds: sources, scopes, types and variables in the form through which Vulkan's debuggers
//! step, `NonSemantic.Shader.DebugInfo.100`. Its instructions take every number as the id of a constant.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#debugging>

mod scopes;
mod types;

use hilsa_base::Span;
use hilsa_ir::{Constant, DeclaredTypeId, GlobalId, Scalar, Type, Value, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op, SourceLanguage};

use self::scopes::Scopes;
use self::types::DebugType;
use super::debug::pieces;
use super::{Emitter, Source, Variable, View};
use crate::words::{DEBUG_SET, Id, Section, Words, text_words};

const IS_PUBLIC: u32 = 3;

#[derive(Default)]
pub struct Cache<'a> {
    /// The `DebugCompilationUnit`.
    unit: Option<Id>,
    /// The `DebugSource` of each path.
    sources: FxHashMap<&'a str, Id>,
    names: FxHashMap<String, Id>,
    /// By their type, opcode and operands. The code does not share them, since it depends on the order of its own.
    constants: FxHashMap<(Type, Op, Words), Id>,
    /// The instructions that are declared once, by their operands.
    interned: FxHashMap<(u32, Words), Id>,
    types: FxHashMap<DeclaredTypeId, DebugType>,
    scopes: Scopes,
    mirrors: FxHashMap<VariableId, Variable>,
    group_shared: FxHashSet<Id>,
}

impl<'a> Emitter<'a> {
    fn unit(&mut self) -> Id {
        const VERSION: u32 = 1;
        const DWARF_VERSION: u32 = 4;
        if let Some(known) = self.debugger.unit {
            return known;
        }
        let (files, has_text) = (self.sources.files(), self.debug().sources);
        let sources: Vec<_> = files.map(|file| self.source(&file.path, has_text.then_some(&*file.text))).collect();
        let [version, dwarf, language] =
            [VERSION, DWARF_VERSION, SourceLanguage::HLSL as u32].map(|n| self.debug_number(n));
        let unit = self.declare_debug(Debug::DebugCompilationUnit, &[version, dwarf, sources[0], language]);
        *self.debugger.unit.insert(unit)
    }

    fn source(&mut self, path: &'a str, text: Option<&str>) -> Id {
        if let Some(&known) = self.debugger.sources.get(path) {
            return known;
        }
        let text = text.unwrap_or_default().replace('\0', " ");
        let texts: Vec<_> = pieces(&text).map(|piece| self.string(&text_words(piece))).collect();
        let operands: Vec<_> = [self.path(path)].into_iter().chain(texts.first().copied()).collect();
        let id = self.declare_debug(Debug::DebugSource, &operands);
        for &more in texts.iter().skip(1) {
            self.declare_debug(Debug::DebugSourceContinued, &[more]);
        }
        self.debugger.sources.insert(path, id);
        id
    }

    /// The source, line and column.
    fn place(&mut self, span: Span) -> [Id; 3] {
        let start = || (self.sources.files().next().map_or("", |main| &*main.path), 0, 0);
        let (path, line, column) = self.sources.locate(span).map_or_else(start, |at| (at.path, at.line, at.column));
        [self.source(path, None), self.debug_number(line), self.debug_number(column)]
    }

    pub fn describe_line(&mut self, span: Option<Span>, code: &mut Section) {
        match span.map(|span| self.place(span)) {
            Some([source, line, column]) => {
                self.add_debug(code, Debug::DebugLine, &[source, line, line, column, column])
            }
            None => self.add_debug(code, Debug::DebugNoLine, &[]),
        }
    }

    fn debug_name(&mut self, name: &str) -> Id {
        self.debugger.names.get(name).copied().unwrap_or_else(|| {
            let id = self.string(&text_words(name));
            *self.debugger.names.entry(name.to_owned()).or_insert(id)
        })
    }

    pub fn debug_number(&mut self, number: u32) -> Id {
        self.own_constant(Type::U32, Op::Constant, Words::from_elem(number, 1))
    }

    pub fn debug_undefined(&mut self, ty: Type) -> Id {
        self.own_constant(ty, Op::Undef, Words::new())
    }

    /// A scalar, vector or matrix.
    pub fn debug_constant(&mut self, value: Value) -> Id {
        let ty = self.context.constant_type(value.as_constant().expect("the value is a constant"));
        let (op, operands) = match self.context.constant(value) {
            Some(Constant::Bits(0)) if ty.scalar() == Scalar::Bool => (Op::ConstantFalse, Words::new()),
            Some(Constant::Bits(_)) if ty.scalar() == Scalar::Bool => (Op::ConstantTrue, Words::new()),
            Some(&Constant::Bits(bits)) => (Op::Constant, Self::literal(ty.scalar(), bits)),
            Some(Constant::Composite(parts)) if ty.is_matrix() && ty.rows() == 1 => {
                return self.debug_constant(parts[0]);
            }
            Some(Constant::Composite(parts)) => {
                (Op::ConstantComposite, parts.iter().map(|&part| self.debug_constant(part)).collect())
            }
            _ => return self.debug_undefined(ty),
        };
        self.own_constant(ty, op, operands)
    }

    fn own_constant(&mut self, ty: Type, op: Op, operands: Words) -> Id {
        let key = (ty, op, operands);
        self.debugger.constants.get(&key).copied().unwrap_or_else(|| {
            let head = [self.ty(ty), self.fresh()];
            self.sections.declarations.add_joined(op as u32, &head, &key.2);
            *self.debugger.constants.entry(key).or_insert(head[1])
        })
    }

    /// The variable of a resource, if the entry point names it.
    pub fn debug_resource(&mut self, global: GlobalId) -> Id {
        let variable = self.resources.descriptors.get(&(Source::Global(global), View::Declared)).map(|it| it.variable);
        variable.filter(|variable| self.interface.contains(variable)).map_or_else(|| self.debug_none(), |it| it.id)
    }

    pub fn debug_none(&mut self) -> Id {
        self.intern_debug(Debug::DebugInfoNone, &[])
    }

    pub fn debug_expression(&mut self, dereferences: bool) -> Id {
        const DEREFERENCE: u32 = 0;
        let operation = dereferences.then(|| {
            let kind = self.debug_number(DEREFERENCE);
            self.intern_debug(Debug::DebugOperation, &[kind])
        });
        self.intern_debug(Debug::DebugExpression, operation.as_slice())
    }

    fn intern_debug(&mut self, op: Debug, operands: &[Id]) -> Id {
        let key = (op as u32, Words::from_slice(operands));
        self.debugger.interned.get(&key).copied().unwrap_or_else(|| {
            let id = self.declare_debug(op, operands);
            *self.debugger.interned.entry(key).or_insert(id)
        })
    }

    pub fn add_debug(&mut self, code: &mut Section, op: Debug, operands: &[Id]) {
        code.add_joined(Op::ExtInst as u32, &self.debug_head(op), operands);
    }

    fn declare_debug(&mut self, op: Debug, operands: &[Id]) -> Id {
        let head = self.debug_head(op);
        self.sections.declarations.add_joined(Op::ExtInst as u32, &head, operands);
        head[1]
    }

    fn debug_head(&mut self, op: Debug) -> [u32; 4] {
        [self.ty(Type::VOID), self.fresh(), self.import(DEBUG_SET), op as u32]
    }
}
