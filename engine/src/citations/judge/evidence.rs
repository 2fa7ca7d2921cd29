//! What had been shown of each source by the time of one answer, read and folded on first use.

use std::cell::OnceCell;
use std::ops::Range;

use crate::Result;
use crate::citations::catalog::Catalog;
use crate::citations::find::{Citation, Place, Shape};
use crate::citations::nearest::nearest;
use crate::citations::reading::Reading;
use crate::citations::receipts::{Ledger, Origin, Source};
use crate::citations::report::{CitationFinding, StoredPassage};
use crate::text::quote::{Folded, Rules};
use crate::text::utf16_ranges;

/// Sources are known by their index in the ledger.
pub struct Evidence<'a> {
    ledger: &'a Ledger<'a>,
    catalog: &'a Catalog<'a>,
    readings: &'a [OnceCell<Box<Reading>>],
    folded: Vec<OnceCell<Box<Folded<'a>>>>,
    before: i64,
}

/// Bytes of one source's reading.
#[derive(Debug, Clone)]
pub struct Excerpt {
    pub source: usize,
    /// In order, and never empty.
    pub parts: Vec<Range<usize>>,
    /// Whether the parts are words to mark, or just a passage to show.
    pub is_marked: bool,
}

impl Excerpt {
    pub fn marking(source: usize, parts: Vec<Range<usize>>) -> Self {
        Self { source, parts, is_marked: true }
    }

    pub fn showing(source: usize, bytes: Range<usize>) -> Self {
        Self { source, parts: vec![bytes], is_marked: false }
    }

    pub fn span(&self) -> Range<usize> {
        self.parts[0].start..self.parts[self.parts.len() - 1].end
    }
}

impl<'a> Evidence<'a> {
    /// `readings` has an empty cell for each source. It is apart because the folded texts borrow from it.
    pub fn new(
        ledger: &'a Ledger<'a>,
        catalog: &'a Catalog<'a>,
        readings: &'a [OnceCell<Box<Reading>>],
        before: i64,
    ) -> Self {
        Self { ledger, catalog, readings, folded: readings.iter().map(|_| OnceCell::new()).collect(), before }
    }

    pub fn source(&self, index: usize) -> &'a Source {
        &self.ledger.sources[index]
    }

    pub fn reading(&self, index: usize) -> Result<&'a Reading> {
        if let Some(reading) = self.readings[index].get() {
            return Ok(reading);
        }
        let source = self.source(index);
        let reading = Reading::new(self.ledger.passages(source, self.before)?, source.origin == Origin::Attachment);
        Ok(self.readings[index].get_or_init(|| Box::new(reading)))
    }

    pub fn folded(&self, index: usize) -> Result<&Folded<'a>> {
        let reading = self.reading(index)?;
        Ok(self.folded[index].get_or_init(|| Box::new(Folded::new(&reading.text, Rules::Quotation))))
    }

    /// The sources that a stray quotation is likeliest to be from: those that the answer cites, and the newest.
    pub fn likely_sources(&self) -> impl Iterator<Item = usize> {
        const NEWEST: usize = 32;
        let sources = self.catalog.sources().map(|(index, _)| index).enumerate();
        sources.filter(|&(age, index)| age < NEWEST || self.readings[index].get().is_some()).map(|(_, index)| index)
    }

    /// The part of a cited place that can be checked in this source.
    pub fn applicable(&self, source: usize, citation: &Citation) -> Result<Place> {
        let mut place = citation.place.clone();
        // `#L40` in an address counts the lines of the file that a page displays, not those of the page.
        let is_of_site = citation.target.shape == Shape::Url && place.label.starts_with('#');
        if is_of_site || !has_lines(self.source(source)) {
            place.lines.clear();
        }
        if !self.reading(source)?.has_pages() {
            place.pages.clear();
        }
        Ok(place)
    }

    /// Whether the cited place was shown in any of `read`, for a citation that quotes nothing.
    pub fn place(
        &self,
        read: &[usize],
        citation: &Citation,
        sentence: &str,
    ) -> Result<(CitationFinding, Option<Excerpt>)> {
        for &source in read {
            let (reading, place) = (self.reading(source)?, self.applicable(source, citation)?);
            if !reading.shows(&place) {
                continue;
            }
            let shown = reading.at(&place);
            let bytes = match place.is_empty().then(|| self.folded(source)).transpose()? {
                Some(folded) => nearest(folded, sentence).map(|like| reading.around(&like.range)),
                None => None,
            };
            let bytes = bytes.or_else(|| Some(shown.first()?.start..shown.last()?.end));
            let is_own_text = self.source(source).origin != Origin::Provider;
            let finding = if is_own_text { CitationFinding::PlaceRead } else { CitationFinding::ProviderText };
            return Ok((finding, bytes.map(|bytes| Excerpt::showing(source, bytes))));
        }
        let closest = self.reading(read[0])?.closest_to(&citation.place);
        Ok((CitationFinding::PlaceNotShown, Some(Excerpt::showing(read[0], closest))))
    }

    /// An excerpt as a person is shown it, under the source's display name.
    pub fn stored(&self, excerpt: &Excerpt, name: String) -> Result<StoredPassage> {
        let (source, reading) = (self.source(excerpt.source), self.reading(excerpt.source)?);
        let span = if excerpt.is_marked { excerpt.span() } else { reading.opening(&excerpt.span()) };
        let kept = if excerpt.is_marked { reading.around(&span) } else { span.clone() };
        let marked = excerpt.parts.iter().filter(|_| excerpt.is_marked);
        let marks: Vec<_> = marked.map(|part| part.start - kept.start..part.end - kept.start).collect();
        let (text, lines) = (&reading.text[kept], reading.lines_of(&span));
        Ok(StoredPassage {
            source: name,
            title: source.title.clone(),
            origin: source.origin,
            shown_at: reading.shown_at(span.start),
            sha256: source.document_sha256.clone(),
            start_line: has_lines(source).then_some(*lines.start()),
            end_line: has_lines(source).then_some(*lines.end()),
            page: reading.page_of(*lines.start()),
            marks: utf16_ranges(text, &marks),
            text: text.replace('\u{fffc}', "…"),
        })
    }
}

/// Whether the model is shown the line numbers of this kind of source.
fn has_lines(source: &Source) -> bool {
    matches!(source.origin, Origin::Knowledge | Origin::Attachment | Origin::Session)
}
