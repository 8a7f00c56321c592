//! Seeded mutants of valid shaders. A mutant need not compile: the point is that whatever does compile is valid.

mod edits;
#[path = "../../fuzz/src/pieces.rs"]
mod pieces;
mod stock;

use std::ops::Range;

use fastrand::Rng;

use self::pieces::{Kind, Pieces};
use self::stock::STOCK;
use crate::case::Target;

#[derive(Clone)]
pub struct Shader {
    /// Such as `ps_6_0`.
    pub profile: String,
    pub target: Target,
    /// The other arguments. Each string is one flag or several, with their values.
    pub flags: Vec<String>,
    pub source: String,
}

impl Shader {
    /// `line` has `-T` and a profile.
    pub fn new(line: &str, source: String) -> Option<Shader> {
        let (before, after) = line.split_once("-T")?;
        let (profile, after) = after.trim_start().split_once(' ').unwrap_or((after.trim(), ""));
        let target = if line.contains("-spirv") { Target::Spirv } else { Target::Dxil };
        let flags = vec![format!("{before} {after}").replace("-spirv", "")];
        profile.contains("_6_").then(|| Shader { profile: profile.to_owned(), target, flags, source })
    }

    pub fn arguments(&self) -> Vec<&str> {
        let flags = self.flags.iter().flat_map(|flags| flags.split_whitespace());
        ["-T", &self.profile].into_iter().chain(self.target.flag()).chain(flags).collect()
    }

    fn replace(&mut self, range: Range<usize>, text: &str) {
        self.source.replace_range(range, text);
    }

    /// Drops flags, declarations and statements for as long as `fails` holds.
    pub fn shrunk(mut self, mut fails: impl FnMut(&Shader) -> bool) -> Shader {
        for index in (0..self.flags.len()).rev() {
            let mut smaller = self.clone();
            smaller.flags.remove(index);
            if fails(&smaller) {
                self = smaller;
            }
        }
        for kind in [Kind::Declaration, Kind::Statement, Kind::Declaration] {
            // From the end, so that uses go before what they use.
            let mut end = self.source.len();
            while let Some(piece) = Pieces::of(&self.source).all(kind).iter().rfind(|piece| piece.end <= end).cloned() {
                let mut smaller = self.clone();
                smaller.replace(piece.clone(), "");
                end = piece.end - 1;
                if fails(&smaller) {
                    (self, end) = (smaller, piece.start);
                }
            }
        }
        self
    }
}

/// Half come from `originals`, and half from the stock's small shader of each stage.
pub fn mutant(seed: u64, originals: &[Shader]) -> Shader {
    let mut random = Rng::with_seed(seed);
    let mut shader = if random.bool() {
        originals[random.usize(..originals.len())].clone()
    } else {
        let host = STOCK.expand("host", &mut random);
        let (line, source) = host.split_once("@@").expect("a host has arguments");
        Shader::new(line, source.to_owned()).expect("a host has a profile")
    };
    edits::mutate(&mut shader, &mut random);
    shader
}
