//! Every question, at every position of damaged shaders, gets an answer that lies within the text.

use std::ops::Range;
use std::path::Path;

use hilsa::Error;
use hilsa_analysis::{Analysis, Depth, Document, Item, Kind, STACK_BYTES};

use crate::fixture::{Files, unit};

const SHADER: &str = r#"#include "h.h"
#define SCALE(x, ...) ((x) * gain##1) // Größe
cbuffer Frame : register(b0) { float gain1; Light sun[2]; };
namespace n { enum E { A, B = 2 }; template<typename T, int N = 2> struct Box { T v[N]; T get() { return v[0]; } }; }
[[vk::constant_id(1)]] const int steps = 3; Texture2D t; SamplerState s;
#if FAST
float4 main(float2 uv : UV) : SV_Target { n::Box<int> b;
#else
void main() {
#endif
for (int i = 0; i < b.get(); ++i) uv.x += SCALE(sun[i].tint.r); return t.Sample(s, uv) * shade(sun[0]); }
"#;
const HEADER: &str =
    "#pragma once\n/** A light. */ struct Light { float3 tint; uint kind : 4; };\nfloat shade(Light l);\n";
const INSERTED: &[&str] = &[
    "", "", "(", ")", "{", "}", "[", "<", ">", ".", ",", ";", ":", "::", "\"", "/*", "#", "\n#", "\\\n", "\r", "é",
    "\u{feff}",
];

fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    let mut pieces: Vec<_> = text.split_inclusive([' ', '(', ')', '.', '<', '>', ',', ';', '\n']).collect();
    for _ in 0..random.usize(1..5) {
        let (from, to) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
        match random.u8(..8) {
            0 => pieces.truncate(to + 1),
            1 | 2 => pieces[to] = pieces[from],
            _ => pieces[to] = random.choice(INSERTED).unwrap(),
        }
    }
    pieces.concat()
}

fn add_items(items: &[Item], ranges: &mut Vec<Range<usize>>) {
    for item in items {
        assert!(item.range.start <= item.name_range.start && item.name_range.end <= item.range.end, "{item:?}");
        ranges.push(item.range.clone());
        add_items(&item.children, ranges);
    }
}

fn ask_everything(document: &mut Document, text: &str, offsets: impl Iterator<Item = usize>) {
    let mut ranges = document.inactive_ranges();
    ranges.extend(document.diagnostics(Depth::Compiled).into_iter().map(|it| it.range));
    ranges.extend(document.fixes(0..text.len()).into_iter().flat_map(|it| it.edits).map(|it| it.place.range));
    ranges.extend(document.folds().into_iter().map(|it| it.range));
    ranges.extend(document.inlay_hints(0..text.len()).into_iter().map(|it| it.offset..it.offset));
    add_items(&document.outline(), &mut ranges);
    let tokens = document.semantic_tokens();
    assert!(tokens.array_windows().all(|[first, second]| first.range.end <= second.range.start));
    // Their hovers lay out buffers and bind resources, whatever is wrong with them.
    let globals = tokens.iter().filter(|it| it.is_declaration && matches!(it.kind, Kind::Global | Kind::Buffer));
    globals.for_each(|global| drop(document.hover(global.range.start)));
    ranges.extend(tokens.into_iter().map(|it| it.range));
    drop((document.listing(), document.entry_points(), document.tests()));
    for offset in offsets.filter(|&offset| text.is_char_boundary(offset)) {
        let document = &mut document.at(offset);
        ranges.push(document.completions(offset).range);
        ranges.extend(document.hover(offset).map(|it| it.range));
        ranges.extend(document.highlights(offset).into_iter().map(|it| it.place.range));
        drop((document.definitions(offset), document.references(offset), document.signature_help(offset)));
        drop((document.callable(offset), document.incoming_calls(offset), document.outgoing_calls(offset)));
        drop(document.rename(offset, "i"));
    }
    assert_eq!(ranges.into_iter().find(|range| text.get(range.clone()).is_none()), None);
}

/// Also checks that the diagnostics are those of a plain compile.
fn examine(text: &str, flags: &str, offsets: impl Iterator<Item = usize>) {
    let (mut files, main) = (Files::default(), unit("/a.hlsl", flags));
    files.texts.extend([("/a.hlsl".to_owned(), text.into()), ("/h.h".to_owned(), HEADER.into())]);
    files.units.push(main.clone());
    let (source, mut analysis) = (files.texts["/a.hlsl"].clone(), Analysis::default());
    println!("{flags}\n{text}\n");
    let expected = match hilsa::compile("/a.hlsl", &source, &main.options, &mut files) {
        Ok(output) => output.warnings,
        Err(Error::Rejected(diagnostics)) => diagnostics,
        Err(other) => panic!("{other}"),
    };
    let document = &mut analysis.document(&mut files, &main, "/a.hlsl");
    ask_everything(document, source.text(), offsets);
    // What is reported before a missing include depends on how far the parser was ahead.
    if expected.iter().all(|it| it.included_from.is_empty() && !it.message.starts_with("cannot find the included")) {
        let found = document.diagnostics(Depth::Compiled).into_iter().map(|it| it.message);
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected.into_iter().map(|it| it.message)));
    }
}

/// `HILSA_DAMAGE_ROUNDS` asks for more than the few that suit every run.
fn with_rounds(test: impl FnOnce(usize) + Send) {
    let rounds = std::env::var("HILSA_DAMAGE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| drop(builder.spawn_scoped(scope, || test(rounds)).unwrap()));
}

#[test]
fn every_position_of_a_damaged_shader() {
    with_rounds(|rounds| {
        let mut random = fastrand::Rng::with_seed(17);
        for flags in ["-T ps_6_6 -D FAST", "-T ps_6_6 -D FAST -spirv"].repeat(rounds) {
            let text = damaged(SHADER, &mut random);
            examine(&text, flags, 0..=text.len());
        }
    });
}

#[test]
fn some_positions_of_the_damaged_test_shaders() {
    let entries = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases"));
    let mut paths: Vec<_> =
        folders.flat_map(|it| entries(&it)).filter(|it| it.extension() == Some("hlsl".as_ref())).collect();
    paths.sort();
    let mut texts: Vec<_> = paths.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    texts.retain(|text| (1..4000).contains(&text.len()));
    assert!(texts.len() > 200);
    with_rounds(|rounds| {
        let mut random = fastrand::Rng::with_seed(17);
        for _ in 0..60 * rounds {
            let text = damaged(&texts[random.usize(..texts.len())], &mut random);
            let flags = if text.contains("vk::") { "-T lib_6_8 -spirv" } else { "-T lib_6_9 -enable-16bit-types" };
            examine(&text, flags, (0..8).map(|_| random.usize(..=text.len())));
        }
    });
}
