//! Finds the rows that dsh-file-fix spoiled, and what each becomes.
//!
//! No row is added or removed, so every sequence number keeps its meaning: in the log, in its
//! forks, and in the host's caches.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::Cancel;
use crate::sessions::lines::Lines;
use crate::sessions::rows::{Body, Row, row_type};

/// From this format on, hosts keep another plugin's rows if those are marked as ignorable.
const TOLERANT_FORMAT: u32 = 3;

/// The changes that one log needs.
#[derive(Debug, Default)]
pub struct Plan {
    /// New rows, each with its line feed, by the number of the line they replace. The header is line 0.
    pub rows: BTreeMap<usize, Vec<u8>>,
    /// Notices with the system role, which stop every host from loading the log.
    pub system_notices: u32,
    /// `filefix/files` rows, which stop later hosts from upgrading it.
    pub plugin_rows: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event<'a, Data> {
    seq: Option<u64>,
    time: Option<u64>,
    #[serde(default)]
    ignorable: bool,
    data: Data,
    #[serde(borrow)]
    source_event_seqs: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Notice<'a> {
    #[serde(borrow)]
    role: &'a RawValue,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Spliced<'a> {
    #[serde(borrow)]
    inserted: Vec<Notice<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    turn: u64,
    step: u64,
    call_id: String,
}

/// Where a row is.
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    seq: Option<u64>,
    time: Option<u64>,
}

/// The plugin took the number of the host's next event, which was then never stored. As a rule that
/// was a piece of a streamed answer, and at worst a tool's result.
#[derive(Default)]
struct Planner {
    plan: Plan,
    version: u32,
    taken: BTreeSet<u64>,
    /// This step's calls that have no result yet, and its plugin rows.
    open_calls: Vec<(Place, Call)>,
    step_rows: Vec<Place>,
}

/// Reads a log of format `version` from its first line.
pub fn plan(lines: &mut Lines<impl Read>, version: u32, cancel: &Cancel) -> io::Result<Plan> {
    let mut planner = Planner { version, ..Planner::default() };
    let mut number = 0;
    while let Some(line) = lines.next_line()?.filter(|line| line.ends_with(b"\n") && !cancel.is_cancelled()) {
        // A row that does not parse is none of the plugin's doing, and stays as it is.
        let _ = planner.row(number, line);
        number += 1;
    }
    Ok(planner.plan)
}

impl Planner {
    fn row(&mut self, number: usize, line: &[u8]) -> serde_json::Result<()> {
        let place = |seq, time| Place { line: number, seq, time };
        match row_type(line).as_deref().unwrap_or_default() {
            b"filefix/files" | b"uploadux/files" => {
                let event: Event<&RawValue> = serde_json::from_slice(line)?;
                if self.version < TOLERANT_FORMAT || !event.ignorable {
                    self.plugin_row(place(event.seq, event.time));
                }
            }
            b"user/message" => {
                let event: Event<Notice> = serde_json::from_slice(line)?;
                self.plan.system_notices += u32::from(self.relabel(number, line, &[event.data]));
            }
            b"agent/inbox/spliced" => {
                self.relabel(number, line, &serde_json::from_slice::<Event<Spliced>>(line)?.data.inserted);
            }
            b"assistant/message" if !self.taken.is_empty() => {
                if let Some(sources) = serde_json::from_slice::<Event<&RawValue>>(line)?.source_event_seqs {
                    self.forget_lost_chunks(number, line, sources)?;
                }
            }
            b"tool/call" => {
                let event: Event<Call> = serde_json::from_slice(line)?;
                self.open_calls.push((place(event.seq, event.time), event.data));
            }
            b"tool/result" => {
                let event: Row<Body> = serde_json::from_slice(line)?;
                let body = event.data.unwrapped();
                self.open_calls.retain(|(_, call)| Some(&call.call_id) != body.call_id());
            }
            b"step/end" => self.end_step(),
            _ => {}
        }
        Ok(())
    }

    /// An empty change to the inbox is the one event that every host accepts anywhere and ignores.
    fn plugin_row(&mut self, place: Place) {
        let data = json!({ "target": "next-turn", "start": 0, "inserted": [] });
        self.replace(place, "agent/inbox/spliced", json!({ "data": data }));
        self.plan.plugin_rows += 1;
        self.taken.extend(place.seq);
        self.step_rows.push(place);
    }

