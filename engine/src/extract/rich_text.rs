//! Rich Text Format, which many files named `.doc` really are: paragraphs and table rows.

use encoding_rs::{Encoding, WINDOWS_1252};
use rustc_hash::FxHashMap;

use super::markdown::Markdown;
use super::{Document, failure};
use crate::Result;

/// What a group inherits from the one around it.
#[derive(Clone, Copy)]
struct Style {
    /// Whether the group is no part of the text, as a picture or the font table is.
    is_skipped: bool,
    is_hidden: bool,
    font: i32,
    /// How many stand-in characters follow each Unicode one.
    stand_ins: i32,
}

#[derive(Default)]
struct Reader {
    markdown: Markdown,
    code_page: Option<&'static Encoding>,
    font_encodings: FxHashMap<i32, &'static Encoding>,
    /// Bytes that are not decoded yet, since a character may take several.
    bytes: Vec<u8>,
    /// The paragraph or cell so far, in UTF-16, which is how the format gives characters.
    text: Vec<u16>,
    stand_ins_left: i32,
    in_table: bool,
    row: Vec<String>,
    rows: Vec<Vec<String>>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Document> {
    let mut reader = Reader::default();
    let mut style = Style { is_skipped: false, is_hidden: false, font: 0, stand_ins: 1 };
    let (mut outer, mut rest) = (Vec::new(), bytes);
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        match (byte, rest) {
            (b'{', _) => {
                reader.decode(&style);
                outer.push(style);
            }
            (b'}', _) => {
                reader.decode(&style);
                style = outer.pop().unwrap_or(style);
            }
            (b'\r' | b'\n' | 0, _) => {}
            (b'\\', [b'\'', high, low, after @ ..]) => {
                hex::decode([*high, *low]).into_iter().flatten().for_each(|byte| reader.byte(byte, &style));
                rest = after;
            }
            (b'\\', [literal @ (b'\\' | b'{' | b'}'), after @ ..]) => {
                reader.byte(*literal, &style);
                rest = after;
            }
            (b'\\', [_, ..]) => {
                let (word, number) = control_word(&mut rest);
                if word == b"bin" {
                    rest = rest.get(number.unwrap_or(0).max(0) as usize..).unwrap_or_default();
                }
                reader.decode(&style);
                reader.control(word, number, &mut style);
            }
            _ => reader.byte(byte, &style),
        }
    }
    reader.in_table = false;
    reader.decode(&style);
    reader.end_paragraph();
    let is_cut = !outer.is_empty();
    if reader.markdown.is_empty() {
        return Err(if is_cut { failure::corrupt("RTF document") } else { failure::without_text() });
    }
    Ok(Document {
        warnings: is_cut.then(failure::cut_short).into_iter().collect(),
        ..reader.markdown.finish("rtf", None)
    })
}

/// Takes the word or symbol that follows a backslash, and its number.
fn control_word<'a>(rest: &mut &'a [u8]) -> (&'a [u8], Option<i32>) {
    let letters = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (word, after) = rest.split_at(letters.max(1));
    let digits = after
        .iter()
        .enumerate()
        .take_while(|(at, byte)| letters > 0 && (byte.is_ascii_digit() || (*at, **byte) == (0, b'-')));
    let (number, after) = after.split_at(digits.count());
    *rest = after.strip_prefix(b" ").filter(|_| letters > 0).unwrap_or(after);
    (word, str::from_utf8(number).ok().and_then(|number| number.parse().ok()))
}

impl Reader {
    fn byte(&mut self, byte: u8, style: &Style) {
        if self.stand_ins_left > 0 {
            self.stand_ins_left -= 1;
        } else if !style.is_skipped && !style.is_hidden {
            self.bytes.push(byte);
        }
    }

    fn decode(&mut self, style: &Style) {
        self.stand_ins_left = 0;
        let encoding = self.font_encodings.get(&style.font).copied().or(self.code_page).unwrap_or(WINDOWS_1252);
        self.text.extend(encoding.decode_without_bom_handling(&self.bytes).0.encode_utf16());
        self.bytes.clear();
    }

    fn control(&mut self, word: &[u8], number: Option<i32>, style: &mut Style) {
        let value = number.unwrap_or(1);
        match word {
            b"ansicpg" => self.code_page = code_page(value),
            b"f" => style.font = value,
            b"fcharset" => self.font_encodings.extend(character_set(value).map(|encoding| (style.font, encoding))),
            b"uc" => style.stand_ins = value,
            b"*" | b"fonttbl" | b"colortbl" | b"stylesheet" | b"info" | b"pict" | b"header" | b"footer"
            | b"headerl" | b"headerr" | b"headerf" | b"footerl" | b"footerr" | b"footerf" => style.is_skipped = true,
            b"v" | b"deleted" => style.is_hidden = value != 0,
            b"plain" => style.is_hidden = false,
            _ if style.is_skipped => {}
            b"u" => {
                self.text.extend((!style.is_hidden).then_some(value as u16));
                self.stand_ins_left = style.stand_ins;
            }
            b"pard" => self.in_table = false,
            b"intbl" => self.in_table = true,
            b"par" | b"sect" | b"page" | b"\n" | b"\r" => self.end_paragraph(),
            b"cell" => self.row.push(String::from_utf16_lossy(&std::mem::take(&mut self.text))),
            b"row" => self.rows.push(std::mem::take(&mut self.row)),
            b"super" if self.text.last().is_some_and(|last| (0x30..=0x39).contains(last)) => {
                self.text.push(b'^'.into())
            }
            _ => self.text.extend(symbol(word).encode_utf16()),
        }
    }

    fn end_paragraph(&mut self) {
        if self.in_table {
            self.text.push(b' '.into());
        } else {
            self.markdown.table(&std::mem::take(&mut self.rows));
            self.markdown.block(&String::from_utf16_lossy(&std::mem::take(&mut self.text)));
        }
    }
}

fn symbol(word: &[u8]) -> &'static str {
    match word {
        b"line" => "\n",
        b"tab" | b"~" | b"emspace" | b"enspace" | b"nestcell" => " ",
        b"_" => "-",
        b"emdash" => "—",
        b"endash" => "–",
        b"lquote" => "‘",
        b"rquote" => "’",
        b"ldblquote" => "“",
        b"rdblquote" => "”",
        b"bullet" => "•",
        _ => "",
    }
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    match number {
        932 => Some(encoding_rs::SHIFT_JIS),
        936 => Some(encoding_rs::GBK),
        949 => Some(encoding_rs::EUC_KR),
        950 => Some(encoding_rs::BIG5),
        65001 => Some(encoding_rs::UTF_8),
        _ => Encoding::for_label(format!("windows-{number}").as_bytes()),
    }
}

fn character_set(number: i32) -> Option<&'static Encoding> {
    const CODE_PAGES: [(i32, i32); 11] = [
        (128, 932),
        (129, 949),
        (134, 936),
        (136, 950),
        (161, 1253),
        (162, 1254),
        (177, 1255),
        (178, 1256),
        (204, 1251),
        (222, 874),
        (238, 1250),
    ];
    CODE_PAGES.into_iter().find(|(set, _)| *set == number).and_then(|(_, page)| code_page(page))
}
