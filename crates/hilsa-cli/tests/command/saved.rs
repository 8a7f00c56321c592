//! Files as people save them and paste into them.

use crate::{Project, WHITE};

#[test]
fn any_encoding_and_line_ending_gives_the_same_bytes() {
    let main =
        "#include \"mes en-têtes/é.hlsli\" // “café”\nfloat4 main() : SV_Target { return ONE * __LINE__; } // €\n";
    let header = "#if 1 /* ÿ */\n#define ONE \\\n  1 // continued \\\n  here\n#endif\n";
    let project = Project::new(&[("a b/ü.hlsl", main), ("a b/mes en-têtes/é.hlsli", header)]);
    let objects = || {
        ["", "-spirv"].map(|target| {
            let output = project.command(&format!("-T ps_6_0 {target} -Fo -")).arg("a b/ü.hlsl").output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            output.stdout
        })
    };
    let clean = objects();
    let ways: [fn(&str) -> Vec<u8>; 8] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| {
            text.replace("#i", "\u{a0}#\u{2003}i")
                .replace(" ONE ", "\u{3000}ONE\u{202f}")
                .replace("1 /", "1\u{a0}/")
                .into()
        },
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        // Windows-1252, in the comments.
        |text| {
            text.split_inclusive('/')
                .flat_map(|part| if part.starts_with(' ') { ansi(part) } else { part.into() })
                .collect()
        },
    ];
    for (number, save) in ways.into_iter().enumerate() {
        project.write("a b/ü.hlsl", &save(main));
        project.write("a b/mes en-têtes/é.hlsli", &save(header));
        assert!(objects() == clean, "way {number}");
    }
}

fn ansi(text: &str) -> Vec<u8> {
    let byte = |letter| match letter {
        '€' => 0x80,
        '“' => 0x93,
        '”' => 0x94,
        _ => letter as u8,
    };
    text.chars().map(byte).collect()
}

/// Other systems find the file, or may.
#[cfg(target_os = "linux")]
#[test]
fn an_include_in_the_wrong_case_names_the_file() {
    let project = Project::new(&[("Sdk/Common/Éclair.hlsli", WHITE), ("Beside.hlsli", WHITE)]);
    for (name, file) in [("beside.HLSLI", "Beside.hlsli"), ("common\\éclair.hlsli", "Sdk/Common/Éclair.hlsli")] {
        project.write("a.hlsl", format!("#include \"{name}\"\n").as_bytes());
        let message = project.fail("-T ps_6_0 -I Sdk a.hlsl");
        assert!(message.contains(&format!("'{file}' differs from it only in letter case")), "{message}");
    }
    project.write("a.hlsl", b"#include \"sdk\"\n");
    assert!(!project.fail("-T ps_6_0 a.hlsl").contains("letter case"));
}

#[test]
fn pasted_characters_are_named() {
    let project = Project::new(&[]);
    for (text, name) in [
        ("float\u{200b}a;", "invisible character"),
        ("#include “b.h”", "curly quote"),
        ("[shader(“pixel”)] void f() {}", "curly quote"),
        ("int a = ‘a’;", "curly quote"),
    ] {
        project.write("a.hlsl", format!("{text}\n{WHITE}").as_bytes());
        let message = project.fail("-T ps_6_0 a.hlsl");
        assert!(message.lines().next().unwrap().contains(name), "{message}");
    }
}

#[test]
fn the_column_counts_characters_and_the_mark_stands_under_its_place() {
    let project = Project::new(&[("a.hlsl", "\t/* 光源 e\u{301} 😀 */\tfloat a = nothing;\n")]);
    let message = project.fail("-T ps_6_0 a.hlsl");
    assert!(message.starts_with("a.hlsl:1:26: error: "), "{message}");
    let shown = "1 |     /* 光源 e\u{301} 😀 */    float a = nothing;\n";
    let marks = format!("  | {}^^^^^^^", " ".repeat("    /* WWWW e WW */    float a = ".len()));
    assert!(message.contains(&format!("{shown}{marks}")), "{message}");
}
