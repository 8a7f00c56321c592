//! Calls: the order in which arguments run, and the copies that `in`, `out` and `inout` ask for.
//!
//! A copy is elided wherever the callee could not observe that. So a function may assume that nothing else changes what
//! a pointer parameter points to, unless that parameter is `this` or is passed by reference.

mod linked;

use hilsa_base::{ShaderModel, error};
use hilsa_ir::{GlobalKind, Op, Root, Type, Value, Values};
use hilsa_sema::builtins::Special;
use hilsa_sema::tree::{Argument, BuiltinCall, Call, Category, Conversion, Expr, FunctionId};
use hilsa_sema::types::{Modifiers, TypeId};
use smallvec::SmallVec;

use crate::function::Lowerer;
use crate::place::{Node, Place, PlaceKind};
use crate::usage::Access;

type Places = SmallVec<[Place; 4]>;

/// What is to be copied out of a temporary when the callee returns.
struct CopyOut {
    from: Place,
    to: Place,
    conversion: Conversion,
}

impl Lowerer<'_, '_> {
    pub fn call(&mut self, call: &Call) -> Value {
        if let Some(result) = self.inline_instruction(call).or_else(|| self.define_inline_type(call)) {
            return result;
        }
        let this = call.this.map(|this| (self.place(this), this.category));
        let mut arguments = self.locate_arguments(call.arguments);
        let mut claimed = SmallVec::<[Root; 4]>::new();
        let mut copies = Vec::new();
        for (place, parameter) in arguments.iter().zip(self.unit.program.functions[call.function].parameters()) {
            if parameter.modifiers.contains(Modifiers::GROUPSHARED) {
                claimed.extend(self.root(place));
                if !matches!(place.kind, PlaceKind::Pointer(_)) {
                    self.error(error::groupshared_argument_without_address());
                }
            }
        }
        let this = this.map(|(place, category)| self.pass_this(place, category, call.function, &mut claimed));
        for (index, (argument, place)) in call.arguments.iter().zip(&mut arguments).enumerate() {
            if matches!(argument, Argument::In(_)) {
                continue;
            }
            let root = self.root(place);
            let is_shared = root.is_some_and(|root| self.overlaps_any(root, &claimed));
            claimed.extend(root);
            if !self.needs_no_copy(argument, place, call.function, index, is_shared) {
                copies.push(self.copy_in(argument, place));
            }
        }
        for (index, (argument, place)) in call.arguments.iter().zip(&mut arguments).enumerate() {
            if self.unit.program.functions[call.function].locals[index].modifiers.contains(Modifiers::OUT) {
                // A global resource, which cannot be assigned, may still be given for an `inout` parameter.
                if matches!(argument, Argument::In(_)) && !self.is_stream(place.ty) {
                    let value = self.load(place);
                    place.kind = PlaceKind::Pointer(self.temporary(value));
                }
            } else if matches!(argument, Argument::In(value) if !self.runs_late(value)) {
                *place = self.pass_in(place.clone(), call.function, index, &claimed);
            }
        }
        self.run_late_arguments(call.arguments, &mut arguments);
        arguments.insert_many(0, this);
        let result = match self.unit.program.functions[call.function].body {
            Some(_) if self.keeps_call(call.function, &arguments) => self.call_linked(call.function, &arguments),
            Some(_) => self.invoke(call.function, &arguments),
            None => self.call_undefined(call.function, &arguments),
        };
        self.copy_out(copies);
        result
    }

    /// DXC's DXIL runs plain `in` arguments after the others, and from right to left. Its SPIR-V runs all in order.
    fn runs_late(&self, value: &Expr) -> bool {
        self.unit.rules.language.evaluates_inputs_last && value.ty.as_numeric().is_some()
    }

    /// Finds the place of each argument that does not run late.
    fn locate_arguments(&mut self, arguments: &[Argument]) -> Places {
        let has_effects = self.unit.usages.have_effects(arguments);
        let locate = |argument: &Argument| match *argument {
            Argument::In(value) if self.runs_late(value) => Place::value(Value::ABSENT, value.ty),
            Argument::In(value) if value.ty.as_numeric().is_some() => Place::value(self.value(value), value.ty),
            Argument::In(value) if has_effects && !self.is_stream(value.ty) => {
                let place = self.place(value);
                let is_fixed = match place.kind {
                    PlaceKind::Pointer(pointer) => self.is_read_only(pointer),
                    _ => matches!(place.kind, PlaceKind::Scattered(..)),
                };
                if is_fixed { place } else { Place::value(self.load(&place), place.ty) }
            }
            Argument::In(place) | Argument::Out { place, .. } | Argument::Reference(place) => self.place(place),
        };
        arguments.iter().map(locate).collect()
    }

