//! Projects the chosen rows, and writes one page of them as JSON.
//!
//! Rows outside the page are projected too, so that every page of one feed fails, or succeeds, alike.

use std::io::Write;

use serde::Serialize;
use serde_json::value::RawValue;

use super::answer::FeedAnswer;
use super::fault::{Fault, INVALID_UTF8, NON_SCALAR_PROJECTION, NUMERIC_PROJECTION_UNSUPPORTED, OUTPUT_TOO_LARGE};
use super::query::Level;
use super::request::FeedTool;
use super::tree::{Item, Type};
use super::walk::{Chosen, Row, Walk};

const DEFAULT_PAGE_BYTES: u32 = 2 << 20;
/// As much JSON as JavaScript parses in a millisecond or two.
const BATCH_BYTES: usize = 128 << 10;
/// What stands between a page's rows, and nowhere else in it.
const BETWEEN_ROWS: &str = ",\n";
/// What stands between nested rows, with the start of the next. No string holds it, since its quotes are bare.
const NEXT_NESTED_ROW: &str = r#",{"sourceIndex":"#;
const MAX_SCALAR_BYTES: usize = 64 << 10;

struct Writer<'a> {
    walk: &'a Walk<'a>,
    json: Vec<u8>,
    limit: usize,
    /// Whether numbers are written as `{jsonNumber}`.
    is_exact: bool,
    /// The row in hand: each column's name and value.
    values: Vec<(&'a str, Item<'a>)>,
    /// What the nested rows of every row begin with.
    nested_opening: Vec<u8>,
}

/// Fills in `rows`, and where the next page starts.
pub(super) fn write_page<'a>(walk: &'a Walk<'a>, chosen: &Chosen<'a>, answer: &mut FeedAnswer) -> Result<(), Fault> {
    let (query, mut writer) = (walk.query, Writer::new(walk));
    let offset = query.request.offset.unwrap_or(0);
    for (position, &row) in (0..).zip(&chosen.rows) {
        walk.check_progress(position)?;
        let in_row = |fault: Fault| fault.at(format_args!("row {}", row.index));
        let (is_on_page, is_first) = (position >= offset && !answer.truncated, position == offset);
        let before = writer.json.len();
        writer.project(row, &query.outer).map_err(in_row)?;
        if is_on_page {
            writer.open_row(row, chosen.are_members, if is_first { "" } else { BETWEEN_ROWS });
        }
        let nested_offset = query.request.nested.as_ref().and_then(|nested| nested.offset).filter(|_| is_first);
        let unwritten = writer.nested(row, is_on_page.then(|| nested_offset.unwrap_or(0))).map_err(in_row)?;
        if !is_on_page {
            continue;
        }
        writer.json.push(b'}');
        // Only a page's first row may be split, or exceed the limit.
        if !is_first && (unwritten.is_some() || writer.json.len() > writer.limit) {
            writer.json.truncate(before);
            (answer.truncated, answer.next_offset) = (true, Some(position));
        } else if unwritten.is_some() {
            (answer.truncated, answer.next_offset, answer.next_nested_offset) = (true, Some(position), unwritten);
        }
    }
    writer.json.push(b']');
    let rows = String::from_utf8(writer.json).ok().and_then(|json| RawValue::from_string(json).ok());
    answer.rows = rows.ok_or_else(|| INVALID_UTF8.fault("the feed is not UTF-8."))?;
    Ok(())
}

