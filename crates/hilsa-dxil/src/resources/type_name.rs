//! The LLVM names of structs and resources. Tools expect DXC's, which spell a template's arguments as C++ does.

use std::borrow::Cow;

use hilsa_ir::{ResourceKind, ResourceShape, ResourceType, Type, TypeKind, Types};

pub(super) fn of_resource(types: &Types, ty: ResourceType) -> String {
    use ResourceShape::*;
    let (kind, samples, element) = (ty.kind, ty.samples, || written(types, ty.element));
    reflected(&match kind.shape {
        Sampler | ComparisonSampler | AccelerationStructure | RawBuffer => format!("struct.{kind}"),
        FeedbackTexture2D | FeedbackTexture2DArray => format!("class.{kind}<{samples}>"),
        Texture2DMs | Texture2DMsArray => format!("class.{kind}<{}, {samples}>", element()),
        _ => format!("class.{kind}<{}>", element()),
    })
}

/// The member, if any, whose subscript chooses a level or a sample of a texture.
pub(super) fn subscripted_member(kind: ResourceKind) -> Option<&'static str> {
    match kind.shape {
        shape if shape.is_multisampled() => Some("sample"),
        shape if shape.is_cube() || shape == ResourceShape::TypedBuffer || kind.is_writable() => None,
        _ => Some("mips"),
    }
}

fn written(types: &Types, ty: Type) -> String {
    match types.kind(ty) {
        TypeKind::Struct(id) => types.structs[id].name.clone(),
        TypeKind::Array(element, length) => format!("{} [{}]", written(types, element), length.unwrap_or(0)),
        TypeKind::Vector(scalar, length) => format!("vector<{}, {length}>", scalar.name()),
        _ => format!("{ty:?}"),
    }
}

/// `Pair<float4, Box<uint>>` is `Pair<vector<float, 4>, Box<unsigned int> >`.
pub(super) fn reflected(name: &str) -> String {
    let name: Cow<str> = if name.contains('(') { name.replace("(unnamed)", "anon").into() } else { name.into() };
    let Some(start) = name.find('<') else { return name.into_owned() };
    let is_punctuation = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let mut spelled = String::with_capacity(2 * name.len()) + &name[..start];
    for piece in name[start..].split_inclusive(is_punctuation) {
        let word = piece.trim_end_matches(is_punctuation);
        spelled += number_type(word).as_deref().unwrap_or(word);
        if piece.ends_with('>') && spelled.ends_with('>') {
            spelled.push(' ');
        }
        spelled += &piece[word.len()..];
    }
    spelled
}

/// Spells out a scalar, or one of the language's short names for vectors and matrices, which stop at four.
fn number_type(word: &str) -> Option<String> {
    const SCALARS: [(&str, &str); 14] = [
        ("bool", "bool"),
        ("int", "int"),
        ("uint", "unsigned int"),
        ("half", "half"),
        ("float", "float"),
        ("double", "double"),
        ("int16_t", "short"),
        ("uint16_t", "unsigned short"),
        ("int64_t", "long long"),
        ("uint64_t", "unsigned long long"),
        ("float16_t", "half"),
        ("min16int", "min16int"),
        ("min16uint", "min16uint"),
        ("min16float", "min16float"),
    ];
    SCALARS.iter().find_map(|(own, scalar)| match word.strip_prefix(own)?.as_bytes() {
        [] => Some((*scalar).to_owned()),
        [lanes @ b'1'..=b'4'] => Some(format!("vector<{scalar}, {}>", lanes - b'0')),
        [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            Some(format!("matrix<{scalar}, {}, {}>", rows - b'0', columns - b'0'))
        }
        _ => None,
    })
}
