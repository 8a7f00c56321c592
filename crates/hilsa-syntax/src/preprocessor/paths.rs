//! The one spelling of a path: with forward slashes, no `.`, and `..` only at its start.

const SEPARATORS: [char; 2] = ['/', '\\'];

/// What a folder points to, if it is a symbolic link.
type Links<'a> = dyn FnMut(&str) -> Option<String> + 'a;

/// Up to and including the last separator.
pub(super) fn directory_of(path: &str) -> &str {
    &path[..path.rfind(SEPARATORS).map_or(0, |separator| separator + 1)]
}

/// The path that `name` has when read from `directory`.
pub(super) fn join(directory: &str, name: &str, links: &mut Links) -> String {
    let is_absolute = name.starts_with(SEPARATORS) || name.as_bytes().get(1) == Some(&b':');
    let directory = if is_absolute { "" } else { directory };
    let mut path = String::with_capacity(directory.len() + name.len() + 1);
    path.push_str(&"//"[..root_length(if directory.is_empty() { name } else { directory })]);
    for part in directory.split(SEPARATORS).chain(name.split(SEPARATORS)) {
        match part {
            "" | "." => {}
            ".." => ascend(&mut path, links),
            _ => descend(&mut path, part),
        }
    }
    path
}

/// Two separators start a network path.
fn root_length(path: &str) -> usize {
    (path.len() - path.trim_start_matches(SEPARATORS).len()).min(2)
}

fn descend(path: &mut String, part: &str) {
    path.extend((!path.is_empty() && !path.ends_with('/')).then_some('/'));
    path.push_str(part);
}

/// The parent of a link to a folder is that of its target.
fn ascend(path: &mut String, links: &mut Links) {
    loop {
        let parent = directory_of(path);
        if matches!(&path[parent.len()..], "" | "..") {
            return descend(path, "..");
        }
        match links(path) {
            Some(target) => *path = join(parent, &target, links),
            None => return path.truncate(parent.len().saturating_sub(1).max(root_length(path))),
        }
    }
}

#[test]
fn paths_have_one_spelling() {
    let links = [("a/link", "../far/away"), ("chain", "a/link"), ("root", "/x/y"), ("up", "..")];
    let mut links = |folder: &str| links.iter().find(|link| link.0 == folder).map(|link| link.1.to_owned());
    for (directory, name, expected) in [
        ("", "./a.h", "a.h"),
        ("a/b/", "..\\c\\d.h", "a/c/d.h"),
        ("a", "../../../b.h", "../../b.h"),
        ("/a", "../b.h", "/b.h"),
        ("a", "/b//c.h", "/b/c.h"),
        ("a", "C:\\b.h", "C:/b.h"),
        ("\\\\host\\share", "b.h", "//host/share/b.h"),
        ("a/link", "b/../c.h", "a/link/c.h"),
        ("chain", "../b.h", "far/b.h"),
        ("root/z", "../../b.h", "/x/b.h"),
        ("up", "../b.h", "../../b.h"),
    ] {
        assert_eq!(join(directory, name, &mut links), expected);
    }
}
