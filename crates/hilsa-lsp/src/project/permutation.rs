//! The ways to compile a shader: what its settings say, and a guess at what they leave open.

use hilsa::command::{Setting, Settings};
use rustc_hash::FxHashSet;

use super::paths;
use super::settings::{Choice, ShaderSettings};
use super::sources::NEAREST;

/// The shader model and the flags that a shader with no `-T` may have been written for, likeliest first.
pub const DIALECTS: [(&str, &str); 7] = [
    ("6_8", ""),
    ("6_8", "-enable-16bit-types"),
    ("6_8", "-spirv -fspv-target-env=vulkan1.3"),
    ("6_8", "-HV 2018"),
    ("6_8", "-enable-16bit-types -spirv -fspv-target-env=vulkan1.3"),
    ("6_8", "-enable-16bit-types -HV 2018"),
    ("6_9", "-enable-16bit-types"),
];

/// What has been learnt of a shader by checking it. The default is a library.
#[derive(Clone, Default)]
pub struct Guess {
    /// In [`DIALECTS`].
    pub dialect: usize,
    pub entry_points: Vec<Entry>,
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    /// As a profile spells it. `None` for ray tracing, which is compiled as a library.
    pub stage: Option<&'static str>,
}

#[derive(Clone, PartialEq)]
pub struct Permutation {
    pub shader: String,
    pub name: String,
    pub flags: Vec<Setting>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The settings give the profile.
    Settings,
    Guess,
    /// It is the shader as `hilsa test` reads it.
    Tests,
}

impl Permutation {
    /// Gives at least one. Where there are tests, they come first, so that they are not dimmed.
    pub fn all(shader: &str, settings: &ShaderSettings, guess: &Guess, has_tests: bool) -> Vec<Permutation> {
        let (mut all, no_choice) = (Vec::new(), [Choice::default()]);
        let choices = if settings.permutations.is_empty() { &no_choice[..] } else { &settings.permutations };
        let jobs = if settings.jobs.is_empty() { &[Vec::new()][..] } else { &settings.jobs };
        for (choice, job) in choices.iter().flat_map(|choice| jobs.iter().map(move |job| (choice, job))) {
            let flags = without_overridden([&settings.common[..], job, &choice.flags].concat());
            let (origin, completed) = match value(&flags, "T") {
                Some(_) => (Origin::Settings, vec![flags]),
                None => (Origin::Guess, guess.complete(shader, &flags)),
            };
            let shader = || shader.to_owned();
            let named =
                |flags: Vec<_>| Permutation { shader: shader(), name: name(choice, job, &flags), flags, origin };
            all.extend(completed.into_iter().map(named));
        }
        if has_tests {
            let tests = Permutation { name: "tests".to_owned(), origin: Origin::Tests, ..all[0].as_library() };
            all.retain(|it| it.origin == Origin::Settings || !guess.entry_points.is_empty());
            all.insert(0, tests.for_spirv(false));
        }
        let mut names = FxHashSet::default();
        for (number, permutation) in (1..).zip(&mut all) {
            if !names.insert(permutation.name.clone()) {
                permutation.name += &format!(" ({number})");
            }
        }
        all
    }

    /// The same with no need of an entry point, for a header that no shader includes.
    pub fn as_library(&self) -> Permutation {
        let profile = value(&self.flags, "T").unwrap_or_default();
        let model = profile.split_once('_').map_or("", |(_, model)| model);
        let library = format!("lib_{}", model.max("6_3"));
        let name = self.name.replacen(&entry_name(&self.flags), &library, 1);
        let flags = self.flags.iter().filter(|flag| !matches!(flag.name, "T" | "E")).cloned();
        Permutation { name, flags: flags.chain(library_flags(&library)).collect(), ..self.clone() }
    }

    /// The same for either target.
    pub fn for_spirv(mut self, is_spirv: bool) -> Permutation {
        self.flags.retain(|flag| flag.name != "spirv");
        if is_spirv {
            self.flags.push(Setting::new("spirv", [""; 0]));
        }
        self
    }

    /// Permutations with the same key compile the same entry point for the same target.
    pub fn entry_key(&self) -> (String, bool) {
        (entry_name(&self.flags), is_spirv(&self.flags))
    }

    pub fn words(&self) -> Vec<String> {
        self.flags.iter().flat_map(Setting::words).collect()
    }
}

impl Guess {
    /// The flags for each entry point, or for the one that `-E` names.
    fn complete(&self, shader: &str, given: &[Setting]) -> Vec<Vec<Setting>> {
        let (model, dialect) = DIALECTS[self.dialect];
        let mut flags = parse(dialect);
        flags.extend(given.iter().filter(|flag| flag.name != "E").cloned());
        flags.push(Setting::new("I", [paths::join(paths::folder(shader), NEAREST)]));

        let is_wanted = |entry: &&Entry| value(given, "E").is_none_or(|name| name == entry.name);
        let wanted: Vec<_> = self.entry_points.iter().filter(is_wanted).collect();
        let staged = wanted.iter().filter_map(|entry| {
            Some(vec![Setting::new("T", [format!("{}_{model}", entry.stage?)]), Setting::new("E", [&entry.name])])
        });
        let needs_library = wanted.is_empty() || wanted.iter().any(|entry| entry.stage.is_none());
        let library = needs_library.then(|| library_flags(&format!("lib_{model}")));
        library.into_iter().chain(staged).map(|profile| [flags.clone(), profile].concat()).collect()
    }
}

/// For a file that may well be a header.
fn library_flags(profile: &str) -> Vec<Setting> {
    parse(&format!("-T {profile} -Wno-pragma-once-outside-header"))
}

fn parse(flags: &str) -> Vec<Setting> {
    let words: Vec<_> = flags.split_whitespace().map(str::to_owned).collect();
    Settings::parse(&words, false, str::to_owned).expect("they are flags").flags
}

/// Of the definitions of a macro, only the last is kept, which the compiler would otherwise warn of.
fn without_overridden(mut flags: Vec<Setting>) -> Vec<Setting> {
    let mut defined = FxHashSet::default();
    flags.reverse();
    flags.retain(|flag| flag.name != "D" || defined.insert(flag.values[0].split(['=', '(']).next().map(str::to_owned)));
    flags.reverse();
    flags
}

fn value<'a>(flags: &'a [Setting], name: &str) -> Option<&'a str> {
    flags.iter().rfind(|flag| flag.name == name).map(|flag| flag.values[0].as_str())
}

fn is_spirv(flags: &[Setting]) -> bool {
    flags.iter().any(|flag| flag.name == "spirv")
}

/// Such as `ps_6_0 main`.
fn entry_name(flags: &[Setting]) -> String {
    match value(flags, "T").unwrap_or_default() {
        profile if profile.starts_with("lib") => profile.to_owned(),
        profile => format!("{profile} {}", value(flags, "E").unwrap_or("main")),
    }
}

/// Such as `low: ps_6_0 main FOG=1 SPIR-V`. Of the macros, it has those of the batch's job.
fn name(choice: &Choice, job: &[Setting], flags: &[Setting]) -> String {
    let chosen = (!choice.name.is_empty()).then(|| format!("{}:", choice.name));
    let defines = job.iter().filter(|flag| flag.name == "D").map(|flag| flag.values[0].clone());
    let target = is_spirv(flags).then(|| "SPIR-V".to_owned());
    chosen.into_iter().chain([entry_name(flags)]).chain(defines).chain(target).collect::<Vec<_>>().join(" ")
}
