//! Arguments that are written as text: in an `@response` file, or in a line of a batch.

/// The arguments in the response file that is called `path`.
pub fn response_words(path: &str, text: &str) -> Result<Vec<String>, String> {
    let lines = numbered_lines(text).map(|(line, text)| split(text).map_err(|why| format!("{path}:{line}: {why}")));
    Ok(lines.collect::<Result<Vec<_>, _>>()?.concat())
}

/// The lines of `text`, counted from one. They may end in LF, CR LF or CR.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// Whether a line has no arguments. One that starts with `#` is a comment.
pub fn is_blank(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

/// Splits a line at spaces outside double quotes. A backslash is itself, as in Windows's paths, except that `\"` is a
/// quote.
pub fn split(line: &str) -> Result<Vec<String>, &'static str> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut rest = if is_blank(line) { "" } else { line };
    loop {
        let end = if is_quoted { rest.find('"') } else { rest.find(|it: char| it == '"' || it.is_whitespace()) };
        let (plain, after) = rest.split_at(end.unwrap_or(rest.len()));
        let mut after = after.chars();
        match (after.next(), plain.strip_suffix('\\')) {
            (Some('"'), Some(plain)) => word.get_or_insert_default().extend([plain, "\""]),
            (Some('"'), None) => {
                is_quoted = !is_quoted;
                word.get_or_insert_default().push_str(plain);
            }
            (None, _) if is_quoted => return Err("a quote is not closed"),
            (space, _) => {
                if word.is_some() || !plain.is_empty() {
                    words.push(word.take().unwrap_or_default() + plain);
                }
                if space.is_none() {
                    return Ok(words);
                }
            }
        }
        rest = after.as_str();
    }
}
