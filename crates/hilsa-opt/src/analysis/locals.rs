//! How each local variable is used.

use hilsa_ir::{Body, Context, InstId, Op, Type, TypeKind, Value};

use super::PerInst;

pub(crate) struct Local {
    pub id: InstId,
    /// The type of its contents.
    pub ty: Type,
    pub is_read: bool,
    /// Whether a pointer into it goes to anything but a load or a store.
    pub escapes: bool,
    /// Whether an array in it has an index that is not a constant.
    pub is_indexed: bool,
    /// Whether a constant index names no part of it.
    pub is_out_of_range: bool,
    pub stores: u32,
    /// The variable itself, if nothing stores to it.
    pub last_store: InstId,
    /// Whether every load comes after the last store, and within its arm.
    pub is_final: bool,
    /// The depth and head of the last store's arm.
    arm: (usize, InstId),
}

impl Local {
    /// Its one store, if that fills all of it and nothing else can write it.
    pub fn definition(&self, body: &Body) -> Option<InstId> {
        let is_defined = self.stores == 1 && !self.escapes && body.operands(self.last_store)[0] == self.id.into();
        is_defined.then_some(self.last_store)
    }
}

#[derive(Default)]
pub(crate) struct Locals {
    pub all: Vec<Local>,
    /// For each pointer into a variable, one more than its place in `all`.
    roots: PerInst<u32>,
    /// During the walk, the heads of the arms that are open.
    arms: Vec<InstId>,
}

impl Locals {
    pub fn new(context: &Context, body: &Body) -> Locals {
        let Some(first) = body.ids().find(|&id| body[id].op == Op::Variable) else { return Locals::default() };
        let mut locals = Locals { all: Vec::new(), roots: PerInst::new(body, 0), arms: vec![first] };
        for (id, inst) in body.insts().filter(|(_, inst)| !inst.op.is_lanewise() || inst.op == Op::Select) {
            match inst.op {
                Op::Variable => locals.declare(context, body, id),
                Op::Open(_) => locals.arms.push(id),
                Op::Else(_) | Op::Case(_) => *locals.arms.last_mut().expect("a region is open") = id,
                Op::End(_) => drop(locals.arms.pop()),
                Op::Extract(_) | Op::Construct => {}
                _ => {
                    for (position, &operand) in body.operands_of(inst).iter().enumerate() {
                        if let Some(index) = locals.index(operand) {
                            locals.note_use(context, body, index, id, position);
                        }
                    }
                }
            }
        }
        // A debugger reads what nothing else does.
        if context.debug.keeps_variables {
            locals.all.iter_mut().for_each(|local| local.is_read |= !local.is_indexed && !local.is_out_of_range);
        }
        locals
    }

    fn declare(&mut self, context: &Context, body: &Body, id: InstId) {
        self.all.push(Local {
            id,
            ty: body.pointee(context, id.into()),
            escapes: false,
            is_indexed: false,
            is_out_of_range: false,
            stores: 0,
            is_read: false,
            is_final: true,
            arm: (0, id),
            last_store: id,
        });
        self.roots[id] = self.all.len() as u32;
    }

    fn note_use(&mut self, context: &Context, body: &Body, index: usize, user: InstId, position: usize) {
        let local = &mut self.all[index];
        match (body[user].op, body.operands(user)) {
            (Op::Load, _) => {
                local.is_read = true;
                local.is_final &= self.arms.get(local.arm.0) == Some(&local.arm.1);
            }
            (Op::Store, _) if position == 0 => {
                local.is_final &= !local.is_read;
                (local.stores, local.last_store) = (local.stores + 1, user);
                local.arm = (self.arms.len() - 1, self.arms[self.arms.len() - 1]);
            }
            (Op::Access, &[base, element]) => {
                self.roots[user] = index as u32 + 1;
                local.is_out_of_range |= body.is_out_of_range(context, user);
                local.is_indexed |= !element.is_constant()
                    && matches!(context.types.kind(body.pointee(context, base)), TypeKind::Array(..));
            }
            _ => local.escapes = true,
        }
    }

    /// The place in `all` of the variable into which a value points.
    pub fn index(&self, pointer: Value) -> Option<usize> {
        (self.roots[pointer] as usize).checked_sub(1)
    }

    pub fn get(&self, pointer: Value) -> Option<&Local> {
        self.index(pointer).map(|index| &self.all[index])
    }
}
