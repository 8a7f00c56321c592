//! The table of a shader's resources and their registers.

use std::fmt::{self, Write};

use hilsa_base::config::RegisterClass;

use super::{nth, table};
use crate::interface::{Resource, kind};

const COLUMNS: [(&str, usize); 7] =
    [("Name", 30), ("Type", 10), ("Format", 7), ("Dim", 11), ("ID", 7), ("HLSL Bind", 14), ("Count", 6)];

const COMPONENTS: &str = "invalid i1 i16 u16 i32 u32 i64 u64 f16 f32 f64 snorm_f16 unorm_f16 snorm_f32 unorm_f32 \
                          snorm_f64 unorm_f64 p32i8 p32u8";
const DIMENSIONS: &str = "invalid 1d 2d 2dMS 3d cube 1darray 2darray 2darrayMS cubearray buf rawbuf structbuf NA NA \
                          tbuffer ras fbtex2d fbtex2darray";

pub(super) fn write(out: &mut dyn Write, resources: &[Resource]) -> fmt::Result {
    table(out, "Resource Bindings", COLUMNS, resources.iter().map(row))
}

fn row(resource: &Resource) -> [String; 7] {
    let (class, letters) = match resource.class {
        RegisterClass::ConstantBuffer => ("cbuffer", "cb"),
        RegisterClass::Sampler => ("sampler", "s"),
        RegisterClass::ShaderResource => ("texture", "t"),
        RegisterClass::UnorderedAccess => ("UAV", "u"),
    };
    let access = match resource.class {
        _ if resource.has_counter => "r/w+cnt",
        RegisterClass::UnorderedAccess => "r/w",
        _ => "r/o",
    };
    let (format, dimension) = match resource.kind {
        kind::CONSTANT_BUFFER | kind::SAMPLER => ("NA", "NA"),
        kind::RAW_BUFFER => ("byte", access),
        kind::STRUCTURED_BUFFER => ("struct", access),
        other => (nth(COMPONENTS, resource.component), nth(DIMENSIONS, other)),
    };
    let has_samples = kind::MULTISAMPLED.contains(&resource.kind) && resource.samples != 0;
    [
        resource.name.to_owned(),
        class.to_owned(),
        format.to_owned(),
        if has_samples { format!("{dimension}{}", resource.samples) } else { dimension.to_owned() },
        format!("{}{}", letters.to_ascii_uppercase(), resource.id),
        match resource.space {
            0 => format!("{letters}{}", resource.first),
            space => format!("{letters}{},space{space}", resource.first),
        },
        if resource.count == u32::MAX { "unbounded".to_owned() } else { resource.count.to_string() },
    ]
}
