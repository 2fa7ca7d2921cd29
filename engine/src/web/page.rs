//! A fetched page as text, and the evidence that is cut from it.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::{
    Allowlist, Download, FETCH_ABORTED, FETCH_CONTENT_ERROR, FetchRoute, Lead, Link, Purpose, Web, off_thread,
};
use crate::citations::{Origin, Shown};
use crate::extract::{Document, HtmlRendering, NO_TEXT_LAYER, ReadHints};
use crate::text::{count_breaks, sha256_hex, utf16_ranges};
use crate::wire::{apply, wire};
use crate::{Call, Caller, Code, Result};

/// A page that we fetched ourselves.
#[derive(Debug, Clone)]
pub struct Page {
    /// Where the redirects ended.
    pub link: Link,
    /// RFC 3339, in UTC, to the millisecond.
    pub retrieved_at: String,
    /// SHA-256 of `document.text`.
    pub sha256: String,
    /// How it was reached.
    pub route: FetchRoute,
    /// All visible text, with white space collapsed and no empty lines.
    pub document: Document,
}

/// One unbroken slice of a fetched page's text.
#[apply(wire)]
#[derive(PartialEq)]
pub struct PageEvidence {
    /// Where the redirects ended, redacted.
    pub final_url: String,
    /// The slice.
    pub excerpt: String,
    /// Where it starts in the page's text, in UTF-16 code units.
    pub excerpt_start: u32,
    /// Where it ends, in UTF-16 code units.
    pub excerpt_end: u32,
    /// When the page arrived.
    pub retrieved_at: String,
    /// SHA-256 of the page's whole text.
    pub content_sha256: String,
    /// How the page was reached.
    pub route: FetchRoute,
    /// The page of a PDF, or the slide or sheet, on which the slice starts.
    pub page: Option<u32>,
}

impl Page {
    /// The evidence for a byte range of the text.
    pub fn evidence(&self, range: Range<usize>) -> PageEvidence {
        let text = &self.document.text;
        let [excerpt_start, excerpt_end] = utf16_ranges(text, std::slice::from_ref(&range))[0];
        PageEvidence {
            final_url: self.link.to_string(),
            excerpt: text[range.clone()].to_owned(),
            excerpt_start,
            excerpt_end,
            retrieved_at: self.retrieved_at.clone(),
            content_sha256: self.sha256.clone(),
            route: self.route,
            page: self.document.page_at(self.line_at(range.start)).map(|anchor| anchor.page),
        }
    }

    fn line_at(&self, offset: usize) -> u32 {
        count_breaks(&self.document.text[..offset]) + 1
    }
}

impl Web {
    /// Fetches a link over HTTPS and reads all its visible text. Dropping the future stops the work.
    pub async fn fetch_page(&self, link: &Link, allowlist: Option<&Allowlist>, call: &Call) -> Result<Page> {
        let download = self.download(link, allowlist, Purpose::Evidence, call).await?;
        let (link, media_type) = (download.link.clone(), download.media_type());
        let (reader, cancel) = (self.reader.clone(), call.cancel.child_token());
        let _stop_when_dropped = cancel.clone().drop_guard();
        let reading = off_thread(move || {
            let mut document = reader.read(&download.body, &download.hints(HtmlRendering::Visible), &cancel)?;
            // The reader has done this for the usual formats.
            if !matches!(document.format.as_str(), "html" | "text") {
                compact(&mut document);
            }
            if document.text.is_empty() {
                return Err(NO_TEXT_LAYER.error("it is empty."));
            }
            let Download { link, retrieved_at, route, .. } = download;
            Ok(Page { link, retrieved_at, route, sha256: sha256_hex(&document.text), document })
        });
        reading.await.map_err(|error| match error.code == Code::ABORTED {
            true => FETCH_ABORTED.error(error.message),
            false => FETCH_CONTENT_ERROR.error(format!("{link} ({media_type}) cannot be read: {error}")),
        })
    }

