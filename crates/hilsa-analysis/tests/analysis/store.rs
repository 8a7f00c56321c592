//! What is kept between requests never changes an answer.

use hilsa_analysis::{Analysis, Depth, Document, Project};

use crate::fixture::Fixture;

#[test]
fn an_edit_to_a_header_is_seen_by_the_files_that_use_it() {
    let mut fixture = Fixture::new("#include \"h.h\"\nint f() { return n; }");
    let errors_after = |fixture: &mut Fixture, header: &str| {
        fixture.write("/h.h", header);
        fixture.ask(|document, _| document.diagnostics(Depth::Checked)).len()
    };
    assert_eq!(fixture.ask(|document, _| document.diagnostics(Depth::Checked)).len(), 1);
    assert_eq!(["int n;", "int m;", "\nint n;"].map(|header| errors_after(&mut fixture, header)), [0, 1, 0]);
}

fn answers(document: &mut Document, offset: usize) -> String {
    let whole = (document.diagnostics(Depth::Checked), document.semantic_tokens(), document.inactive_ranges());
    format!("{whole:?} {:?}", (document.hover(offset), document.references(offset), document.completions(offset)))
}

/// The header is long enough for its prefixes to be split, shared and moved by edits above them.
#[test]
fn shared_prefixes_give_the_answers_of_a_fresh_check() {
    let part = |n: usize| {
        let padding = "-".repeat(1500);
        format!(
            "#define M{n}(x) (x + GAIN) // {padding}\n#if GAIN > 1\nint g{n};\n#endif\nint f{n}(int a) {{ return M{n}(a); }}\n"
        )
    };
    let shader = |gain| format!("#define GAIN {gain}\n#include \"h.h\"\nint main() {{ return f3(M7(1)); }}\n");
    let mut fixture =
        Fixture::new(&format!("//- /a.hlsl -T lib_6_6\n{}//- /b.hlsl -T lib_6_6\n\n{}", shader(1), shader(1)));
    let (mut random, mut parts) = (fastrand::Rng::with_seed(17), Vec::from_iter((0..14).map(part)));
    for _ in 0..60 {
        let position = random.usize(..parts.len());
        match random.u8(..5) {
            0 => fixture.write("/b.hlsl", &shader(random.u8(1..3))),
            1 => {
                parts[position] =
                    part(position).replace("return", ["return -", "return (", "retrun"][random.usize(..3)])
            }
            2 => parts[position].insert(0, '\n'),
            _ => parts[position] = part(position),
        }
        fixture.write("/h.h", &parts.concat());
        let path = ["/a.hlsl", "/b.hlsl", "/h.h"][random.usize(..3)];
        let (units, text) = (fixture.files.units(path), fixture.files.texts[path].text());
        let names: Vec<_> = text.match_indices(['M', 'f', 'G']).map(|(offset, _)| offset).collect();
        let (unit, offset) = (random.choice(&units).unwrap(), random.choice(names).unwrap());
        let fresh = answers(&mut Analysis::default().document(&mut fixture.files, unit, path), offset);
        assert!(
            answers(&mut fixture.analysis.document(&mut fixture.files, unit, path), offset) == fresh,
            "{path}:{offset}"
        );
    }
}
