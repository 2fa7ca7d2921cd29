//! File names as they are shown and stored.

/// The longest name, in bytes, that common file systems take.
const MAX_NAME_BYTES: usize = 255;
const MAX_EXTENSION_BYTES: usize = 16;

/// Control characters, and those that reorder or break a line of text, could disguise a name.
fn is_hidden(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// An uploaded name without its folders and hidden characters, and short enough to be saved again.
pub(super) fn display_name(given: &str) -> String {
    let last = given.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default();
    let name: String = last.chars().map(|character| if is_hidden(character) { ' ' } else { character }).collect();
    match name.trim() {
        "" | "." | ".." => "file".into(),
        name => shortened(name, MAX_NAME_BYTES),
    }
}

/// A display name as a part of a file name that every platform accepts.
pub(super) fn portable_name(name: &str, max_bytes: usize) -> String {
    shortened(&name.replace(['<', '>', ':', '"', '|', '?', '*'], "_"), max_bytes)
}

/// Cuts the stem, so that the extension stays.
fn shortened(name: &str, max_bytes: usize) -> String {
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= MAX_EXTENSION_BYTES).unwrap_or(name.len());
    let (stem, extension) = name.split_at(dot);
    format!("{}{extension}", &stem[..stem.floor_char_boundary(max_bytes - extension.len())])
}

/// Whether Windows takes this part of a path for a device or a stream, or would alter it.
pub(super) fn is_reserved_on_windows(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let numbered = matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']);
    numbered || matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL") || part.contains(':') || part.ends_with(['.', ' '])
}
