//! A test file, and what its comments expect.

use std::path::Path;

use hilsa::{Severity, Source};
use regex_lite::Regex;

use crate::Checked;
use crate::numbers::Numbers;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Dxil,
    Spirv,
}

impl Target {
    pub const BOTH: [Target; 2] = [Target::Dxil, Target::Spirv];

    pub fn name(self) -> &'static str {
        if self == Target::Dxil { "dxil" } else { "spirv" }
    }

    pub fn flag(self) -> Option<&'static str> {
        (self == Target::Spirv).then_some("-spirv")
    }

    fn from_name(name: &str) -> Option<Target> {
        Target::BOTH.into_iter().find(|target| target.name() == name)
    }
}

/// A text that patterns are matched against.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    /// The disassembly, by Microsoft's or Khronos's tool.
    Target(Target),
    Ir,
    /// What `-P` gives.
    Text,
}

#[derive(Clone)]
struct Pattern {
    listing: Listing,
    regex: Regex,
    /// How often it must match. `None` is at least once.
    count: Option<usize>,
}

#[derive(Clone)]
pub struct Expected {
    pub line: u32,
    pub severity: Severity,
    /// `None` is both.
    pub target: Option<Target>,
    pub fragment: String,
}

#[derive(Clone, Default)]
pub struct Resource {
    /// Such as `u0`.
    pub register: String,
    /// `texels`, or `texture` and a width.
    pub kind: Vec<String>,
    pub input: Vec<Numbers>,
    pub output: Vec<Written>,
}

/// One `out` comment.
#[derive(Clone)]
pub struct Written {
    /// Its line, with the code on it.
    pub place: String,
    pub numbers: Numbers,
}

/// One `sees` or `stack` comment.
#[derive(Clone)]
pub struct Sight {
    pub line: usize,
    /// `None` for the call stack.
    pub variable: Option<String>,
    pub text: String,
}

#[derive(Clone)]
pub struct Case {
    pub path: String,
    pub source: Source,
    pub configurations: Vec<String>,
    pub targets: Vec<Target>,
    pub expected: Vec<Expected>,
    pub resources: Vec<Resource>,
    pub sights: Vec<Sight>,
    pub snapshot: bool,
    pub needs_device: bool,
    patterns: Vec<Pattern>,
}

impl Case {
    pub fn read(path: &Path) -> Checked<Case> {
        Case::parse(&path.to_string_lossy(), &std::fs::read(path)?)
    }

    pub fn parse(path: &str, bytes: &[u8]) -> Checked<Case> {
        let mut case = Case {
            path: path.to_owned(),
            source: Source::decode(bytes),
            configurations: Vec::new(),
            targets: Target::BOTH.into(),
            expected: Vec::new(),
            resources: Vec::new(),
            sights: Vec::new(),
            snapshot: false,
            needs_device: false,
            patterns: Vec::new(),
        };
        for (line, text) in (1..).zip(String::from_utf8_lossy(bytes).lines()) {
            let code = text.split("//@").next().unwrap_or(text).trim();
            for directive in text.split("//@").skip(1) {
                let (head, value) = directive.split_once(':').unwrap_or((directive, ""));
                let head: Vec<_> = head.split_whitespace().collect();
                let fault = |why: Option<&str>| format!("line {line}, `{directive}`: {}", why.unwrap_or(""));
                case.add(line, code, &head, value.trim()).map_err(|why| fault(why.message()))?;
            }
        }
        if case.configurations.is_empty() {
            case.configurations.push("-T cs_6_0".to_owned());
        }
        Ok(case)
    }

    fn add(&mut self, line: u32, code: &str, head: &[&str], value: &str) -> Checked {
        let target = |name: &str| Target::from_name(name).ok_or("expected dxil or spirv");
        match *head {
            ["args"] => self.configurations.push(value.to_owned()),
            ["only"] => self.targets = vec![target(value)?],
            ["needs", "a", "device"] => self.needs_device = true,
            ["snapshot"] => self.snapshot = true,
            [word @ ("error" | "warning"), ref only @ ..] => self.expected.push(Expected {
                line,
                severity: if word == "error" { Severity::Error } else { Severity::Warning },
                target: only.first().map(|name| target(name)).transpose()?,
                fragment: value.to_owned(),
            }),
            ["stack" | "sees", ref variable @ ..] => {
                let variable = variable.first().map(|&name| name.to_owned());
                self.sights.push(Sight { line: line as usize, variable, text: value.to_owned() });
            }
            ["bind", register, ref kind @ ..] => {
                self.resource(register).kind = kind.iter().map(|&w| w.into()).collect()
            }
            ["in", register, ty] => self.resource(register).input.push(Numbers::parse(ty, value)?),
            ["out", register, ty] => {
                let place = format!("line {line} {code:.200}");
                self.resource(register).output.push(Written { place, numbers: Numbers::parse(ty, value)? });
            }
            [name, ref count @ ..] => {
                let listing = match name {
                    "ir" => Listing::Ir,
                    "text" => Listing::Text,
                    _ => Listing::Target(Target::from_name(name).ok_or("unknown directive")?),
                };
                let count = count.first().map(|count| count.parse()).transpose()?;
                self.patterns.push(Pattern { listing, regex: Regex::new(value)?, count });
            }
            [] => return Err("empty directive".into()),
        }
        Ok(())
    }

    fn resource(&mut self, register: &str) -> &mut Resource {
        let index = self.resources.iter().position(|resource| resource.register == register).unwrap_or_else(|| {
            self.resources.push(Resource { register: register.to_owned(), ..Resource::default() });
            self.resources.len() - 1
        });
        &mut self.resources[index]
    }

    pub fn has_outputs(&self) -> bool {
        self.resources.iter().any(|resource| !resource.output.is_empty())
    }

    pub fn has_listing(&self, listing: Listing) -> bool {
        self.patterns.iter().any(|pattern| pattern.listing == listing)
    }

    pub fn check_listing(&self, listing: Listing, text: &str) -> Checked {
        for Pattern { regex, count, .. } in self.patterns.iter().filter(|pattern| pattern.listing == listing) {
            let found = regex.find_iter(text).count();
            if count.map_or(found == 0, |count| found != count) {
                return Err(format!("`{regex}` matches {found} times in\n{text}").into());
            }
        }
        Ok(())
    }
}
