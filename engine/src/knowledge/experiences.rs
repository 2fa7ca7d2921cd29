//! Problems and how they were solved. They cannot be rebuilt from anything, so no text of one is ever overwritten.

use std::fmt::Write;

use rusqlite::Connection;

use super::draft::{Draft, line_count};
use super::edit::Edit;
use super::paths::Viewpoint;
use super::record::{Record, from_json};
use super::{KbFileReport, KbKind, KbStatus, Knowledge, SHOWN_BYTES};
use crate::citations::Shown;
use crate::extract::Document;
use crate::store::now_ms;
use crate::text::{Chunking, Outline, fold, sha256_hex};
use crate::wire::{apply, wire};
use crate::{Call, Code, Result};

/// Heads the part of an experience's document that is there to be read, and is not searched.
const EARLIER: &str = "\n## Earlier versions\n";

/// What an experience said at one time.
#[apply(wire)]
#[derive(PartialEq, Eq)]
pub struct ExperienceText {
    /// What went wrong.
    pub problem: String,
    /// What put it right.
    pub solution: String,
    /// Labels to filter by.
    pub tags: Vec<String>,
    /// Where it was learned.
    pub source: Option<String>,
    /// In milliseconds since the Unix epoch.
    pub saved_at: i64,
}

impl ExperienceText {
    fn says_the_same(&self, other: &Self) -> bool {
        *self == Self { saved_at: self.saved_at, ..other.clone() }
    }
}

/// An experience with its whole history.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Experience {
    /// What identifies it, whatever the case and spacing.
    pub title: String,
    /// Oldest first; the last is the current one.
    pub texts: Vec<ExperienceText>,
}

/// An experience to record.
#[apply(wire)]
#[derive(Default)]
pub struct KbRememberRequest {
    /// An existing title updates that experience.
    pub title: String,
    /// What went wrong.
    pub problem: String,
    /// What put it right.
    pub solution: String,
    /// An update that has none keeps the earlier ones.
    pub tags: Option<Vec<String>>,
    /// An update that has none keeps the earlier one.
    pub source: Option<String>,
}

/// Which experiences to list.
#[apply(wire)]
#[derive(Default)]
pub struct KbExperiencesRequest {
    /// Only those with this tag, whatever its case.
    pub tag: Option<String>,
    /// How many to pass over.
    pub offset: u32,
    /// The most to give.
    pub limit: u32,
}

/// An experience as it is listed.
#[apply(wire)]
pub struct KbExperience {
    /// `experience:…`
    pub path: String,
    /// Its title.
    pub title: String,
    /// What it says now.
    #[serde(flatten)]
    pub current: ExperienceText,
    /// What it said before, oldest first.
    pub earlier: Vec<ExperienceText>,
    /// What it says now, as the first lines of its document. Left out if that is too long to show.
    pub text: Option<String>,
}

/// One page of experiences, newest first.
#[apply(wire)]
pub struct KbExperiencesResult {
    /// The page.
    pub experiences: Vec<KbExperience>,
    /// How many there are on all pages.
    pub total: u32,
    /// The `offset` of the next page, if there is one.
    pub next_offset: Option<u32>,
}

impl Knowledge {
    /// Records an experience, or a new text of the one with that title.
    pub fn remember(&self, request: KbRememberRequest, call: &Call) -> Result<KbFileReport> {
        let KbRememberRequest { title, problem, solution, tags, source } = request;
        self.edit(&call.cancel, |edit| {
            revise(edit, &title, self.chunking(), |texts| {
                let latest = texts.last();
                let text = ExperienceText {
                    problem,
                    solution,
                    tags: tags.map(tidy_tags).or_else(|| Some(latest?.tags.clone())).unwrap_or_default(),
                    source: source.or_else(|| latest?.source.clone()),
                    saved_at: now_ms().max(latest.map_or(0, |latest| latest.saved_at + 1)),
                };
                if !latest.is_some_and(|latest| latest.says_the_same(&text)) {
                    texts.push(text);
                }
            })
        })
    }

    /// Merges histories into those that are stored, by date. Doing it again changes nothing.
    pub fn merge_experiences(&self, experiences: Vec<Experience>, call: &Call) -> Result<Vec<KbFileReport>> {
        self.edit(&call.cancel, |edit| {
            let merge = |Experience { title, texts: incoming }| {
                call.check()?;
                revise(edit, &title, self.chunking(), |texts| {
                    let stored = texts.len();
                    for text in incoming {
                        let text = ExperienceText { tags: tidy_tags(text.tags.clone()), ..text };
                        if !texts[..stored].iter().any(|known| known.says_the_same(&text)) {
                            texts.push(text);
                        }
                    }
                    texts.sort_by_key(|text| text.saved_at);
                })
            };
            experiences.into_iter().map(merge).collect()
        })
    }

    /// Every experience that was not removed, oldest first.
    pub fn all_experiences(&self) -> Result<Vec<Experience>> {
        self.database.read(|connection| {
            let history = |record: Record| Ok(Experience { texts: texts(connection, record.id)?, title: record.title });
            newest_first(connection)?.into_iter().rev().map(history).collect()
        })
    }

