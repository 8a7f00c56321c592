//! Where a resource is bound on each target.

use std::rc::Rc;

use hilsa::reflection::{Reflection, Resource};
use hilsa_sema::observer::Detail;
use hilsa_sema::tree::{AttributeKind, Attributes, Global, Storage};

use crate::check::{Check, Target};
use crate::model::{Name, View};
use crate::{Document, Kind};

impl Document<'_> {
    pub(super) fn bindings(&mut self, view: &View, name: &Name) -> Option<String> {
        let is_bound = match name.detail {
            Detail::Global(id) => is_bound(&view.check.observed.program().globals[id]),
            _ => name.kind == Kind::Buffer,
        };
        let word = is_bound.then(|| view.spelling(name)).filter(|word| declarations(view.check, word).count() == 1)?;
        let (direct3d, vulkan) = (on_direct3d(&self.check_on(false), word), on_vulkan(&self.check_on(true), word));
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

fn is_bound(global: &Global) -> bool {
    matches!(global.storage, Storage::Resource | Storage::PushConstant | Storage::ShaderRecord)
}

fn on_direct3d(check: &Check, name: &str) -> String {
    let register = |class: char, number, space| format!("`register({class}{number}, space{space})`");
    let Some(attributes) = declarations(check, name).next() else { return "none".to_owned() };
    // One that is written needs no compile to find.
    let written = attributes.find(|kind| match kind {
        AttributeKind::Register { slot: Some((class, number)), space } => {
            Some(register(class.letter(), number, space.unwrap_or(0)))
        }
        _ => None,
    });
    written.map(|(text, _)| text).unwrap_or_else(|| match check.bindings().map(|all| resource(all, name)) {
        Some(Some(Resource { binding: Some(at), register_class, .. })) => {
            register(*register_class, at.number, at.space)
        }
        Some(Some(_)) => "left to the linker".to_owned(),
        Some(None) => "none, since it is not used".to_owned(),
        None => "not known while there are errors".to_owned(),
    })
}

fn on_vulkan(check: &Check, name: &str) -> String {
    let has = |test: fn(AttributeKind) -> bool| declarations(check, name).any(|attributes| attributes.any(test));
    match check.bindings().and_then(|all| resource(all, name)?.binding.as_ref()) {
        Some(at) => format!("set {}, binding {}", at.space, at.number),
        None if has(|it| matches!(it, AttributeKind::PushConstant)) => "the push constants".to_owned(),
        None if has(|it| matches!(it, AttributeKind::ShaderRecordExt | AttributeKind::ShaderRecordNv)) => {
            "the shader record".to_owned()
        }
        None => "none".to_owned(),
    }
}

/// Each target may have a declaration of its own, so it is found by its name. Only namespaces can hold several.
fn declarations<'c>(check: &'c Check, name: &str) -> impl Iterator<Item = Attributes<'c>> + use<'c> {
    let (program, name) = (check.observed.program(), check.observed.names().find(name));
    let globals = program.globals.values().filter(move |global| is_bound(global) && global.variable.name == name);
    let buffers = program.buffers.values().filter(move |buffer| Some(buffer.name) == name);
    globals.map(|global| global.variable.attributes).chain(buffers.map(|buffer| buffer.attributes))
}

fn resource<'r>(all: &'r Reflection, name: &str) -> Option<&'r Resource> {
    all.resources.iter().find(|it| it.name.rsplit("::").next().and_then(|it| it.split('[').next()) == Some(name))
}
