//! `hilsa.toml`: flags by glob, named permutations, virtual folders, and the batch that builds the project.

use std::collections::BTreeMap;

use hilsa::command::Setting;
use serde::Deserialize;
use toml::Spanned;

use super::batch::Batch;
use super::reader::{Problem, Reader};
use crate::project::paths;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    args: Option<Spanned<Vec<String>>>,
    batch: Option<Spanned<String>>,
    virtual_folders: BTreeMap<String, String>,
    rule: Vec<WrittenRule>,
    permutation: Vec<WrittenPermutation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRule {
    files: Vec<Spanned<String>>,
    args: Spanned<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPermutation {
    name: String,
    files: Option<Vec<Spanned<String>>>,
    args: Spanned<Vec<String>>,
}

#[derive(Default)]
pub struct ProjectFile {
    folder: String,
    rules: Vec<Rule>,
    permutations: Vec<(String, Rule)>,
    pub batch: Batch,
}

struct Rule {
    /// `None` for every file.
    globs: Option<Vec<String>>,
    flags: Vec<Setting>,
}

/// Flags that can be chosen by a name.
#[derive(Default)]
pub struct Choice {
    pub name: String,
    pub flags: Vec<Setting>,
}

impl ProjectFile {
    pub fn read(reader: &mut Reader, folder: &str) -> Option<ProjectFile> {
        let path = paths::join(folder, "hilsa.toml");
        let source = reader.optional(&path)?;
        let problem = |offset: usize, message: String| {
            Problem::at(&path, 1 + source.text().bytes().take(offset).filter(|&byte| byte == b'\n').count(), message)
        };
        let written: Written = toml::from_str(source.text()).unwrap_or_else(|error| {
            reader.report(problem(error.span().map_or(0, |span| span.start), error.message().to_owned()));
            Written::default()
        });

        let mounts = written.virtual_folders.iter().filter_map(|(name, real)| reader.mount(name, real, folder));
        let mounts = Rule { globs: None, flags: mounts.collect() };
        let mut rule = |files: Option<Vec<Spanned<String>>>, args: Spanned<Vec<String>>| {
            for glob in files.iter().flatten() {
                if let Err(error) = fast_glob::validate(glob.get_ref()) {
                    reader.report(problem(glob.span().start, format!("'{glob}' is not a glob: {error}")));
                }
            }
            Rule {
                globs: files.map(|globs| globs.into_iter().map(Spanned::into_inner).collect()),
                flags: reader.flags(args.get_ref(), folder, |message| problem(args.span().start, message)),
            }
        };
        let mut rules = Vec::from_iter(written.args.map(|args| rule(None, args)));
        rules.extend(written.rule.into_iter().map(|it| rule(Some(it.files), it.args)).chain([mounts]));
        let permutations = written.permutation.into_iter().map(|it| (it.name, rule(it.files, it.args))).collect();
        let batch = written.batch.and_then(|name| {
            let batch = Batch::read(reader, &paths::join(folder, name.get_ref()), folder);
            batch.map_err(|message| reader.report(problem(name.span().start, message))).ok()
        });
        Some(ProjectFile { folder: folder.to_owned(), rules, permutations, batch: batch.unwrap_or_default() })
    }

    pub fn flags_of(&self, shader: &str) -> impl Iterator<Item = Setting> {
        self.rules.iter().filter(|rule| self.applies(rule, shader)).flat_map(|rule| rule.flags.clone())
    }

    pub fn permutations_of(&self, shader: &str) -> Vec<Choice> {
        let fitting = self.permutations.iter().filter(|(_, rule)| self.applies(rule, shader));
        fitting.map(|(name, rule)| Choice { name: name.clone(), flags: rule.flags.clone() }).collect()
    }

    /// A glob with no slash is for the file's name, in whatever folder.
    fn applies(&self, rule: &Rule, shader: &str) -> bool {
        let matches = |glob: &String| match glob.contains('/') {
            true => paths::within(&self.folder, shader)
                .is_some_and(|path| fast_glob::glob_match(glob.trim_start_matches("./"), path)),
            false => fast_glob::glob_match(glob, paths::name(shader)),
        };
        rule.globs.as_ref().is_none_or(|globs| globs.iter().any(matches))
    }
}
