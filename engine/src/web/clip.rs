//! `kb_add_url`: a page or a document from the web, kept in the knowledge base.

use super::{FetchRoute, Link, Purpose, off_thread};
use crate::extract::HtmlRendering;
use crate::knowledge::{Entry, KbFileReport, KbKind};
use crate::wire::{apply, wire};
use crate::{Call, Engine, Result};

/// The value of `kb_add_url`.
#[apply(wire)]
pub struct ClipResult {
    /// What became of it in the knowledge base.
    #[serde(flatten)]
    pub report: KbFileReport,
    /// Where the redirects ended, redacted.
    pub final_url: String,
    /// When it arrived.
    pub retrieved_at: String,
    /// How it was reached.
    pub route: FetchRoute,
}

/// Stores a URL's main content under `url:` and the URL as it was asked for, since a redirect's target may
/// differ each time. A failure leaves an earlier clip as it was.
pub async fn clip(engine: &Engine, url: &str, call: &Call) -> Result<ClipResult> {
    let link = Link::parse(url)?;
    let download = engine.web.download(&link, None, Purpose::Clip, call).await?;
    let (reader, knowledge, call) = (engine.reader.clone(), engine.knowledge.clone(), call.clone());
    off_thread(move || {
        let hints = download.hints(HtmlRendering::Main);
        let entry = Entry {
            source: format!("url:{}", link.identity()),
            kind: KbKind::Web,
            document: reader.read(&download.body, &hints, &call.cancel)?,
            name: hints.name.unwrap_or_else(|| link.to_string()),
            saved_at: None,
        };
        Ok(ClipResult {
            report: knowledge.put(entry, &call)?,
            final_url: download.link.to_string(),
            retrieved_at: download.retrieved_at,
            route: download.route,
        })
    })
    .await
}
