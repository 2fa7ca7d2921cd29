//! Tables with borders: finds the grids that a page's rules make, and the text in their cells.

use std::collections::BTreeMap;

use kurbo::{Line, Point};

use super::glyphs::{Glyph, upright};
use super::pieces::{Piece, pieces};

/// Rules this close, in points, touch or are the same.
const SLACK: f64 = 2.5;
/// A page with more rules than this in one direction is a drawing.
const MOST_RULES: usize = 1000;
/// A box that holds more lines than this is a frame around a column.
const TALLEST_CELL: usize = 30;

/// A horizontal or vertical rule.
#[derive(Clone, Copy)]
struct Rule {
    at: f64,
    from: f64,
    to: f64,
}

impl Rule {
    fn reaches(&self, position: f64) -> bool {
        (self.from - SLACK..=self.to + SLACK).contains(&position)
    }
}

/// The borders in one direction, in order, each with the rules that lie on it.
struct Borders(Vec<(f64, Vec<Rule>)>);

impl Borders {
    /// `crossing` gives the outer borders of a table that is open at its sides.
    fn new(rules: &[Rule], crossing: &[Rule]) -> Self {
        let mut borders: Vec<_> =
            rules.chunk_by(|a, b| b.at - a.at < SLACK).map(|same| (same[0].at, same.to_vec())).collect();
        let start = crossing.iter().map(|rule| rule.from).fold(f64::MAX, f64::min);
        let end = crossing.iter().map(|rule| rule.to).fold(f64::MIN, f64::max);
        if borders.first().is_some_and(|(first, _)| start < first - 2.0 * SLACK) {
            borders.insert(0, (start, Vec::new()));
        }
        if borders.last().is_some_and(|(last, _)| end > last + 2.0 * SLACK) {
            borders.push((end, Vec::new()));
        }
        Self(borders)
    }

    /// The row or column in which the cell around a point starts: a merged cell lacks its inner borders.
    fn cell_start(&self, position: f64, across: f64) -> Option<usize> {
        let after = self.0.partition_point(|(at, _)| *at <= position);
        let is_drawn = |index: &usize| self.0[*index].1.iter().any(|rule| (rule.from..=rule.to).contains(&across));
        (1..self.0.len()).contains(&after).then(|| (0..after).rev().find(is_drawn).unwrap_or(0))
    }
}

/// A table, and the glyphs that it takes out of the page's flow.
pub struct Table {
    pub rows: Vec<Vec<String>>,
    /// Indices, in order.
    pub glyphs: Vec<usize>,
}

/// The tables of a page whose text mostly runs in the direction `turn`.
pub fn tables(rules: &[Line], glyphs: &[Glyph], text: &str, turn: i16) -> Vec<Table> {
    let lines = || rules.iter().map(|line| (upright(line.p0, turn), upright(line.p1, turn)));
    let horizontal = merged(lines().map(|(a, b)| ((a.y, b.y), (a.x, b.x))));
    let vertical = merged(lines().map(|(a, b)| ((a.x, b.x), (a.y, b.y))));
    if vertical.is_empty() || horizontal.len().max(vertical.len()) > MOST_RULES {
        return Vec::new();
    }
    let mut free: Vec<(usize, Point)> = glyphs.iter().map(|glyph| centre(glyph, turn)).enumerate().collect();
    let mut tables = Vec::new();
    for (horizontal, vertical) in connected(&horizontal, &vertical) {
        let (rows, columns) = (Borders::new(&horizontal, &vertical), Borders::new(&vertical, &horizontal));
        if rows.0.len() < 3 || columns.0.len() < 3 {
            continue;
        }
        let (mut cells, mut taken) = (BTreeMap::<_, Vec<&Glyph>>::new(), Vec::new());
        for (index, at) in &free {
            if let Some(cell) = rows.cell_start(at.y, at.x).and_then(|row| Some((row, columns.cell_start(at.x, at.y)?)))
            {
                cells.entry(cell).or_default().push(&glyphs[*index]);
                taken.push(*index);
            }
        }
        if let Some(rows) = read_cells(cells, text) {
            free.retain(|(index, _)| taken.binary_search(index).is_err());
            tables.push(Table { rows, glyphs: taken });
        }
    }
    tables
}

