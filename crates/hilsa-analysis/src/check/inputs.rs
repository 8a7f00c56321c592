//! The files that a check was made from, and texts that stand in for some.

use std::io;

use hilsa::{FileSystem, Includes, Source};
use rustc_hash::FxHashMap;

/// Each path that was tried, with what was found there.
#[derive(Default)]
pub struct Inputs(FxHashMap<Box<str>, Result<Option<Source>, String>>);

/// An unchanged file is nearly always the same memory.
pub fn is_same_text(old: &str, new: &str) -> bool {
    std::ptr::eq(old, new) || old == new
}

impl Inputs {
    pub fn are_current(&self, files: &mut dyn Includes) -> bool {
        self.0.iter().all(|(path, known)| match (known, files.load(path)) {
            (Ok(Some(old)), Ok(Some(new))) => is_same_text(old.text(), new.text()),
            (Ok(None), Ok(None)) | (Err(_), Err(_)) => true,
            _ => false,
        })
    }

    pub fn source(&self, path: &str) -> Option<&Source> {
        self.0.get(path)?.as_ref().ok()?.as_ref()
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.source(path).map(Source::text)
    }

    /// Those of the files that were found, in no set order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, found)| matches!(found, Ok(Some(_)))).map(|(path, _)| &**path)
    }
}

/// Notes what is loaded, and loads each path only once.
pub struct Recording<'f> {
    pub files: &'f mut dyn Includes,
    pub inputs: Inputs,
}

impl Includes for Recording<'_> {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        if !self.inputs.0.contains_key(path) {
            self.inputs.0.insert(path.into(), self.files.load(path).map_err(|error| error.to_string()));
        }
        self.inputs.0[path].clone().map_err(io::Error::other)
    }

    fn find_in_other_case(&mut self, path: &str) -> Option<String> {
        self.files.find_in_other_case(path)
    }

    fn disk(&self) -> Option<FileSystem> {
        self.files.disk()
    }
}

pub struct Overlay<'f> {
    pub files: &'f mut dyn Includes,
    pub texts: FxHashMap<String, Source>,
}

impl Includes for Overlay<'_> {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        self.texts.get(path).map_or_else(|| self.files.load(path), |text| Ok(Some(text.clone())))
    }

    fn disk(&self) -> Option<FileSystem> {
        self.files.disk()
    }
}
