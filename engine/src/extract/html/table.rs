//! Tells tables of data from tables that only lay a page out, and lines up spanning cells.

use dom_query::NodeRef;

use super::dom::{own_weight, tag};

/// The most columns that one cell may span.
const WIDEST_SPAN: usize = 64;
/// A cell that holds more text than this, in bytes, is a column of the page.
const LONGEST_CELL: usize = 1500;
/// A spanning cell is repeated in the rows below it up to this many bytes.
const LONGEST_REPEAT: usize = 200;

/// Whether a table's rows mean something. The search stops at a nested table, so it is linear overall.
pub fn holds_data(table: &NodeRef) -> bool {
    if table.attr("role").is_some_and(|role| matches!(&*role, "presentation" | "none")) {
        return false;
    }
    let (mut cells_in_row, mut widest, mut cell_weight) = (0, 0, 0);
    for node in table.descendants_it() {
        match tag(&node).as_deref() {
            Some("th" | "thead") => return true,
            Some("table" | "pre" | "h1") => return false,
            Some("tr") => cells_in_row = 0,
            Some("td") => (cells_in_row, widest, cell_weight) = (cells_in_row + 1, widest.max(cells_in_row + 1), 0),
            _ => cell_weight += own_weight(&node),
        }
        if cell_weight > LONGEST_CELL {
            return false;
        }
    }
    widest > 1
}

/// The row being read, and the cells that reach into it from above.
#[derive(Default)]
pub struct Grid {
    row: Vec<String>,
    /// For each column, how many more rows its cell covers, and that cell's text.
    reaching: Vec<(usize, String)>,
    has_data_cell: bool,
    rows_done: usize,
}

/// A finished row.
pub struct Row {
    pub cells: Vec<String>,
    pub is_first: bool,
    /// Whether the page marks it as a header.
    pub is_header: bool,
}

impl Grid {
    pub fn add_cell(&mut self, cell: &NodeRef, text: String) {
        self.fill_from_above();
        let span = |name| cell.attr(name).and_then(|value| value.trim().parse().ok()).unwrap_or(1usize).max(1);
        let (start, end) = (self.row.len(), self.row.len() + span("colspan").min(WIDEST_SPAN));
        let rows_below = span("rowspan") - 1;
        if rows_below > 0 {
            self.reaching.resize(self.reaching.len().max(end), (0, String::new()));
            self.reaching[start..end].fill((rows_below, String::new()));
            if text.len() <= LONGEST_REPEAT {
                self.reaching[start].1.clone_from(&text);
            }
        }
        self.has_data_cell |= cell.has_name("td") && !text.is_empty();
        self.row.push(text);
        self.row.resize(end, String::new());
    }

    /// Ends the row `tr`. An empty one gives nothing.
    pub fn end_row(&mut self, tr: &NodeRef) -> Option<Row> {
        self.fill_from_above();
        while self.reaching.iter().skip(self.row.len()).any(|(rows, _)| *rows > 0) {
            self.row.push(String::new());
            self.fill_from_above();
        }
        let cells = std::mem::take(&mut self.row);
        let is_header = !std::mem::take(&mut self.has_data_cell) || tr.parent().is_some_and(|up| up.has_name("thead"));
        if cells.iter().all(String::is_empty) {
            return None;
        }
        self.rows_done += 1;
        Some(Row { cells, is_first: self.rows_done == 1, is_header })
    }

    fn fill_from_above(&mut self) {
        while let Some((rows @ 1.., text)) = self.reaching.get_mut(self.row.len()) {
            *rows -= 1;
            self.row.push(text.clone());
        }
    }
}
