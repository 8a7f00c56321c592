//! The names that no source declares: intrinsics, methods, swizzles, types, keywords, semantics and attributes.

use hilsa_base::{Symbol, sym};
use hilsa_ir::interface::SystemValue;
use hilsa_sema::builtins::{self, Builtin, Namespace, Prototype, SubscriptKind};
use hilsa_sema::types::{BuiltinType, Modifiers, Numeric, Object, Shape, TypeId};

use super::Completion;
use crate::Kind;
use crate::check::Check;
use crate::model::Describer;

const SCALARS: &str = "float int uint bool half double min16float min16int min16uint int64_t uint64_t";
const SCALARS_OF_16_BITS: &str = "float16_t int16_t uint16_t";
const SCALARS_OF_MATRICES: &str = "float half int uint";
/// The semantics that mean nothing to the compiler, but that input layouts commonly name.
const CUSTOMARY_SEMANTICS: &str = "POSITION NORMAL TANGENT BINORMAL TEXCOORD COLOR BLENDINDICES BLENDWEIGHT";

fn listed(words: &'static str, kind: Kind) -> impl Iterator<Item = Completion> {
    words.split(' ').map(move |word| Completion::new(word, kind))
}

fn of_row(row: &Builtin, kind: Kind, prototype: Prototype) -> Completion {
    Completion { detail: prototype.to_string(), help: Some(row.help()), ..Completion::new(row.name, kind) }
}

/// The functions and the constants of a namespace.
pub fn functions(namespace: Namespace) -> impl Iterator<Item = Completion> {
    let names = builtins::function_names(namespace).filter(|name| !name.starts_with("__"));
    let rows = names.filter_map(move |name| builtins::find_function(name, namespace)?.0.first());
    let constants = builtins::constant_names(namespace).map(|name| Completion::new(name, Kind::Constant));
    rows.map(|row| of_row(row, Kind::Intrinsic, row.prototype(None))).chain(constants)
}

pub fn qualified(qualifier: &str) -> Vec<Completion> {
    let namespace = match qualifier {
        "hlsl" => Namespace::Global,
        "vk" => Namespace::Vulkan,
        "dx" => Namespace::Dx,
        "HitObject" => Namespace::HitObject,
        _ => return Vec::new(),
    };
    functions(namespace).collect()
}

/// The types, the keywords and the descriptor heaps.
pub fn words(check: &Check) -> Vec<Completion> {
    let config = check.options.config();
    let scalars = SCALARS.split(' ').chain(SCALARS_OF_16_BITS.split(' ').filter(|_| config.native_16bit_types));
    let vectors = scalars.flat_map(|scalar| ["", "2", "3", "4"].map(|length| format!("{scalar}{length}")));
    let sizes = || (2..=4).flat_map(|rows| (2..=4).map(move |columns| (rows, columns)));
    let matrices =
        SCALARS_OF_MATRICES.split(' ').flat_map(|scalar| sizes().map(move |it| format!("{scalar}{}x{}", it.0, it.1)));
    let types = vectors.chain(matrices).chain(BuiltinType::global().map(|ty| ty.name().to_owned()));
    let mut items: Vec<_> = types.map(|name| Completion::new(name, Kind::BuiltinType)).collect();

    let keywords = (0..).map(Symbol::from_u32).take_while(|&it| sym::is_keyword(it) && !sym::is_reserved(it));
    let modifiers = (Modifiers::all() - Modifiers::REFERENCE).iter().map(Modifiers::keyword);
    let keywords = keywords.map(|keyword| check.observed.names()[keyword].to_owned()).chain(modifiers);
    items.extend(keywords.filter(|word| !word.starts_with('_')).map(|word| Completion::new(word, Kind::Keyword)));
    items.extend(listed("ResourceDescriptorHeap SamplerDescriptorHeap", Kind::Global));
    items.extend(check.is_for_vulkan().then(|| Completion::new("vk", Kind::Namespace)));
    if config.rules.language.has_assertions {
        items.extend(functions(Namespace::Cpu));
    }
    items
}

pub fn members(check: &Check, ty: TypeId, typed: &str) -> Vec<Completion> {
    let Some(object) = check.observed.program().types.as_object(ty) else {
        return ty.as_numeric().map_or_else(Vec::new, |numeric| swizzles(numeric, typed));
    };
    let mut items: Vec<_> = builtins::methods_of(object)
        .map(|row| of_row(row, Kind::Method, Describer::new(check).prototype(row, ty)))
        .collect();
    match object {
        Object::Resource(resource) => {
            let subscripts = [("mips", SubscriptKind::Mips), ("sample", SubscriptKind::Sample)].into_iter();
            let present = subscripts.filter(|&(_, kind)| builtins::subscript(resource, kind).is_some());
            items.extend(present.map(|(name, _)| Completion::new(name, Kind::Field)));
        }
        Object::InputPatch(..) | Object::OutputPatch(..) => items.push(Completion::new("Length", Kind::Field)),
        Object::BufferPointer { .. } => items.push(Completion::new("Get", Kind::Method)),
        _ => {}
    }
    items
}

/// The single components, the leading runs, and what has been typed with one component more.
fn swizzles(Numeric { scalar, shape }: Numeric, typed: &str) -> Vec<Completion> {
    let swizzle = |label: String, length: usize| Completion {
        detail: Numeric { scalar, shape: Shape::with_length(length as u16) }.to_string(),
        ..Completion::new(label, Kind::Swizzle)
    };
    if let Shape::Matrix { rows, columns } = shape {
        let cells = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let from_zero = cells().map(|(row, column)| format!("_m{row}{column}"));
        let from_one = cells().map(|(row, column)| format!("_{}{}", row + 1, column + 1));
        return from_zero.chain(from_one).map(|label| swizzle(label, 1)).collect();
    }
    let mut labels = Vec::new();
    for letters in ["xyzw", "rgba"].into_iter().filter(|_| !shape.is_long_vector()) {
        let letters = &letters[..shape.components().into()];
        labels
            .extend(letters.chars().map(String::from).chain((2..=letters.len()).map(|end| letters[..end].to_owned())));
        if !typed.is_empty() && typed.chars().all(|letter| letters.contains(letter)) {
            labels.extend([typed.to_owned()].into_iter().chain(letters.chars().map(|it| format!("{typed}{it}"))));
        }
    }
    labels.into_iter().filter(|label| label.len() <= 4).map(|label| swizzle(label.clone(), label.len())).collect()
}

pub fn semantics() -> Vec<Completion> {
    let system = SystemValue::all().map(|value| Completion::new(value.name(), Kind::Semantic));
    system
        .chain(listed(CUSTOMARY_SEMANTICS, Kind::Semantic))
        .chain(listed("register packoffset", Kind::Keyword))
        .collect()
}

pub fn attributes(is_vulkan: bool) -> Vec<Completion> {
    let names = hilsa_sema::attribute_names(is_vulkan).map(|name| Completion::new(name, Kind::Attribute));
    names.chain((!is_vulkan).then(|| Completion::new("vk", Kind::Namespace))).collect()
}
