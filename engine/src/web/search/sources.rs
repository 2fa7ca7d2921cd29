//! From whatever a provider listed to sources that may be shown.

use rustc_hash::FxHashSet;

use crate::web::{Allowlist, Link};
use crate::wire::{apply, wire};

// In UTF-16 code units.
const MAX_TITLE: usize = 1000;
const MAX_SNIPPET: usize = 8000;
const MAX_DATE_LABEL: usize = 200;

/// A search result.
#[apply(wire)]
#[derive(Default, PartialEq)]
pub struct WebSource {
    /// The page's address.
    pub url: String,
    /// The title that the provider gives it.
    pub title: Option<String>,
    /// Text that the provider gives for it, which need not be the page's own.
    pub snippet: Option<String>,
    /// The provider's date label, unparsed.
    pub published_at: Option<String>,
}

/// Sources after sanitising, merging and filtering.
#[apply(wire)]
pub struct FilteredSources {
    /// What is left, in the provider's order, with URLs redacted.
    pub sources: Vec<WebSource>,
    /// How many were off the allowlist or had an unusable URL.
    pub filtered_out: u32,
}

/// A search result that may be fetched. Nothing in it is evidence.
#[derive(Debug, Clone)]
pub struct Lead {
    /// The page's address.
    pub link: Link,
    /// The provider's title, on one line.
    pub title: Option<String>,
    /// The provider's text, on one line.
    pub snippet: Option<String>,
    /// The provider's date label.
    pub published_at: Option<String>,
}

impl From<Lead> for WebSource {
    fn from(Lead { link, title, snippet, published_at }: Lead) -> Self {
        Self { url: link.to_string(), title, snippet, published_at }
    }
}

/// Sanitises, merges (the first wins) and filters. An unusable URL is dropped and counted.
pub fn filter_sources(sources: Vec<WebSource>, allowlist: Option<&Allowlist>) -> FilteredSources {
    let (leads, filtered_out) = sift(sources, allowlist);
    FilteredSources { sources: leads.into_iter().map(Into::into).collect(), filtered_out }
}

/// The leads, and how many sources were dropped.
pub(super) fn sift(sources: Vec<WebSource>, allowlist: Option<&Allowlist>) -> (Vec<Lead>, u32) {
    let mut seen = FxHashSet::default();
    let (mut leads, mut dropped) = (Vec::new(), 0);
    for source in sources {
        let tidy = |text: Option<String>, limit| one_line(&text?, limit);
        match Link::parse(&source.url) {
            Ok(link) if !seen.insert(link.url().to_string()) => {}
            Ok(link) if allowlist.is_none_or(|allowlist| allowlist.allows(&link)) => leads.push(Lead {
                link,
                title: tidy(source.title, MAX_TITLE),
                snippet: tidy(source.snippet, MAX_SNIPPET),
                published_at: tidy(source.published_at, MAX_DATE_LABEL),
            }),
            _ => dropped += 1,
        }
    }
    (leads, dropped)
}

/// Untrusted text on one line of at most `limit` UTF-16 code units, with an ellipsis if cut. `None` if blank.
pub fn one_line(text: &str, limit: usize) -> Option<String> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut line = words.collect::<Vec<_>>().join(" ");
    if line.len() > limit && line.encode_utf16().nth(limit).is_some() {
        let mut units = 0;
        let end = line.find(|c: char| {
            units += c.len_utf16();
            units >= limit
        });
        line.truncate(end.unwrap_or(line.len()));
        line.push('…');
    }
    Some(line).filter(|line| !line.is_empty())
}
