//! What users have stored opens whole in every later release.
//!
//! The files in `0.1` are never changed. `hilsa --batch jobs.txt` made the container, the PDB and the JSON among them at
//! commit `ff0eadd`. The shared library's tests read the first two as well.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1");

fn run(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_hilsa")).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A new folder, in which the stored batch has been run.
fn build() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["lamp.hlsl", "flags.rsp", "jobs.txt"] {
        fs::copy(Path::new(STORED).join(name), folder.path().join(name)).unwrap();
    }
    run(folder.path(), &["--batch", "jobs.txt"]);
    folder
}

#[test]
fn a_batch_and_its_response_file_mean_what_they_did() {
    let folder = build();
    for (gain, unused) in [(3, 'a'), (3, 'b'), (4, 'a'), (4, 'b')] {
        let single = run(folder.path(), &["-Tps_6_0", "-Eshade", &format!("-DGAIN={gain}"), "-Fo-", "lamp.hlsl"]);
        assert!(fs::read(folder.path().join(format!("lamp {gain}{unused}.dxil"))).unwrap() == single);
    }
    let listing = String::from_utf8(run(folder.path(), &["-dumpbin", "lamp.pdb"])).unwrap();
    for argument in [r#"!"GAIN=1 + 2""#, r#"!"NAME=\22lamp\22""#, r#"!"no such\5Cfolder""#] {
        assert!(listing.contains(argument), "{argument}");
    }
}

#[test]
fn a_container_and_a_pdb_are_listed_whole() {
    let [container, pdb] =
        ["lamp.dxil", "lamp.pdb"].map(|name| String::from_utf8(run(STORED.as_ref(), &["-dumpbin", name])).unwrap());
    for part in ["; FADE", "shader debug name: lamp.pdb", "row_major float2x3 basis;", "ret void", "!\"shade\""] {
        assert!(container.contains(part), "{part}");
    }
    assert!(pdb.contains("!DISubprogram(") && pdb.contains("// The last line."));
}

/// Keys may be added.
fn assert_keeps(new: &Value, old: &Value, path: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old.iter().for_each(|(key, old)| {
            assert_keeps(new.get(key).unwrap_or_else(|| panic!("no {path}.{key}")), old, &format!("{path}.{key}"));
        }),
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_keeps(new, old, path));
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn reflection_keeps_its_keys_and_their_values() {
    let folder = build();
    for name in ["direct3d.json", "vulkan.json"] {
        let read = |folder: &Path| serde_json::from_slice(&fs::read(folder.join(name)).unwrap()).unwrap();
        assert_keeps(&read(folder.path()), &read(STORED.as_ref()), name);
    }
}
