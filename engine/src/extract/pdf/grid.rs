//! Tables with borders: finds the grids that a page's rules make, and the text in their cells.

use std::collections::{BTreeMap, BTreeSet};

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

/// A cell's column, and its lines.
type Cell = (usize, Vec<Piece>);

/// The table's rows, unless the borders turn out to frame something else.
fn read_cells(cells: BTreeMap<(usize, usize), Vec<&Glyph>>, text: &str) -> Option<Vec<Vec<String>>> {
    let mut bands = BTreeMap::<usize, Vec<Cell>>::new();
    for ((row, column), glyphs) in cells {
        let mut pieces = pieces(glyphs, text);
        let side_by_side = pieces.windows(2).filter(|pair| pair[0].is_level_with(&pair[1]) && pair[1].is_number());
        if pieces.len() > TALLEST_CELL || side_by_side.count() >= 3 {
            return None;
        }
        pieces.dedup_by(join_cut_figure);
        if !pieces.is_empty() {
            bands.entry(row).or_default().push((column, pieces));
        }
    }
    let columns: Vec<usize> =
        bands.values().flatten().map(|(column, _)| *column).collect::<BTreeSet<_>>().into_iter().collect();
    let is_table = bands.len() > 1 && bands.values().any(|band| band.len() > 1);
    is_table.then(|| bands.into_values().flat_map(|band| rows_of_band(band, &columns)).collect())
}

/// What lies between two borders is one row, unless figures stand one below the other in it.
fn rows_of_band(band: Vec<Cell>, columns: &[usize]) -> Vec<Vec<String>> {
    let stacked = || band.iter().map(|(_, lines)| lines).filter(|lines| lines.len() > 1);
    let figures = stacked().filter(|lines| lines.iter().all(Piece::is_number)).max_by_key(|lines| lines.len());
    let mut starts: Vec<f64> = match figures {
        Some(figures) if stacked().count() > 1 => {
            figures[1..].iter().map(|line| line.baseline - 0.5 * line.size).collect()
        }
        _ => Vec::new(),
    };
    starts.sort_by(f64::total_cmp);
    let row_of = |line: &Piece| starts.partition_point(|start| *start < line.baseline);
    let mut rows = vec![vec![String::new(); columns.len()]; starts.len() + 1];
    for (column, lines) in &band {
        for lines in lines.chunk_by(|a, b| row_of(a) == row_of(b)) {
            let mut cell = lines[0].clone();
            for next in &lines[1..] {
                if cell.is_level_with(next) { cell.extend(next) } else { cell.wrap_onto(next) }
            }
            rows[row_of(&lines[0])][columns.partition_point(|used| used < column)].push_str(&cell.text);
        }
    }
    rows
}

/// A long figure in a narrow cell breaks anywhere: `4,755,78` and `5.11`.
fn join_cut_figure(rest: &mut Piece, start: &mut Piece) -> bool {
    let is_whole = |figure: &str| {
        let (integer, decimals) = figure.split_once('.').unwrap_or((figure, "00"));
        decimals.len() == 2 && integer.split(',').skip(1).all(|group| group.len() == 3)
    };
    let joined = format!("{}{}", start.text, rest.text);
    let is_cut = start.is_number()
        && rest.is_number()
        && start.text.contains(',')
        && is_whole(&joined)
        && (!is_whole(&start.text) || rest.text.starts_with([',', '.']));
    if is_cut {
        start.text = joined;
    }
    is_cut
}
