//! Between URIs and paths. Editors differ in what they escape, so an open file is always named as its editor named it.

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::project::paths;

const ESCAPED_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ESCAPED_IN_PATH: &AsciiSet = &ESCAPED_IN_NAME.remove(b'/').remove(b':');

/// `None` unless it names a file of this machine, or on Windows a share.
pub fn to_path(uri: &Uri) -> Option<String> {
    let (_, rest) = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let path = match rest.strip_prefix("//").map(|rest| rest.split_at(rest.find('/').unwrap_or(rest.len()))) {
        Some(("" | "localhost", path)) => path,
        Some(_) if !cfg!(windows) => return None,
        _ => &rest,
    };
    let on_drive = path.strip_prefix('/').filter(|rest| cfg!(windows) && rest.as_bytes().get(1) == Some(&b':'));
    paths::is_absolute(path).then(|| paths::join("/", on_drive.unwrap_or(path)))
}

pub fn of_path(path: &str) -> Uri {
    let slashes = path.bytes().take_while(|&byte| byte == b'/').count();
    let start = ["file:///", "file://", "file:"][slashes.min(2)];
    Uri(format!("{start}{}", utf8_percent_encode(path, ESCAPED_IN_PATH)))
}

/// A path in `folder` for a document that has none, such as one that has never been saved.
pub fn stand_in(uri: &Uri, folder: &str) -> String {
    paths::join(folder, &utf8_percent_encode(&uri.0, ESCAPED_IN_NAME).to_string())
}
