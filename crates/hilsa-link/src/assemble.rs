//! Makes the output's functions of the optimised bodies. Only now is it known which resources, variables and
//! operations remain, so here they get their registers and ids, and handles get the form of the output's profile.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use hilsa_base::{Diagnostics, Error, Reported, Span, Stage, error};
use hilsa_dxil::finishing::{Claim, assign_registers};
use hilsa_dxil_format::llvm::{
    Access, Alignment, Attachment, Binary, Body, CallSite, Cast, Constant, Function, FunctionId, Global, GlobalId,
    Instruction, Linkage, MathFlags, Module, Operation, Type, Value,
};
use hilsa_dxil_format::metadata::{CLASS_ORDER, Resource, UNBOUNDED};
use hilsa_dxil_format::opcode::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::joined::{Declarations, Joined};
use crate::library::INITIALIZERS;
use crate::resources::Merged;
use crate::shape::{constant_bits, sequence};
use crate::symbols::Role;

struct Assembler<'a, 'l> {
    module: &'a mut Module,
    is_library: bool,
    model: u8,
    /// What the bodies refer to, and what has been made of those.
    old_functions: PrimaryMap<FunctionId, Function>,
    old_globals: PrimaryMap<GlobalId, Global>,
    functions: SecondaryMap<FunctionId, Option<Value>>,
    globals: SecondaryMap<GlobalId, Option<Value>>,
    declarations: Declarations,
    names: FxHashSet<String>,
    /// By the ids that the bodies have for them.
    resources: FxHashMap<u64, Resource<'l>>,
}

/// Gives the resources that remain, in the order of the container's tables.
pub fn assemble<'l>(
    bodies: Vec<Body>,
    joined: &mut Joined<'l>,
    module: &mut Module,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Merged<'l>>, Reported> {
    let (config, roots) = (joined.config, &joined.symbols.roots);
    let mut used = remaining_resources(&bodies, joined, module);
    let claim = |&(_, Merged { record: Resource { name, class, space, first, count, .. }, .. }): &(_, Merged<'l>)| {
        Claim { name, span: Span::NONE, class, space, first, count: (count != UNBOUNDED).then_some(count) }
    };
    let mut claims: Vec<_> = used.iter().map(claim).collect();
    assign_registers(config, &mut claims, std::iter::empty(), diagnostics);
    diagnostics.check()?;

    let (functions, globals, declarations, resources) = Default::default();
    let mut assembler = Assembler {
        is_library: config.profile.stage == Stage::Library,
        model: config.profile.model.0,
        old_functions: std::mem::take(&mut module.functions),
        old_globals: std::mem::take(&mut module.globals),
        names: roots.iter().map(|root| root.name.clone()).collect(),
        module,
        functions,
        globals,
        declarations,
        resources,
    };
    let mut counts = [0; CLASS_ORDER.len()];
    for ((key, Merged { record, ty, .. }), Claim { space, first, class, .. }) in used.iter_mut().zip(claims) {
        let symbol = Some(assembler.symbol(record.name, *ty));
        *record = Resource { id: counts[class as usize], symbol, space, first, ..*record };
        counts[class as usize] += 1;
        assembler.resources.insert(*key, *record);
    }
    assembler.define_functions(&bodies, joined).map_err(|fault| diagnostics.error(Span::NONE, fault))?;
    Ok(used.into_iter().map(|(_, merged)| merged).collect())
}

/// As in DXC's linker, those of a class are in the order of their names, which implicit registers follow.
fn remaining_resources<'l>(bodies: &[Body], joined: &Joined<'l>, module: &Module) -> Vec<(u64, Merged<'l>)> {
    let calls =
        bodies.iter().flat_map(|body| body.instructions().iter().filter_map(|it| module.operation_call(body, it)));
    let id = |call: (Opcode, &[Value])| {
        if let (Opcode::CreateHandle, &[_, id, _, _]) = call { Some(module.bits(id)) } else { None }
    };
    let ids: FxHashSet<_> = calls.filter_map(id).collect();
    let mut used: Vec<_> =
        (0..).zip(joined.resources.used.iter().copied()).filter(|(id, _)| ids.contains(id)).collect();
    used.sort_by_key(|(_, it)| (CLASS_ORDER.iter().position(|&class| class == it.record.class), it.record.name));
    used
}

impl Assembler<'_, '_> {
    fn add_global(&mut self, mut global: Global) -> Value {
        while !self.names.insert(global.name.clone()) {
            global.name = format!("{}.{}", global.name, self.module.globals.len());
        }
        Value::Global(self.module.globals.push(global))
    }

