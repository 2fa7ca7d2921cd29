//! Undoes ways of placing glyphs that would otherwise cut words into letters, or run them together.

use super::glyphs::{Glyph, upright};
use super::unicode::is_cjk;

pub fn normalise(glyphs: &mut [Glyph]) {
    turn_columns(glyphs);
    narrow_to_ink(glyphs);
    absorb_letter_spacing(glyphs);
}

/// Browsers and word processors set vertical text as upright characters, one below the other.
fn turn_columns(glyphs: &mut [Glyph]) {
    let is_below = |above: &Glyph, below: &Glyph| {
        let step = (below.origin - above.origin) / above.size;
        above.turn == 0
            && is_cjk(above.first)
            && is_cjk(below.first)
            && step.x.abs() < 0.35
            && (0.5..1.18).contains(&step.y)
    };
    for column in glyphs.chunk_by_mut(is_below).filter(|column| column.len() >= 3) {
        let x = column[0].origin.x;
        for glyph in column {
            glyph.origin = (x, glyph.origin.y - glyph.size).into();
            (glyph.turn, glyph.advance) = (90, glyph.size);
        }
    }
}

/// Founder's typesetter gives every Latin letter a full em and lets them overlap, so only outlines show the spaces.
fn narrow_to_ink(glyphs: &mut [Glyph]) {
    /// The usual room beside a letter, in ems.
    const BEARING: f64 = 0.04;
    let overlap = |pair: &[Glyph]| (0.0..0.8 * pair[0].advance).contains(&(pair[1].origin.x - pair[0].origin.x));
    for run in glyphs
        .chunk_by_mut(|a, b| a.ink.is_some() && b.ink.is_some() && a.turn == 0 && (a.origin.y - b.origin.y).abs() < 1.0)
    {
        if run.windows(2).any(overlap) {
            for glyph in run {
                let [start, end] = glyph.ink.unwrap_or_default().map(f64::from);
                glyph.origin.x += (start - BEARING) * glyph.advance;
                glyph.advance *= end - start + 2.0 * BEARING;
            }
        }
    }
}

/// Where every letter stands off from the next, as in a heading, the least of those gaps is no space.
fn absorb_letter_spacing(glyphs: &mut [Glyph]) {
    let gap =
        |left: &Glyph, right: &Glyph| upright((right.origin - left.origin).to_point(), left.turn).x - left.advance;
    let is_letter = |glyph: &Glyph| glyph.first == ' ' || glyph.first.is_alphabetic();
    let stands_off = |left: &Glyph, right: &Glyph| {
        (0.08..0.9).contains(&(gap(left, right) / left.size)) && is_letter(left) && is_letter(right)
    };
    for run in glyphs.chunk_by_mut(stands_off).filter(|run| run.len() >= 4) {
        let least = run.windows(2).map(|pair| gap(&pair[0], &pair[1])).fold(f64::MAX, f64::min);
        run.iter_mut().for_each(|glyph| glyph.advance += least);
    }
}
