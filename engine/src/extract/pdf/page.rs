//! One page: its blocks of text, and what of it could not be read.

use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::{Context, InterpreterCache, InterpreterSettings, TransformExt, interpret_page};
use kurbo::Rect;
use rustc_hash::FxHashMap;

use super::flow::{self, Block};
use super::glyphs::{Glyph, Marks, Recorder};
use super::pieces::pieces;
use super::unicode::{Fonts, UNKNOWN, remove_garbled};
use super::{grid, order, spacing};

/// A picture that fills a page and has fewer glyphs on it than this is a scan with a stamp or a page number.
const STAMP_GLYPHS: usize = 24;
/// A page with no glyph and this many curves has its text drawn as outlines.
const OUTLINED_CURVES: usize = 20;

/// Why some or all of a page's text is missing.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Picture,
    Garbled,
    Damaged,
}

pub struct PageText {
    pub blocks: Vec<Block>,
    pub loss: Option<Loss>,
}

impl PageText {
    pub const DAMAGED: Self = Self { blocks: Vec::new(), loss: Some(Loss::Damaged) };
}

/// Reads pages of one document, keeping its fonts from one to the next.
#[derive(Default)]
pub struct PageReader<'a> {
    cache: InterpreterCache<'a>,
    settings: InterpreterSettings,
    fonts: Fonts,
}

impl<'a> PageReader<'a> {
    pub fn read(&mut self, page: &Page<'a>) -> PageText {
        if page.raw().contains_key(b"Contents") && page.page_stream().is_none() {
            return PageText::DAMAGED;
        }
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let transform = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(transform, area, &self.cache, page.xref(), self.settings.clone());
        let mut recorder = Recorder::new(&mut self.fonts);
        interpret_page(page, &mut context, &mut recorder);
        let mut marks = recorder.marks;

        let garbled = remove_garbled(&mut marks.glyphs);
        spacing::normalise(&mut marks.glyphs);
        let unknown = marks.glyphs.iter().filter(|glyph| glyph.first == UNKNOWN).count();
        let legible = marks.glyphs.iter().filter(|glyph| glyph.first != ' ').count() - unknown;
        let is_scan = legible < STAMP_GLYPHS && marks.picture_area > 0.7 * area.area();
        let loss = if has_lost_font(page) {
            Some(Loss::Damaged)
        } else if (garbled + unknown) * 10 > legible {
            Some(Loss::Garbled)
        } else if is_scan || (legible == 0 && (marks.picture_area > 0.0 || marks.curves >= OUTLINED_CURVES)) {
            Some(Loss::Picture)
        } else {
            None
        };
        // What little is left among garbled text is punctuation and stray letters.
        let is_noise = legible == 0 || garbled + unknown > 10 * legible;
        PageText { blocks: if is_noise { Vec::new() } else { lay_out(&marks) }, loss }
    }
}

fn has_lost_font(page: &Page) -> bool {
    let fonts = &page.resources().fonts;
    fonts.keys().any(|name| fonts.get::<Dict>(name.as_ref()).is_none())
}

fn lay_out(marks: &Marks) -> Vec<Block> {
    let Marks { glyphs, text, rules, .. } = marks;
    let body_size = commonest(glyphs, |glyph| (glyph.size * 2.0).round() as i64) as f64 / 2.0;
    let turn = commonest(glyphs, |glyph| glyph.turn.into()) as i16;
    let mut tables = grid::tables(rules, glyphs, text, turn);
    tables.sort_by_key(|table| table.glyphs[0]);
    let mut in_table = vec![false; glyphs.len()];
    tables.iter().flat_map(|table| &table.glyphs).for_each(|index| in_table[*index] = true);

    let flow = |start: usize, end: usize| {
        let mut pieces = pieces((start..end).filter(|index| !in_table[*index]).map(|index| &glyphs[index]), text);
        order::correct(&mut pieces);
        flow::blocks(pieces, body_size)
    };
    let (mut blocks, mut start) = (Vec::new(), 0);
    for table in tables {
        blocks.extend(flow(start, table.glyphs[0]));
        start = table.glyphs[0];
        blocks.push(Block::Table(table.rows));
    }
    blocks.extend(flow(start, glyphs.len()));
    blocks
}

fn commonest(glyphs: &[Glyph], measure: impl Fn(&Glyph) -> i64) -> i64 {
    let mut counts = FxHashMap::<i64, usize>::default();
    for run in glyphs.chunk_by(|a, b| measure(a) == measure(b)) {
        *counts.entry(measure(&run[0])).or_default() += run.len();
    }
    counts.into_iter().max_by_key(|(value, count)| (*count, *value)).map_or(0, |(value, _)| value)
}
