//! Checks the rules that [`Body`] and the table of operations state. It runs after each pass in debug builds.

use rustc_hash::FxHashSet;

use crate::debug::{Binding, Record};
use crate::{Body, Context, Effect, Function, InstId, Linkage, Module, Op, RegionId, RegionKind, Scalar, Shape};
use crate::{Type, Value};

/// Names the first broken rule, with the instruction that breaks it and the function's listing.
pub fn verify(module: &Module) -> Result<(), String> {
    module.live_functions().into_iter().try_for_each(|id| verify_function(module, &module.functions[id]))
}

pub fn verify_function(module: &Module, function: &Function) -> Result<(), String> {
    if function.linkage == Linkage::Import {
        return Ok(());
    }
    let (context, body) = (&module.context, &function.body);
    let mut verifier =
        Verifier { module, context, function, body, open: Vec::new(), visible: Vec::new(), reachable: true };
    let fault = |rule, at| format!("invalid IR in {}: {rule}\n{}", function.name, module.show_body(body, at));
    body.ids().try_for_each(|id| verifier.check(id).map_err(|rule| fault(rule, Some(id))))?;
    require(!verifier.reachable && verifier.open.is_empty(), "no return").map_err(|rule| fault(rule, None))
}

impl Module {
    /// From here on, the verifier refuses a rewrite that drops `precise`.
    pub fn remember_precise(&mut self) {
        let functions = self.live_functions();
        let insts = || functions.iter().flat_map(|&id| self.functions[id].body.insts()).map(|(_, inst)| inst);
        let mut spans: FxHashSet<_> = insts().filter(|inst| inst.precise).map(|inst| inst.span).collect();
        insts().filter(|inst| !inst.precise).for_each(|inst| _ = spans.remove(&inst.span));
        self.precise_spans = spans;
    }
}

type Checked = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(fault) }
}

struct Verifier<'a> {
    module: &'a Module,
    context: &'a Context,
    function: &'a Function,
    body: &'a Body,
    /// The enclosing regions, outermost first, each with the exits from it so far.
    open: Vec<(RegionId, u32)>,
    /// The instructions in scope, in order.
    visible: Vec<InstId>,
    reachable: bool,
}

