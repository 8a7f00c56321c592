//! The characters that come along when code is pasted from a document, and look like others or like nothing.

/// Whether it is one of Unicode's spaces beyond ASCII, which separate tokens as an ordinary one does.
pub(crate) fn is_space(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace() || character == '\u{180e}'
}

/// What to say of text that starts with one that cannot be read.
pub(crate) fn describe(text: &str) -> Option<String> {
    let character = text.chars().next()?;
    let (name, remedy) = match character {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
        '\u{2018}'..='\u{201f}' => ("a curly quote", "use a straight one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "use '-'"),
        _ => return None,
    };
    Some(format!("this is {name} (U+{:04X}); {remedy}", u32::from(character)))
}