    /// A global of the default address space that is declared for the runtime or a later link.
    fn external(&mut self, name: String, ty: Type) -> Global {
        let (pointer, linkage, alignment) =
            (self.module.pointer(ty, Default::default()), Linkage::External, Alignment::of(4));
        Global { name, pointer, is_constant: true, has_unnamed_address: false, linkage, initializer: None, alignment }
    }

    /// In a shader an undefined pointer, and in a library a global, which from shader model 6.6 holds handles.
    fn symbol(&mut self, name: &str, ty: Type) -> Value {
        let (pointer, name) = (self.module.pointer(ty, Default::default()), format!("\x01?{name}@@3"));
        if !self.is_library {
            return self.module.undefined(pointer);
        }
        let element = if self.model >= 6 { self.module.handle_type() } else { self.module.innermost(ty).0 };
        let (mut inner, mut count) = (ty, None);
        while let Some((next, length)) = sequence(self.module, inner) {
            (inner, count) = (next, Some(length.saturating_mul(count.unwrap_or(1))));
        }
        let stored = count.map_or(element, |count| self.module.array(element, count as u32));
        let global = self.external(name, stored);
        let global = self.add_global(global);
        let cast = Constant::Expression(Operation::Cast(Cast::Bits), vec![global]);
        if self.model >= 6 { self.module.constant(pointer, cast) } else { global }
    }

    fn define_functions(&mut self, bodies: &[Body], joined: &mut Joined) -> Result<(), Error> {
        let mut initializers = Vec::new();
        for root in &joined.symbols.roots {
            let function = joined.symbols.function(root.symbol);
            let ty = joined.function_type(self.module, root.symbol);
            let attributes = joined.attributes(self.module, root.symbol)?;
            let id = self.module.declare_function(root.name.clone(), ty, attributes);
            if self.is_library && (root.role == Role::Initializer || function.linkage == Linkage::Internal) {
                self.module.functions[id].linkage = Linkage::Internal;
            }
            initializers.extend((root.role == Role::Initializer).then_some(Value::Function(id)));
        }
        for (id, body) in (0..).map(FunctionId::from_u32).zip(bodies) {
            self.module.functions[id].body = Some(self.body(body)?);
        }
        self.list_initializers(&initializers);
        Ok(())
    }

    fn list_initializers(&mut self, functions: &[Value]) {
        const LOWEST_PRIORITY: u32 = 65535;
        let (Some(&first), module) = (functions.first(), &mut *self.module) else { return };
        let (priority, data) = (module.i32(LOWEST_PRIORITY), module.pointer(Type::I8, Default::default()));
        let (row, no_data) =
            (module.structure("", &[Type::I32, module.type_of(first), data]), module.constant(data, Constant::Null));
        let rows = functions
            .iter()
            .map(|&it| module.constant(row, Constant::Aggregate(vec![priority, it, no_data])))
            .collect();
        let ty = module.array(row, functions.len() as u32);
        let (initializer, linkage) = (Some(module.constant(ty, Constant::Aggregate(rows))), Linkage::Appending);
        let list = self.external(INITIALIZERS.to_owned(), ty);
        self.add_global(Global { is_constant: false, initializer, linkage, alignment: Alignment::NONE, ..list });
    }

    fn body(&mut self, old: &Body) -> Result<Body, Error> {
        let (mut body, mut values, mut phis) = (Body::with_capacity(old.instructions().len()), Vec::new(), Vec::new());
        for (position, instruction @ &Instruction { operation, ty, .. }) in (0..).zip(old.instructions()) {
            let operands = old.operands(instruction);
            let is_handle =
                old.callee(instruction).is_some_and(|it| self.old_functions[it].name == "dx.op.createHandle");
            let value = match (operation, operands) {
                (Operation::Phi, _) => phis.push_mut((body.push(operation, ty, &[]), operands)).0,
                (_, &[_, _, _, id, index, is_non_uniform]) if is_handle => {
                    let resource = *self.resources.get(&self.module.bits(id)).ok_or_else(error::link_damaged_code)?;
                    let index = self.operand(index, &values)?;
                    self.handle(&mut body, resource, index, is_non_uniform)
                }
                _ => {
                    let operands = self.operands(operands, &values)?;
                    self.instruction(&mut body, operation, ty, operands)
                }
            };
            if let Value::Instruction(_) = value {
                old.attachments(position).for_each(|(kind, node)| body.attach(value, kind, node));
            }
            if operation.is_terminator() {
                body.begin_block();
            }
            values.push(value);
        }
        for (phi, operands) in phis {
            body.set_operands(phi, &self.operands(operands, &values)?);
        }
        Ok(body)
    }

