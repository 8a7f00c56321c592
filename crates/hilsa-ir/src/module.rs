//! A module: functions, their entry points, and the types, constants and globals that they share.

use cranelift_entity::PrimaryMap;
use hilsa_base::subobject::Subobject;
use hilsa_base::{ShaderModel, Span, Stages};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::interface::EntryPoint;
use crate::{Body, Context, FunctionId, Type};

#[derive(Default)]
pub struct Module {
    pub context: Context,
    /// Functions are never removed: those that no root reaches are ignored, and inlining empties them.
    pub functions: PrimaryMap<FunctionId, Function>,
    pub entry_points: Vec<EntryPoint>,
    pub restrictions: Vec<Restriction>,
    /// The span of each loop that is an error unless it is unrolled, and the span at which its body begins.
    pub must_unroll: FxHashMap<Span, Span>,
    pub subobjects: Vec<Subobject>,
    /// For the verifier: the spans at which all arithmetic was `precise` when that had been propagated.
    pub precise_spans: FxHashSet<Span>,
}

/// A call of a built-in that some stage or the shader model lacks. It is an error only if an instruction with its span
/// survives the optimiser.
#[derive(Clone, Copy, Debug)]
pub struct Restriction {
    pub span: Span,
    pub name: &'static str,
    /// The stages that have the built-in.
    pub stages: Stages,
    /// The shader model that it needs, if the profile's is older.
    pub missing_model: Option<ShaderModel>,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// DXC's mangled name, for a function that may outlive inlining.
    pub mangled_name: Option<String>,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub linkage: Linkage,
    pub body: Body,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Inlined into every caller.
    Inline,
    /// `[noinline]`, where the target can keep the call.
    Internal,
    /// An entry point or patch-constant function. It has no parameters and no result, and nothing calls it.
    Entry,
    Export,
    /// Declared in a library and defined elsewhere. Its body is empty.
    Import,
}

impl Module {
    /// `root` and all that it calls, breadth first.
    pub fn reachable_functions(&self, root: FunctionId) -> Vec<FunctionId> {
        let (mut found, mut seen, mut next) = (vec![root], FxHashSet::default(), 0);
        while let Some(&function) = found.get(next) {
            found.extend(self.functions[function].body.callees().filter(|&callee| seen.insert(callee)));
            next += 1;
        }
        found
    }

    /// The entry points, the exports and whatever they call, with callees before their callers.
    pub fn live_functions(&self) -> Vec<FunctionId> {
        let is_root = |&id: &FunctionId| matches!(self.functions[id].linkage, Linkage::Entry | Linkage::Export);
        let may_be_called = |function: &Function| match function.linkage {
            Linkage::Entry => false,
            linkage => linkage == Linkage::Import || !function.body.is_empty(),
        };
        // That is so once everything has been inlined, and then no body needs to be searched.
        if !self.functions.values().any(may_be_called) {
            return self.functions.keys().filter(is_root).collect();
        }
        let mut seen = vec![false; self.functions.len()];
        let mut order = Vec::new();
        let mut pending: Vec<_> = self.functions.keys().rev().filter(is_root).map(|id| (id, false)).collect();
        while let Some((id, callees_done)) = pending.pop() {
            if callees_done {
                order.push(id);
            } else if !std::mem::replace(&mut seen[id.as_u32() as usize], true) {
                pending.push((id, true));
                pending.extend(self.functions[id].body.callees().map(|callee| (callee, false)));
            }
        }
        order
    }
}
