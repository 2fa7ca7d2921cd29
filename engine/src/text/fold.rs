//! Maps the spellings that a reader takes for the same character to one: width, case, accents and Chinese script.

use std::sync::{LazyLock, OnceLock};

use hanconv::RawDictionary;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What a character is to the analyser.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// Ends a word: white space and punctuation.
    Break,
    /// Part of a word: a letter, a digit or `_`.
    Letter,
    /// Of a script that is written without spaces, or whose words take endings: Chinese, Japanese, Korean, Thai.
    Ideograph,
    /// An emoji, which is a term by itself.
    Picture,
    /// Belongs to the character before it, or is invisible.
    Mark,
}

/// Radicals that PDFs put in place of the characters that they look like, and that NFKC leaves alone.
const RADICALS: &str = "⺁厂⺄乙⺈刀⺊卜⺌小⺍小⺎兀⺒巳⺓幺⺗心⺜日⺝月⺞歺⺠民⺧牛⺩王⺫目⺬示⺮竹⺯糹⺱罓⺴冗⺶羊⺻聿⺼肉⺽臼⻁虎⻃覀⻄西\
    ⻅见⻆角⻉贝⻊足⻋车⻏邑⻑長⻒镸⻓长⻔门⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀";

/// The ordinary character that a CJK radical stands for. Any other character is returned as it is.
pub fn unified_ideograph(character: char) -> char {
    if !('\u{2E80}'..='\u{2FD5}').contains(&character) {
        return character;
    }
    let listed = RADICALS.chars().skip_while(|&radical| radical != character).nth(1);
    listed.or_else(|| character.nfkc().next()).unwrap_or(character)
}

/// OpenCC's Traditional characters, and the regional variants of those, each with its Simplified form.
static SIMPLIFIED: LazyLock<FxHashMap<char, char>> = LazyLock::new(|| {
    let pair = |(from, to): (&str, &str)| from.chars().next().zip(to.chars().next());
    let mut table: FxHashMap<char, char> = RawDictionary::TSCharacters.iter().filter_map(pair).collect();
    let variants = RawDictionary::TWVariants.inv_iter().chain(RawDictionary::HKVariants.inv_iter());
    for (variant, standard) in variants.filter_map(pair) {
        // 么 is a variant of 幺 in Taiwan, but far more often the Simplified 麼.
        if variant != '么' {
            let simplified = table.get(&standard).copied().unwrap_or(standard);
            table.entry(variant).or_insert(simplified);
        }
    }
    table
});

fn simplified(character: char) -> char {
    let step = |character| SIMPLIFIED.get(&character).copied().unwrap_or(character);
    if character < '\u{3400}' { character } else { step(step(character)) }
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

fn class_of(original: char, folded: char) -> Class {
    match folded as u32 {
        0x0E01..=0x0E4E | 0x0E81..=0x0ECE | 0x1000..=0x103F | 0x1780..=0x17D3 => Class::Ideograph,
        0x1160..=0x11FF => Class::Mark,
        _ if is_invisible(folded) || is_combining_mark(folded) => Class::Mark,
        0x1100..=0x115F | 0x3005..=0x3007 | 0x3041..=0x9FFF | 0xAC00..=0xD7A3 | 0x20000..=0x3FFFF
            if folded.is_alphanumeric() =>
        {
            Class::Ideograph
        }
        0x2600..=0x27BF | 0x1F300..=0x1FAFF => Class::Picture,
        _ if original.is_alphanumeric() || folded == '_' => Class::Letter,
        _ => Class::Break,
    }
}

fn describe(original: char) -> (char, Class) {
    let mut compatible = unified_ideograph(original).nfkc();
    let single = compatible.next().filter(|_| compatible.next().is_none()).unwrap_or(original);
    let folded = match single.to_lowercase().next().unwrap_or(single) {
        'ς' => 'σ',
        lower => simplified(lower),
    };
    (folded, class_of(original, folded))
}

const PAGE: usize = 128;
type Page = [(char, Class); PAGE];

/// Filled a page at a time, so that a short-lived process pays only for the scripts it meets.
static PAGES: [OnceLock<Box<Page>>; 0x11_0000 / PAGE] = [const { OnceLock::new() }; 0x11_0000 / PAGE];

/// A character's folded form and its class.
#[inline]
pub(super) fn look_up(character: char) -> (char, Class) {
    let (page, at) = (character as usize / PAGE, character as usize % PAGE);
    let entry = |at| describe(char::from_u32((page * PAGE + at) as u32).unwrap_or(' '));
    PAGES[page].get_or_init(|| Box::new(std::array::from_fn(entry)))[at]
}

/// Folds width, case and Traditional Chinese, one character for one. Accents stay.
#[inline]
pub fn fold_char(character: char) -> char {
    look_up(character).0
}

/// Folds as search does: [`fold_char`], with ligatures spelled out, and without accents or invisible characters.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent = |character: char| ('\u{300}'..='\u{36F}').contains(&character);
    text.nfkd().filter(|&character| !is_accent(character) && !is_invisible(character)).nfc().map(fold_char).collect()
}