    fn run_late_arguments(&mut self, arguments: &[Argument], places: &mut [Place]) {
        for (argument, place) in arguments.iter().zip(places).rev() {
            if let Argument::In(value) = argument
                && self.runs_late(value)
            {
                place.kind = PlaceKind::Value(self.value(value));
            }
        }
    }

    fn pass_this(
        &mut self,
        this: Place,
        category: Category,
        callee: FunctionId,
        claimed: &mut impl Extend<Root>,
    ) -> Place {
        let is_written = self.unit.usages.functions[callee].this != Access::Read;
        let has_address = matches!(this.kind, PlaceKind::Pointer(_) | PlaceKind::Scattered(..));
        if has_address && (category == Category::Place || !is_written) {
            claimed.extend(self.root(&this));
            return this;
        }
        let value = self.load(&this);
        match is_written || self.contents(this.ty).arrays {
            true => Place::pointer(self.temporary(value), this.ty),
            false => Place::value(value, this.ty),
        }
    }

    /// An `in` argument: by its address if it holds arrays that the callee only reads, and otherwise as a value.
    pub fn pass_in(&mut self, argument: Place, callee: FunctionId, index: usize, claimed: &[Root]) -> Place {
        let usage = &self.unit.usages.functions[callee];
        let (is_written, has_effects) = (usage.locals[index].access != Access::Read, usage.has_effects);
        if self.is_stream(argument.ty) {
            return argument;
        }
        if is_written || !self.contents(argument.ty).arrays {
            return Place::value(self.load(&argument), argument.ty);
        }
        let stays_unchanged = match (&argument.kind, self.root(&argument)) {
            (PlaceKind::Scattered(..), _) => true,
            (&PlaceKind::Pointer(pointer), Some(root)) => {
                self.is_read_only(pointer)
                    || !self.overlaps_any(root, claimed) && (self.is_private(root) || !has_effects)
            }
            _ => false,
        };
        if stays_unchanged {
            return argument;
        }
        let value = self.load(&argument);
        Place::pointer(self.address_of_value(value), argument.ty)
    }

    /// Whether only this function can name the memory.
    fn is_private(&self, root: Root) -> bool {
        match root {
            Root::Local(_) => true,
            Root::Other(pointer) => {
                !self.references.contains(&pointer)
                    && matches!(self.builder.definition(pointer), Some((Op::Argument(_), _)))
            }
            Root::Global(_) | Root::Element { .. } => false,
        }
    }

    /// Whether `root` may alias one of `others`: `this` may point into any global, and two buffers may be the same.
    fn overlaps_any(&self, root: Root, others: &[Root]) -> bool {
        others.iter().any(|&other| match (root, other) {
            (Root::Global(_), Root::Global(_)) => root == other,
            _ => root == other || !self.is_private(root) && !self.is_private(other),
        })
    }

    /// Whether an `out` or `inout` argument can be passed as it is. It `is_shared` if an earlier one may overlap it.
    fn needs_no_copy(
        &mut self,
        argument: &Argument,
        place: &Place,
        callee: FunctionId,
        index: usize,
        is_shared: bool,
    ) -> bool {
        if matches!(*argument, Argument::Out { ty, .. } if self.ty(ty) != self.ty(place.ty)) {
            return false;
        }
        let (PlaceKind::Pointer(_), Some(root)) = (&place.kind, self.root(place)) else {
            return matches!(place.kind, PlaceKind::Scattered(..));
        };
        let usage = &self.unit.usages.functions[callee];
        if matches!(argument, Argument::Reference(_)) || usage.locals[index].access == Access::Reference {
            return true;
        }
        let is_unobserved = match root {
            Root::Global(global) => match self.builder.context.globals[global].kind {
                GlobalKind::Output(_) | GlobalKind::Payload(_) => true,
                _ => self.unit.statics.origin(global).is_some_and(|origin| {
                    !usage.variables.may_contain(origin) && self.unit.program.types.is_aggregate(place.ty)
                }),
            },
            _ => self.is_private(root),
        };
        is_unobserved && !is_shared && !place.precise
    }

    /// Replaces an argument with a temporary, which holds its value unless it is only `out`.
    fn copy_in(&mut self, argument: &Argument, place: &mut Place) -> CopyOut {
        let (ty, copy_in, conversion) = match *argument {
            Argument::Out { ty, copy_in, copy_out, .. } => (ty, copy_in, copy_out),
            _ => (place.ty, Some(Conversion::Elements), Conversion::Elements),
        };
        let temporary = self.new_variable(ty);
        if let Some(conversion) = copy_in {
            let value = self.load(place);
            let value = self.convert(conversion, value, place.ty, ty);
            self.store(&temporary, value);
        }
        CopyOut { to: std::mem::replace(place, temporary.clone()), from: temporary, conversion }
    }

