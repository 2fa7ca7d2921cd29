//! Makes paragraphs, headings and borderless tables of pieces that are in reading order.

use super::pieces::{Piece, is_prose};

/// The farthest that the next line of a paragraph lies, in ems. Chinese documents are set loosely.
const PARAGRAPH_PITCH: f64 = 2.1;
/// The same, after a long line that stops in mid-sentence.
const DOUBLE_SPACING: f64 = 3.0;
/// A line this wide, in ems, is running text.
const LONG_LINE: f64 = 25.0;
/// The farthest that the next line of a cell lies, in ems.
const CELL_PITCH: f64 = 1.65;
/// The most lines that a cell without borders is taken to have.
const TALLEST_CELL: usize = 5;

pub enum Block {
    Heading(String),
    Text(String),
    Table(Vec<Vec<String>>),
}

/// What stands side by side: usually one piece, or a table's row.
type Line = Vec<Piece>;

/// `body_size` is the size of most of the page's text, in points.
pub fn blocks(pieces: Vec<Piece>, body_size: f64) -> Vec<Block> {
    let lines = lines(pieces);
    let is_next_row = |above: &Line, below: &Line| {
        above.len() > 1 && below.len() > 1 && (0.0..6.0).contains(&above[0].drop_to(&below[0]))
    };
    let (mut blocks, mut text) = (Vec::new(), Vec::new());
    for rows in lines.chunk_by(is_next_row) {
        if let [line] = rows {
            text.extend(line.iter().cloned().reduce(|mut joined, next| {
                joined.extend(&next);
                joined
            }));
        } else {
            blocks.extend(paragraphs(&std::mem::take(&mut text), body_size));
            blocks.push(Block::Table(aligned(rows)));
        }
    }
    blocks.extend(paragraphs(&text, body_size));
    blocks
}

fn lines(pieces: Vec<Piece>) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    // The baseline of the highest piece in the last line.
    let mut top = 0.0;
    for piece in pieces {
        if let Some(start) = wrapped_first_cell(&lines, &piece) {
            let mut cell = lines[start][0].clone();
            top = cell.baseline;
            lines.drain(start..).skip(1).for_each(|line| cell.wrap_onto(&line[0]));
            lines.push(vec![cell]);
        }
        match lines.last_mut().map(Vec::as_mut_slice) {
            Some([.., before, cell])
                if cell.is_above(&piece, CELL_PITCH) && piece.left > before.right && !piece.is_number() =>
            {
                cell.wrap_onto(&piece);
            }
            Some(line @ [.., _]) if is_next_cell(line, top, &piece) => {
                top = top.min(piece.baseline);
                lines.last_mut().expect("there is a line").push(piece);
            }
            _ => {
                top = piece.baseline;
                lines.push(vec![piece]);
            }
        }
    }
    lines
}

fn is_next_cell(line: &[Piece], top: f64, piece: &Piece) -> bool {
    let last = &line[line.len() - 1];
    let bottom = line.iter().rev().take(8).map(|cell| cell.baseline).fold(f64::MIN, f64::max);
    // In a row whose cells are centred, one of several lines starts above the others.
    let rise = if line.len() > 1 || last.ems() < 12.0 { 1.4 } else { 0.5 };
    last.turn == piece.turn
        && piece.left > last.right - 0.5 * piece.size
        && (top - rise * piece.size..bottom + 0.5 * piece.size).contains(&piece.baseline)
}

/// When `piece` stands beside the last few lines, they are one cell that wraps: gives the first of them.
fn wrapped_first_cell(lines: &[Line], piece: &Piece) -> Option<usize> {
    let beside = lines.iter().rev().take(TALLEST_CELL + 1).map_while(|line| match &line[..] {
        [one] if one.right < piece.left => Some(one.drop_to(piece)),
        _ => None,
    });
    // A cell that is centred on `piece` has as many lines above it as below.
    let below = beside.clone().filter(|drop| *drop < -0.9).count();
    let is_above = |drop: &f64| (0.9..CELL_PITCH * below as f64).contains(drop);
    let count = beside.clone().take_while(|drop| *drop < 0.9).count() + beside.filter(is_above).count().min(below);
    let cell = &lines[lines.len() - count..];
    let is_cell = (2..=TALLEST_CELL).contains(&count)
        && cell.windows(2).all(|pair| pair[0][0].is_above(&pair[1][0], CELL_PITCH))
        && cell[0][0].drop_to(piece) > -0.9
        && (piece.ems() < 9.0 || !is_prose(cell.iter().flatten()));
    is_cell.then_some(lines.len() - count)
}

/// Puts each cell under the cell of the fullest row that it is nearest to, so that gaps stay gaps.
fn aligned(rows: &[Line]) -> Vec<Vec<String>> {
    let columns = rows.iter().rev().max_by_key(|row| row.len()).expect("a table has rows");
    let align = |row: &Line| {
        let mut cells = Vec::with_capacity(columns.len());
        for (index, cell) in row.iter().enumerate() {
            let distance =
                |column: &usize| cell.left.max(columns[*column].left) - cell.right.min(columns[*column].right);
            let free = cells.len()..=columns.len() - (row.len() - index);
            cells.resize(free.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0), String::new());
            cells.push(cell.text.clone());
        }
        cells.resize(columns.len(), String::new());
        cells
    };
    rows.iter().map(align).collect()
}

fn paragraphs(lines: &[Piece], body_size: f64) -> impl Iterator<Item = Block> {
    let belong_together = |above: &Piece, below: &Piece| {
        above.is_above(
            below,
            if above.ems() > LONG_LINE && !above.ends_clause() { DOUBLE_SPACING } else { PARAGRAPH_PITCH },
        ) && (0.87..1.15).contains(&(above.size / below.size))
    };
    let mut ends: Vec<f64> = lines.iter().map(|line| line.right).collect();
    ends.sort_by(f64::total_cmp);
    lines.chunk_by(belong_together).map(move |lines| {
        let is_heading = lines[0].size > 1.18 * body_size
            && lines.len() <= 2
            && lines[0].text.contains(char::is_alphabetic)
            && !lines[lines.len() - 1].text.ends_with(['.', '。', ',', '，']);
        let text = unwrapped(lines, &ends);
        if is_heading { Block::Heading(text) } else { Block::Text(text) }
    })
}

/// Joins the lines that only ran out of room, so that no word or phrase is cut by the page's width.
/// `ends` holds, in order, where all the lines around them end.
fn unwrapped(lines: &[Piece], ends: &[f64]) -> String {
    let margin = lines.iter().map(|line| line.right).fold(f64::MIN, f64::max);
    let before = |x: f64| ends.partition_point(|end| *end < x);
    let is_justified = before(margin + 0.2 * lines[0].size) - before(margin - 0.2 * lines[0].size) >= 3;
    let mut joined = lines[0].clone();
    for pair in lines.windows(2) {
        let [line, next] = pair else { continue };
        let first_word = next.text.chars().take_while(|c| *c != ' ' && !super::unicode::is_cjk(*c)).count();
        let is_full = line.ems() > 10.0 && (margin - line.right) / line.size < 1.5 + 0.55 * first_word as f64;
        let may_go_on = !line.ends_clause()
            && (is_justified || line.ems() > LONG_LINE || next.text.starts_with(char::is_lowercase));
        if is_full && may_go_on && !next.starts_item() {
            joined.wrap_onto(next);
        } else {
            joined.text.push('\n');
            joined.text.push_str(&next.text);
        }
    }
    joined.text
}