    /// One page of experiences.
    pub fn experiences(&self, request: &KbExperiencesRequest, call: &Call) -> Result<KbExperiencesResult> {
        let tag = request.tag.as_deref().map(|tag| fold(tag.trim())).filter(|tag| !tag.is_empty());
        let mut found = Vec::new();
        self.database.read(|connection| {
            for record in newest_first(connection)? {
                let mut earlier = texts(connection, record.id)?;
                let is_tagged = |text: &ExperienceText| {
                    tag.as_ref().is_none_or(|tag| text.tags.iter().any(|own| fold(own) == *tag))
                };
                found.extend(earlier.pop().filter(is_tagged).map(|current| (record, current, earlier)));
            }
            Ok(())
        })?;
        let total = found.len() as u32;
        let (mut experiences, mut receipts, mut bytes) = (Vec::new(), Vec::<Shown>::new(), 0);
        for (record, current, earlier) in found.into_iter().skip(request.offset as usize).take(request.limit as usize) {
            let text = current_markdown(&record.title, &current).trim_end().to_owned();
            bytes += text.len() + 160;
            if bytes > SHOWN_BYTES && !experiences.is_empty() {
                break;
            }
            let text = (bytes <= SHOWN_BYTES).then_some(text);
            let receipt =
                |text: &String| record.receipt(&Viewpoint::default(), &Document::default(), 1..=line_count(text), text);
            receipts.extend(text.as_ref().map(receipt));
            experiences.push(KbExperience { path: record.source, title: record.title, current, earlier, text });
        }
        self.receipts.record(&call.caller, receipts);
        let end = request.offset.saturating_add(experiences.len() as u32);
        Ok(KbExperiencesResult { experiences, total, next_offset: (end < total).then_some(end) })
    }
}

fn newest_first(connection: &Connection) -> Result<Vec<Record>> {
    let condition = "source >= 'experience:' AND source < 'experience;' AND removed_at IS NULL";
    Record::select(connection, &format!("{condition} ORDER BY updated_at DESC, id DESC"), [])
}

/// An experience's texts, oldest first.
pub(super) fn texts(connection: &Connection, document: i64) -> Result<Vec<ExperienceText>> {
    let mut select = connection.prepare_cached(
        "SELECT problem, solution, tags, source, saved_at FROM experience_texts WHERE document = ?1 ORDER BY version",
    )?;
    let texts = select.query_and_then([document], |row| {
        let tags = from_json(&row.get::<_, String>(2)?)?;
        Ok(ExperienceText {
            problem: row.get(0)?,
            solution: row.get(1)?,
            tags,
            source: row.get(3)?,
            saved_at: row.get(4)?,
        })
    })?;
    texts.collect()
}

/// Lets `change` add to the history of the experience with this title, and stores the outcome.
pub(super) fn revise(
    edit: &mut Edit,
    title: &str,
    chunking: Chunking,
    change: impl FnOnce(&mut Vec<ExperienceText>),
) -> Result<KbFileReport> {
    let title = super::draft::one_line(title);
    // The path comes from the title, so that it is the same on every machine that an export reaches.
    let source = format!("experience:{}", &sha256_hex(title.to_lowercase())[..12]);
    let old = Record::with_source(edit.connection, &source)?;
    let mut history = old.map(|old| texts(edit.connection, old.id)).transpose()?.unwrap_or_default();
    change(&mut history);
    let Some((current, earlier)) = history.split_last().filter(|_| !title.is_empty()) else {
        return Err(Code::INVALID_ARGS.error("an experience needs a title, a problem and a solution."));
    };

    let mut text = current_markdown(&title, current);
    let chunks = chunking.cut(&text, &Outline::new(&text), &[]);
    text.push_str(if earlier.is_empty() { "" } else { EARLIER });
    for old in earlier.iter().rev() {
        let day = jiff::Timestamp::from_millisecond(old.saved_at).unwrap_or_default().strftime("%F");
        let _ = write!(text, "\n### As of {day}\n\n{}", sections(old));
    }
    let document = Document { title: Some(title.clone()), text, format: "markdown".into(), ..Document::default() };
    let draft = Draft::new(source, KbKind::Experience, &title, document, chunking)?;
    let draft = Draft { chunks, updated_at: current.saved_at, ..draft };
    let report = draft.report(KbStatus::Added);
    let (id, status) = edit.save(draft)?;

    let mut save =
        edit.connection.prepare_cached("REPLACE INTO experience_texts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)")?;
    for (version, text) in (1..).zip(&history) {
        let tags = serde_json::Value::from(text.tags.clone()).to_string();
        save.execute((id, version, &text.problem, &text.solution, tags, &text.source, text.saved_at))?;
    }
    Ok(KbFileReport { status, ..report })
}

fn current_markdown(title: &str, text: &ExperienceText) -> String {
    format!("# {title}\n\n{}", sections(text))
}

fn sections(ExperienceText { problem, solution, tags, source, .. }: &ExperienceText) -> String {
    let mut text = format!("**Problem**\n{}\n\n**Solution**\n{}\n", problem.trim_end(), solution.trim_end());
    if !tags.is_empty() {
        let _ = write!(text, "\nTags: {}\n", tags.join(", "));
    }
    if let Some(source) = source.as_deref().filter(|source| !source.is_empty()) {
        let _ = write!(text, "\nSource: {source}\n");
    }
    text.replace("\r\n", "\n")
}

fn tidy_tags(tags: Vec<String>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    let tags = tags.iter().map(|tag| super::draft::one_line(tag));
    tags.filter(|tag| !tag.is_empty() && seen.insert(fold(tag))).collect()
}
