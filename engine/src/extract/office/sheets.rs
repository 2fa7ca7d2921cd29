//! Workbooks: each sheet under its name, as a table of the cells that Excel shows.

use std::borrow::Cow;

use office_oxide::xls::{self, XlsDocument};
use office_oxide::xlsx::{self, XlsxDocument};

use super::numbers::Formats;
use crate::Result;
use crate::extract::markdown::Markdown;
use crate::extract::{Document, PageUnit};

pub fn from_xlsx(workbook: &XlsxDocument) -> Result<Document> {
    let formats = Formats::of_xlsx(workbook);
    // A workbook that a script wrote has formulas but no results, so the formulas are all there is to show.
    let is_void = |cell: &xlsx::Cell| match &cell.value {
        xlsx::CellValue::String(text) => text.is_empty(),
        value => matches!(value, xlsx::CellValue::Empty),
    };
    let mut cells = workbook.worksheets.iter().flat_map(|sheet| &sheet.rows).flat_map(|row| &row.cells);
    let is_calculated = cells.any(|cell| cell.formula().is_some() && !is_void(cell));
    let is_shown = |cell: &xlsx::Cell| !is_void(cell) || (!is_calculated && cell.formula().is_some());
    let show = |cell: &xlsx::Cell| match (&cell.value, cell.formula()) {
        (xlsx::CellValue::Number(number), _) => formats.show(*number, cell.style_index.unwrap_or(0) as usize),
        (_, Some(formula)) if is_void(cell) => format!("={formula}"),
        _ => workbook.format_cell_value(cell),
    };
    let mut book = Book::default();
    for sheet in &workbook.worksheets {
        let cells = sheet.rows.iter().map(|row| row.cells.iter().map(|cell| (cell.reference.col as usize, cell)));

        book.sheet(&sheet.name, cells.map(|row| row.filter(|(_, cell)| is_shown(cell))), |cell| show(cell).into());
        sheet
            .comments
            .iter()
            .for_each(|comment| book.remark(&format!("Comment on {}: {}", comment.cell_ref, comment.text)));
        sheet.text_shapes.iter().for_each(|shape| book.remark(&shape.text));
        sheet.chart_text.iter().for_each(|chart| book.remark(chart));
        book.problems
            .extend(sheet.damage.as_ref().map(|cause| format!("Sheet {:?} is cut short: {cause}.", sheet.name)));
    }
    book.problems.extend(
        workbook.unreadable_sheets.iter().map(|(name, cause)| format!("Sheet {name:?} is unreadable: {cause}.")),
    );
    book.problems
        .extend(workbook.unreadable_parts.iter().map(|(name, cause)| format!("Part {name:?} is unreadable: {cause}.")));
    book.finish(workbook.core_properties.as_ref().and_then(|properties| properties.title.clone()))
}

/// Without `formats`, as in a workbook before Excel 97, the library's rendering stands.
pub fn from_xls(workbook: &XlsDocument, formats: Option<Formats>) -> Result<Document> {
    let mut book = Book::default();
    for sheet in &workbook.sheets {
        let cells = sheet.rows.iter().enumerate().map(|(row, cells)| {
            let filled = cells.iter().enumerate().filter(|(_, value)| !matches!(value, xls::CellValue::Empty));
            filled.map(move |(column, _)| (column, (row, column)))
        });
        book.sheet(&sheet.name, cells, |(row, column)| match (&sheet.rows[row][column], &formats) {
            (xls::CellValue::Number(number), Some(formats)) => {
                let style = sheet.xf.get(row).and_then(|styles| styles.get(column)).copied();
                formats.show(*number, style.unwrap_or(0).into()).into()
            }
            _ => sheet.display_text(row, column).unwrap_or_default(),
        });
        for comment in &sheet.comments {
            let place = xlsx::CellRef { col: comment.col.into(), row: comment.row.into() };
            book.remark(&format!("Comment on {place}: {}", comment.text));
        }
        sheet.chart_text.iter().for_each(|chart| book.remark(chart));
    }
    if workbook.truncated() {
        book.problems.push("The workbook is cut short or damaged, so its text is partial.".into());
    }
    book.finish(None)
}

#[derive(Default)]
struct Book {
    markdown: Markdown,
    has_text: bool,
    problems: Vec<String>,
}

impl Book {
    /// `rows` gives the filled cells, each with its column. Columns that have none are left out.
    fn sheet<'a, Cell>(
        &mut self,
        name: &str,
        rows: impl Iterator<Item = impl Iterator<Item = (usize, Cell)>> + Clone,
        show: impl Fn(Cell) -> Cow<'a, str>,
    ) {
        let mut columns = Vec::new();
        for (column, _) in rows.clone().flatten() {
            if let Err(at) = columns.binary_search(&column) {
                columns.insert(at, column);
            }
        }
        self.has_text |= !columns.is_empty();
        self.markdown.sheet(name);
        let spread = |row| {
            let mut cells = Vec::new();
            for (column, cell) in row {
                let at = columns.partition_point(|used| *used < column);
                cells.resize(cells.len().max(at + 1), Cow::Borrowed(""));
                cells[at] = show(cell);
            }
            cells
        };
        self.markdown.rows(columns.len(), rows.map(spread));
    }

    fn remark(&mut self, text: &str) {
        self.has_text |= !text.trim().is_empty();
        self.markdown.block(text);
    }

    fn finish(self, title: Option<String>) -> Result<Document> {
        if !self.has_text {
            return Err(super::unreadable(&self.problems));
        }
        let title = title.filter(|title| !title.trim().is_empty());
        Ok(Document { title, warnings: self.problems, ..self.markdown.finish("", Some(PageUnit::Sheet)) })
    }
}
