//! Where a resource is bound on each target.

use std::rc::Rc;

use hilsa::reflection::Resource;
use hilsa_sema::observer::Detail;
use hilsa_sema::tree::{AttributeKind, Attributes, Storage};

use crate::model::{Name, View};
use crate::store::{Check, Target};
use crate::{Document, Kind};

impl Document<'_> {
    pub(super) fn bindings(&mut self, view: &View, name: &Name) -> Option<String> {
        let (program, word) = (view.check.observed.program(), view.spelling(name));
        let attributes = match name.detail {
            Detail::Global(id) if program.globals[id].storage == Storage::Resource => {
                program.globals[id].variable.attributes
            }
            _ if name.kind == Kind::Buffer => {
                program.buffers.values().find(|it| it.span == name.declaration)?.attributes
            }
            _ => return None,
        };
        let direct3d = written_register(attributes).unwrap_or_else(|| {
            let check = self.check_on(false);
            match check.bindings().map(|_| resource(&check, word)) {
                Some(Some(Resource { binding: Some(at), register_class, .. })) => {
                    register(*register_class, at.number, at.space)
                }
                Some(Some(_)) => "left to the linker".to_owned(),
                Some(None) => "none, since it is not used".to_owned(),
                None => "not known while there are errors".to_owned(),
            }
        });
        let check = self.check_on(true);
        let vulkan = resource(&check, word).and_then(|resource| resource.binding.as_ref());
        let vulkan = vulkan.map_or_else(|| "none".to_owned(), |at| format!("set {}, binding {}", at.space, at.number));
        Some(format!("Direct3D: {direct3d}  \nVulkan: {vulkan}"))
    }

    /// The main file for one target, with the project's flags for that if it has any, and otherwise with this unit's.
    fn check_on(&mut self, vulkan: bool) -> Rc<Check> {
        let units = [self.unit.clone()].into_iter().chain(self.project.units(&self.unit.path));
        let mut own = units.filter(|unit| unit.path == self.unit.path);
        match own.find(|unit| unit.options.config().rules.language.vulkan_dialect == vulkan) {
            Some(unit) => self.analysis.check(self.project, &unit),
            None => self.analysis.check_for(self.project, &self.unit, Target::Other),
        }
    }
}

fn register(class: char, number: u32, space: u32) -> String {
    format!("`register({class}{number}, space{space})`")
}

/// It needs no compile to find.
fn written_register(attributes: Attributes) -> Option<String> {
    let written = |kind| match kind {
        AttributeKind::Register { slot: Some((class, number)), space } => {
            Some(register(class.letter(), number, space.unwrap_or(0)))
        }
        _ => None,
    };
    attributes.find(written).map(|(text, _)| text)
}

fn resource<'c>(check: &'c Check, name: &str) -> Option<&'c Resource> {
    check
        .bindings()?
        .resources
        .iter()
        .find(|it| it.name.rsplit("::").next().and_then(|it| it.split('[').next()) == Some(name))
}
