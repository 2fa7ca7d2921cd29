//! Tells tables of data from tables that only lay a page out.

use dom_query::NodeRef;

use super::dom::{own_weight, tag};
use crate::extract::table::Grid;

/// A cell that holds more text than this, in bytes, is a column of the page.
const LONGEST_CELL: usize = 1500;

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

/// A table of data that is being read.
#[derive(Default)]
pub struct Table {
    grid: Grid,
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

impl Table {
    pub fn add_cell(&mut self, cell: &NodeRef, text: String) {
        let span = |name| cell.attr(name).and_then(|value| value.trim().parse().ok()).unwrap_or(1);
        self.has_data_cell |= cell.has_name("td") && !text.is_empty();
        self.grid.add_cell(text, span("colspan"), span("rowspan"));
    }

    /// Ends the row `tr`. An empty one gives nothing.
    pub fn end_row(&mut self, tr: &NodeRef) -> Option<Row> {
        let cells = self.grid.end_row();
        let is_header = !std::mem::take(&mut self.has_data_cell) || tr.parent().is_some_and(|up| up.has_name("thead"));
        if cells.iter().all(String::is_empty) {
            return None;
        }
        self.rows_done += 1;
        Some(Row { cells, is_first: self.rows_done == 1, is_header })
    }
}
