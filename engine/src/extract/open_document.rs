//! OpenDocument text, spreadsheets and presentations. A cell is stored with the text that it shows.

use rustc_hash::FxHashSet;

use super::markdown::Markdown;
use super::package::Package;
use super::xml::{self, Tag, Token};
use super::{Document, PageUnit, failure};
use crate::Result;

/// The most times that a cell or a row is repeated. Sheets are padded to a million empty rows that way.
const MOST_REPEATS: usize = 1024;

/// What closing an element has to finish.
enum Open {
    Other,
    Paragraph,
    Heading(usize),
    List,
    Table,
    /// Each holds how many times it is repeated.
    Row(usize),
    Cell(usize),
}

#[derive(Default)]
struct Writer {
    markdown: Markdown,
    unit: Option<PageUnit>,
    text: String,
    list_depth: usize,
    /// Paragraphs, and cells, that are open. What is inside one is run into its text.
    inline_depth: usize,
    rows: Vec<Vec<String>>,
    row: Vec<String>,
    /// Empty cells that count only if a full one follows.
    blanks: usize,
    /// The style being defined, and those that raise their text as an exponent.
    style: String,
    raised_styles: FxHashSet<String>,
}

pub(super) fn read(mut package: Package) -> Result<Document> {
    if xml::tags(&package.xml("META-INF/manifest.xml")?, "encryption-data").next().is_some() {
        return Err(failure::locked());
    }
    let content = package.xml("content.xml")?;
    let (mut writer, mut open, mut skipped) = (Writer::default(), Vec::new(), 0usize);
    for token in xml::tokens(&content) {
        match token {
            Token::Open(tag)
                if skipped > 0 || matches!(tag.name(), "tracked-changes" | "binary-data" | "page-number") =>
            {
                skipped += 1
            }
            Token::Close if skipped > 0 => skipped -= 1,
            Token::Open(tag) => open.push(writer.open(&tag)),
            Token::Close => open.pop().into_iter().for_each(|element| writer.close(element)),
            Token::Text(text) if skipped == 0 && writer.inline_depth > 0 => writer.text.push_str(&text),
            Token::Text(_) => {}
        }
    }
    if content.is_empty() || !open.is_empty() {
        return Err(failure::corrupt("OpenDocument file"));
    }
    if writer.markdown.is_empty() {
        return Err(failure::without_text());
    }
    let format = match writer.unit {
        Some(PageUnit::Sheet) => "ods",
        Some(_) => "odp",
        None => "odt",
    };
    Ok(Document {
        title: xml::first_text(&package.xml("meta.xml")?, "title"),
        ..writer.markdown.finish(format, writer.unit)
    })
}

impl Writer {
    fn open(&mut self, tag: &Tag) -> Open {
        let number = |name| tag.attribute(name).and_then(|value| value.parse().ok()).unwrap_or(1usize);
        let element = match tag.name() {
            "style" => {
                self.style = tag.attribute("name").unwrap_or_default();
                return Open::Other;
            }
            "text-properties"
                if tag
                    .attribute("text-position")
                    .is_some_and(|rise| !rise.starts_with(['0', '-']) && !rise.starts_with("sub")) =>
            {
                self.raised_styles.insert(self.style.clone());
                return Open::Other;
            }
            "span"
                if self.text.ends_with(|last: char| last.is_ascii_digit())
                    && tag.attribute("style-name").is_some_and(|style| self.raised_styles.contains(&style)) =>
            {
                self.text.push('^');
                return Open::Other;
            }
            "s" | "tab" | "line-break" | "p" | "h" | "note-citation" if self.inline_depth > 0 => {
                self.text.push(' ');
                return Open::Other;
            }
            _ if self.inline_depth > 0 => return Open::Other,
            "p" => Open::Paragraph,
            "h" => Open::Heading(number("outline-level")),
            "table-cell" | "covered-table-cell" => Open::Cell(number("number-columns-repeated")),
            "table-row" => return Open::Row(number("number-rows-repeated")),
            _ => return self.open_container(tag),
        };
        self.inline_depth += 1;
        element
    }

    fn open_container(&mut self, tag: &Tag) -> Open {
        match tag.name() {
            "spreadsheet" => self.unit = Some(PageUnit::Sheet),
            "page" => {
                self.unit = Some(PageUnit::Slide);
                self.markdown.page(None);
            }
            "list" => {
                self.list_depth += 1;
                return Open::List;
            }
            "table" => {
                if self.unit == Some(PageUnit::Sheet) {
                    self.markdown.sheet(&tag.attribute("name").unwrap_or_default());
                }
                return Open::Table;
            }
            _ => {}
        }
        Open::Other
    }

    fn close(&mut self, element: Open) {
        match element {
            Open::Other => {}
            Open::List => self.list_depth -= 1,
            Open::Paragraph => match (self.take_text(), self.list_depth) {
                (text, 0) => self.markdown.block(&text),
                (text, depth) => self.markdown.item(depth - 1, "-", &text),
            },
            Open::Heading(level) => {
                let text = self.take_text();
                self.markdown.heading(level, &text);
            }
            Open::Cell(repeats) => match self.take_text() {
                text if text.trim().is_empty() => self.blanks = self.blanks.saturating_add(repeats),
                text => {
                    self.row
                        .extend(std::iter::repeat_n(String::new(), std::mem::take(&mut self.blanks).min(MOST_REPEATS)));
                    self.row.extend(std::iter::repeat_n(text, repeats.min(MOST_REPEATS)));
                }
            },
            Open::Row(repeats) => {
                self.blanks = 0;
                if !self.row.is_empty() {
                    self.rows.extend(std::iter::repeat_n(std::mem::take(&mut self.row), repeats));
                }
            }
            Open::Table => self.markdown.table(&std::mem::take(&mut self.rows)),
        }
    }

    fn take_text(&mut self) -> String {
        self.inline_depth -= 1;
        std::mem::take(&mut self.text)
    }
}