impl Verifier<'_> {
    fn check(&mut self, id: InstId) -> Checked {
        let (op, operands) = (self.body[id].op, self.body.operands(id));
        let mut used = operands.iter().filter_map(|operand| operand.as_inst());
        require(used.all(|used| self.visible.binary_search(&used).is_ok()), "an operand is out of scope")?;
        self.check_records(id)?;
        if let Shape::Same(count) | Shape::Lanes(count) | Shape::FirstLanes(count) | Shape::Fixed(count) = op.shape() {
            require(operands.len() == count.into(), "the wrong number of operands")?;
        }
        self.check_structure(id)?;
        self.check_shape(op, self.body[id].ty, operands)?;
        require(self.has_right_types(op, self.body[id].ty, operands), "the types do not suit the operation")?;
        require(!self.has_lost_precise(id), "`precise` has been dropped")?;
        self.visible.push(id);
        Ok(())
    }

    fn check_records(&self, id: InstId) -> Checked {
        let types = &self.context.types;
        for Binding { variable, path, value, within } in self.body.records_before(id).iter().filter_map(Record::binding)
        {
            let is_visible = value.as_inst().is_none_or(|used| self.visible.binary_search(&used).is_ok());
            require(is_visible, "a debug record's value is out of scope")?;
            // A back end retypes memory, and a resource keeps the type of its own declaration wherever it is put.
            let declared = self.context.type_of_part(*variable, path);
            let is_loose = types.pointee(self.ty(*value)).is_some()
                || path.contains(&Binding::EVERY)
                || types.holds(declared, &|leaf| !leaf.is_numeric());
            let held = || within.iter().fold(self.ty(*value), |whole, &index| types.element(whole, index));
            let fits = *value == Value::ABSENT || is_loose || held() == declared;
            require(fits, "a debug record's value does not have its variable's type")?;
        }
        Ok(())
    }

    fn has_lost_precise(&self, id: InstId) -> bool {
        let inst = &self.body[id];
        let is_arithmetic = matches!(inst.op, Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Mad | Op::Dot);
        is_arithmetic && inst.ty.scalar().is_float() && !inst.precise && self.module.precise_spans.contains(&inst.span)
    }

    fn ty(&self, value: Value) -> Type {
        self.body.ty(self.context, value)
    }

    fn check_structure(&mut self, id: InstId) -> Checked {
        let (body, op) = (self.body, self.body[id].op);
        let innermost = self.open.last().copied();
        if let Op::Else(region) | Op::Case(region) | Op::End(region) = op {
            require(!self.reachable, "control runs off the end of an arm")?;
            let (_, exits) = innermost.filter(|open| open.0 == region).ok_or("the brackets do not match")?;
            self.visible.truncate(self.visible.partition_point(|&visible| visible <= body[region].start));
            self.reachable = true;
            if op == Op::End(region) {
                require(body[region].end == id && body[region].exits == exits, "the region's record is stale")?;
                let repeats = body[id.previous()].op == Op::Repeat(region);
                require(repeats == (body[region].kind == RegionKind::Loop), "a loop must end with its repeat")?;
                self.open.pop();
                self.reachable = exits != 0;
            }
            return Ok(());
        }
        require(self.reachable || op == Op::Nop, "the instruction is unreachable")?;
        match op {
            Op::Open(region) => {
                require(body[region].start == id, "the region's record is stale")?;
                self.open.push((region, 0));
                self.reachable = body[region].kind != RegionKind::Switch;
            }
            Op::Exit(region) => {
                self.open.iter_mut().rfind(|open| open.0 == region).ok_or("the region is not open")?.1 += 1;
            }
            Op::Repeat(region) => require(body[region].end == id.next(), "a repeat must end its loop")?,
            Op::Result(_) | Op::Parameter(_) => require(body.owner(id).is_some(), "it follows no region")?,
            _ => {}
        }
        self.reachable &= op.effect() != Effect::Terminator;
        Ok(())
    }

    fn check_shape(&self, op: Op, ty: Type, operands: &[Value]) -> Checked {
        let mut types = operands.iter().map(|&operand| self.ty(operand));
        let has_lanes = |other: Type| other.is_numeric() && !other.is_matrix() && other.lanes() == ty.lanes();
        let fits = match op.shape() {
            _ if op == Op::Select => true,
            Shape::Same(_) => has_lanes(ty) && types.all(|other| other == ty),
            Shape::Lanes(_) => has_lanes(ty) && types.all(has_lanes),
            Shape::FirstLanes(_) => has_lanes(ty) && types.next() == Some(ty),
            Shape::Fixed(_) | Shape::Variadic => true,
        };
        require(fits, "the operands do not have the operation's shape")
    }

    fn has_right_types(&self, op: Op, ty: Type, operands: &[Value]) -> bool {
        let (body, types) = (self.body, &self.context.types);
        let of = |index: usize| self.ty(operands[index]);
        // A handle keeps the `unorm` or matrix order that its resource was declared with, wherever it is put.
        let essence = |ty: Type| types.resource(ty).map_or(Err(ty), |resource| Ok((resource.kind, resource.element)));
        let are = |expected: &mut dyn Iterator<Item = Type>| {
            operands.iter().map(|&value| essence(self.ty(value))).eq(expected.map(essence))
        };
        let is_index = |ty: Type| ty.is_scalar() && ty.scalar().is_integer();
        match op {
            Op::Open(region) => match body[region].kind {
                RegionKind::Block => operands.is_empty(),
                RegionKind::If => operands.len() == 1 && of(0) == Type::BOOL,
                RegionKind::Switch => operands.len() == 1 && is_index(of(0)),
                RegionKind::Loop => are(&mut (0..operands.len() as u32).map(|i| body[body.parameter(region, i)].ty)),
            },
            Op::Case(region) => {
                let selector = self.ty(body.operands(body[region].start)[0]);
                operands.iter().all(|&label| label.is_constant() && self.ty(label) == selector)
            }
            Op::Exit(region) => are(&mut (0..body[region].results).map(|index| body[body.result(region, index)].ty)),
            Op::Repeat(region) => are(&mut body.operands(body[region].start).iter().map(|&first| self.ty(first))),
            Op::Return => essence(of(0)) == essence(self.function.result),
            Op::Argument(index) => self.function.parameters.get(index as usize) == Some(&ty),
            Op::Call(callee) => {
                let callee = &self.module.functions[callee];
                callee.result == ty && are(&mut callee.parameters.iter().copied())
            }
            Op::Construct => types.count(ty).is_some_and(|count| are(&mut (0..count).map(|i| types.element(ty, i)))),
            Op::Extract(index) => types.count(of(0)).is_some_and(|n| index < n) && types.element(of(0), index) == ty,
            Op::ExtractAt => of(0).is_vector() && ty == Type::of(of(0).scalar()) && is_index(of(1)),
            Op::Select => {
                let is_per_lane = ty.is_vector() && of(0) == ty.with_scalar(Scalar::Bool);
                (of(0) == Type::BOOL || is_per_lane) && [of(1), of(2)].map(essence) == [essence(ty); 2]
            }
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::Neg => ty.scalar() != Scalar::Bool,
            Op::And | Op::Or | Op::Xor | Op::Not => !ty.scalar().is_float(),
            Op::Shl | Op::Shr => ty.scalar().is_integer(),
            Op::Eq | Op::Ne | Op::Lt | Op::Le => of(0) == of(1) && ty.scalar() == Scalar::Bool,
            Op::Bitcast => of(0).scalar().bits() == ty.scalar().bits(),
            Op::Dot | Op::Distance => of(0) == of(1) && ty == Type::of(of(0).scalar()),
            Op::Access => types.pointee(of(0)).is_some() && types.pointee(ty).is_some() && is_index(of(1)),
            Op::Element => types.resource(of(0)).is_some() && types.pointee(ty).is_some(),
            Op::Load => types.pointee(of(0)) == Some(ty),
            Op::Store => types.pointee(of(0)).map(essence) == Some(essence(of(1))),
            Op::Atomic(_) | Op::CompareExchange => types.pointee(of(0)) == Some(ty) && of(1) == ty,
            Op::Discard => of(0) == Type::BOOL,
            _ => true,
        }
    }
}
