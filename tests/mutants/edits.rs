//! The ways in which a shader is changed. Each is a guess from the tokens alone, and may well make an error.

use std::ops::Range;

use fastrand::Rng;

use super::Shader;
use super::pieces::{Kind, Pieces, tokens};
use super::stock::STOCK;
use crate::case::Target;

type Edit = fn(&mut Shader, &mut Rng) -> Option<()>;

/// Each with how often it is chosen.
const EDITS: [(Edit, usize); 12] = [
    (graft, 12),
    (exchange_word, 6),
    (change_type, 5),
    (change_number, 2),
    (change_stage, 1),
    (add_member, 3),
    (add_function_attribute, 2),
    (|shader, random| insert(shader, random, Kind::Type, |piece| piece.start, "modifier"), 2),
    (|shader, random| insert(shader, random, Kind::Declared, |piece| piece.end, "suffix"), 1),
    (|shader, random| insert(shader, random, Kind::Statement, |piece| piece.start, "statementAttribute"), 1),
    (remove, 2),
    (copy_piece, 2),
];

const PRELUDE: &str = "RWByteAddressBuffer Sink : register(u0, space9);
#define load(T) Sink.Load<T>(8 * __COUNTER__)
#define keep(x) Sink.Store(0, x)
";

pub fn mutate(shader: &mut Shader, random: &mut Rng) {
    let edits: Vec<Edit> = EDITS.iter().flat_map(|&(edit, weight)| std::iter::repeat_n(edit, weight)).collect();
    for _ in 0..[1, 1, 1, 2, 2, 3][random.usize(..6)] {
        while edits[random.usize(..edits.len())](shader, random).is_none() {}
    }
    if shader.source.contains("keep(") || shader.source.contains("load(") {
        shader.source.insert_str(0, PRELUDE);
    }
    change_arguments(shader, random);
}

fn change_arguments(shader: &mut Shader, random: &mut Rng) {
    if random.bool() {
        shader.target = Target::BOTH[random.usize(..2)];
    }
    if shader.source.contains("vk::") && random.bool() {
        shader.target = Target::Spirv;
    }
    // The latest model refuses the least.
    if let Some(minor) = [None, Some(8), Some(8), Some(random.u8(..=8))][random.usize(..4)] {
        shader.profile.pop();
        shader.profile += &minor.to_string();
    }
    if shader.source.contains("16_t") {
        shader.flags.push("-enable-16bit-types".to_owned());
    }
    if shader.target == Target::Spirv && random.u8(..4) > 0 {
        shader.flags.push(STOCK.expand("environment", random));
    }
    for _ in 0..random.u8(..3) {
        shader.flags.push(STOCK.expand(&format!("{}Flag", shader.target.name()), random));
    }
}

fn change_stage(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    shader.profile.replace_range(..shader.profile.find('_')?, &STOCK.expand("stage", random));
    Some(())
}

fn placed_tokens(source: &str) -> Vec<(Range<usize>, &str)> {
    let start = |token: &str| token.as_ptr().addr() - source.as_ptr().addr();
    tokens(source).map(|token| (start(token)..start(token) + token.len(), token)).collect()
}

/// Replaces one token that `suits`, either there or wherever it stands.
fn replace_token(
    shader: &mut Shader,
    random: &mut Rng,
    suits: fn(&str) -> bool,
    replacement: fn(&str, &mut Rng) -> String,
) -> Option<()> {
    let source = shader.source.clone();
    let suitable: Vec<_> = placed_tokens(&source).into_iter().filter(|(_, token)| suits(token)).collect();
    let (chosen, old) = random.choice(&suitable)?;
    let (new, is_everywhere) = (replacement(old, random), random.bool());
    for (place, _) in suitable.iter().rev().filter(|(place, token)| place == chosen || is_everywhere && token == old) {
        shader.replace(place.clone(), &new);
    }
    Some(())
}

/// A semantic, an attribute, a modifier, an intrinsic or a kind of resource, for another.
fn exchange_word(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    let suits = |word: &str| !STOCK.relatives(word).is_empty() && split_type(word).is_none();
    replace_token(shader, random, suits, |word, random| random.choice(STOCK.relatives(word)).map_or(word, |w| w).into())
}

/// The element and the shape of a name such as `float3x4`.
fn split_type(word: &str) -> Option<(&str, &str)> {
    let element = word.trim_end_matches(['1', '2', '3', '4', 'x']);
    STOCK.relatives(element).contains(&"min16uint").then(|| word.split_at(element.len()))
}

