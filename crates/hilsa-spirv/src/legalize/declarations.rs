//! Declarations that Vulkan cannot have, whether or not anything uses them.

use hilsa_base::config::Environment;
use hilsa_base::{Config, Diagnostics, Span};
use hilsa_ir::layout::{Aliases, Rule};
use hilsa_ir::{Binding, Body, Context, Global, GlobalKind, Op, ResourceShape, Root, Scalar, TypeKind, Types};
use hilsa_ir::{Linkage, Module};
use spirv::ImageFormat;

use crate::module::format_mismatch;

/// A module with exports, or with no entry point, needs the `Linkage` capability, which no Vulkan driver takes.
pub fn check_linkage(module: &Module, config: &Config, diagnostics: &mut Diagnostics) {
    if config.spirv.environment == Environment::Universal1_5 {
        return;
    }
    let advice = "for a module that is linked later, use -fspv-target-env=universal1.5";
    if let Some(export) = module.functions.values().find(|function| function.linkage == Linkage::Export) {
        diagnostics.error(export.span, format!("Vulkan cannot load a module that exports functions; {advice}"));
    } else if module.entry_points.is_empty() {
        diagnostics.error(Span::NONE, format!("Vulkan cannot load a library with no [shader] entry point; {advice}"));
    }
}

pub fn check(context: &Context, config: &Config, diagnostics: &mut Diagnostics) {
    let (mut has_push_constants, mut built_ins) = (false, Vec::new());
    for global in context.globals.values() {
        match &global.kind {
            GlobalKind::Resource(binding) => check_resource(&context.types, config, global, binding, diagnostics),
            GlobalKind::PushConstant if std::mem::replace(&mut has_push_constants, true) => {
                diagnostics.error(global.span, "a shader can have only one block of push constants");
            }
            GlobalKind::Input(variable) | GlobalKind::Output(variable) => {
                let Some(number) = variable.vulkan.builtin_number else { continue };
                let is_input = matches!(global.kind, GlobalKind::Input(_));
                if built_ins.contains(&(number, !is_input)) {
                    diagnostics.error(global.span, format!("built-in {number} cannot be both an input and an output"));
                }
                built_ins.push((number, is_input));
            }
            _ => {}
        }
    }
}

/// What an amplification shader hands on belongs to its whole group.
pub fn check_payloads(context: &Context, body: &Body, diagnostics: &mut Diagnostics) {
    for (id, inst) in body.insts().filter(|(_, inst)| inst.op == Op::DispatchMesh) {
        let root = body.root(context, body.operands(id)[3]);
        if !matches!(root, Root::Global(global) if matches!(context.globals[global].kind, GlobalKind::GroupShared)) {
            diagnostics.error(inst.span, "on Vulkan the payload of 'DispatchMesh' must be groupshared");
        }
    }
}

fn check_resource(types: &Types, config: &Config, global: &Global, binding: &Binding, diagnostics: &mut Diagnostics) {
    let Some(resource) = types.resource(types.flatten_arrays(global.ty).0) else { return };
    let shape = resource.kind.shape;
    let is_array = |ty| matches!(types.kind(ty), TypeKind::Array(..));
    let format = binding.image_format.and_then(ImageFormat::from_u32).unwrap_or(ImageFormat::Unknown);
    let message = match shape {
        ResourceShape::ConstantBuffer | ResourceShape::TextureBuffer if binding.is_block => {
            return Rule::of(config, shape).check_overlaps(types, resource.element, Aliases::Refused, diagnostics);
        }
        ResourceShape::StructuredBuffer
            if resource.kind.is_writable() && is_array(global.ty) && is_array(types.element(global.ty, 0)) =>
        {
            "on Vulkan an array of writable structured buffers can have only one dimension".to_owned()
        }
        _ if !shape.is_typed() || !resource.element.is_numeric() => return,
        _ if resource.element.scalar() == Scalar::F16 => {
            "Vulkan has no textures or typed buffers of 16-bit floats".to_owned()
        }
        // DXC lets an array have any format until it is used.
        _ if let Some(message) = format_mismatch(format, resource).filter(|_| !is_array(global.ty)) => message,
        _ => return,
    };
    diagnostics.error(global.span, message);
}
