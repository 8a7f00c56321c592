//! Inlines calls, and makes statics local to each entry point.
//!
//! ```text
//! f(a): return add a, 1             block
//!                            =>       exit (add x, 1)
//! y = call f, x                     end
//!                                   y = result
//! ```
//!
//! An import stays a call, and so does a `[noinline]` function that can stand alone, whose statics then stay global.
//!
//! Callees are copied straight into the function that stays, so the cost is that of the output however deep the calls
//! go, and an arm that constant arguments rule out is never copied. The builder dissolves a block with one exit.

mod scopes;

use cranelift_entity::SecondaryMap;
use hilsa_base::target::CodeRules;
use hilsa_base::{Config, Diagnostics, Reported, error};
use hilsa_ir::debug::{Binding, Event, Location};
use hilsa_ir::{Body, Builder, ConstantId, Context, Copier, Folding, FunctionId, GlobalId, GlobalKind, Inst};
use hilsa_ir::{InstId, Linkage, Module, Op, Property, RegionId, ResourceAccess, ScopeId, TypeKind, Value};
use smallvec::SmallVec;

use self::scopes::InlinedScopes;
use super::SIZE_LIMIT;

pub(super) fn run(module: &mut Module, config: &Config, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
    let mut is_shared = SecondaryMap::<GlobalId, bool>::new();
    let (entries, others): (Vec<_>, Vec<_>) =
        module.live_functions().into_iter().partition(|&id| module.functions[id].linkage == Linkage::Entry);

    for id in others {
        let linkage = module.functions[id].linkage;
        if matches!(linkage, Linkage::Export | Linkage::Internal) {
            // A static that holds handles must become a variable, since memory cannot hold them. That is safe in an
            // export, which initialises the statics before it reads them.
            let is_own = |Context { types, globals, .. }: &Context, global: GlobalId| {
                linkage == Linkage::Export && types.resource(types.flatten_arrays(globals[global].ty).0).is_some()
            };
            let body = inline_into(module, id, is_own, diagnostics)?;
            if linkage == Linkage::Internal && !can_stand_alone(&module.context, &body, config.rules.code) {
                module.functions[id].linkage = Linkage::Inline;
            } else if linkage == Linkage::Internal {
                body.named_globals(&module.context).for_each(|global| is_shared[global] = true);
            }
            module.functions[id].body = body;
        }
    }
    for id in entries {
        module.functions[id].body = inline_into(module, id, |_, global| !is_shared[global], diagnostics)?;
    }
    // The later passes can use their memory.
    for function in module.functions.values_mut().filter(|function| function.linkage == Linkage::Inline) {
        function.body = Body::default();
    }
    Ok(())
}

/// Whether a `[noinline]` function does nothing that only an entry point's own body can, and needs nothing that only
/// its callers know.
fn can_stand_alone(context: &Context, body: &Body, rules: CodeRules) -> bool {
    let Context { types, globals, .. } = context;
    let is_handle = |ty| matches!(types.kind(ty), TypeKind::Resource(_) | TypeKind::RayQuery(_));
    // Vulkan's interlock is entered and left in the entry point.
    let needs_interlock = |ty| {
        let resource = types.resource(types.flatten_arrays(ty).0);
        rules.needs_interlock && resource.is_some_and(|it| it.kind.access == ResourceAccess::RasterizerOrdered)
    };
    let needs_entry = |(id, inst): (InstId, &Inst)| match inst.op {
        op if op.property() == Some(Property::EntryOnly) => true,
        op if let Some(Property::Inspects(index)) = op.property() => {
            !body.operands(id)[usize::from(index)].is_constant()
        }
        // Only the caller can tell which resource is meant, and whether its index is non-uniform.
        Op::Access if types.pointee(inst.ty).is_some_and(|part| is_handle(types.flatten_arrays(part).0)) => {
            body.operands(id)[1].as_inst().is_some()
        }
        Op::Select | Op::Result(_) if is_handle(inst.ty) => true,
        Op::Discard => globals.values().any(|global| needs_interlock(global.ty)),
        _ => needs_interlock(inst.ty),
    };
    let holds_handles =
        |id: GlobalId| matches!(globals[id].kind, GlobalKind::Static(_)) && types.holds(globals[id].ty, &is_handle);
    !body.insts().any(needs_entry) && !body.named_globals(context).any(holds_handles)
}

/// What becomes of a function's returns.
#[derive(Clone, Copy)]
enum Returns {
    /// They stay, since it is the outermost function.
    Stay,
    /// They exit this block.
    Exit(RegionId),
    /// It has no regions, and so only one, which gives this value.
    Give(Value),
}

/// A function that is being copied.
struct Frame<'a> {
    copier: Copier<'a>,
    at: InstId,
    arguments: SmallVec<[Value; 8]>,
    returns: Returns,
    /// The call that is being replaced, unless it is not in the source.
    call: Option<Location>,
    /// The source's scope for which the copier's `scope` was last set.
    scope: Option<ScopeId>,
}

