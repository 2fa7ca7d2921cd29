//! Lines up the cells of a table in which some span several columns or rows.

/// The most columns that one cell may span.
const WIDEST_SPAN: usize = 64;
/// A spanning cell's text is repeated in the rows below it, if it has at most this many bytes.
const LONGEST_REPEAT: usize = 200;

/// The row being read, and the cells that reach into it from above.
#[derive(Default)]
pub struct Grid {
    row: Vec<String>,
    /// For each column, how many more rows its cell covers, and that cell's text.
    reaching: Vec<(usize, String)>,
}

impl Grid {
    pub fn add_cell(&mut self, text: String, columns: usize, rows: usize) {
        self.fill_from_above();
        let (start, end) = (self.row.len(), self.row.len() + columns.clamp(1, WIDEST_SPAN));
        if rows > 1 {
            self.reaching.resize(self.reaching.len().max(end), (0, String::new()));
            self.reaching[start..end].fill((rows - 1, String::new()));
            if text.len() <= LONGEST_REPEAT {
                self.reaching[start].1.clone_from(&text);
            }
        }
        self.row.push(text);
        self.row.resize(end, String::new());
    }

    /// Gives the row's cells, and starts the next.
    pub fn end_row(&mut self) -> Vec<String> {
        let width = self.reaching.iter().rposition(|(rows, _)| *rows > 0).map_or(0, |last| last + 1);
        self.fill_from_above();
        while self.row.len() < width {
            self.row.push(String::new());
            self.fill_from_above();
        }
        std::mem::take(&mut self.row)
    }

    fn fill_from_above(&mut self) {
        while let Some((rows @ 1.., text)) = self.reaching.get_mut(self.row.len()) {
            *rows -= 1;
            self.row.push(text.clone());
        }
    }
}
