//! The characters that come along when code is pasted from a document, and look like others or like nothing.

/// What to say of text that starts with one.
pub(crate) fn describe(text: &str) -> Option<String> {
    let character = text.chars().next()?;
    let (name, remedy) = match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", "use an ordinary space"),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", "use an ordinary one"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
        '\u{2018}'..='\u{201f}' => ("a curly quote", "use a straight one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "use '-'"),
        _ => return None,
    };
    Some(format!("this is {name} (U+{:04X}); {remedy}", u32::from(character)))
}
