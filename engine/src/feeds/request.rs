//! What the three tools are asked, as it arrives.

use serde_json::Value;

use super::fault::INVALID_REQUEST;
use crate::Result;
use crate::wire::{apply, wire};

/// Which rows are wanted.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum FeedTool {
    /// Those with the latest day up to a cutoff. Needs `filter` and `max`.
    Date,
    /// Those with the largest or smallest number. Needs `extreme`, and takes `filter`.
    Extrema,
    /// All that match. Takes `nested`, and repairs the case of pointers.
    Projection,
}

/// A question about one array of a feed. Pointers other than `arrayPointer` start at a row.
#[apply(wire)]
#[serde(deny_unknown_fields)]
pub struct FeedRequest {
    /// Leads from the root to the rows.
    pub array_pointer: String,
    /// The 1 to 32 values to give for each row.
    pub project: Vec<FeedColumn>,
    /// 1 to 4 conditions that a row must all meet.
    pub r#where: Option<Vec<FeedCondition>>,
    /// Keeps the rows dated up to a day.
    pub filter: Option<DateCutoff>,
    /// The date to maximise.
    pub max: Option<DateField>,
    /// The number to maximise or minimise.
    pub extreme: Option<NumberField>,
    /// Rows to give from within each row.
    pub nested: Option<NestedRequest>,
    /// Passes over, and counts, rows that lack a usable value to test; and leaves out absent projected values.
    pub skip_invalid: Option<bool>,
    /// Gives every number as `{jsonNumber}`, as it was written.
    pub exact_numbers: Option<bool>,
    /// Where a pointer to rows leads to an object, takes its members as the rows.
    pub members: Option<bool>,
    /// Reads numbers, where a date is expected, as a count since 1970 in UTC.
    pub epoch: Option<EpochUnit>,
    /// How many of the resulting rows to pass over. Giving it also lifts the limit on ties.
    pub offset: Option<u32>,
    /// The size of one page of rows, in bytes of JSON.
    pub page_bytes: Option<u32>,
}

/// One projected value.
#[apply(wire)]
#[serde(deny_unknown_fields)]
pub struct FeedColumn {
    /// Its name in the result.
    pub name: String,
    /// Leads to a scalar.
    pub pointer: String,
}

/// An equality test, with no coercion.
#[apply(wire)]
#[serde(deny_unknown_fields)]
pub struct FeedCondition {
    /// Leads to the value to test.
    pub pointer: String,
    /// A number is compared by its exact value; `{jsonNumber}` gives one that a double cannot hold.
    #[cfg_attr(test, ts(type = "string | number | boolean | null | ExactNumber"))]
    pub equals: Value,
}

/// A number as it was written.
#[apply(wire)]
#[serde(deny_unknown_fields)]
pub struct ExactNumber {
    /// The token.
    pub json_number: String,
}

/// A test of a row's date.
#[apply(wire)]
#[serde(deny_unknown_fields)]
pub struct DateCutoff {
    /// Leads to the date.
    pub pointer: String,
    /// The last day that passes, as `YYYY-MM-DD`.
    pub lte: String,
}

/// The date that rows are compared by.
#[apply(wire)]
#[serde(deny_unknown_fields)]
pub struct DateField {
    /// Leads to the date.
    pub pointer: String,
}

/// The number that rows are compared by.
#[apply(wire)]
#[serde(deny_unknown_fields)]
pub struct NumberField {
    /// Leads to the number.
    pub pointer: String,
    /// Which end wins.
    pub direction: ExtremeDirection,
    /// Every tied row is given.
    pub ties: Option<Ties>,
}

/// Rows within a row.
#[apply(wire)]
#[serde(deny_unknown_fields)]
pub struct NestedRequest {
    /// Leads from a row to its own rows.
    pub array_pointer: String,
    /// As for the outer rows.
    pub r#where: Option<Vec<FeedCondition>>,
    /// As for the outer rows.
    pub project: Vec<FeedColumn>,
    /// How many nested rows of the page's first row to pass over.
    pub offset: Option<u32>,
}

/// Which end of the numbers wins.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum ExtremeDirection {
    /// The largest.
    Max,
    /// The smallest.
    Min,
}

/// What is done about ties.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum Ties {
    /// Every tied row is given.
    All,
}

/// What a numeric date counts.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum EpochUnit {
    /// Seconds.
    Seconds,
    /// Milliseconds.
    Milliseconds,
}

impl FeedRequest {
    /// Reads a request that no schema has checked. A wrong shape is the tool's `INVALID_REQUEST`.
    pub fn from_value(tool: FeedTool, value: Value) -> Result<Self> {
        serde_json::from_value(value).map_err(|error| INVALID_REQUEST.fault(format!("{error}.")).of(tool))
    }
}