    /// A call whose result was lost gets one, since neither the model's API nor an upgrade accepts it without.
    fn end_step(&mut self) {
        let mut rows = std::mem::take(&mut self.step_rows).into_iter();
        for (called, Call { turn, step, call_id }) in std::mem::take(&mut self.open_calls) {
            let Some(place) = rows.find(|row| row.line > called.line) else { break };
            let text = "The result of this call was lost from the session log.";
            let content = json!([{ "type": "text", "text": text }]);
            let message = json!({
                "id": format!("lost-result-{call_id}-{}", place.line),
                "role": "user",
                "source": { "kind": "tool", "callId": call_id },
                "content": [{ "type": "tool-result", "toolCallId": call_id, "content": content, "isError": true }],
            });
            let data = json!({ "turn": turn, "step": step, "message": message });
            self.replace(
                place,
                "tool/result",
                json!({ "data": data, "sourceEventSeqs": [called.seq], "surfaceOp": "append" }),
            );
        }
    }

    fn replace(&mut self, place: Place, kind: &str, rest: Value) {
        let mut row = json!({ "type": kind, "seq": place.seq, "time": place.time });
        if let (Some(row), Value::Object(rest)) = (row.as_object_mut(), rest) {
            row.extend(rest);
        }
        self.plan.rows.insert(place.line, format!("{row}\n").into_bytes());
    }

    /// Gives system notices the user role, and a source that still marks them as injected.
    fn relabel(&mut self, number: usize, line: &[u8], notices: &[Notice]) -> bool {
        let mut edits = Vec::new();
        for notice in notices.iter().filter(|notice| notice.role.get() == r#""system""#) {
            let source = plugin_source(notice.source);
            match notice.source {
                Some(old) => edits.extend([(notice.role, r#""user""#.to_owned()), (old, source.to_string())]),
                None => edits.push((notice.role, format!(r#""user","source":{source}"#))),
            }
        }
        let changed = !edits.is_empty();
        if changed {
            self.plan.rows.insert(number, spliced(line, edits));
        }
        changed
    }

    /// An answer may cite only the pieces that it streamed as, and a plugin row is not one.
    fn forget_lost_chunks(&mut self, number: usize, line: &[u8], sources: &RawValue) -> serde_json::Result<()> {
        #[derive(Deserialize, serde::Serialize, PartialEq, Clone, Copy)]
        #[serde(untagged)]
        enum Cited {
            One(u64),
            Run(u64, u64),
        }
        let cited: Vec<Cited> = serde_json::from_str(sources.get())?;
        let mut kept = Vec::new();
        for &item in &cited {
            let (Cited::One(mut first @ last) | Cited::Run(mut first, last)) = item;
            if first > last || self.taken.range(first..=last).next().is_none() {
                kept.push(item);
                continue;
            }
            for gap in self.taken.range(first..=last).copied().chain([last.saturating_add(1)]) {
                match gap.saturating_sub(first) {
                    0 => {}
                    1 => kept.push(Cited::One(first)),
                    _ => kept.push(Cited::Run(first, gap - 1)),
                }
                first = gap.saturating_add(1);
            }
        }
        if kept != cited {
            self.plan.rows.insert(number, spliced(line, vec![(sources, serde_json::to_string(&kept)?)]));
        }
        Ok(())
    }
}

/// The old source if it is a plugin's, less the keys that an upgrade refuses.
fn plugin_source(old: Option<&RawValue>) -> Value {
    let old = old.and_then(|source| serde_json::from_str::<Map<String, Value>>(source.get()).ok());
    match old.filter(|source| source.get("kind") == Some(&json!("plugin")) && source.contains_key("plugin")) {
        Some(mut source) => {
            source.retain(|key, _| matches!(key.as_str(), "kind" | "plugin" | "form" | "summary" | "sections"));
            source.into()
        }
        None => json!({ "kind": "plugin", "plugin": "dsh-file-fix" }),
    }
}

/// `line` with some of its values, which borrow from it, replaced. Every other byte is kept.
fn spliced(line: &[u8], mut edits: Vec<(&RawValue, String)>) -> Vec<u8> {
    let start = |value: &RawValue| value.get().as_ptr().addr() - line.as_ptr().addr();
    edits.sort_by_key(|(old, _)| start(old));
    let (mut row, mut copied) = (Vec::with_capacity(line.len()), 0);
    for (old, new) in edits {
        row.extend_from_slice(&line[copied..start(old)]);
        row.extend_from_slice(new.as_bytes());
        copied = start(old) + old.get().len();
    }
    row.extend_from_slice(&line[copied..]);
    row
}
