//! Writes a function's code, in one pass over its body.
//!
//! Some instructions are *deferred*: they are written only when an operand asks for them, because their users can
//! often absorb them. An `Extract` is folded into a shuffle, a splat into `OpVectorTimesScalar`, a change of sign into
//! the addition that reads it, and a chain of `Access`es into one `OpAccessChain`.

mod analysis;
mod arithmetic;
mod atomics;
mod composite;
mod control;
mod debugger;
mod exits;
mod handles;
mod image;
mod inline;
mod memory;
mod memory_model;
mod ray;
mod select;
mod stage;
mod wave;

use cranelift_entity::EntityRef;
use hilsa_ir::{Body, Context, Function, FunctionId, InstId, Linkage, Op, SpirvOp, Type, Value};
use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionControl, Op as Sp, StorageClass};

use self::analysis::Analysis;
use self::control::Flow;
use self::debugger::Cursor;
use crate::module::Emitter;
use crate::words::{GLSL_SET, Id, Section, Words};

/// Writes a function under the given id.
pub fn write<'a>(module: &mut Emitter<'a>, function: &'a Function, id: Id) {
    module.locate(function.span);
    let mut signature: Words = [function.result].iter().chain(&function.parameters).map(|&ty| module.ty(ty)).collect();
    let function_type = module.declare_type(Sp::TypeFunction, &signature);
    let is_noinline = function.linkage == Linkage::Internal;
    let control = if is_noinline { FunctionControl::DONT_INLINE } else { FunctionControl::NONE };
    let head = [signature.remove(0), id, control.bits(), function_type];
    module.sections.code.add(Sp::Function, &head);
    let parameter = |(ty, &declared): (Id, &Type)| {
        let parameter = module.fresh();
        if let Some(pointee) = module.context.types.pointee(declared) {
            module.allow_aliasing(parameter, pointee);
        }
        module.sections.code.add(Sp::FunctionParameter, &[ty, parameter]);
        parameter
    };
    let arguments = signature.into_iter().zip(&function.parameters).map(parameter).collect();
    let first_block = module.fresh();
    module.sections.code.add(Sp::Label, &[first_block]);

    let body = &function.body;
    let mut writer = Writer {
        context: module.context,
        analysis: Analysis::of(module, body),
        has_lines: module.debug().lines,
        line: Default::default(),
        debugger: module.debug().for_debuggers.then(|| Cursor::new(function.span)),
        module,
        body,
        next: InstId::new(0),
        arguments,
        ids: vec![0; body.len()],
        written_late: Vec::new(),
        sparse_results: FxHashMap::default(),
        is_interlocked: false,
        flow: Flow::new(body, first_block),
        variables: Section::default(),
        code: Section { words: Vec::with_capacity(6 * body.len()), overflowed: false },
    };
    if writer.debugger.is_some() {
        writer.module.describe_function(function, id, &mut writer.code);
    }
    while writer.next.index() < body.len() {
        writer.step();
    }
    if writer.debugger.is_some() {
        writer.finish_describing();
    }
    let Writer { variables, code, .. } = writer;
    let all = &mut module.sections.code;
    all.words.extend_from_slice(&variables.words);
    all.words.extend_from_slice(&code.words);
    all.overflowed |= code.overflowed;
    all.add(Sp::FunctionEnd, &[]);
    module.name(id, &function.name);
}

/// Whether an instruction begins a block, before which nothing can be written.
fn is_between_blocks(op: Op) -> bool {
    matches!(op, Op::Else(_) | Op::Case(_) | Op::End(_) | Op::Result(_) | Op::Parameter(_))
}

struct Writer<'e, 'a> {
    module: &'e mut Emitter<'a>,
    context: &'a Context,
    body: &'a Body,
    /// The instruction to write next. Control flow may skip some that it has absorbed.
    next: InstId,
    analysis: Analysis,
    arguments: Words,
    /// The id of each instruction's result, which is zero while the instruction is deferred.
    ids: Vec<Id>,
    /// The deferred instructions that have been written. Their ids are dropped at the end of the arm that asked for
    /// them, since they dominate nothing beyond it.
    written_late: Vec<InstId>,
    /// For each read whose status is wanted, the struct of the status and the texel.
    sparse_results: FxHashMap<Value, Id>,
    is_interlocked: bool,
    has_lines: bool,
    /// The block and operands of the last `OpLine`.
    line: (Id, [u32; 3]),
    /// If the code is for debuggers, which take no `OpLine`.
    debugger: Option<Cursor>,
    flow: Flow,
    /// The local variables, which must come first in the first block.
    variables: Section,
    code: Section,
}

