//! What the editor and the files around a shader say of how it is compiled. `docs/editor.md` describes the formats.

mod batch;
mod hilsa_toml;
mod reader;
mod shader_tools;

use std::rc::Rc;

use hilsa::command::Setting;
use rustc_hash::FxHashMap;

pub use self::batch::Extent;
pub use self::hilsa_toml::Choice;
use self::hilsa_toml::ProjectFile;
pub use self::reader::Problem;
use self::reader::{Parsed, Reader};
use self::shader_tools::ShaderTools;
use super::files::Readings;
use super::paths;
use super::sources::Sources;

/// The files of settings that have been read.
#[derive(Default)]
pub struct Settings {
    /// By folder. `None` where there is no such file.
    projects: FxHashMap<String, Option<Rc<Parsed<ProjectFile>>>>,
    shader_tools: FxHashMap<String, Option<Rc<Parsed<ShaderTools>>>>,
    editor: FxHashMap<String, Rc<Parsed<Vec<Setting>>>>,
    readings: Readings,
}

#[derive(Default)]
pub struct ShaderSettings {
    /// From the most general to the most particular.
    pub common: Vec<Setting>,
    /// The flags of each job of a batch that compiles it.
    pub jobs: Vec<Vec<Setting>>,
    pub permutations: Vec<Choice>,
    pub problems: Vec<Problem>,
}

impl Settings {
    pub fn have_changed(&self, sources: &mut Sources) -> bool {
        self.readings.have_changed(|path| sources.files.read(path))
    }

    /// `arguments` are the editor's.
    pub fn of(&mut self, shader: &str, arguments: &[String], extent: Extent, sources: &mut Sources) -> ShaderSettings {
        let (mut settings, mut cascade) = (ShaderSettings::default(), Vec::new());
        let root = root_of(shader, &sources.roots).to_owned();
        let mut reader = Reader::new(sources, &mut self.readings);

        let editor = self.editor.entry(root.clone()).or_insert_with(|| {
            let flags = reader.flags(arguments, &root, Problem::in_editor);
            Rc::new(reader.finish(flags))
        });
        settings.common.extend_from_slice(&editor.content);
        settings.problems.extend_from_slice(&editor.problems);

        for folder in paths::ancestors(shader) {
            let Some(file) = cached(&mut self.shader_tools, folder, &mut reader, ShaderTools::read) else { continue };
            settings.problems.extend_from_slice(&file.problems);
            cascade.push(file.clone());
            if file.content.is_root {
                break;
            }
        }
        settings.common.extend(ShaderTools::merge(cascade.iter().map(|file| &file.content)));

        let mut folders = paths::ancestors(shader).chain([root.as_str()]);
        if let Some(file) =
            folders.find_map(|folder| cached(&mut self.projects, folder, &mut reader, ProjectFile::read))
        {
            settings.problems.extend_from_slice(&file.problems);
            settings.common.extend(file.content.flags_of(shader));
            settings.permutations = file.content.permutations_of(shader);
            settings.jobs = file.content.batch.jobs_of(shader, extent);
        }
        settings
    }

    /// The sources that the known batches name.
    pub fn batched_shaders(&self) -> Vec<String> {
        self.projects.values().flatten().flat_map(|file| file.content.batch.shaders()).cloned().collect()
    }
}

/// The innermost root that holds `path`, or else the first.
fn root_of<'a>(path: &'a str, roots: &'a [String]) -> &'a str {
    let around = roots.iter().filter(|root| paths::within(root, path).is_some()).max_by_key(|root| root.len());
    around.or(roots.first()).map_or(paths::folder(path), String::as_str)
}

fn cached<T>(
    cache: &mut FxHashMap<String, Option<Rc<Parsed<T>>>>,
    folder: &str,
    reader: &mut Reader,
    read: fn(&mut Reader, &str) -> Option<T>,
) -> Option<Rc<Parsed<T>>> {
    let entry = cache.entry(folder.to_owned());
    entry.or_insert_with(|| read(reader, folder).map(|content| Rc::new(reader.finish(content)))).clone()
}
