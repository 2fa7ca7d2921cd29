//! Finds the passages of an attachment that answer a query, holding only a part of its text at a time.

use std::ops::Range;

use super::texts::{Slice, Text};
use crate::extract::PageAnchor;
use crate::text::{Chunking, Query, Ranker, rank_pooled};
use crate::{Call, Result};

const MAX_PASSAGES: usize = 8;
/// Bytes of text that are ranked at once. Nearly every document fits in one such window.
const WINDOW_BYTES: u64 = 2 * 1024 * 1024;

/// The passages for a query, best first.
pub(super) struct Found {
    pub slices: Vec<Slice>,
    /// Whether even the best has only a small part of the query.
    pub weak: bool,
}

/// The best passages within `scope` that fit in `room` bytes together. The best one is cut if it must be.
pub(super) fn find(text: &Text, scope: Range<u64>, query: &str, mut room: u64, call: &Call) -> Result<Found> {
    let query = Query::new(query);
    let (mut windows, mut tallies) = (Vec::new(), Vec::new());
    let mut start = scope.start;
    while start < scope.end {
        call.check()?;
        let mut window = text.slice(start..scope.end.min(start + WINDOW_BYTES))?;
        if window.text.is_empty() {
            break;
        }
        if window.end() < scope.end {
            window.end_with_line();
        }
        let pages = text.pages_of(&window).into_iter().map(|anchor| {
            let start_line = anchor.start_line.saturating_sub(window.start_line) + 1;
            PageAnchor { start_line, ..anchor }
        });
        tallies.push(Ranker::of_text(&window.text, &pages.collect::<Vec<_>>(), Chunking::default()).tally(&query, &[]));
        windows.push(start..window.end());
        start = window.end();
    }

    let ranking = rank_pooled(&query, &tallies, MAX_PASSAGES, |nth| Ok(text.slice(windows[nth].clone())?.text.into()))?;
    let mut slices = Vec::new();
    for passage in ranking.passages {
        let (start, length) =
            (windows[passage.document].start + passage.range.start as u64, passage.range.len() as u64);
        if length <= room || slices.is_empty() {
            slices.push(text.slice(start..start + length.min(room))?);
            room = room.saturating_sub(length);
        }
    }
    Ok(Found { slices, weak: ranking.weak })
}
