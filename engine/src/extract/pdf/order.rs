//! Reading order. Nearly every producer draws a page in the order it is read, which no analysis of
//! positions recovers as well, so that order is kept but for three patterns that are plainly wrong.

use std::ops::Range;

use super::pieces::{Piece, is_prose};

/// The farthest that a column's next line lies, in ems.
const LOOSEST_PITCH: f64 = 3.2;

pub fn correct(pieces: &mut [Piece]) {
    separate_columns(pieces);
    join_table_columns(pieces);
    put_left_column_first(pieces);
}

/// Splits pieces wherever one does not follow on from the last.
fn runs(pieces: &[Piece], follows: impl Fn(&Piece, &Piece) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let place = |run: &[Piece]| {
        end += run.len();
        end - run.len()..end
    };
    pieces.chunk_by(follows).map(place).collect()
}

fn stacks(pieces: &[Piece]) -> Vec<Range<usize>> {
    runs(pieces, |above, below| above.is_above(below, LOOSEST_PITCH))
}

fn left_edge(pieces: &[Piece]) -> f64 {
    pieces.iter().map(|piece| piece.left).fold(f64::MAX, f64::min)
}

fn right_edge(pieces: &[Piece]) -> f64 {
    pieces.iter().map(|piece| piece.right).fold(f64::MIN, f64::max)
}

/// Columns of prose that were drawn line by line across the page.
fn separate_columns(pieces: &mut [Piece]) {
    let lines = runs(pieces, |left, right| left.is_level_with(right) && left.right < right.left);
    let mut start = 0;
    while start < lines.len() {
        let mut columns: Vec<Vec<Piece>> =
            pieces[lines[start].clone()].iter().map(|piece| vec![piece.clone()]).collect();
        let (mut end, mut shared_lines) = (start + 1, 1);
        while columns.len() > 1 && end < lines.len() {
            let line = &pieces[lines[end].clone()];
            let Some(places) = line.iter().map(|piece| sole_column(&columns, piece)).collect::<Option<Vec<_>>>() else {
                break;
            };
            places.into_iter().zip(line).for_each(|(place, piece)| columns[place].push(piece.clone()));
            (end, shared_lines) = (end + 1, shared_lines + usize::from(line.len() > 1));
        }
        let widths = columns.iter().map(|column| right_edge(column) - left_edge(column));
        let are_even = widths.clone().fold(0.0, f64::max) < 1.5 * widths.fold(f64::MAX, f64::min);
        if shared_lines >= 3 && are_even && columns.iter().all(|column| is_prose(column.iter())) {
            pieces[lines[start].start..lines[end - 1].end].clone_from_slice(&columns.concat());
        }
        start = end;
    }
}

/// The column that `piece` continues, if it keeps clear of the others.
fn sole_column(columns: &[Vec<Piece>], piece: &Piece) -> Option<usize> {
    let mut under = columns.iter().enumerate().filter(|(_, column)| column[0].overlaps(piece));
    let (place, column) = under.next()?;
    let follows = (0.5..LOOSEST_PITCH).contains(&column.last()?.drop_to(piece));
    (follows && under.next().is_none()).then_some(place)
}

/// A table that was drawn column by column.
fn join_table_columns(pieces: &mut [Piece]) {
    let stacks = stacks(pieces);
    let mut index = 0;
    while index + 1 < stacks.len() {
        // The first column may hang from the paragraph above it.
        let top = &pieces[stacks[index + 1].start];
        let start = stacks[index].clone().find(|at| pieces[*at].drop_to(top) < 0.2).unwrap_or(stacks[index].start);
        let first = &pieces[start..stacks[index].end];
        let more =
            stacks[index + 1..].iter().take_while(|stack| are_table_columns(first, &pieces[(*stack).clone()])).count();
        if more > 0 {
            let rows: Vec<f64> = first.iter().map(|piece| piece.baseline + piece.size / 2.0).collect();
            pieces[start..stacks[index + more].end]
                .sort_by_key(|piece| rows.partition_point(|row| *row < piece.baseline));
        }
        index += more + 1;
    }
}

fn are_table_columns(first: &[Piece], other: &[Piece]) -> bool {
    let is_level = |(a, b): (&Piece, &Piece)| a.drop_to(b).abs() < 0.2 && a.right < b.left;
    if first.len() < 2 || first.len() != other.len() || !first.iter().zip(other).all(is_level) {
        return false;
    }
    // Neighbouring cells that wrap alike are set tighter than rows are, and hold words.
    let are_brief = first.len() > 2 && first.iter().chain(other).all(|piece| piece.ems() < 8.0);
    let are_rows =
        are_brief || first.len() > 4 || first[0].drop_to(&first[1]) > 1.6 || other[1..].iter().all(Piece::is_number);
    are_rows && !(is_prose(first.iter()) && is_prose(other.iter()))
}

/// Two columns of prose, of which the right one was drawn first.
fn put_left_column_first(pieces: &mut [Piece]) {
    let stacks = stacks(pieces);
    let mut index = 0;
    while let [first, second, ..] = &stacks[index..] {
        let (right, left) = (&pieces[first.clone()], &pieces[second.clone()]);
        let is_swapped = right[0].drop_to(&left[0]).abs() < 2.0
            && right_edge(left) < left_edge(right)
            && is_prose(left.iter())
            && is_prose(right.iter())
            && !right[0].text.contains(super::unicode::is_right_to_left);
        if is_swapped {
            pieces[first.start..second.end].rotate_left(first.len());
        }
        index += 1 + usize::from(is_swapped);
    }
}
