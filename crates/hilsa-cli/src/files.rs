//! Reading sources and writing outputs.

use std::cell::LazyCell;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use hilsa::{FileSystem, Includes, Source};
use tempfile::NamedTempFile;

use crate::heap;

/// The disk, for a process that compiles only once.
pub struct Once;

impl Includes for Once {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        heap::make_room(path);
        FileSystem.load(path)
    }

    fn find_in_other_case(&mut self, path: &str) -> Option<String> {
        FileSystem.find_in_other_case(path)
    }
}

/// `-` is standard input.
pub fn read(path: &str) -> io::Result<Source> {
    let mut bytes = Vec::new();
    match path {
        "-" => io::Read::read_to_end(&mut io::stdin(), &mut bytes).map(|_| Source::decode(&bytes)),
        _ => Source::read(path),
    }
}

/// The first of `others` that is the file at `path`, under whatever name.
pub fn find_same<'a>(path: &str, mut others: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    // Resolving every header would cost more than a small compile, so only those of the same name are resolved.
    let (path, real) = (Path::new(path), LazyCell::new(|| fs::canonicalize(path).ok().filter(|real| real.is_file())));
    let linked_name = if path.is_symlink() { real.as_ref()?.file_name() } else { None };
    others.find(|other| {
        let other = Path::new(other);
        [linked_name, path.file_name()].contains(&other.file_name())
            && fs::canonicalize(other).is_ok_and(|other| Some(other) == *real)
    })
}

/// Replaces a file whole or not at all. `-` is standard output.
pub fn write(path: &str, bytes: &[u8]) -> io::Result<()> {
    if path == "-" {
        let mut stdout = io::stdout().lock();
        return stdout.write_all(bytes).and_then(|()| stdout.flush());
    }
    match fs::symlink_metadata(path) {
        Ok(link) if link.is_symlink() && Path::new(path).is_file() => replace(&fs::canonicalize(path)?, bytes),
        // A device or a pipe cannot be replaced, only written to.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        Ok(_) => replace(Path::new(path), bytes),
        Err(_) => draft(Path::new(path), bytes)?.persist(path).map(drop).map_err(Into::into),
    }
}

/// A complete file beside `path`, which is removed unless it is kept.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let directory = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().prefix(".hilsa").make_in(directory, |path| fs::File::create_new(path))?;
    file.write_all(bytes).map(|()| file)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = draft(path, bytes)?;
    // On ext4, renaming over a file first starts writing the new one to disk, which slows a small compile by a fifth.
    // Exchanging the two is as atomic, and dropping `file` then removes the old one.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, file.path(), CWD, path, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    file.persist(path)?;
    Ok(())
}
