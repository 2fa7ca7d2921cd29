//! Searches transcripts with the shared ranker. Nothing is indexed, so nothing can be stale.

use std::collections::HashSet;
use std::ops::Range;

use rayon::prelude::*;

use super::Sessions;
use super::browse::{receipt, source_name, title_of};
use super::folder::Found;
use super::log::{Log, Message, MessageKind};
use super::transcript::{self, PAGE_BYTES, Slice};
use crate::text::{Chunking, Query, Ranker, Tally, rank_pooled};
use crate::wire::{apply, wire};
use crate::{Call, Result};

/// A transcript is ranked in runs of whole messages, of about this many bytes, so that it is never held whole.
const RUN_BYTES: usize = 1 << 20;
/// What a hit's labels take of a result, in bytes, besides its title.
const LABEL_BYTES: usize = 250;
/// The most unreadable logs that a result names.
const NAMED_PROBLEMS: usize = 3;

/// What to look for, and where.
#[apply(wire)]
pub struct SessionSearchRequest {
    /// Words, or a phrase in quotes.
    pub query: String,
    /// One session's id, or the start of it. Without it, all that the caller may read are searched, except its own.
    pub session_id: Option<String>,
    /// The most hits to give.
    pub limit: usize,
}

/// A passage of a transcript.
#[apply(wire)]
pub struct SessionHit {
    /// Always `session`.
    pub kind: String,
    /// What a citation calls the transcript: `session:<id>`.
    pub path: String,
    /// The session's id.
    pub session_id: String,
    /// The session's title.
    pub title: Option<String>,
    /// When the session was created, in epoch milliseconds.
    pub created_at: Option<i64>,
    /// Counted from 1.
    pub start_line: u32,
    /// Included.
    pub end_line: u32,
    /// Where the passage starts, in UTF-8 bytes of the transcript.
    pub offset: usize,
    /// An exact slice of the transcript.
    pub text: String,
    /// Higher is better.
    pub score: f32,
}

/// The best passages, best first.
#[apply(wire)]
pub struct SessionSearchResult {
    /// The passages.
    pub hits: Vec<SessionHit>,
    /// How many sessions were searched.
    pub searched: usize,
    /// Whether even the best hit has little of the query.
    pub weak: bool,
    /// Whether a quoted phrase is nowhere, so that its words were ranked instead.
    pub phrase_not_found: bool,
    /// What was left out, and why.
    pub warnings: Vec<String>,
}

/// A stretch of a transcript.
struct Run {
    bytes: Range<usize>,
    start_line: u32,
}

/// One session, with the query's terms counted.
struct Counted<'a> {
    found: &'a Found,
    title: Option<String>,
    sha256: String,
    runs: Vec<Run>,
}

impl Sessions {
    /// Finds the best passages in the sessions that the caller may read, and records their receipts.
    pub fn search(&self, request: &SessionSearchRequest, call: &Call) -> Result<SessionSearchResult> {
        let mut sessions = match &request.session_id {
            Some(id) => vec![self.visible_one(id, call)?],
            None => self.visible(call)?,
        };
        let ids: HashSet<_> = sessions.iter().map(|found| found.header.id.clone()).collect();
        if request.session_id.is_none() {
            // The caller's own session holds the question, which would be the best hit.
            sessions.retain(|found| Some(&found.header.id) != call.caller.session.as_ref());
        }
        let query = Query::new(&request.query);
        let has_parent = |found: &Found| found.header.parent_session.as_ref().is_some_and(|id| ids.contains(id));
        let results: Vec<_> = sessions.par_iter().map(|found| count(found, has_parent(found), &query, call)).collect();
        call.check()?;

        let (mut counted, mut tallies, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok((session, its_tallies)) => {
                    counted.push(session);
                    tallies.extend(its_tallies);
                }
                Err(error) if request.session_id.is_some() => return Err(error),
                Err(error) => warnings.push(format!("Not searched: {}", error.message)),
            }
        }
        warnings.truncate(NAMED_PROBLEMS);
        let runs: Vec<_> =
            counted.iter().flat_map(|session| session.runs.iter().map(move |run| (session, run))).collect();
        let ranking = rank_pooled(&query, &tallies, request.limit, |index| {
            let (session, run) = runs[index];
            Ok(transcript::slice(&mut Log::open(&session.found.file.path)?, &run.bytes, &call.cancel)?.into())
        })?;

        let (mut hits, mut shown, mut bytes) = (Vec::new(), Vec::new(), 0);
        for passage in ranking.passages {
            let (Counted { found: Found { header, .. }, title, sha256, .. }, run) = runs[passage.document];
            bytes += passage.text.len() + title.as_ref().map_or(0, String::len) + LABEL_BYTES;
            if bytes > PAGE_BYTES && !hits.is_empty() {
                warnings.push("Further hits were left out to fit. Narrow the query, or name a session.".into());
                break;
            }
            let start_line = run.start_line + passage.start_line - 1;
            shown.push(receipt(&header.id, title, sha256, Slice { start_line, text: passage.text.clone() }));
            hits.push(SessionHit {
                kind: "session".into(),
                path: source_name(&header.id),
                session_id: header.id.clone(),
                title: title.clone(),
                created_at: header.created_at,
                start_line,
                end_line: run.start_line + passage.end_line - 1,
                offset: run.bytes.start + passage.range.start,
                text: passage.text,
                score: passage.score,
            });
        }
        self.receipts.record(&call.caller, shown);
        let (weak, phrase_not_found) = (ranking.weak, ranking.phrase_not_found);
        Ok(SessionSearchResult { hits, searched: counted.len(), weak, phrase_not_found, warnings })
    }
}

/// Counts the query's terms in a session, except in what it copied from others that are searched too.
fn count<'a>(found: &'a Found, has_parent: bool, query: &Query, call: &Call) -> Result<(Counted<'a>, Vec<Tally>)> {
    let open = || Log::open(&found.file.path);
    let inherited = if has_parent { open()?.stream(&call.cancel, |_| Ok(()))?.inherited } else { 0 };
    let (mut runs, mut tallies, mut text) = (Vec::<Run>::new(), Vec::new(), String::new());
    let mut end_run = |text: &mut String| {
        if !text.is_empty() {
            tallies.push(Ranker::of_text(text, &[], Chunking::default()).tally(query, &[]));
            text.clear();
        }
    };
    let whole = transcript::walk(&mut open()?, &call.cancel, |section| {
        let copied = section.index < inherited || reads_past_sessions(section.message);
        if copied || text.len() >= RUN_BYTES {
            end_run(&mut text);
        }
        if !copied {
            let end = section.offset + section.text.len();
            match runs.last_mut().filter(|_| !text.is_empty()) {
                Some(run) => run.bytes.end = end,
                None => runs.push(Run { bytes: section.offset..end, start_line: section.line }),
            }
            text.push_str(section.text);
        }
    })?;
    end_run(&mut text);
    Ok((Counted { found, title: title_of(&whole.outline), sha256: whole.sha256, runs }, tallies))
}

fn reads_past_sessions(message: &Message) -> bool {
    matches!(&message.kind, MessageKind::Tool(call) if call.name == "kb_ingest_session")
}
