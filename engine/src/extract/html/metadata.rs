//! What a page says about itself: its encoding, title, date and JSON-LD data.

use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeRef};
use encoding_rs::Encoding;
use regex::bytes::Regex;
use serde_json::Value;

use super::dom::{attribute, tag};
use crate::extract::decode::charset_parameter;
use crate::extract::markdown::one_line;

/// How far into a page its encoding may be declared, in bytes. Browsers read on while in the head.
const DECLARATION_BYTES: usize = 64 * 1024;

/// The encoding that HTML or XML declares, unless the bytes are UTF-8: a page that was saved
/// again as UTF-8 keeps its old declaration.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    static TAGS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is-u)<!--.*?-->|<script.*?</script|(<meta[\s/][^>]*|<\?xml\s[^>]*)").expect("a valid pattern")
    });
    if !bytes.is_ascii() && Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return None;
    }
    let declared = TAGS.captures_iter(&bytes[..bytes.len().min(DECLARATION_BYTES)]).find_map(|found| {
        let tag = String::from_utf8_lossy(found.get(1)?.as_bytes());
        let tag = if tag.starts_with("<?") { tag.replace("encoding", "charset") } else { tag.into_owned() };
        tag.to_ascii_lowercase().match_indices("charset").find_map(|(at, _)| charset_parameter(&tag[at..]))
    });
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    declared.map(Encoding::output_encoding)
}

#[derive(Default)]
pub struct Metadata {
    /// The `<title>`, which often has the site's name too.
    title: Option<String>,
    /// The title that the page gives for sharing.
    headline: Option<String>,
    /// The first few top-level headings.
    headings: Vec<String>,
    pub date: Option<String>,
    data: Vec<Value>,
}

impl Metadata {
    /// Reads a page that still has its scripts.
    pub fn read(dom: &Dom) -> Self {
        let mut found = Self::default();
        let mut time = None;
        for node in dom.root().descendants_it() {
            match tag(&node).as_deref() {
                Some("title") if found.title.is_none() && !is_in_drawing(&node) => found.title = stated(&node.text()),
                Some("meta") => found.read_meta(&node),
                Some("h1") if found.headings.len() < 4 => found.headings.extend(stated(&node.text())),
                Some("script") if node.attr("type").is_some_and(|kind| kind.contains("ld+json")) => {
                    found.data.extend(serde_json::from_str(&node.text().replace(['\n', '\r', '\t'], " ")));
                }
                Some("time") if time.is_none() && is_publication_time(&node) => {
                    time = stated(&node.attr("datetime").unwrap_or_else(|| node.text()));
                }
                _ => {}
            }
        }
        found.date = found.date.take().or_else(|| found.data.iter().find_map(published)).or(time);
        found
    }

    fn read_meta(&mut self, node: &NodeRef) {
        let Some(meta) = node.element_ref() else { return };
        for key in ["property", "name", "itemprop"] {
            let field = match attribute(&meta, key).to_ascii_lowercase().as_str() {
                "og:title" | "twitter:title" | "articletitle" => &mut self.headline,
                "article:published_time"
                | "datepublished"
                | "pubdate"
                | "publishdate"
                | "publish_date"
                | "date"
                | "dc.date"
                | "dc.date.issued"
                | "dcterms.date"
                | "citation_publication_date"
                | "citation_date"
                | "parsely-pub-date" => &mut self.date,
                _ => continue,
            };
            *field = field.take().or_else(|| stated(attribute(&meta, "content")));
        }
    }

    /// The page's title, without the site's name if a heading shows where that starts.
    pub fn best_title(&self) -> Option<String> {
        let stated = self.headline.as_ref().or(self.title.as_ref());
        let Some(title) = stated else { return self.headings.first().cloned() };
        let leads = |heading: &&String| {
            title
                .strip_prefix(heading.as_str())
                .is_some_and(|rest| rest.trim_start().starts_with(['|', '-', '–', '—', '_', '·', '｜']))
        };
        Some(
            self.headings.iter().filter(leads).find(|heading| heading.len() * 3 > title.len()).unwrap_or(title).clone(),
        )
    }

    /// The JSON-LD data as `key: value` lines.
    pub fn data_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        self.data.iter().for_each(|value| flatten("", value, &mut lines));
        lines
    }
}

fn stated(text: &str) -> Option<String> {
    Some(one_line(text)).filter(|text| !text.is_empty())
}

fn is_in_drawing(title: &NodeRef) -> bool {
    title.qual_name_ref().is_some_and(|name| name.ns.ends_with("svg"))
}

fn is_publication_time(time: &NodeRef) -> bool {
    time.has_attr("pubdate")
        || time.attr("itemprop").is_some_and(|property| property.contains("datePublished"))
        || time.ancestors_it(Some(6)).any(|ancestor| ancestor.has_name("article"))
}

fn published(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => items.iter().find_map(published),
        Value::Object(fields) => fields
            .get("datePublished")
            .and_then(Value::as_str)
            .and_then(stated)
            .or_else(|| published(fields.get("@graph")?)),
        _ => None,
    }
}

fn flatten(key: &str, value: &Value, lines: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| flatten(key, item, lines)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| flatten(key, value, lines)),
        _ if key.starts_with('@') || matches!(key, "url" | "image" | "logo" | "sameAs") => {}
        Value::String(text) => lines.extend(stated(text).map(|text| format!("{key}: {text}"))),
        Value::Null => {}
        _ => lines.push(format!("{key}: {value}")),
    }
}
