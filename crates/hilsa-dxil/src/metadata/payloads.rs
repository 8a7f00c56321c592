//! `dx.dxrPayloadAnnotations`: which stages read and write each field of a ray payload, so that a driver need not keep
//! the others live.

use hilsa_base::Stage;
use hilsa_ir::{Context, Field, Type};

use super::Item::{self, I32, Node};
use super::node;
use crate::llvm;

const STRUCTS: u32 = 0;
const ACCESS: u32 = 0;

/// Each has four bits of a field's mask, from the lowest: one for reading, then one for writing. The first is the caller.
const STAGES: [Stage; 4] = [Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::AnyHit];

/// `structs` are those that the code uses, with what stands for each.
pub fn annotate_payloads(context: &Context, structs: &[(Type, llvm::Type)], module: &mut llvm::Module) {
    let mut items = vec![I32(STRUCTS)];
    for &(ty, translated) in structs {
        let Some(payload) = context.types.as_struct(ty).filter(|_| is_qualified(context, ty)) else { continue };
        let field = |field: &Field| Node(node(module, [I32(ACCESS), I32(mask(field))]));
        let fields: Vec<_> = payload.fields.iter().map(field).collect();
        items.extend([Item::Value(Some(module.undefined(translated))), Node(node(module, fields))]);
    }
    if items.len() > 1 {
        let annotations = node(module, items);
        module.add_named_metadata("dx.dxrPayloadAnnotations", &[annotations]);
    }
}

/// A field that is itself a payload has no qualifiers of its own.
fn is_qualified(context: &Context, ty: Type) -> bool {
    let mut fields = context.types.as_struct(ty).into_iter().flat_map(|definition| &definition.fields);
    fields.any(|field| field.spelling.payload_access.is_some() || is_qualified(context, field.ty))
}

fn mask(field: &Field) -> u32 {
    let Some((readers, writers)) = field.spelling.payload_access else { return 0 };
    let bits = |&stage: &Stage| u32::from(readers.contains(stage)) | u32::from(writers.contains(stage)) << 1;
    STAGES.iter().rev().map(bits).fold(0, |mask, bits| mask << 4 | bits)
}
