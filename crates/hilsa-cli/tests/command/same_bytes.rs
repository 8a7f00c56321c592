//! Every test shader gives the same bytes from run to run, in any folder, and on any number of threads.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Project;

/// Every file at or under `path`.
fn files(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
    entries.flat_map(|entry| files(entry.unwrap().path())).collect()
}

/// A copy of the test shaders, and jobs that compile them for both targets with
/// `flags`. `SOURCE` in those is a shader's path in the copy.
fn copy_with_jobs(flags: &str) -> (Project, String) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (project, mut jobs) = (Project::new(&[("out/.keep", "")]), String::new());
    let flags = flags.replace("FOLDER", project.0.path().to_str().unwrap());
    for path in ["examples", "tests/cases"].into_iter().flat_map(|folder| files(root.join(folder))) {
        let (name, bytes) = (path.strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        let (name, text) = (name.replace('\\', "/"), String::from_utf8_lossy(&bytes));
        if !name.ends_with(".hlsl") && !name.ends_with(".hlsli") && !name.ends_with(".h") {
            continue;
        }
        project.write(&name, &bytes);
        let mut runs: Vec<_> = text.lines().filter_map(|line| Some(line.split_once("//@ args:")?.1)).collect();
        runs.extend((runs.is_empty() && name.ends_with(".hlsl")).then_some("-T cs_6_0"));
        // Preprocessed text and debug information hold the path as it was given.
        runs.retain(|run| flags.contains("-Zi") || !["-P", "-Zi", "-fspv-debug"].iter().any(|flag| run.contains(flag)));
        for (number, run) in runs.into_iter().enumerate() {
            for target in ["", "-spirv"] {
                let (output, flags) = (name.replace('/', "-"), flags.replace("SOURCE", &name));
                jobs += &format!("{run} {target} -Fo out/{output}{number}{target} {flags}\n");
            }
        }
    }
    (project, jobs)
}

fn outputs(flags: &str, threads: u32) -> BTreeMap<String, Vec<u8>> {
    let (project, jobs) = copy_with_jobs(flags);
    project.write("jobs", jobs.as_bytes());
    // Some of the shaders are there to be refused.
    assert_eq!(project.run(&format!("--batch jobs -j {threads}")).status.code(), Some(1));
    let output = |path: PathBuf| (path.file_name().unwrap().display().to_string(), fs::read(&path).unwrap());
    files(project.0.path().join("out")).into_iter().map(output).collect()
}

#[track_caller]
fn assert_same(first: BTreeMap<String, Vec<u8>>, second: BTreeMap<String, Vec<u8>>) {
    assert!(first.len() > 150 && first.keys().eq(second.keys()), "{} and {} outputs", first.len(), second.len());
    let different: Vec<_> = first.keys().filter(|&name| first[name] != second[name]).collect();
    assert!(different.is_empty(), "{different:?}");
}

#[test]
fn however_the_source_is_named() {
    assert_same(outputs("SOURCE", 1), outputs("\"FOLDER/SOURCE\"", 4));
}

#[test]
fn with_debug_information() {
    assert_same(outputs("-Zi SOURCE", 1), outputs("-Zi SOURCE", 3));
}
