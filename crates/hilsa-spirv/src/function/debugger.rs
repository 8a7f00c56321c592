//! The scopes, lines and values of variables that a function's code shows to a debugger.
//!
//! RenderDoc looks for a variable's value in the scopes around the current one, and steps over what has no line. So a
//! value is given in its variable's own scope, and with no line if that is another function's.

use hilsa_base::Span;
use hilsa_ir::debug::{Binding, Event, Location};
use hilsa_ir::{GlobalId, InstId, Op, Scalar, ScopeId, Type};
use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op as Sp, StorageClass};

use super::Writer;
use crate::words::{Id, Words};

pub struct Cursor {
    /// The latest statement or instruction.
    now: Location,
    /// The block, scope and line that were last written.
    written: Option<(Id, ScopeId, Option<Span>)>,
    /// The words that are to name the variables of resources, which may not be declared yet.
    resources: Vec<(usize, GlobalId)>,
}

impl Cursor {
    pub fn new(span: Span) -> Cursor {
        Cursor { now: Location { span, scope: ScopeId::GLOBAL }, written: None, resources: Vec::new() }
    }
}

impl Writer<'_, '_> {
    fn cursor(&mut self) -> &mut Cursor {
        self.debugger.as_mut().expect("the code is for debuggers")
    }

    /// Writes the records before an instruction, and its line if it is written here.
    pub(super) fn describe(&mut self, id: InstId) {
        for record in self.body.records_before(id) {
            match &record.event {
                Event::Statement => {
                    self.move_to(record.location);
                    self.code.add(Sp::Nop, &[]);
                }
                Event::Binding(binding) => self.bind(record.location.scope, binding),
            }
        }
        if super::is_between_blocks(self.body[id].op) {
            self.cursor().now = self.body[id].location();
        } else if !self.is_deferred(id) {
            self.move_to(self.body[id].location());
        }
    }

    pub(super) fn finish_describing(&mut self) {
        for (word, global) in std::mem::take(&mut self.cursor().resources) {
            self.code.words[word] = self.module.debug_resource(global);
        }
        self.module.describe_group_shared();
    }

    fn move_to(&mut self, location: Location) {
        if location.span != Span::NONE {
            self.cursor().now = location;
        }
        let Location { span, scope } = self.cursor().now;
        self.show(scope, Some(span));
    }

    fn show(&mut self, scope: ScopeId, span: Option<Span>) {
        let block = self.flow.block;
        let before = self.cursor().written.replace((block, scope, span)).filter(|before| before.0 == block);
        if before.is_none_or(|before| before.1 != scope) {
            self.module.enter_scope(scope, &mut self.code);
        }
        if before.is_none_or(|before| before.2 != span) {
            self.module.describe_line(span, &mut self.code);
        }
    }

    fn bind(&mut self, scope: ScopeId, binding: &Binding) {
        let (context, value) = (self.context, binding.value);
        let is_exotic = |leaf: Type| !leaf.is_numeric() || !Scalar::BASIC.contains(&leaf.scalar());
        let is_mirrored = context.debug.keeps_variables
            && context.debug.static_value(binding.variable).is_some_and(|it| context.as_global(it).is_some())
            && !context.types.holds(context.debug.type_of(binding.variable), &is_exotic);
        match self.body.definition(value) {
            Some((Op::Variable, _)) => self.bind_memory(scope, binding),
            Some((Op::Load, &[pointer]))
                if let Some(global) =
                    context.as_global(pointer).filter(|_| context.types.resource(self.ty(value)).is_some()) =>
            {
                let word = self.write_binding(Debug::DebugValue, scope, binding, 0, false);
                self.cursor().resources.push((word, global));
            }
            _ if context.types.holds(self.ty(value), &|leaf| !leaf.is_numeric()) => {
                let none = self.module.debug_none();
                self.write_binding(Debug::DebugValue, scope, binding, none, false);
            }
            _ if is_mirrored => self.store_in_mirror(binding),
            _ => self.bind_number(scope, binding),
        }
    }

