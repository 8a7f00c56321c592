//! The form of an input that is a shader: a line of arguments, and then the source.

/// The arguments and the source, unless the first line is not text.
pub fn split(input: &[u8]) -> Option<(Vec<&str>, &[u8])> {
    let (line, source) = input.split_at(input.iter().position(|&byte| byte == b'\n')?);
    Some((str::from_utf8(line).ok()?.split_whitespace().collect(), &source[1..]))
}
