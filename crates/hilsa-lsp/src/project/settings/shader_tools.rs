//! `shadertoolsconfig.json`, which HLSL Tools introduced. Each folder may have one, which adds to those around it.

use std::collections::BTreeMap;

use hilsa::command::Setting;
use serde::Deserialize;
use serde_json::Value;

use super::reader::{Problem, Reader};
use crate::project::paths;

/// Other tools keep keys of their own here, so unknown ones are no fault.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    root: bool,
    #[serde(rename = "hlsl.preprocessorDefinitions")]
    definitions: BTreeMap<String, Value>,
    #[serde(rename = "hlsl.additionalIncludeDirectories")]
    include_folders: Vec<String>,
    #[serde(rename = "hlsl.virtualDirectoryMappings")]
    virtual_folders: BTreeMap<String, String>,
}

pub struct ShaderTools {
    /// Whether the files in the folders around it are ignored.
    pub is_root: bool,
    definitions: Vec<Setting>,
    include_folders: Vec<Setting>,
}

impl ShaderTools {
    pub fn read(reader: &mut Reader, folder: &str) -> Option<ShaderTools> {
        let path = paths::join(folder, "shadertoolsconfig.json");
        let mut text = reader.optional(&path)?.text().to_owned();
        // If a comment is not closed, the JSON's parser says where.
        let _ = json_strip_comments::strip(&mut text);
        let written: Written = serde_json::from_str(&text).unwrap_or_else(|error| {
            let message = error.to_string();
            let reason = message.rsplit_once(" at line ").map_or(message.as_str(), |(reason, _)| reason);
            reader.report(Problem::at(&path, error.line(), reason));
            Written::default()
        });
        let define = |(name, body): (String, Value)| match body {
            Value::String(text) => Setting::new("D", [format!("{name}={text}")]),
            Value::Null => Setting::new("D", [format!("{name}=")]),
            other => Setting::new("D", [format!("{name}={other}")]),
        };
        let named = written.include_folders.iter().map(|name| Setting::new("I", [paths::join(folder, name)]));
        let mounts = written.virtual_folders.iter().filter_map(|(name, real)| reader.mount(name, real, folder));
        Some(ShaderTools {
            is_root: written.root,
            definitions: written.definitions.into_iter().map(define).collect(),
            include_folders: named.chain(mounts).collect(),
        })
    }

    /// The files come innermost first. An inner one's folders are searched first, and its macros are defined last.
    pub fn merge<'a>(files: impl DoubleEndedIterator<Item = &'a ShaderTools> + Clone) -> Vec<Setting> {
        let definitions = files.clone().rev().flat_map(|file| &file.definitions);
        files.flat_map(|file| &file.include_folders).chain(definitions).cloned().collect()
    }
}
