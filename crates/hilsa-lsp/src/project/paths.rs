//! Paths as the preprocessor spells them: absolute, with forward slashes, and with no `.` or `..`.

use std::path::Path;

pub fn spell(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

pub fn is_absolute(name: &str) -> bool {
    name.starts_with(['/', '\\']) || name.as_bytes().get(1) == Some(&b':')
}

/// The path that `name` has when read from `folder`.
pub fn join(folder: &str, name: &str) -> String {
    let whole = if is_absolute(name) { name.to_owned() } else { format!("{}/{name}", folder.trim_end_matches('/')) };
    let relative = whole.trim_start_matches(['/', '\\']);
    let mut parts = Vec::new();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    "/".repeat((whole.len() - relative.len()).min(2)) + &parts.join("/")
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> String {
    name(path).rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// The folders around `path`, innermost first.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    Path::new(path).ancestors().skip(1).filter_map(Path::to_str)
}

pub fn folder(path: &str) -> &str {
    ancestors(path).next().unwrap_or(path)
}

/// What is left of `path` inside `folder`, if it lies there.
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    Path::new(path).strip_prefix(folder).ok()?.to_str()
}

/// Whether the last parts of `path` are `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    Path::new(path).ends_with(tail)
}

/// How many steps up from `from`, and then how many down, lead to `to`.
pub fn distance(from: &str, to: &str) -> (usize, usize) {
    let shared = from.split('/').zip(to.split('/')).take_while(|(ours, theirs)| ours == theirs).count();
    (from.split('/').count() - shared, to.split('/').count() - shared)
}
