//! The resources of a module, in the order and the terms of Direct3D's reflection.

use std::ffi::CString;
use std::sync::Arc;

use hilsa_base::config::RegisterClass;
use hilsa_inspect::bitcode::{Module, Type};
use hilsa_inspect::interface::kind::*;
use hilsa_inspect::interface::{Annotations, Resource};

use super::buffers::{Buffer, INVALID_BUFFER, INVALID_VARIABLE, Kind, Variable};
use super::c_string;
use crate::abi::{Outcome, Status, Text};

/// The `D3D_SRV_DIMENSION` of each kind.
const DIMENSIONS: [u32; 19] = [0, 2, 4, 6, 8, 9, 3, 5, 7, 10, 1, 1, 1, 0, 0, 0, 0, 4, 5];

/// `D3D_SHADER_INPUT_TYPE`.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
enum Input {
    #[default]
    ConstantBuffer,
    TextureBuffer,
    Texture,
    Sampler,
    WritableTyped,
    Structured,
    WritableStructured,
    Raw,
    WritableRaw,
    WritableCounted = 11,
    AccelerationStructure,
    Feedback,
}

/// `D3D12_SHADER_INPUT_BIND_DESC`, without its name.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Place {
    input: Input,
    first: u32,
    count: u32,
    flags: u32,
    returned: u32,
    dimension: u32,
    samples: u32,
    space: u32,
    id: u32,
}

#[repr(C)]
pub struct BindingDescription<'a>(Text<'a>, Place);

pub struct Binding {
    pub name: CString,
    place: Place,
    pub buffer: Option<Arc<Buffer>>,
}

impl Binding {
    pub fn describe(&self) -> BindingDescription<'_> {
        BindingDescription(Text::of(&self.name), self.place)
    }
}

pub struct Resources {
    /// Constant buffers, samplers, then read-only and writable views.
    pub bindings: Vec<Binding>,
    /// Constant buffers, then those of writable and of read-only views.
    pub buffers: Vec<Arc<Buffer>>,
}

impl Resources {
    pub fn read(module: &Module) -> Resources {
        use RegisterClass::*;
        let (annotations, resources) = (Annotations::read(module), Resource::all(module));
        let bindings: Vec<_> = resources.iter().map(|resource| read_binding(&annotations, resource)).collect();
        let of_class = |class| resources.iter().zip(&bindings).filter(move |(resource, _)| resource.class == class);
        let in_order = [ConstantBuffer, UnorderedAccess, ShaderResource].into_iter().flat_map(of_class);
        Resources { buffers: in_order.filter_map(|(_, binding)| binding.buffer.clone()).collect(), bindings }
    }

    pub fn binding_named(&self, name: Text) -> Outcome<BindingDescription<'_>> {
        let name = name.read().ok_or(Status::INVALID_ARGUMENT)?;
        self.bindings.iter().find(|binding| *binding.name == *name).map(Binding::describe).ok_or(Status::NOT_FOUND)
    }

    /// A constant or texture buffer hides a structured buffer of its name.
    pub fn buffer_named(&self, name: Text) -> &Buffer {
        let named = self.buffers.iter().filter(|buffer| buffer.name.as_deref() == name.read());
        named.min_by_key(|buffer| buffer.kind == Kind::Structured).map_or(&INVALID_BUFFER, Arc::as_ref)
    }

    pub fn variable_named(&self, name: Text) -> &Variable {
        self.buffers.iter().find_map(|buffer| buffer.find(name)).unwrap_or(&INVALID_VARIABLE)
    }
}

const USER_PACKED: u32 = 1;

fn read_binding(annotations: &Annotations, resource: &Resource) -> Binding {
    const COMPARISON_SAMPLER: u32 = 2;
    let &Resource { id, space, first, count, .. } = resource;
    let is_unbounded = count == u32::MAX && resource.kind != CONSTANT_BUFFER;
    let place = Place { id, space, first, count: if is_unbounded { 0 } else { count }, ..Place::default() };
    let place = match resource.kind {
        CONSTANT_BUFFER => Place { flags: USER_PACKED, ..place },
        SAMPLER => {
            Place { input: Input::Sampler, flags: if resource.is_comparison { COMPARISON_SAMPLER } else { 0 }, ..place }
        }
        _ => read_view(annotations.module, resource, place),
    };
    let kind = match resource.kind {
        CONSTANT_BUFFER => Some(Kind::Constant),
        TEXTURE_BUFFER => Some(Kind::Texture),
        STRUCTURED_BUFFER => Some(Kind::Structured),
        _ => None,
    };
    Binding { name: c_string(resource.name), place, buffer: kind.map(|kind| Buffer::read(annotations, kind, resource)) }
}

fn read_view(module: &Module, resource: &Resource, place: Place) -> Place {
    let kind = resource.kind;
    let input = match (kind, resource.class == RegisterClass::UnorderedAccess) {
        (..=TYPED_BUFFER, false) => Input::Texture,
        (..=TYPED_BUFFER, true) => Input::WritableTyped,
        (RAW_BUFFER, false) => Input::Raw,
        (RAW_BUFFER, true) => Input::WritableRaw,
        (STRUCTURED_BUFFER, false) => Input::Structured,
        (STRUCTURED_BUFFER, true) if resource.has_counter => Input::WritableCounted,
        (STRUCTURED_BUFFER, true) => Input::WritableStructured,
        (TEXTURE_BUFFER, _) => Input::TextureBuffer,
        (ACCELERATION_STRUCTURE, _) => Input::AccelerationStructure,
        _ => Input::Feedback,
    };
    let samples = match kind {
        STRUCTURED_BUFFER => resource.size,
        RAW_BUFFER | TEXTURE_BUFFER => 0,
        _ if MULTISAMPLED.contains(&kind) => resource.samples,
        _ => u32::MAX,
    };
    let texel = module.fields(module.innermost(resource.ty).0).first().map(|&texel| module.ty(texel));
    let flags = match (kind, texel) {
        (TEXTURE_BUFFER, _) => USER_PACKED,
        (..=TYPED_BUFFER, Some(&Type::Vector(lanes @ 1..=4, _))) => (lanes - 1) << 2,
        _ => 0,
    };
    let returned = if kind == TEXTURE_BUFFER { 0 } else { return_type(resource.component) };
    Place { input, flags, returned, dimension: DIMENSIONS.get(kind as usize).copied().unwrap_or(0), samples, ..place }
}

/// The `D3D_RESOURCE_RETURN_TYPE` of one of DXIL's component types.
fn return_type(component: u32) -> u32 {
    const UNORM: u32 = 1;
    const SNORM: u32 = 2;
    const SIGNED: u32 = 3;
    const UNSIGNED: u32 = 4;
    const FLOAT: u32 = 5;
    const MIXED: u32 = 6;
    const DOUBLE: u32 = 7;
    match component {
        2 | 4 | 6 => SIGNED,
        3 | 5 | 7 => UNSIGNED,
        8 | 9 => FLOAT,
        10 => DOUBLE,
        11 | 13 | 15 => SNORM,
        12 | 14 | 16 => UNORM,
        _ => MIXED,
    }
}
