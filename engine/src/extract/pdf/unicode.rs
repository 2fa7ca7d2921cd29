//! Which characters a glyph stands for, and whether to believe it.

use encoding_rs::{Encoding, GB18030, UTF_8, WINDOWS_1252};
use hayro_interpret::font::{Glyph as Shape, OutlineGlyph};
use hayro_interpret::hayro_cmap::BfString;
use rustc_hash::FxHashMap;
use skrifa::{FontRef, MetadataProvider};
use unicode_normalization::UnicodeNormalization;

use super::glyphs::Glyph;
use crate::text::unified_ideograph;

/// Stands for a glyph whose character the file does not give.
pub const UNKNOWN: char = '\u{FFFD}';

/// A document's fonts.
#[derive(Default)]
pub struct Fonts {
    /// For each embedded font that needed it, the character of each glyph according to the font itself.
    characters: FxHashMap<u128, FxHashMap<u32, char>>,
}

impl Fonts {
    /// Appends what `shape` says.
    pub fn write(&mut self, shape: &Shape, text: &mut String) {
        let character = match (shape.as_unicode(), shape) {
            (Some(BfString::String(several)), _) => return several.chars().for_each(|one| write_repaired(one, text)),
            (Some(BfString::Char(one)), _) => Some(one),
            (None, Shape::Outline(glyph)) => self.by_font_program(glyph),
            // Bitmap fonts from TeX name no glyph, but keep letters at their ASCII codes.
            (None, Shape::Type3(glyph)) => char::from_u32(glyph.char_code()).filter(char::is_ascii_graphic),
        };
        write_repaired(character.unwrap_or(UNKNOWN), text);
    }

    fn by_font_program(&mut self, glyph: &OutlineGlyph) -> Option<char> {
        let characters = self.characters.entry(glyph.identifier().font_key()).or_insert_with(|| {
            let Some(font) = glyph.font_data() else { return FxHashMap::default() };
            let Ok(font) = FontRef::from_index((*font.data).as_ref(), 0) else { return FxHashMap::default() };
            let mut mappings: Vec<_> = font.charmap().mappings().collect();
            // Of the characters that share a glyph, the lowest wins.
            mappings.reverse();
            mappings.into_iter().filter_map(|(code, id)| Some((id.to_u32(), char::from_u32(code)?))).collect()
        });
        characters.get(&glyph.glyph_id().to_u32()).copied().filter(|_| glyph.glyph_id().to_u32() != 0)
    }
}

/// Writes the character that a reader sees, in place of a look-alike that no search would match.
fn write_repaired(character: char, text: &mut String) {
    match character {
        ' '..='~' => text.push(character),
        '\u{2E80}'..='\u{2FDF}' => text.push(unified_ideograph(character)),
        // Compatibility ideographs, ligatures, Arabic letter forms and vertical punctuation.
        '\u{F900}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => text.extend(character.nfkc()),
        '\u{FE10}' => text.push('，'),
        '\u{FE11}' | '\u{FE12}' | '\u{FE41}'..='\u{FE44}' => text.extend(character.nfkc()),
        '\u{AD}' => text.push('-'),
        '\u{200B}' | '\u{FEFF}' => {}
        // The bullets of Symbol and Wingdings.
        '\u{F0B7}' | '\u{F0A7}' | '\u{F06C}' | '\u{F06E}' | '\u{F075}' | '\u{F0D8}' | '\u{F0FC}' => text.push('•'),
        _ if character.is_whitespace() => text.push(' '),
        _ if character.is_control() => text.push(UNKNOWN),
        '\u{E000}'..='\u{F8FF}' | '\u{FFFE}' | '\u{FFFF}' | '\u{F0000}'.. => text.push(UNKNOWN),
        _ => text.push(character),
    }
}

/// Removes the glyphs of each font that gives no characters or the wrong ones, and says how many they were.
pub fn remove_garbled(glyphs: &mut Vec<Glyph>) -> usize {
    #[derive(Default)]
    struct Tally {
        all: usize,
        unknown: usize,
        /// Of each character from `!` to `+`.
        first_codes: [usize; 11],
    }
    let mut fonts: FxHashMap<u64, Tally> = FxHashMap::default();
    for run in glyphs.chunk_by(|a, b| a.font == b.font) {
        let tally = fonts.entry(run[0].font).or_default();
        for glyph in run.iter().filter(|glyph| glyph.first != ' ') {
            tally.all += 1;
            match glyph.first {
                UNKNOWN => tally.unknown += 1,
                '!'..='+' => tally.first_codes[glyph.first as usize - '!' as usize] += 1,
                _ => {}
            }
        }
    }
    fonts.retain(|_, tally| {
        // A subset font numbers its glyphs from `!` on, in order of use. Read as ASCII, that is `!"#$%`.
        let counts_up = !tally.first_codes[..6].contains(&0) && tally.first_codes.iter().sum::<usize>() * 5 > tally.all;
        counts_up || tally.unknown * 2 > tally.all
    });
    let before = glyphs.len();
    if !fonts.is_empty() {
        glyphs.retain(|glyph| glyph.first == ' ' || !fonts.contains_key(&glyph.font));
    }
    before - glyphs.len()
}

/// Decodes a string of the document's own, such as its title.
pub fn text_string(bytes: &[u8]) -> String {
    // The standard says PDFDocEncoding, which is nearly Windows-1252; Chinese producers write GBK.
    let is_gbk = bytes.windows(4).any(|run| run.iter().all(|byte| *byte > 0xA0));
    let legacy = if is_gbk { GB18030 } else { WINDOWS_1252 };
    let encoding = if Encoding::utf8_valid_up_to(bytes) == bytes.len() { UTF_8 } else { legacy };
    let mut text = String::new();
    encoding
        .decode(bytes)
        .0
        .chars()
        .filter(|character| *character != '\0')
        .for_each(|one| write_repaired(one, &mut text));
    text
}

/// Whether a character belongs to a script that puts no spaces between words.
pub fn is_cjk(character: char) -> bool {
    matches!(character, '\u{3001}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{FF01}'..='\u{FF9F}' | '\u{20000}'..='\u{3FFFF}')
}

/// Whether a character belongs to a script that is written from right to left.
pub fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{65F}' | '\u{66E}'..='\u{6EF}' | '\u{6FA}'..='\u{8FF}')
}