impl<'a> Writer<'_, 'a> {
    fn step(&mut self) {
        let id = self.next;
        (self.next, self.module.location) = (id.next(), self.body[id].location());
        self.update_interlock(id);
        if self.has_lines {
            if self.debugger.is_some() { self.describe(id) } else { self.write_line(id) }
        }
        if !self.is_deferred(id) {
            self.write(id);
        }
    }

    fn write_line(&mut self, id: InstId) {
        let inst = &self.body[id];
        if !self.is_deferred(id)
            && let Some(line) = self.module.line(inst.span).filter(|_| !is_between_blocks(inst.op))
            && std::mem::replace(&mut self.line, (self.flow.block, line)) != self.line
        {
            self.code.add(Sp::Line, &line);
        }
    }

    /// A value that several users cannot absorb is written where it is defined, so that each arm need not repeat it.
    fn is_deferred(&self, id: InstId) -> bool {
        let inst = &self.body[id];
        match inst.op {
            Op::Access | Op::Element | Op::HeapHandle(..) | Op::Spirv(SpirvOp::Word) => true,
            Op::Load => !inst.ty.is_numeric() && self.context.types.resource(inst.ty).is_some(),
            Op::Convert => self.changes_only_sign(id),
            Op::Not => inst.ty == Type::BOOL && !self.analysis.has_many_uses(id),
            Op::Extract(_) | Op::Construct => !self.analysis.has_many_uses(id),
            _ => false,
        }
    }

    fn call(&mut self, ty: Type, callee: FunctionId, arguments: &[Value]) -> Id {
        let mut words = self.values(arguments);
        words.insert(0, self.module.callee(callee));
        self.op(Sp::FunctionCall, ty, &words)
    }

    /// The id of an operand, which is written now if it was deferred.
    #[inline]
    fn value(&mut self, value: Value) -> Id {
        let Some(id) = value.as_inst() else { return self.module.constant(value) };
        if self.ids[id.index()] == 0 {
            self.write(id);
            self.written_late.push(id);
        }
        self.ids[id.index()]
    }

    fn values(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// The definition of a value that has not been written.
    fn deferred(&self, value: Value) -> Option<(Op, &'a [Value])> {
        value.as_inst().filter(|id| self.ids[id.index()] == 0).and(self.body.definition(value))
    }

    fn ty(&self, value: Value) -> Type {
        self.body.ty(self.context, value)
    }

    /// An instruction whose result has a SPIR-V type.
    #[inline]
    fn typed(&mut self, op: Sp, ty: Id, operands: &[u32]) -> Id {
        let id = self.module.fresh();
        self.code.add_joined(op as u32, &[ty, id], operands);
        id
    }

    /// An instruction whose result has an IR type.
    #[inline]
    fn op(&mut self, op: Sp, ty: Type, operands: &[u32]) -> Id {
        let result_type = self.module.ty(ty);
        let id = self.typed(op, result_type, operands);
        if ty.is_numeric() && ty.scalar().is_min_precision() {
            self.module.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        id
    }

    /// An instruction on the values of IR operands.
    fn apply(&mut self, op: Sp, ty: Type, operands: &[Value]) -> Id {
        let operands = self.values(operands);
        self.op(op, ty, &operands)
    }

    /// The words of a string that is given as operands.
    fn text(&self, words: &[Value]) -> Words {
        words.iter().map(|&word| self.context.as_index(word).unwrap_or(0)).collect()
    }

    fn glsl(&mut self, op: spirv::GlslStd450Op, ty: Type, operands: &[Id]) -> Id {
        let mut words = Words::from_slice(&[self.module.import(GLSL_SET), op as u32]);
        words.extend_from_slice(operands);
        self.op(Sp::ExtInst, ty, &words)
    }

    fn local_variable(&mut self, ty: Type) -> Id {
        let pointee = self.module.ty(ty);
        let (pointer, id) = (self.module.pointer_type(StorageClass::Function, pointee), self.module.fresh());
        self.variables.add(Sp::Variable, &[pointer, id, StorageClass::Function as u32]);
        self.module.allow_aliasing(id, ty);
        id
    }
}
