//! Experiences and clips as JSON Lines: the part of the knowledge base that no file on the disk can give again.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::dsh_knowledge;
use crate::attachments::ALREADY_EXISTS;
use crate::extract::{Document, PageAnchor, PageUnit, ReadHints, UNSUPPORTED_FORMAT};
use crate::knowledge::{Entry, Experience, ExperienceText, KbKind, KbStatus};
use crate::store::now_ms;
use crate::text::count_breaks;
use crate::web::Link;
use crate::wire::{apply, wire};
use crate::{Call, Code, Engine, Error, Result};

/// The largest file of JSON Lines that is imported, in bytes.
const MAX_IMPORT_BYTES: u64 = 256 << 20;
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// How every export starts.
const EXPORT_START: &[u8] = br#"{"kind":"#;
/// Items stored in one transaction, between which searches and other writers get their turn.
const BATCH: usize = 200;

/// One line.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Item {
    Experience(Lesson),
    Web(Clip),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Lesson {
    pub title: String,
    #[serde(flatten)]
    pub current: Version,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Version>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Version {
    pub problem: String,
    pub solution: String,
    #[serde(default)]
    pub tags: Vec<String>,
    pub source: Option<String>,
    /// Epoch milliseconds.
    pub saved_at: Option<i64>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Clip {
    url: String,
    title: Option<String>,
    saved_at: Option<i64>,
    date: Option<String>,
    format: Option<String>,
    page_unit: Option<PageUnit>,
    pages: Option<Vec<PageAnchor>>,
    text: String,
}

/// What was exported.
#[apply(wire)]
#[derive(Default)]
pub struct ExportReport {
    /// How many experiences.
    pub experiences: usize,
    /// How many clips.
    pub clips: usize,
    /// The lines themselves, when no file was named.
    pub text: Option<String>,
}

/// What an import did.
#[apply(wire)]
#[derive(Default)]
pub struct ImportReport {
    /// The file that was read.
    pub path: PathBuf,
    /// Items that were new.
    pub added: usize,
    /// Items that brought a text which was not stored yet.
    pub updated: usize,
    /// Items that were stored already, or of which a later copy was.
    pub unchanged: usize,
    /// Each line or row that was not imported, with the reason.
    pub failed: Vec<String>,
}

/// Writes every experience and clip to `file`, which appears whole, or else into the report.
pub fn export(engine: &Engine, file: Option<&Path>, call: &Call) -> Result<ExportReport> {
    let Some(path) = file else {
        let mut bytes = Vec::new();
        let report = write_items(engine, &mut bytes, Path::new("the output"), call)?;
        return Ok(ExportReport { text: String::from_utf8(bytes).ok(), ..report });
    };
    let writing = Error::writing(path);
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|old| old.take(EXPORT_START.len() as u64).read_to_end(&mut start));
    if path.exists() && !(path.is_file() && EXPORT_START.starts_with(&start)) {
        return Err(ALREADY_EXISTS.error(format!("{} exists and is no export. Name another file.", path.display())));
    }
    let output = NamedTempFile::new_in(path.parent().unwrap_or(path)).map_err(&writing)?;
    let report = write_items(engine, BufWriter::new(output.as_file()), path, call)?;
    output.as_file().sync_all().map_err(&writing)?;
    output.persist(path).map_err(|failure| writing(failure.error))?;
    Ok(report)
}

fn write_items(engine: &Engine, mut output: impl Write, path: &Path, call: &Call) -> Result<ExportReport> {
    let mut report = ExportReport::default();
    if !engine.knowledge.database().path().exists() {
        return Ok(report);
    }
    let mut write = |item: Item| {
        call.check()?;
        let written = serde_json::to_writer(&mut output, &item).map_err(io::Error::from);
        written.and_then(|()| output.write_all(b"\n")).map_err(Error::writing(path))
    };
    for Experience { title, texts } in engine.knowledge.all_experiences()? {
        let mut earlier: Vec<_> = texts.into_iter().map(Version::from).collect();
        if let Some(current) = earlier.pop() {
            write(Item::Experience(Lesson { title, current, earlier }))?;
            report.experiences += 1;
        }
    }
    for item in engine.knowledge.items(call)?.into_iter().rev() {
        if let Some(url) = item.path.strip_prefix("url:")
            && let Some(Entry { name, document, saved_at, .. }) = engine.knowledge.entry(&item.path)?
        {
            let Document { text, date, format, pages, page_unit, .. } = document;
            let (url, title, format) = (url.into(), Some(name), Some(format));
            write(Item::Web(Clip { url, title, saved_at, date, format, page_unit, pages, text }))?;
            report.clips += 1;
        }
    }
    output.flush().map_err(Error::writing(path))?;
    Ok(report)
}

impl From<ExperienceText> for Version {
    fn from(ExperienceText { problem, solution, tags, source, saved_at }: ExperienceText) -> Self {
        Self { problem, solution, tags, source, saved_at: Some(saved_at) }
    }
}

/// An item and where it stands in its file, or what is wrong with it.
pub(super) type Placed = (String, Result<Item, String>);

/// Adds the items of an export, or the experiences of dsh-knowledge's database. Nothing stored is lost to it.
pub fn import(engine: &Engine, path: &Path, call: &Call) -> Result<ImportReport> {
    let reading = Error::reading(path);
    let mut file = File::open(path).map_err(&reading)?;
    let facts = file.metadata().map_err(&reading)?;
    let mut bytes = Vec::new();
    (&mut file).take(SQLITE_MAGIC.len() as u64).read_to_end(&mut bytes).map_err(&reading)?;
    let items = if bytes == SQLITE_MAGIC {
        dsh_knowledge::experiences(path, &engine.home)?
    } else {
        if facts.len() <= MAX_IMPORT_BYTES {
            file.take(MAX_IMPORT_BYTES).read_to_end(&mut bytes).map_err(&reading)?;
        }
        if facts.len().max(bytes.len() as u64) > MAX_IMPORT_BYTES {
            let (path, limit) = (path.display(), MAX_IMPORT_BYTES >> 20);
            return Err(Code::TOO_LARGE.error(format!("{path} is over {limit} MB. Split it between lines.")));
        }
        parse_lines(engine, &bytes, path, call)?
    };

    // What has no date is at least as old as its file, so it does not displace what was saved here since.
    let modified = facts.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let undated = modified.map_or(i64::MAX, |since| since.as_millis() as i64).min(now_ms());
    let mut report = ImportReport { path: path.into(), ..ImportReport::default() };
    let (mut experiences, mut clips) = (Vec::new(), Vec::new());
    for (place, item) in items {
        let checked = item.and_then(|item| match item {
            Item::Experience(lesson) => lesson.check(undated).map(|experience| experiences.push(experience)),
            Item::Web(clip) => clip.check(undated).map(|entry| clips.push(entry)),
        });
        report.failed.extend(checked.err().map(|reason| format!("{place}: {reason}")));
    }

    let mut statuses = Vec::new();
    for batch in experiences.chunks(BATCH) {
        statuses.extend(engine.knowledge.merge_experiences(batch.to_vec(), call)?.into_iter().map(|one| one.status));
    }
    // Of two copies of one page, the later wins.
    clips.sort_by(|a, b| (&a.source, b.saved_at).cmp(&(&b.source, a.saved_at)));
    let mut newer: Vec<Entry> = Vec::new();
    for clip in clips {
        let is_outdated = newer.last().is_some_and(|last| last.source == clip.source)
            || engine.knowledge.entry(&clip.source)?.is_some_and(|stored| stored.saved_at >= clip.saved_at);
        if is_outdated { statuses.push(KbStatus::Unchanged) } else { newer.push(clip) }
    }
    for batch in newer.chunks(BATCH) {
        statuses.extend(engine.knowledge.put_all(batch.to_vec(), call)?.into_iter().map(|one| one.status));
    }
    let count = |wanted| statuses.iter().filter(|status| **status == wanted).count();
    (report.added, report.updated) = (count(KbStatus::Added), count(KbStatus::Updated));
    Ok(ImportReport { unchanged: statuses.len() - report.added - report.updated, ..report })
}

fn parse_lines(engine: &Engine, bytes: &[u8], path: &Path, call: &Call) -> Result<Vec<Placed>> {
    let refuse = |why: &str| {
        let path = path.display();
        UNSUPPORTED_FORMAT.error(format!("{path} is neither an export nor dsh-knowledge's database: {why}"))
    };
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    let document =
        engine.reader.read(bytes, &ReadHints::default(), &call.cancel).map_err(|error| match error.code {
            code if code == UNSUPPORTED_FORMAT => refuse("it is not text."),
            _ => error,
        })?;
    if let Some(warning) = document.warnings.first() {
        return Err(refuse(warning));
    }
    let lines = (1..).zip(document.text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let parse = |line| serde_json::from_str(line).map_err(|error| error.to_string().replace("line 1 column", "column"));
    let items: Vec<Placed> = lines.map(|(number, line)| (format!("line {number}"), parse(line))).collect();
    match items.first() {
        Some((place, Err(why))) if items.iter().all(|(_, item)| item.is_err()) => {
            Err(refuse(&format!("{place}: {why}.")))
        }
        _ => Ok(items),
    }
}

fn checked_time(time: Option<i64>, undated: i64) -> Result<i64, String> {
    let time = time.unwrap_or(undated);
    Timestamp::from_millisecond(time).map(|_| time).map_err(|_| "savedAt is no time in epoch milliseconds".into())
}

impl Lesson {
    fn check(self, undated: i64) -> Result<Experience, String> {
        if self.title.trim().is_empty() {
            return Err("it has no title".into());
        }
        let text = |Version { problem, solution, tags, source, saved_at }| {
            Ok(ExperienceText { problem, solution, tags, source, saved_at: checked_time(saved_at, undated)? })
        };
        let texts = self.earlier.into_iter().chain([self.current]).map(text).collect::<Result<_, String>>()?;
        Ok(Experience { title: self.title, texts })
    }
}

impl Clip {
    fn check(self, undated: i64) -> Result<Entry, String> {
        let Self { url, title, saved_at, date, format, page_unit, pages, text } = self;
        let url = Link::parse(&url).map_err(|error| error.message)?.to_string();
        let text = text.replace("\r\n", "\n");
        if text.trim().is_empty() {
            return Err("it has no text".into());
        }
        let lines = 1..=count_breaks(&text) + 1;
        let starts = || pages.iter().flatten().map(|anchor| anchor.start_line);
        if !starts().is_sorted() || !starts().all(|line| lines.contains(&line)) {
            return Err("its pages do not start on its lines, in order".into());
        }
        let format = format.unwrap_or_else(|| "html".into());
        Ok(Entry {
            source: format!("url:{url}"),
            kind: KbKind::Web,
            name: url,
            document: Document { title, date, text, pages, page_unit, format, ..Document::default() },
            saved_at: Some(checked_time(saved_at, undated)?),
        })
    }
}