fn change_type(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    let replacement = |word: &str, random: &mut Rng| match split_type(word) {
        Some((element, _)) if random.u8(..4) == 0 => element.to_owned() + &STOCK.expand("shape", random),
        parts => STOCK.expand("scalar", random) + parts.unwrap_or_default().1,
    };
    replace_token(shader, random, |word| split_type(word).is_some(), replacement)
}

fn change_number(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    replace_token(shader, random, |word| word.parse::<u32>().is_ok(), |_, random| STOCK.expand("number", random))
}

/// An expansion whose new names are unlike those of any other.
fn fresh(rule: &str, random: &mut Rng) -> String {
    STOCK.expand(rule, random).replace("__", &format!("_{}", random.u16(..)))
}

fn insert(shader: &mut Shader, random: &mut Rng, kind: Kind, at: fn(&Range<usize>) -> usize, rule: &str) -> Option<()> {
    let at = at(random.choice(Pieces::of(&shader.source).all(kind))?);
    shader.replace(at..at, &format!(" {} ", fresh(rule, random)));
    Some(())
}

fn remove(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    let pieces = Pieces::of(&shader.source);
    let attributes = pieces.all(Kind::Declaration).iter().filter(|piece| pieces.text[piece.start..].starts_with('['));
    let attributes =
        attributes.filter_map(|piece| Some(piece.start..piece.start + pieces.text[piece.start..].find(']')? + 1));
    let removable: Vec<_> = attributes.chain(pieces.all(Kind::Statement).iter().cloned()).collect();
    shader.replace(random.choice(removable)?, "");
    Some(())
}

/// Puts one of the shader's statements before another, or an operand in the place of another.
fn copy_piece(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    let (pieces, kind) = (Pieces::of(&shader.source), if random.bool() { Kind::Statement } else { Kind::Operand });
    let (copy, place) = (random.choice(pieces.texts(kind))?.to_owned(), random.choice(pieces.all(kind))?.clone());
    shader.replace(place.start..if kind == Kind::Statement { place.start } else { place.end }, &copy);
    Some(())
}

fn add_member(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    let tokens = placed_tokens(&shader.source);
    let heads = tokens.windows(3).filter(|head| matches!(head[0].1, "struct" | "cbuffer") && head[2].1 == "{");
    let open = random.choice(Vec::from_iter(heads))?[2].0.end;
    let at = if random.bool() { open } else { open + shader.source[open..].find('}')? };
    shader.replace(at..at, &fresh("member", random));
    Some(())
}

/// Where the parts of a function's definition lie.
struct Function {
    start: usize,
    /// Just inside its parentheses, and its braces.
    parameters: usize,
    body: usize,
}

/// Most often the last function, since that is usually the entry point.
fn some_function(source: &str, random: &mut Rng) -> Option<Function> {
    let function = |piece: &Range<usize>| {
        let (head, _) = source[piece.clone()].strip_suffix('}')?.split_once('{')?;
        let mut depth = 0;
        let parameters = head.find(|next| {
            depth += i32::from(next == '[') - i32::from(next == ']');
            depth == 0 && next == '('
        })?;
        let is_block = head.starts_with("cbuffer") || head.starts_with("tbuffer");
        let start = piece.start;
        (!is_block).then_some(Function { start, parameters: start + parameters + 1, body: start + head.len() + 1 })
    };
    let mut functions: Vec<_> = Pieces::of(source).all(Kind::Declaration).iter().filter_map(function).collect();
    if random.u8(..3) == 0 { random.choice(functions) } else { functions.pop() }
}

fn add_function_attribute(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    let Function { start, .. } = some_function(&shader.source, random)?;
    shader.replace(start..start, &(fresh("functionAttribute", random) + " "));
    Some(())
}

/// Adds statements from the stock to a function, with the declarations and the parameter that they need.
fn graft(shader: &mut Shader, random: &mut Rng) -> Option<()> {
    let Function { start, parameters, body } = some_function(&shader.source, random)?;
    let graft = fresh("graft", random);
    let mut parts = graft.split("@@");
    let (declarations, statements) = (parts.next()?, parts.next()?);
    shader.replace(body..body, &format!("\n{} {{{statements}}}\n", STOCK.expand("guard", random)));
    if let Some(parameter) = parts.next() {
        let is_alone = shader.source[parameters..].trim_start().starts_with(')');
        shader.replace(parameters..parameters, &format!("{parameter}{}", if is_alone { "" } else { ", " }));
    }
    shader.replace(start..start, &format!("{declarations}\n"));
    Some(())
}
