//! The passages of a page that come closest to a claim, each with enough around it to be read alone.

use std::ops::Range;

use super::comparison::{Comparison, Found};
use super::excerpt::Excerpt;
use super::page::{Page, Role};
use super::{Hits, Support};

/// The most passages of one page.
const PASSAGES: usize = 4;
/// How many of the closest statements may start or widen one.
const STATEMENTS: usize = 8;
/// The least share of a claim that a statement must have, unless it has a required phrase.
const LEAST_SHARE: f32 = 0.2;
/// The least that it must have of what the closest statement has.
const LEAST_OF_BEST: f32 = 0.5;
/// The bytes taken in before a statement, where its subject often is, and after it.
const BEFORE: usize = 450;
const AFTER: usize = 300;
/// Passages that overlap become one, up to this many bytes.
const MERGED: usize = 1100;

/// A slice that may be the claim's excerpt: it is short enough, and holds every required phrase.
#[derive(Debug, Clone)]
pub struct Passage {
    /// The bytes of its statements, in order. There is at least one.
    statements: Vec<Range<usize>>,
    /// The bytes of the headings that it stands under, outermost first, and of its table's header.
    pub under: Vec<Range<usize>>,
    /// The share of the claim's words that it has, and more than 1 if they cover the claim.
    pub closeness: f32,
}

impl Passage {
    fn new(page: &Page, bytes: Range<usize>, closeness: f32) -> Self {
        let (first, last) = (page.statement_at(bytes.start), page.statement_at(bytes.end - 1));
        let bytes_of = |statement: usize| page.statements[statement].bytes.clone();
        let mut under: Vec<_> = page.header(first).into_iter().chain(page.headings(first)).map(bytes_of).collect();
        under.reverse();
        let mut statements: Vec<_> = (first..=last).map(bytes_of).collect();
        (statements[0].start, statements[last - first].end) = (bytes.start, bytes.end);
        Self { statements, under, closeness }
    }

    pub fn bytes(&self) -> Range<usize> {
        self.statements[0].start..self.statements[self.statements.len() - 1].end
    }

    /// The whole statements that hold `part`.
    pub fn statements_around(&self, part: Range<usize>) -> Range<usize> {
        let holding = self.statements.iter().filter(|one| one.start < part.end && part.start < one.end);
        holding.fold(part.clone(), |all, one| all.start.min(one.start)..all.end.max(one.end))
    }
}

/// `compared` is best first, and so is the result. What the claim's words already cover leads it.
pub fn shortlist(page: &Page, compared: &[Comparison], phrases: &[Hits], covering: Option<&Support>) -> Vec<Passage> {
    let covering = covering.map(|support| (Excerpt::new(page.text, support.excerpt.clone()), 2.0));
    let least = compared.first().map_or(0.0, Comparison::score) * LEAST_OF_BEST;
    let close = compared.iter().take(STATEMENTS).filter(|c| c.score() >= least).filter_map(|c| {
        let share = c.score() / c.weigh(|_| true).max(1.0);
        (share >= LEAST_SHARE || !c.held.is_empty()).then(|| Some((essentials(c, phrases)?, share)))?
    });
    let mut listed: Vec<(Excerpt, f32)> = Vec::new();
    for (core, closeness) in covering.into_iter().chain(close) {
        let wide = with_neighbours(page, core.clone());
        let takes_it = |(known, _): &mut (Excerpt, f32)| {
            let overlaps = known.bytes.start < wide.bytes.end && wide.bytes.start < known.bytes.end;
            (overlaps && known.take_within(&wide.bytes, MERGED.saturating_sub(known.bytes.len())))
                || known.take_within(&core.bytes, 0)
        };
        if !listed.iter_mut().any(takes_it) && listed.len() < PASSAGES {
            listed.push((wide, closeness));
        }
    }
    listed.into_iter().map(|(excerpt, closeness)| Passage::new(page, excerpt.bytes, closeness)).collect()
}

/// The statement and every phrase; and as far as they fit, its table's header and what lends it words.
fn essentials<'a>(c: &Comparison<'a>, phrases: &[Hits]) -> Option<Excerpt<'a>> {
    let statements = &c.page.statements;
    let mut excerpt = Excerpt::new(c.page.text, statements[c.statement].bytes.clone());
    phrases.iter().all(|hits| excerpt.take_nearest(hits)).then_some(())?;
    for source in c.page.header(c.statement).into_iter().chain(c.found.iter().filter_map(Found::lender)) {
        excerpt.take_within(&statements[source].bytes, 2 * BEFORE);
    }
    Some(excerpt)
}

/// Grows by whole statements, within the section.
fn with_neighbours<'a>(page: &Page, mut excerpt: Excerpt<'a>) -> Excerpt<'a> {
    let Range { start, end } = excerpt.bytes;
    let (first, last) = (page.statement_at(start), page.statement_at(end - 1));
    let is_heading = |statement: usize| matches!(page.statements[statement].role, Role::Heading(_));
    let earlier = (0..first).rev().take_while(|other| !is_heading(other + 1));
    let later = (last + 1..page.statements.len()).take_while(|other| !is_heading(*other));
    let bytes_of = |statement: usize| &page.statements[statement].bytes;
    let earlier = earlier.map(bytes_of).take_while(|bytes| start - bytes.start <= BEFORE);
    let later = later.map(bytes_of).take_while(|bytes| bytes.end - end <= AFTER);
    for bytes in [first, last].map(bytes_of).into_iter().chain(earlier).chain(later) {
        excerpt.take(bytes);
    }
    excerpt
}