/// Moves a page's rows out of `answer`, as JSON arrays. A row that is cut goes on in the next, with only `nested.rows`.
pub(super) fn take_in_batches(answer: &mut FeedAnswer) -> Vec<String> {
    let page = std::mem::take(&mut answer.rows);
    let mut rest = &page.get()[1..page.get().len() - 1];
    let (mut batches, mut opening) = (Vec::new(), "");
    while !rest.is_empty() {
        let is_cut = |at: &usize| {
            [BETWEEN_ROWS, NEXT_NESTED_ROW].iter().any(|cut| rest.as_bytes()[*at..].starts_with(cut.as_bytes()))
        };
        let (batch, later) = rest.split_at((BATCH_BYTES..rest.len()).find(is_cut).unwrap_or(rest.len()));
        let (closing, reopening) =
            if later.starts_with(NEXT_NESTED_ROW) { ("]}}", r#"{"nested":{"rows":["#) } else { ("", "") };
        batches.push(format!("[{opening}{batch}{closing}]"));
        (rest, opening) = (later.trim_start_matches([',', '\n']), reopening);
    }
    batches
}

impl<'a> Writer<'a> {
    fn new(walk: &'a Walk<'a>) -> Self {
        let request = &walk.query.request;
        let mut nested_opening = Vec::new();
        if let Some(nested) = &request.nested {
            write_member(&mut nested_opening, ",\"nested\":{\"arrayPointer\":", &nested.array_pointer);
            if let Some(conditions) = &nested.r#where {
                write_member(&mut nested_opening, ",\"where\":", conditions);
            }
        }
        Self {
            walk,
            json: vec![b'['],
            limit: request.page_bytes.unwrap_or(DEFAULT_PAGE_BYTES) as usize,
            is_exact: walk.query.tool == FeedTool::Extrema || request.exact_numbers == Some(true),
            values: Vec::new(),
            nested_opening,
        }
    }

    /// Takes a row's values in hand.
    fn project(&mut self, row: Row<'a>, level: &'a Level) -> Result<(), Fault> {
        self.values.clear();
        for (name, path) in &level.columns {
            let value = match path.follow(row.item)? {
                Ok(value) => value,
                Err(_) if self.walk.skips_invalid() => continue,
                Err(dead_end) => return Err(dead_end.fault(" Set skip_invalid to true to leave out absent values.")),
            };
            if value.is_container() {
                let what = value.kind().name();
                return Err(NON_SCALAR_PROJECTION.fault(format!("{path} is {what}. Point at a scalar inside it.")));
            }
            if value.kind() == Type::Number && !self.is_exact && self.walk.query.tool == FeedTool::Projection {
                return Err(NUMERIC_PROJECTION_UNSUPPORTED
                    .fault(format!("{path} is a number. Set exact_numbers to true to get it as it is written.")));
            }
            if value.token().len() > MAX_SCALAR_BYTES && value.string().is_none_or(|text| text.len() > MAX_SCALAR_BYTES)
            {
                return Err(OUTPUT_TOO_LARGE.fault(format!("the value at {path} is over 64 KiB. Leave it out.")));
            }
            self.values.push((name, value));
        }
        Ok(())
    }

    /// Writes the row in hand, but for its closing brace.
    fn open_row(&mut self, row: Row<'a>, is_member: bool, separator: &str) {
        let json = &mut self.json;
        json.extend_from_slice(separator.as_bytes());
        write_member(json, "{\"sourceIndex\":", &row.index);
        if is_member {
            write_member(json, ",\"sourceKey\":", &String::from_utf8_lossy(&row.item.key()));
        }
        json.extend_from_slice(b",\"values\":{");
        let mut rounded = serde_json::Map::new();
        for (index, &(name, value)) in self.values.iter().enumerate() {
            write_all(json, &[if index == 0 { b"\"" } else { b",\"" }, name.as_bytes(), b"\":"]);
            let token = value.token();
            if value.kind() != Type::Number {
                write_scalar(json, value);
            } else if let Some(double) = (!self.is_exact).then(|| nearest_double(token)).flatten() {
                json.extend_from_slice(double.as_bytes());
                if double.as_bytes() != token {
                    rounded.insert(name.to_owned(), String::from_utf8_lossy(token).into());
                }
            } else {
                write_all(json, &[b"{\"jsonNumber\":\"", token, b"\"}"]);
            }
        }
        json.push(b'}');
        if !rounded.is_empty() {
            write_member(json, ",\"exactNumbers\":", &rounded);
        }
    }

    /// Projects a row's nested rows, and writes them if there is an `offset` to start at.
    /// Gives the position of the first that did not fit.
    fn nested(&mut self, parent: Row<'a>, offset: Option<u32>) -> Result<Option<u32>, Fault> {
        let Some(level) = &self.walk.query.nested else { return Ok(None) };
        let chosen = self.walk.choose_nested(parent.item, level).map_err(|fault| fault.at("nested"))?;
        let Some(chosen) = chosen else { return Ok(None) };
        if offset.is_some() {
            self.json.extend_from_slice(&self.nested_opening);
            write_member(&mut self.json, ",\"rowCount\":", &chosen.scanned);
            write_member(&mut self.json, ",\"matchCount\":", &chosen.eligible);
            if self.walk.skips_invalid() {
                write_member(&mut self.json, ",\"rowsSkipped\":", &chosen.skipped);
            }
            self.json.extend_from_slice(b",\"rows\":[");
        }
        let mut unwritten = None;
        for (position, &row) in (0..).zip(&chosen.rows) {
            self.project(row, level).map_err(|fault| fault.at(format_args!("nested: row {}", row.index)))?;
            let Some(offset) = offset.filter(|&offset| position >= offset && unwritten.is_none()) else { continue };
            let before = self.json.len();
            self.open_row(row, chosen.are_members, if position == offset { "" } else { "," });
            self.json.push(b'}');
            if position > offset && self.json.len() > self.limit {
                self.json.truncate(before);
                unwritten = Some(position);
            }
        }
        if offset.is_some() {
            self.json.extend_from_slice(b"]}");
        }
        Ok(unwritten)
    }
}

/// The double nearest to a number, as JSON; `None` if the number is beyond every double.
fn nearest_double(token: &[u8]) -> Option<String> {
    let double = str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|double| double.is_finite())?;
    // Adding zero drops the sign of a zero, which the host would refuse.
    Some((double + 0.0).to_string())
}

/// Escapes are respelled as JavaScript spells them, so that a receipt holds what the model reads.
fn write_scalar(json: &mut Vec<u8>, value: Item<'_>) {
    match value.string() {
        Some(std::borrow::Cow::Owned(content)) => write_member(json, "", &String::from_utf8_lossy(&content)),
        _ => json.extend_from_slice(value.token()),
    }
}

fn write_all(json: &mut Vec<u8>, pieces: &[&[u8]]) {
    pieces.iter().for_each(|piece| json.extend_from_slice(piece));
}

fn write_member(json: &mut Vec<u8>, opening: &str, value: &impl Serialize) {
    json.extend_from_slice(opening.as_bytes());
    serde_json::to_writer(json.by_ref(), value).expect("writing plain data to memory cannot fail");
}