impl<'a> Frame<'a> {
    fn new(body: &'a Body) -> Frame<'a> {
        let (copier, at) = (Copier::new(body), InstId::from_u32(0));
        Frame { copier, at, arguments: SmallVec::new(), returns: Returns::Stay, call: None, scope: None }
    }
}

/// How many instructions lie in `root` and in all that it calls, and the statics that they name, in order.
fn measure(module: &Module, root: FunctionId) -> (usize, Vec<GlobalId>) {
    let is_static = |&global: &GlobalId| matches!(module.context.globals[global].kind, GlobalKind::Static(_));
    let functions = module.reachable_functions(root);
    let bodies = || functions.iter().map(|&function| &module.functions[function].body);
    let mut statics: Vec<_> = bodies().flat_map(|body| body.named_globals(&module.context)).filter(is_static).collect();
    statics.sort_unstable();
    statics.dedup();
    (bodies().map(Body::len).sum(), statics)
}

/// `is_own` says which statics become variables of `root`.
fn inline_into(
    module: &mut Module,
    root: FunctionId,
    is_own: impl Fn(&Context, GlobalId) -> bool,
    diagnostics: &mut Diagnostics,
) -> Result<Body, Reported> {
    let (size, mut statics) = measure(module, root);
    statics.retain(|&global| is_own(&module.context, global));
    let functions = &module.functions;
    let mut builder = Builder::with_capacity(&mut module.context, Folding::Exact, (size + size / 4).min(1 << 14));
    let variables = declare(&mut builder, &statics);
    let names_statics = |op: Op| !statics.is_empty() && (op == Op::Select || !op.is_lanewise());
    let mut frames = Vec::with_capacity(4);
    frames.push(Frame::new(&functions[root].body));
    let (mut copied, mut scopes) = (0, InlinedScopes::default());
    while let Some(frame) = frames.last_mut() {
        let (id, source) = (frame.at, frame.copier.source);
        if id == source.next_id() {
            let result = match frame.returns {
                Returns::Stay => Value::ABSENT,
                Returns::Exit(_) => builder.close().first().copied().unwrap_or_default(),
                Returns::Give(value) => value,
            };
            frames.pop();
            if let Some(caller) = frames.last_mut() {
                caller.copier.replace(caller.at, result);
                caller.at = caller.copier.next(&builder, caller.at);
            }
            continue;
        }
        let variable = |operand: Value| operand.as_constant().and_then(|address| variables[address].present());
        let operands = |copier: &Copier| {
            let mut operands = copier.operands(id);
            operands.iter_mut().for_each(|operand| *operand = variable(*operand).unwrap_or(*operand));
            operands
        };
        if frame.call.is_some() && frame.scope != Some(source[id].scope) {
            frame.scope = Some(source[id].scope);
            frame.copier.scope = Some(scopes.get(&mut builder.context.debug, source[id].scope, frame.call));
        }
        for record in source.records_before(id) {
            let scope = scopes.get(&mut builder.context.debug, record.location.scope, frame.call);
            let event = record.event.map(|value| variable(value).unwrap_or(frame.copier.value(value)));
            builder.record(Location { scope, ..record.location }, event);
        }
        match (source[id].op, frame.returns) {
            (Op::Call(callee), _) if !matches!(functions[callee].linkage, Linkage::Import | Linkage::Internal) => {
                frame.copier.locate(&mut builder, id);
                copied += functions[callee].body.len();
                if copied > SIZE_LIMIT {
                    let error = error::inlining_too_large(SIZE_LIMIT);
                    return Err(builder.context.debug.error(diagnostics, builder.location(), error));
                }
                let arguments = operands(&frame.copier);
                let call = Some(builder.location()).filter(|call| call.scope != ScopeId::GLOBAL);
                let body = &functions[callee].body;
                let is_straight = body.regions().next().is_none();
                let returns =
                    if is_straight { Returns::Give(Value::ABSENT) } else { Returns::Exit(builder.open_block()) };
                frames.push(Frame { arguments, returns, call, ..Frame::new(body) });
                continue;
            }
            (Op::Argument(index), Returns::Exit(_) | Returns::Give(_)) => {
                frame.copier.replace(id, frame.arguments[index as usize]);
            }
            (Op::Return, Returns::Exit(block)) => builder.exit(block, operands(&frame.copier)[0].present().as_slice()),
            (Op::Return, Returns::Give(_)) => frame.returns = Returns::Give(operands(&frame.copier)[0]),
            (op, _) if names_statics(op) && source.operands(id).iter().any(|&it| variable(it).is_some()) => {
                let operands = operands(&frame.copier);
                frame.copier.copy_with(&mut builder, id, &operands);
            }
            _ => frame.copier.copy(&mut builder, id),
        }
        frame.at = frame.copier.next(&builder, id);
    }
    Ok(builder.finish())
}

/// A variable for the address of each static.
fn declare(builder: &mut Builder, statics: &[GlobalId]) -> SecondaryMap<ConstantId, Value> {
    let mut variables = SecondaryMap::new();
    for &id in statics {
        let global = &builder.context.globals[id];
        let GlobalKind::Static(first) = global.kind else { continue };
        builder.span = global.span;
        let variable = builder.variable(global.ty);
        if !builder.context.is_undefined(first) {
            builder.store(variable, first);
        }
        variables[builder.context.address(id).as_constant().expect("an address is a constant")] = variable;
    }
    for (variable, address) in builder.context.debug.statics.clone() {
        if let Some(value) = address.as_constant().and_then(|address| variables[address].present()) {
            let location = builder.context.debug.variables[variable].location;
            builder.record(location, Event::Binding(Binding::new(variable, value)));
        }
    }
    variables
}
