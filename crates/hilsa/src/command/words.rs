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

/// Splits a line at spaces outside double quotes. A backslash is itself, as in Windows's paths, except that `\"` is a
/// quote. A line that starts with `#` is a comment.
pub fn split(line: &str) -> Result<Vec<String>, &'static str> {
    if line.trim_start().starts_with('#') {
        return Ok(Vec::new());
    }
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if letters.next_if_eq(&'"').is_some() => word.get_or_insert_default().push('"'),
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            _ if letter.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    if is_quoted { Err("a quote is not closed") } else { Ok(words) }
}
