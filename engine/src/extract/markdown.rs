//! The Markdown that every converter writes: blocks, table rows, code fences and page anchors.
//!
//! There are no emphasis marks, link targets or escapes in running text, so that a sentence can
//! be found and quoted as its author wrote it.

use super::{Document, PageAnchor, PageUnit};

/// A document being written, block by block.
#[derive(Default)]
pub(super) struct Markdown {
    text: String,
    pages: Vec<PageAnchor>,
    /// How many bytes of `text` have had their lines counted, and the line ends among them.
    counted: (usize, u32),
    in_list: bool,
}

impl Markdown {
    /// Whether anything but white space was written.
    pub fn is_empty(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// Starts the next page, slide or sheet. Even an empty one gets a line of its own.
    pub fn page(&mut self, name: Option<String>) {
        if !self.pages.is_empty() && self.text.len() == self.counted.0 {
            self.text.push('\n');
        }
        self.separate();
        let (bytes, lines) = self.counted;
        let lines = lines + memchr::memchr_iter(b'\n', &self.text.as_bytes()[bytes..]).count() as u32;
        self.counted = (self.text.len(), lines);
        self.pages.push(PageAnchor { page: self.pages.len() as u32 + 1, start_line: lines + 1, name });
    }

    /// Adds a paragraph, or any lines that belong together.
    pub fn block(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.separate();
            self.text.push_str(text.trim_start_matches('\n').trim_end());
            self.text.push('\n');
        }
    }

    /// Adds a heading; `level` counts from 1.
    pub fn heading(&mut self, level: usize, text: &str) {
        if !text.trim().is_empty() {
            self.block(&format!("{} {}", "#".repeat(level.clamp(1, 6)), one_line(text)));
        }
    }

    /// Adds a list item, `depth` levels in.
    pub fn item(&mut self, depth: usize, marker: &str, text: &str) {
        if !text.trim().is_empty() {
            if !self.in_list {
                self.separate();
            }
            self.text.push_str(&format!("{}{marker} {}\n", "  ".repeat(depth.min(9)), one_line(text)));
            self.in_list = true;
        }
    }

    /// Adds a table, a line per row, with the first as its header. Empty rows are left out.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        self.rows(rows.iter().map(Vec::len).max().unwrap_or(0), rows);
    }

    /// Adds a table of `columns` columns, without holding all its rows.
    pub fn rows<Cell: AsRef<str>>(&mut self, columns: usize, rows: impl IntoIterator<Item = impl AsRef<[Cell]>>) {
        let mut is_first = true;
        for row in rows {
            let cells = row.as_ref().iter().map(AsRef::as_ref);
            if cells.clone().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            if is_first {
                self.separate();
            }
            write_row(&mut self.text, cells.chain(std::iter::repeat("")).take(columns), true);
            self.text.push('\n');
            if std::mem::take(&mut is_first) {
                self.text.push_str(&header_rule(columns));
                self.text.push('\n');
            }
        }
    }

    /// Starts the next sheet, under its name.
    pub fn sheet(&mut self, name: &str) {
        self.page(Some(name.into()));
        self.heading(2, name);
    }

    /// Adds a fenced block.
    pub fn code(&mut self, language: &str, code: &str) {
        if !code.trim().is_empty() {
            self.block(&fenced(language, code));
        }
    }

    /// The finished document. `unit` says what [`page`](Self::page) started.
    pub fn finish(self, format: &str, unit: Option<PageUnit>) -> Document {
        let Self { mut text, pages, counted, .. } = self;
        if !pages.is_empty() && text.len() == counted.0 {
            text.push('\n');
        }
        Document { text, pages: unit.map(|_| pages), page_unit: unit, format: format.into(), ..Document::default() }
    }

    fn separate(&mut self) {
        self.in_list = false;
        if self.text.len() > self.counted.0 && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }
}

/// `text` with each run of white space made one space, and none at the ends.
pub(super) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    write_words(&mut line, text, false);
    line
}

/// The lines of `text` that are not blank, each as [`one_line`] gives it.
pub(super) fn tidy_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(one_line).filter(|line| !line.is_empty())
}

fn write_words(out: &mut String, text: &str, escape_bars: bool) {
    for (index, word) in text.split_whitespace().enumerate() {
        if index > 0 {
            out.push(' ');
        }
        if escape_bars && word.contains('|') {
            out.push_str(&word.replace('|', "\\|"));
        } else {
            out.push_str(word);
        }
    }
}

/// Writes `| a | b |`, without a line end.
pub(super) fn write_row<'a>(out: &mut String, cells: impl Iterator<Item = &'a str>, escape_bars: bool) {
    out.push('|');
    for cell in cells {
        out.push(' ');
        write_words(out, cell, escape_bars);
        out.push_str(if out.ends_with(' ') { "|" } else { " |" });
    }
}

/// The line under a header row.
pub(super) fn header_rule(columns: usize) -> String {
    format!("|{}", " --- |".repeat(columns))
}

/// `code` between fences that are longer than any it holds.
pub(super) fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_start_matches('\n').trim_end())
}

/// Whether raised text is an exponent or a note's number, which would misread if run into the
/// word before it (`106` for `10^6`), rather than an ordinal's ending or a sign such as `®`.
pub(super) fn needs_caret(raised: &str) -> bool {
    let raised = raised.trim();
    raised.starts_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '+' | '−' | '–'))
        && !matches!(raised, "st" | "nd" | "rd" | "th" | "TM" | "e" | "er" | "re" | "o")
}