    fn copy_out(&mut self, copies: Vec<CopyOut>) {
        for CopyOut { from, to, conversion } in copies {
            let value = self.load(&from);
            let value = self.convert(conversion, value, from.ty, to.ty);
            self.store(&to, value);
        }
    }

    pub fn builtin(&mut self, call: &BuiltinCall, result: TypeId) -> Value {
        let builtin = call.callee.builtin;
        let is_wide = |place: &Expr| place.ty.as_numeric().is_some_and(|numeric| numeric.scalar.size() == 8);
        let is_wide_atomic = matches!(call.arguments, &[Argument::Reference(place), ..] if is_wide(place));
        let stages =
            if self.unit.rules.language.vulkan_dialect { self.built_in_on_vulkan(call) } else { call.callee.stages };
        self.restrict(builtin.name, stages, Some(if is_wide_atomic { ShaderModel(6) } else { builtin.model }));
        if let Some(special) = builtin.special() {
            self.special(special, call);
            return self.undefined(result);
        }
        let object = call.object.map(|object| self.value(object));
        let mut arguments = self.locate_arguments(call.arguments);
        let mut copies = Vec::new();
        for (argument, place) in call.arguments.iter().zip(&mut arguments) {
            let is_direct = match argument {
                Argument::In(_) => true,
                Argument::Reference(_) => self.expose_address(place),
                Argument::Out { ty, copy_in, .. } => {
                    copy_in.is_some() && *ty == place.ty && matches!(place.kind, PlaceKind::Pointer(_))
                }
            };
            if !is_direct {
                copies.push(self.copy_in(argument, place));
            }
        }
        self.run_late_arguments(call.arguments, &mut arguments);
        let operand = |(argument, place): (&Argument, &Place)| match (argument, &place.kind) {
            (Argument::Out { .. } | Argument::Reference(_), &PlaceKind::Pointer(pointer)) => pointer,
            _ => self.load(place),
        };
        let operands: Values = object.into_iter().chain(call.arguments.iter().zip(&arguments).map(operand)).collect();

        let ty = self.ty(result);
        let result = self.emitter().call(&call.callee, ty, &operands);
        self.copy_out(copies);
        result
    }

    /// Makes a pointer of a place that an atomic may work on. False if it has no address.
    fn expose_address(&mut self, place: &mut Place) -> bool {
        let mut whole = &*place;
        while let PlaceKind::Swizzle(base, _) | PlaceKind::Part(base, _) | PlaceKind::Bits(base, _) = &whole.kind {
            if matches!(whole.kind, PlaceKind::Bits(..)) {
                self.error(error::atomic_bit_field());
            }
            whole = base;
        }
        if let PlaceKind::Texel { handle, coordinate, .. } = whole.kind {
            if !self.ty(whole.ty).is_scalar() {
                self.error(error::atomic_on_vector_texel());
            }
            let ty = self.ty(place.ty);
            place.kind = PlaceKind::Pointer(self.builder.element(handle, coordinate, ty));
        }
        matches!(place.kind, PlaceKind::Pointer(_))
    }

    fn special(&mut self, special: Special, call: &BuiltinCall) {
        let stream = call.object.and_then(|object| match self.place(object).kind {
            PlaceKind::Scattered(node, _) => match self.unit.nodes[node] {
                Node::Stream(index, vertex) => Some((index, vertex)),
                _ => None,
            },
            _ => None,
        });
        match (special, stream, call.arguments) {
            (Special::StreamAppend, Some((stream, outputs)), &[Argument::In(vertex)]) => {
                let value = self.value(vertex);
                let outputs = Place::new(self.gather(outputs, Values::new()), vertex.ty);
                self.store(&outputs, value);
                self.builder.emit(Op::EmitVertex(stream), Type::VOID, &[]);
            }
            (Special::StreamRestart, Some((stream, _)), _) => {
                self.builder.emit(Op::CutStream(stream), Type::VOID, &[]);
            }
            (Special::StreamAppend | Special::StreamRestart, ..) => {
                self.error(error::stream_is_no_parameter());
            }
            (Special::ExecutionMode, ..) => self.request_mode(call.arguments, false),
            (Special::ExecutionModeId, ..) => self.request_mode(call.arguments, true),
            (Special::Print, ..) => self.print(call.arguments),
            (Special::Assert, ..) => self.assert(call.arguments),
        }
    }
}