fn centre(glyph: &Glyph, turn: i16) -> Point {
    let offset = upright(Point::new(glyph.advance / 2.0, -0.3 * glyph.size), -glyph.turn);
    upright(glyph.origin + offset.to_vec2(), turn)
}

/// Keeps the lines whose first coordinates are equal, and joins those that continue each other.
fn merged(lines: impl Iterator<Item = ((f64, f64), (f64, f64))>) -> Vec<Rule> {
    let straight = lines.filter(|(at, ends)| (at.0 - at.1).abs() < 1.0 && (ends.0 - ends.1).abs() > SLACK);
    let mut rules: Vec<Rule> =
        straight.map(|(at, (a, b))| Rule { at: at.0.round(), from: a.min(b), to: a.max(b) }).collect();
    rules.sort_by(|a, b| a.at.total_cmp(&b.at).then(a.from.total_cmp(&b.from)));
    rules.dedup_by(|next, rule| {
        let continues = next.at == rule.at && rule.reaches(next.from);
        if continues {
            rule.to = rule.to.max(next.to);
        }
        continues
    });
    rules
}

/// Groups rules that cross, directly or through others. Each group keeps its order.
fn connected(horizontal: &[Rule], vertical: &[Rule]) -> Vec<(Vec<Rule>, Vec<Rule>)> {
    fn root(leaders: &mut [usize], mut index: usize) -> usize {
        while leaders[index] != index {
            leaders[index] = leaders[leaders[index]];
            index = leaders[index];
        }
        index
    }
    let mut leaders: Vec<usize> = (0..horizontal.len() + vertical.len()).collect();
    for (row, across) in horizontal.iter().enumerate() {
        for (column, down) in vertical.iter().enumerate() {
            if across.reaches(down.at) && down.reaches(across.at) {
                let (a, b) = (root(&mut leaders, row), root(&mut leaders, horizontal.len() + column));
                leaders[a] = b;
            }
        }
    }
    let mut groups = BTreeMap::<_, (Vec<Rule>, Vec<Rule>)>::new();
    for (index, rule) in horizontal.iter().chain(vertical).enumerate() {
        let group = groups.entry(root(&mut leaders, index)).or_default();
        (if index < horizontal.len() { &mut group.0 } else { &mut group.1 }).push(*rule);
    }
    groups.into_values().collect()
}

/// The table's rows, unless the borders turn out not to part its rows and columns.
fn read_cells(cells: BTreeMap<(usize, usize), Vec<&Glyph>>, text: &str) -> Option<Vec<Vec<String>>> {
    let mut filled = Vec::new();
    for (place, glyphs) in cells {
        let pieces = pieces(glyphs, text);
        let side_by_side =
            pieces.windows(2).filter(|pair| pair[0].is_level_with(&pair[1]) && pair[1].is_number()).count();
        let numbers = pieces.iter().filter(|piece| piece.is_number()).count();
        if pieces.len() > TALLEST_CELL || side_by_side >= 3 || (numbers > 3 && numbers + 1 >= pieces.len()) {
            return None;
        }
        filled.extend(pieces.into_iter().reduce(join_in_cell).map(|cell| (place, cell.text)));
    }
    let mut columns: Vec<usize> = filled.iter().map(|((_, column), _)| *column).collect();
    columns.sort_unstable();
    columns.dedup();
    let rows: Vec<_> = filled.chunk_by_mut(|a, b| a.0.0 == b.0.0).collect();
    if rows.len() < 2 || rows.iter().all(|row| row.len() < 2) {
        return None;
    }
    let spread = |row: &mut [((usize, usize), String)]| {
        let mut cells = vec![String::new(); columns.len()];
        for ((_, column), text) in row {
            cells[columns.partition_point(|used| used < column)] = std::mem::take(text);
        }
        cells
    };
    Some(rows.into_iter().map(spread).collect())
}

fn join_in_cell(mut cell: Piece, next: Piece) -> Piece {
    // A long figure in a narrow cell breaks anywhere.
    let last_group = cell.text.rsplit([',', '.']).next().unwrap_or_default();
    let is_cut_figure = cell.is_number()
        && next.is_number()
        && cell.text.contains(',')
        && next.text.len() <= 4
        && last_group.len() <= 3;
    if cell.is_level_with(&next) {
        cell.extend(&next);
    } else if is_cut_figure {
        cell.text.push_str(&next.text);
    } else {
        cell.wrap_onto(&next);
    }
    cell
}
