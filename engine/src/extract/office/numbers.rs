//! Numbers and dates as a workbook's number formats show them.

use std::io::Cursor;

use office_oxide::cfb::CfbReader;
use office_oxide::xlsx::XlsxDocument;
use rustc_hash::FxHashMap;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

/// The number format of each cell style. `None` is General.
pub struct Formats {
    styles: Vec<Option<NumberFormat>>,
    options: FormatOptions,
}

impl Formats {
    pub fn of_xlsx(workbook: &XlsxDocument) -> Self {
        let styles = workbook.styles.iter().flat_map(|styles| {
            (0..).map_while(|style| {
                Some((styles.number_format_id_for(style)?, styles.number_format_override_for(style)))
            })
        });
        Self::new(styles, workbook.workbook.date1904)
    }

    /// Reads the format records of an Excel 97 workbook, which the library keeps to itself.
    pub fn of_xls(bytes: &[u8]) -> Option<Self> {
        const END: u16 = 0x0A;
        const DATE_SYSTEM: u16 = 0x22;
        const PASSWORD: u16 = 0x2F;
        const STYLE: u16 = 0xE0;
        const FORMAT: u16 = 0x41E;
        let word = |bytes: &[u8], at: usize| Some(u16::from_le_bytes(bytes.get(at..at + 2)?.try_into().ok()?));
        let stream = CfbReader::new(Cursor::new(bytes)).ok()?.open_stream("Workbook").ok()?;
        let (mut rest, mut ids, mut codes, mut from_1904) = (&stream[..], Vec::new(), FxHashMap::default(), false);
        while word(rest, 0)? != END {
            let (record, after) = rest.get(4..)?.split_at_checked(word(rest, 2)?.into())?;
            match word(rest, 0)? {
                PASSWORD => return None,
                DATE_SYSTEM => from_1904 = word(record, 0)? == 1,
                STYLE => ids.push(word(record, 2)?),
                FORMAT => {
                    let encoding =
                        if record.get(4)? & 1 == 1 { encoding_rs::UTF_16LE } else { encoding_rs::WINDOWS_1252 };
                    codes.insert(word(record, 0)?, encoding.decode_without_bom_handling(record.get(5..)?).0);
                }
                _ => {}
            }
            rest = after;
        }
        Some(Self::new(ids.iter().map(|id| (u32::from(*id), codes.get(id).map(|code| &**code))), from_1904))
    }

    fn new<'a>(styles: impl Iterator<Item = (u32, Option<&'a str>)>, from_1904: bool) -> Self {
        let parse = |(id, custom): (u32, Option<&str>)| {
            let code = custom.or_else(|| built_in(id))?;
            let is_general = code.eq_ignore_ascii_case("general") || code == "@";
            // `aaa` is the day of the week in East Asian locales.
            let code = if follows_system(code) {
                "yyyy-mm-dd".into()
            } else {
                code.replace("aaaa", "dddd").replace("aaa", "ddd")
            };
            NumberFormat::parse(&code).ok().filter(|_| !is_general)
        };
        let date_system = if from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Self { styles: styles.map(parse).collect(), options: FormatOptions { date_system, ..FormatOptions::default() } }
    }

    pub fn show(&self, number: f64, style: usize) -> String {
        let formatted =
            self.styles.get(style).and_then(|format| format.as_ref()?.try_format(number, &self.options).ok());
        // A format can hide a value, and a date that is out of range shows nothing.
        formatted.filter(|text| !text.trim().is_empty()).unwrap_or_else(|| general(number))
    }
}

/// Formats that Excel fills in from the reader's locale are given as ISO 8601, which nobody misreads.
fn built_in(id: u32) -> Option<&'static str> {
    match id {
        14 | 27..=31 | 36 | 50..=54 | 57 | 58 => Some("yyyy-mm-dd"),
        22 => Some("yyyy-mm-dd hh:mm"),
        32..=35 | 55 | 56 => Some("hh:mm:ss"),
        5 | 6 | 41 | 42 => Some("#,##0"),
        7 | 8 | 43 | 44 => Some("#,##0.00"),
        _ => ssfmt::format_code_from_id(id),
    }
}

/// Whether a format stands for the system's long date.
fn follows_system(code: &str) -> bool {
    code.starts_with("[$-F800]") || code.starts_with("[$-x-sysdate]")
}

/// Excel keeps 15 digits, so the sum of 0.1 and 0.2 is 0.3.
fn general(number: f64) -> String {
    match number.abs() {
        size if size < 1e15 && number.fract() == 0.0 => (number as i64).to_string(),
        size => {
            let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
            if (1e-9..1e21).contains(&size) { rounded.to_string() } else { format!("{rounded:E}") }
        }
    }
}
