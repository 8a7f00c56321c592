//! Calls: those that are inlined, and DXIL's operations in the form that the output's shader model has.

use hilsa_base::{Error, ShaderModel, error};
use hilsa_dxil_format::llvm::{CallSite, Constant, Operation, Type, Value, unmangled};
use hilsa_dxil_format::opcode::Opcode::{self, *};

use super::values::{Item, Leaves};
use super::{Ending, Frame, Inliner};
use crate::shape::{VECTORS, defined};
use crate::symbols::Symbol;

/// The first shader model in which handles are annotated with their types.
const ANNOTATIONS: u8 = 6;

impl<'l> Inliner<'_, 'l> {
    pub(super) fn call(&mut self, frame: &Frame<'l>, position: usize, ty: Type) -> Result<Option<Item>, Error> {
        let (source, instruction) =
            (&self.joined.libraries[frame.library].module, &frame.body.instructions()[position]);
        let function = frame.body.callee(instruction).ok_or_else(error::link_damaged_code)?;
        let (callee, arguments) = (Symbol { library: frame.library, function }, &frame.body.operands(instruction)[1..]);
        let (name, model) = (&source.functions[function].name, self.joined.config.profile.model.0);
        let overload = || name.rsplit_once('.').unwrap_or_default().1;
        let loses_vectors = model < VECTORS && self.joined.libraries[frame.library].model >= VECTORS.into();
        self.draft.spend(arguments.len())?;
        let call = match source.operation_call(frame.body, instruction) {
            Some((CreateHandleForLib, &[handle])) => return self.item(frame, handle).map(Some),
            Some((AnnotateHandle, &[handle, _])) if model < ANNOTATIONS => return self.item(frame, handle).map(Some),
            Some((CreateHandle | CreateHandleFromBinding, _)) => return Err(error::link_damaged_code()),
            Some((opcode @ (RawBufferLoad | RawBufferStore), after_opcode)) if model < 3 => {
                let arguments: Leaves =
                    after_opcode.iter().map(|&it| self.leaf(frame, it)).collect::<Result<_, _>>()?;
                self.raw_access((opcode, overload()), ty, &arguments)?
            }
            Some((opcode, after_opcode)) if loses_vectors && self.takes_vectors(frame, opcode, after_opcode) => {
                return self.lane_by_lane((frame, position), (opcode, overload()), ty, after_opcode).map(Some);
            }
            Some(_) => self.external_call(frame, callee, arguments)?,
            None if name.starts_with("llvm.lifetime.") || name.starts_with("llvm.dbg.") => return Ok(None),
            None if name.starts_with("llvm.") => return Err(error::link_unsupported_code()),
            None => match self.joined.symbols.definition(callee) {
                Some(definition) => return self.inlined_call(frame, callee, definition, arguments),
                None => self.external_call(frame, callee, arguments)?,
            },
        };
        self.copy_attachments(frame, position, call)?;
        Ok(Some(Item::Whole(call)))
    }

    fn inlined_call(
        &mut self,
        frame: &Frame,
        callee: Symbol,
        definition: Symbol,
        arguments: &[Value],
    ) -> Result<Option<Item>, Error> {
        let (joined, module) = (&mut *self.joined, &mut *self.draft.module);
        let [declared, defined_as] =
            [callee, definition].map(|it| joined.importers[it.library].ty(module, joined.symbols.function(it).ty));
        if !joined.shapes.are_alike(module, declared, defined_as)? {
            let [user, owner] = [callee, definition].map(|symbol| joined.symbols.library_name(symbol));
            return Err(error::link_other_type(unmangled(&joined.symbols.function(callee).name), user, owner));
        }
        let argument = |&argument| match self.item(frame, argument)? {
            Item::Whole(value) => Ok(Item::Whole(defined(self.draft.module, value))),
            other => Ok(other),
        };
        let arguments = arguments.iter().map(argument).collect::<Result<_, Error>>()?;
        self.function(definition, arguments, Ending::Continue)
    }

    fn external_call(&mut self, frame: &Frame, callee: Symbol, arguments: &[Value]) -> Result<Value, Error> {
        let function = self.joined.declaration(self.draft.module, callee)?;
        let ty = self.draft.module.functions[function].ty;
        let mut operands = smallvec::SmallVec::<[Value; 20]>::from_slice(&[Value::Function(function)]);
        for (index, &argument) in arguments.iter().enumerate() {
            let (item, parameter) = (self.item(frame, argument)?, self.draft.module.signature(ty).1[index]);
            operands.push(self.whole(item, parameter)?);
        }
        Ok(self.draft.emit(Operation::Call(CallSite::default()), self.draft.module.signature(ty).0, &operands))
    }

    /// Before shader model 6.2, raw and structured buffers take the operations of typed ones, which have no alignment.
    pub(super) fn raw_access(
        &mut self,
        (opcode, overload): (Opcode, &str),
        ty: Type,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let model = self.joined.config.profile.model.0;
        let (opcode, count) = match opcode {
            _ if model < 3 && matches!(overload, "f64" | "i64") => {
                return Err(error::dxil_model_too_old(ShaderModel(3)));
            }
            _ if model >= 2 => (opcode, arguments.len()),
            RawBufferLoad => (BufferLoad, 3),
            _ => (BufferStore, 8),
        };
        Ok(self.operation((opcode, &format!(".{overload}")), ty, &arguments[..count.min(arguments.len())]))
    }

    pub(super) fn operation(&mut self, opcode: (Opcode, &str), ty: Type, arguments: &[Value]) -> Value {
        let typed: Vec<_> = arguments.iter().map(|&argument| (self.draft.type_of(argument), argument)).collect();
        let operands = self.joined.declarations.call(self.draft.module, opcode, ty, &typed);
        self.draft.emit(Operation::Call(CallSite::default()), ty, &operands)
    }

    /// The handle of an element of a used resource.
    pub(super) fn handle(&mut self, resource: usize, index: Value, is_non_uniform: bool, library: usize) -> Value {
        let (merged, module) = (self.joined.resources.used[resource], &mut *self.draft.module);
        let arguments =
            [module.i8(merged.record.class as u8), module.i32(resource as u32), index, module.i1(is_non_uniform)];
        let ty = module.handle_type();
        let handle = self.operation((CreateHandle, ""), ty, &arguments);
        let is_annotated = self.joined.libraries[library].model >= ANNOTATIONS.into();
        if is_annotated || self.joined.config.profile.model.0 < ANNOTATIONS {
            return handle;
        }
        let module = &mut *self.draft.module;
        let words = merged.properties().map(|word| module.i32(word)).to_vec();
        let properties = module.structure("dx.types.ResourceProperties", &[Type::I32; 2]);
        let properties = module.constant(properties, Constant::Aggregate(words));
        self.operation((AnnotateHandle, ""), ty, &[handle, properties])
    }
}
