//! Sources on the disk, for callers who ask for them. Nothing else in the crate does I/O.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::{Includes, Source};

/// Finds included files on the disk, as the command does. Relative paths start from the working directory.
#[derive(Clone, Copy, Debug)]
pub struct FileSystem;

impl Includes for FileSystem {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        match Source::read(path) {
            Ok(source) => Ok(Some(source)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            // Windows says of a directory only that access is denied.
            Err(_) if Path::new(path).is_dir() => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Source {
    /// Reads a file, and [decodes](Source::decode) it.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Source> {
        std::fs::read(path).map(|bytes| Source::decode(&bytes))
    }
}
