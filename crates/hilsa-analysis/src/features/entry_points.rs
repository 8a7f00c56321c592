//! The functions that look like entry points, for a unit whose stage has to be guessed, and those that are tests.

use hilsa_base::Stage;
use hilsa_sema::observer::{Detail, Role};
use hilsa_sema::tree::{AttributeKind, Attributes, Function, Program};
use hilsa_sema::types::{Modifiers, TypeId};

use crate::check::Check;
use crate::model::{View, flattened};
use crate::{Document, Item};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
}

impl Document<'_> {
    /// Those of the whole unit, in the order of the source, whatever stage and entry point its flags name.
    pub fn entry_points(&mut self) -> Vec<EntryPoint> {
        let check = self.check();
        let functions = &check.observed.program().functions;
        let is_plain = |it: &Function| it.body.is_some() && it.this.is_none() && it.template_arguments.is_empty();
        let entry_point = |(id, function): (_, &Function)| {
            let declared = function.attributes.named_stage().map(|(stage, _)| stage);
            let stage = declared.or_else(|| stage_by_attributes(&check, function)).or_else(|| {
                let is_called = || functions.values().any(|caller| caller.callees.contains(&id));
                stage_by_semantics(&check, function).filter(|_| !is_called())
            })?;
            let name = check.observed.names()[function.name].to_owned();
            Some(EntryPoint { name, stage })
        };
        functions.iter().filter(|(_, it)| is_plain(it) && !is_test(it)).filter_map(entry_point).collect()
    }

    /// The functions of this file that are marked `[test]`.
    pub fn tests(&mut self) -> Vec<Item> {
        let (check, index) = (self.check(), self.index(&self.path.clone()));
        let view = View::new(&check, &self.path);
        let is_marked = |item: &&Item| {
            let meanings = view.tokens.starting_at(item.name_range.start).map_or(&[][..], |it| view.meanings(it));
            meanings.iter().any(
                |name| matches!(name.detail, Detail::Function(id) if is_test(&check.observed.program().functions[id])),
            ) && index.text()[item.range.clone()].ends_with('}')
        };
        flattened(&index.outline).filter(is_marked).map(Item::without_children).collect()
    }
}

fn is_test(function: &Function) -> bool {
    function.attributes.any(|kind| matches!(kind, AttributeKind::Test))
}

fn stage_by_attributes(check: &Check, function: &Function) -> Option<Stage> {
    let has = |test: fn(AttributeKind) -> bool| function.attributes.any(test);
    Some(if has(|it| matches!(it, AttributeKind::MaxVertexCount(_))) {
        Stage::Geometry
    } else if has(|it| matches!(it, AttributeKind::PatchConstantFunction(_) | AttributeKind::OutputControlPoints(_))) {
        Stage::Hull
    } else if has(|it| matches!(it, AttributeKind::Domain(_))) {
        Stage::Domain
    } else if has(|it| matches!(it, AttributeKind::EarlyDepthStencil)) {
        Stage::Pixel
    } else if !has(|it| matches!(it, AttributeKind::NumThreads(_))) {
        return None;
    } else if has(|it| matches!(it, AttributeKind::OutputTopology(_))) {
        Stage::Mesh
    } else if dispatches_meshes(check, function) {
        Stage::Amplification
    } else {
        Stage::Compute
    })
}

/// The names in a body are reported after the function's own, and before the next function's.
fn dispatches_meshes(check: &Check, function: &Function) -> bool {
    let later = check.occurrences().skip_while(|it| it.span != function.span).skip(1);
    let mut body =
        later.take_while(|it| it.role != Role::Declaration || !matches!(it.referent.detail, Detail::Function(_)));
    body.any(|it| matches!(it.referent.detail, Detail::Builtin(row) if row.name == "DispatchMesh"))
}

/// A vertex or a pixel shader has a semantic for each of its inputs and outputs.
fn stage_by_semantics(check: &Check, function: &Function) -> Option<Stage> {
    let (program, names) = (check.observed.program(), check.observed.names());
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    if function.result != TypeId::VOID {
        add_semantics(program, function.result, function.attributes, &mut outputs)?;
    }
    for parameter in function.parameters().iter().filter(|it| !it.modifiers.contains(Modifiers::UNIFORM)) {
        let list = if parameter.modifiers.contains(Modifiers::OUT) { &mut outputs } else { &mut inputs };
        add_semantics(program, parameter.ty, parameter.attributes, list)?;
    }
    let has = |list: &[hilsa_base::Symbol], wanted: &[&str]| {
        list.iter().map(|&it| names[it].to_ascii_lowercase()).any(|it| wanted.iter().any(|start| it.starts_with(start)))
    };
    if has(&outputs, &["sv_target", "sv_depth", "sv_coverage", "sv_stencilref"]) {
        Some(Stage::Pixel)
    } else if has(&outputs, &["sv_tessfactor"]) {
        None
    } else if has(&outputs, &["sv_position"]) || has(&inputs, &["sv_vertexid"]) {
        Some(Stage::Vertex)
    } else if &names[function.name] != "main" {
        None
    } else {
        Some(if outputs.is_empty() { Stage::Pixel } else { Stage::Vertex })
    }
}

/// Fails if some part of the value has none.
fn add_semantics(
    program: &Program,
    ty: TypeId,
    attributes: Attributes,
    list: &mut Vec<hilsa_base::Symbol>,
) -> Option<()> {
    if let Some((semantic, _)) = attributes.semantic() {
        list.push(semantic);
        return Some(());
    } else if attributes.any(|kind| matches!(kind, AttributeKind::BuiltIn(_) | AttributeKind::Location(_))) {
        return Some(());
    }
    let fields = program.types.structs[program.types.as_struct(program.types.innermost(ty))?].fields;
    fields.iter().try_for_each(|field| add_semantics(program, field.variable.ty, field.variable.attributes, list))
}