    /// As DXC writes it, the address of a fixed place in a global is a constant.
    fn instruction(&mut self, body: &mut Body, operation: Operation, ty: Type, operands: Vec<Value>) -> Value {
        match (operation, &operands[..]) {
            (Operation::GetElementPtr(_), [Value::Global(_), indices @ ..])
                if indices.iter().all(|index| matches!(index, Value::Constant(_))) =>
            {
                self.module.constant(ty, Constant::Expression(operation, operands))
            }
            _ => body.push(operation, ty, &operands),
        }
    }

    fn operands(&mut self, operands: &[Value], values: &[Value]) -> Result<Vec<Value>, Error> {
        operands.iter().map(|&operand| self.operand(operand, values)).collect()
    }

    fn operand(&mut self, operand: Value, values: &[Value]) -> Result<Value, Error> {
        Ok(match operand {
            Value::Instruction(position) => *values.get(position as usize).ok_or_else(error::link_damaged_code)?,
            Value::Global(old) => self.globals[old].unwrap_or_else(|| {
                let made = self.add_global(self.old_globals[old].clone());
                *self.globals[old].insert(made)
            }),
            Value::Function(old) => *self.functions[old].get_or_insert_with(|| {
                let Function { ref name, ty, attributes, .. } = self.old_functions[old];
                Value::Function(self.declarations.by_name(self.module, name.clone(), ty, attributes))
            }),
            other => other,
        })
    }

    fn handle(&mut self, body: &mut Body, resource: Resource, index: Value, is_non_uniform: Value) -> Value {
        let (class, handle) = (self.module.i8(resource.class as u8), self.module.handle_type());
        let (opcode, overload, arguments) = if self.is_library {
            let (ty, loaded) = self.load_resource(body, resource, index, self.module.bits(is_non_uniform) != 0);
            (Opcode::CreateHandleForLib, format!(".{}", self.module.as_struct(ty).0), vec![(ty, loaded)])
        } else {
            let first = self.module.i32(resource.first);
            let register = match constant_bits(self.module, index) {
                Some(known) => self.module.i32(resource.first.wrapping_add(known as u32)),
                None if resource.first == 0 => index,
                None => body.push(Operation::Binary(Binary::Add, MathFlags::NONE), Type::I32, &[index, first]),
            };
            let (opcode, mut arguments) = if self.model >= 6 {
                let ty = self.module.structure("dx.types.ResBind", &[Type::I32, Type::I32, Type::I32, Type::I8]);
                let fields = vec![first, self.module.i32(resource.last()), self.module.i32(resource.space), class];
                (Opcode::CreateHandleFromBinding, vec![(ty, self.module.constant(ty, Constant::Aggregate(fields)))])
            } else {
                (Opcode::CreateHandle, vec![(Type::I8, class), (Type::I32, self.module.i32(resource.id))])
            };
            arguments.extend([(Type::I32, register), (Type::I1, is_non_uniform)]);
            (opcode, String::new(), arguments)
        };
        let operands = self.declarations.call(self.module, (opcode, &overload), handle, &arguments);
        body.push(Operation::Call(CallSite::default()), handle, &operands)
    }

    fn load_resource(
        &mut self,
        body: &mut Body,
        resource: Resource,
        index: Value,
        is_non_uniform: bool,
    ) -> (Type, Value) {
        let global =
            resource.symbol.and_then(|it| self.module.base_global(it)).expect("a library's symbol is a global");
        let (mut pointer, mut ty) = (Value::Global(global), self.module.pointee(self.module.globals[global].pointer).0);
        if let Some((element, _)) = sequence(self.module, ty) {
            let (element_pointer, zero) = (self.module.pointer(element, Default::default()), self.module.i32(0));
            (pointer, ty) = (
                self.instruction(body, Operation::IN_BOUNDS_GEP, element_pointer, vec![pointer, zero, index]),
                element,
            );
            if is_non_uniform && let Value::Instruction(_) = pointer {
                body.attach(pointer, Attachment::NON_UNIFORM, self.module.encode([1u32]));
            }
        }
        (ty, body.push(Operation::Load(Access::aligned(4)), ty, &[pointer]))
    }
}