    /// In optimised code nothing is written for a debugger's sake, so it sees only what has an id.
    fn bind_number(&mut self, scope: ScopeId, binding: &Binding) {
        let id = match (self.deferred(binding.value), binding.within.is_empty()) {
            _ if self.context.debug.keeps_variables => self.bound_value(binding),
            (None, true) => self.bound_value(binding),
            (Some((Op::Construct, parts)), true) => {
                let part = |(index, &value)| Binding { value, ..binding.part(index) };
                return (0..).zip(parts).map(part).for_each(|part| self.bind_number(scope, &part));
            }
            // Only the sign changes, and a debugger goes by the variable's type.
            (Some((Op::Convert, &[value])), true) => {
                return self.bind_number(scope, &Binding { value, ..binding.clone() });
            }
            _ => self.module.debug_undefined(self.context.type_of_part(binding.variable, &binding.path)),
        };
        self.write_binding(Debug::DebugValue, scope, binding, id, false);
    }

    fn bound_value(&mut self, binding: &Binding) -> Id {
        let is_constant = binding.value.is_constant();
        let whole = if is_constant { self.module.debug_constant(binding.value) } else { self.value(binding.value) };
        let mut operands = self.indices(self.ty(binding.value), &binding.within);
        if operands.is_empty() {
            return whole;
        }
        operands.insert(0, whole);
        self.op(Sp::CompositeExtract, self.context.type_of_part(binding.variable, &binding.path), &operands)
    }

    /// An array of structs has been split into an array for each field, and only a pointer can name an element of that.
    fn bind_memory(&mut self, scope: ScopeId, binding: &Binding) {
        let memory = self.value(binding.value);
        if !binding.path.contains(&Binding::EVERY) {
            self.write_binding(Debug::DebugDeclare, scope, binding, memory, false);
        } else if self.context.debug.keeps_variables {
            self.bind_elements(scope, binding, self.pointee(binding.value), &mut Words::from_elem(memory, 1));
        }
    }

    fn bind_elements(&mut self, scope: ScopeId, binding: &Binding, ty: Type, chain: &mut Words) {
        if !binding.path.contains(&Binding::EVERY) {
            let pointer = self.chain(StorageClass::Function, ty, chain);
            self.write_binding(Debug::DebugValue, scope, binding, pointer, true);
            return;
        }
        for index in 0..self.context.types.count(ty).unwrap_or(0) {
            chain.push(self.module.debug_number(index));
            self.bind_elements(scope, &binding.part(index), self.context.types.element(ty, index), chain);
            chain.pop();
        }
    }

    fn store_in_mirror(&mut self, binding: &Binding) {
        let now = self.cursor().now;
        self.move_to(now);
        let (mut pointer, value) = (self.module.mirror_of_static(binding.variable), self.bound_value(binding));
        let indices = self.index_constants(binding);
        if !indices.is_empty() {
            let ty = self.context.type_of_part(binding.variable, &binding.path);
            pointer = self.chain(StorageClass::Private, ty, &[&[pointer], &indices[..]].concat());
        }
        self.code.add(Sp::Store, &[pointer, value]);
    }

    fn chain(&mut self, class: StorageClass, ty: Type, operands: &[Id]) -> Id {
        let pointee = self.module.ty(ty);
        let pointer = self.module.pointer_type(class, pointee);
        self.typed(Sp::AccessChain, pointer, operands)
    }

    /// Gives the position of the word that holds `value`.
    fn write_binding(&mut self, op: Debug, scope: ScopeId, binding: &Binding, value: Id, dereferences: bool) -> usize {
        let (debug, now) = (&self.context.debug, self.cursor().now);
        self.show(scope, (debug.origin(scope).1 == debug.origin(now.scope).1).then_some(now.span));
        let mut operands = self.index_constants(binding);
        let (variable, expression) =
            (self.module.debug_local(scope, binding.variable), self.module.debug_expression(dereferences));
        operands.insert_from_slice(0, &[variable, value, expression]);
        self.module.add_debug(&mut self.code, op, &operands);
        self.code.words.len() - operands.len() + 1
    }

    fn index_constants(&mut self, binding: &Binding) -> Words {
        let indices = self.indices(self.context.debug.type_of(binding.variable), &binding.path);
        indices.into_iter().map(|index| self.module.debug_number(index)).collect()
    }

    /// A path in SPIR-V's types, where a matrix of one row is that row.
    fn indices(&self, mut ty: Type, path: &[u32]) -> Words {
        let is_kept = |&index: &u32| {
            let part = self.context.types.element(ty, index);
            let whole = std::mem::replace(&mut ty, part);
            !(whole.is_matrix() && whole.rows() == 1)
        };
        path.iter().copied().filter(is_kept).collect()
    }
}
