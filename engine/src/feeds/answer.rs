//! What the three tools answer.

use serde_json::value::RawValue;

use super::request::{DateCutoff, ExactNumber, ExtremeDirection, FeedCondition, Ties};
use crate::wire::{apply, wire};

/// A selection or a projection.
#[apply(wire)]
#[derive(Default)]
pub struct FeedAnswer {
    /// Always true: the whole feed was examined, whatever part of the rows this page holds.
    pub complete: bool,
    /// Whether more rows follow on another page.
    pub truncated: bool,
    /// The `offset` of that page.
    pub next_offset: Option<u32>,
    /// Its `nested.offset`, when this page ends within a row's nested rows.
    pub next_nested_offset: Option<u32>,
    /// SHA-256 of the feed as UTF-8, without a byte order mark.
    pub evidence_sha256: String,
    /// As requested.
    pub array_pointer: String,
    /// As requested.
    pub r#where: Option<Vec<FeedCondition>>,
    /// As requested.
    pub filter: Option<DateCutoff>,
    /// The winning day of a date selection.
    pub max: Option<LatestDay>,
    /// The winning number of a numeric selection.
    pub extreme: Option<ExtremeNumber>,
    /// How dates were read, when there were any.
    pub date_rule: Option<String>,
    /// How each pointer of a projection was resolved.
    pub pointer_audits: Option<PointerAudits>,
    /// In a selection, the length of the array.
    pub rows_scanned: Option<u32>,
    /// In a selection, the rows that passed `where` and `filter`.
    pub rows_eligible: Option<u32>,
    /// In a selection, the rows tied for the win, on all pages.
    pub tie_count: Option<u32>,
    /// In a projection, the length of the array.
    pub row_count: Option<u32>,
    /// In a projection, the rows that passed `where`, on all pages.
    pub match_count: Option<u32>,
    /// With `skipInvalid`, the rows that were passed over.
    pub rows_skipped: Option<u32>,
    /// A likely mistake in a request that matched nothing.
    pub hint: Option<String>,
    /// This page's rows, in source order. They are written straight from the feed, one to a line.
    #[cfg_attr(test, ts(as = "Vec<FeedRow>"))]
    pub rows: Box<RawValue>,
}

/// The shape of one row.
#[cfg(test)]
#[apply(wire)]
struct FeedRow {
    /// Its place in the array, from 0.
    source_index: u32,
    /// Its key, when the rows are an object's members.
    source_key: Option<String>,
    /// The projected values, by name.
    #[ts(type = "Record<string, string | number | boolean | null | ExactNumber>")]
    values: (),
    /// The tokens of those plain numbers among `values` that print differently as doubles.
    exact_numbers: Option<std::collections::HashMap<String, String>>,
    /// Its own rows.
    nested: Option<NestedRows>,
}

/// The shape of a row's own rows.
#[cfg(test)]
#[apply(wire)]
struct NestedRows {
    array_pointer: String,
    r#where: Option<Vec<FeedCondition>>,
    row_count: u32,
    match_count: u32,
    rows_skipped: Option<u32>,
    rows: Vec<FeedRow>,
}

/// The latest day among the eligible rows.
#[apply(wire)]
pub struct LatestDay {
    /// As requested.
    pub pointer: String,
    /// `YYYY-MM-DD`.
    pub value: String,
    /// Every tied row is given.
    pub ties: Ties,
}

/// The extreme number among the eligible rows.
#[apply(wire)]
pub struct ExtremeNumber {
    /// As requested.
    pub pointer: String,
    /// As requested.
    pub direction: ExtremeDirection,
    /// As the first winner writes it.
    pub value: ExactNumber,
    /// Every tied row is given.
    pub ties: Ties,
}

/// The pointers of one level of a projection, in the order requested.
#[apply(wire)]
pub struct PointerAudits {
    /// The pointer to the rows.
    pub array: PointerAudit,
    /// Those of the conditions.
    pub r#where: Vec<PointerAudit>,
    /// Those of the projected values.
    pub project: Vec<PointerAudit>,
    /// Those of the nested level.
    pub nested: Option<Box<PointerAudits>>,
}

/// What one pointer asked for, and what was used.
#[apply(wire)]
pub struct PointerAudit {
    /// The projected value's name.
    pub name: Option<String>,
    /// As requested.
    pub requested_pointer: String,
    /// As the feed spells it.
    pub effective_pointer: String,
    /// What makes the difference.
    pub repairs: Vec<PointerRepair>,
}

/// One change to a pointer.
#[apply(wire)]
#[serde(tag = "kind")]
pub enum PointerRepair {
    /// The one key that is equal but for ASCII case was used.
    AsciiCase {
        /// From 0.
        segment_index: u32,
        /// As requested.
        requested_segment: String,
        /// As the feed spells it.
        effective_segment: String,
    },
    /// The pointer led nowhere, and the root is itself an array.
    RootArrayFallback,
}
