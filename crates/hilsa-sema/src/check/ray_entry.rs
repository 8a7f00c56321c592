//! The parameters and the result that each ray-tracing stage must have.

use std::collections::BTreeSet;

use hilsa_base::{Stage, Stages};

use super::Checker;
use crate::tree::{AttributeKind, FunctionId};
use crate::types::{Modifiers, Struct, StructId, TypeId};

impl Checker<'_, '_> {
    pub(super) fn check_ray_entry(&mut self, id: FunctionId) {
        const INOUT: Modifiers = Modifiers::IN.union(Modifiers::OUT);
        let function = self.program.functions[id];
        let stage = function.attributes.stage(self.config.target).filter(|&stage| Stages::RAY_TRACING.contains(stage));
        let Some(stage) = stage.filter(|_| self.config.profile.stage == Stage::Library) else { return };
        let expected: &[(&str, Modifiers)] = match stage {
            Stage::AnyHit | Stage::ClosestHit => &[("an 'inout' payload", INOUT), ("'in' attributes", Modifiers::IN)],
            Stage::Miss | Stage::Callable => &[("an 'inout' payload", INOUT)],
            _ => &[],
        };
        if function.parameter_count != expected.len() {
            let names: Vec<_> = expected.iter().map(|&(name, _)| name).collect();
            let list = if names.is_empty() { "no parameters".to_owned() } else { names.join(" and ") };
            self.error(function.span, format!("a {stage} shader takes {list}"));
        }
        if function.result != TypeId::VOID {
            self.error(function.span, format!("a {stage} shader has no result"));
        }
        for (parameter, &(name, direction)) in function.parameters().iter().zip(expected) {
            let types = &self.program.types;
            if parameter.modifiers & INOUT != direction
                || types.as_struct(parameter.ty).is_none()
                || types.holds_objects(parameter.ty)
            {
                self.error(parameter.span, format!("a {stage} shader takes {name} here, as a struct of numbers"));
            } else if self.is_vulkan() {
                continue;
            } else if types.leaf_count(parameter.ty) == 0 {
                self.error(parameter.span, format!("a {stage} shader takes {name} here, which cannot be empty"));
            } else if direction == INOUT && stage != Stage::Callable && self.lacks_qualifiers(parameter.ty) {
                let message = "with payload qualifiers on, a payload's struct must be declared '[raypayload]'";
                self.error(parameter.span, message);
            }
        }
    }

    /// Every field of a `[raypayload]` struct that is in use must say who reads and writes it.
    pub(super) fn check_payload_structs(&mut self, is_reached: &dyn Fn(FunctionId) -> bool) {
        if self.is_vulkan() || !self.program.types.structs.keys().any(|id| self.is_payload(id)) {
            return;
        }
        let reached = self.program.functions.iter().filter(|&(id, _)| is_reached(id));
        let structs = reached
            .flat_map(|(_, function)| function.locals)
            .filter_map(|local| self.program.types.as_struct(local.ty));
        let payloads: BTreeSet<StructId> = structs.filter(|&id| self.is_payload(id)).collect();
        if self.config.payload_qualifiers {
            payloads.into_iter().for_each(|id| self.check_payload_fields(id));
        } else if let Some(&id) = payloads.first() {
            let message =
                "payload qualifiers are ignored; they need lib_6_7, or lib_6_6 with -enable-payload-qualifiers";
            self.diagnostics.warning("payload-access-qualifier", self.program.types.structs[id].span, message);
        }
    }

    fn check_payload_fields(&mut self, id: StructId) {
        let Struct { fields, span, .. } = self.program.types.structs[id];
        let mut is_lacking = false;
        for field in fields.iter().filter(|field| !field.is_base).map(|field| field.variable) {
            let is_qualified = field.attributes.any(|kind| matches!(kind, AttributeKind::PayloadAccess { .. }));
            let is_payload = self.program.types.as_struct(field.ty).is_some_and(|id| self.is_payload(id));
            if is_qualified && is_payload {
                self.error(
                    field.span,
                    "this field is a payload itself, so its own fields say who reads and writes them",
                );
            } else if !is_qualified && !is_payload {
                self.error(field.span, "a payload's field needs 'read(…)' and 'write(…)'");
                is_lacking = true;
            }
        }
        if is_lacking {
            self.error(span, "not every field of this payload has access qualifiers");
        }
    }

    fn is_payload(&self, id: StructId) -> bool {
        self.program.types.structs[id].attributes.any(|kind| matches!(kind, AttributeKind::RayPayload))
    }

    fn lacks_qualifiers(&self, payload: TypeId) -> bool {
        self.config.payload_qualifiers && !self.program.types.as_struct(payload).is_some_and(|id| self.is_payload(id))
    }
}