    /// Starts a parser process in the background, so that it is ready when a page arrives.
    pub(super) fn warm_reader(&self) {
        let reader = self.reader.clone();
        tokio::task::spawn_blocking(move || reader.warm());
    }

    /// Records that byte ranges of a page, which was asked for as `requested`, were shown; and keeps its text.
    pub fn record_excerpts(&self, caller: &Caller, requested: &Link, page: &Page, ranges: &[Range<usize>]) {
        let receipt = |range: &Range<usize>| {
            let (first, last) = (page.line_at(range.start), page.line_at(range.end));
            let opening = page.document.page_at(first).map_or(first, |anchor| anchor.start_line);
            let anchors = page.document.pages.iter().flatten();
            Shown {
                source: page.link.to_string(),
                aliases: (requested.shown() != page.link.shown()).then(|| requested.to_string()).into_iter().collect(),
                title: page.document.title.clone(),
                origin: Origin::Fetched,
                document_sha256: Some(page.sha256.clone()),
                start_line: first,
                pages: anchors.filter(|anchor| (opening..=last).contains(&anchor.start_line)).cloned().collect(),
                text: page.document.text[range.clone()].to_owned(),
            }
        };
        if !self.receipts.records_for(caller) {
            return;
        }
        self.receipts.keep_text(caller, &page.sha256, page.document.text.as_str().into());
        self.receipts.record(caller, ranges.iter().map(receipt).collect());
    }

    /// Records that a search result was shown with the provider's `snippet`, or with its title alone.
    pub fn record_lead(&self, caller: &Caller, lead: &Lead, snippet: Option<&str>) {
        let shown = Shown {
            source: lead.link.to_string(),
            aliases: Vec::new(),
            title: lead.title.clone(),
            origin: Origin::Provider,
            document_sha256: None,
            start_line: 1,
            pages: Vec::new(),
            text: snippet.unwrap_or_default().to_owned(),
        };
        self.receipts.record(caller, vec![shown]);
    }
}

impl Download {
    /// What the reader should know. It gets the redacted URL, which may end up in a clip's links.
    pub(super) fn hints(&self, html: HtmlRendering) -> ReadHints {
        let name = self.link.url().path_segments().and_then(Iterator::last).and_then(|last| last.split(';').next());
        ReadHints {
            name: name.filter(|name| !name.is_empty()).map(|name| percent_decode_str(name).decode_utf8_lossy().into()),
            content_type: self.content_type.clone(),
            url: Some(self.link.to_string()),
            html,
            ..ReadHints::default()
        }
    }
}

/// Collapses white space within lines and drops empty ones, so that layout does not change the hash.
fn compact(document: &mut Document) {
    let mut text = String::with_capacity(document.text.len());
    let mut anchors = document.pages.iter_mut().flatten().peekable();
    let mut kept = 0;
    for (number, line) in (1..).zip(document.text.lines()) {
        while let Some(anchor) = anchors.next_if(|anchor| anchor.start_line <= number) {
            anchor.start_line = kept + 1;
        }
        let mut separator = if kept == 0 { "" } else { "\n" };
        for word in line.split_whitespace() {
            text.push_str(separator);
            text.push_str(word);
            separator = " ";
        }
        kept += u32::from(separator == " ");
    }
    anchors.for_each(|anchor| anchor.start_line = kept + 1);
    document.text = text;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extract::PageAnchor;

    #[test]
    fn compacting_keeps_each_line_on_its_page() {
        let anchors =
            [(1, 1), (2, 4), (3, 5), (4, 9)].map(|(page, start_line)| PageAnchor { page, start_line, name: None });
        let text = "\n one  \u{3000}two \n\n\nthree\n\n".into();
        let mut document = Document { text, pages: Some(anchors.to_vec()), ..Document::default() };
        compact(&mut document);
        assert_eq!(document.text, "one two\nthree");
        assert_eq!([1, 2].map(|line| document.page_at(line).unwrap().page), [1, 3]);
    }
}
