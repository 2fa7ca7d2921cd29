//! RSS, Atom and any other XML from the web, as lines that name each value.

use super::decode::{decode, plain_text};
use super::markdown::one_line;
use super::xml::{self, Token};
use super::{Document, HtmlRendering, ReadHints, html};
use crate::Result;

pub(super) fn read(bytes: &[u8], hints: &ReadHints) -> Result<Document> {
    let decoded = decode(bytes, hints, html::declared_encoding(bytes))?;
    let (mut lines, mut open, mut text) = (Vec::new(), Vec::<String>::new(), String::new());
    for token in xml::tokens(&decoded.text) {
        if let Token::Text(part) = token {
            text.push_str(&part);
            continue;
        }
        lines.extend(value_line(open.last().map_or("", String::as_str), &std::mem::take(&mut text)));
        if let Token::Open(tag) = token {
            let values = tag.attributes().filter(|(key, _)| !matches!(*key, "type" | "rel" | "isPermaLink" | "lang"));
            let values: Vec<_> = values.map(|(key, value)| format!("{key}={}", one_line(&value))).collect();
            if !values.is_empty() && !open.is_empty() {
                lines.push(format!("{}: {}", tag.name(), values.join(" ")));
            }
            open.push(tag.name().into());
        } else {
            open.pop();
        }
    }
    // XML that breaks off would lose the rest without a word, so it keeps its own lines.
    if lines.is_empty() || !open.is_empty() {
        return plain_text(bytes, hints);
    }
    Ok(Document { title: xml::first_text(&decoded.text, "title"), text: lines.join("\n"), ..decoded.document("xml") })
}

fn value_line(element: &str, text: &str) -> Option<String> {
    let is_body = matches!(element, "description" | "summary" | "content" | "encoded");
    let value = if is_body { html::fragment_text(text, HtmlRendering::Visible) } else { one_line(text) };
    match element {
        _ if value.is_empty() => None,
        "title" => Some(format!("## {value}")),
        _ if is_body => Some(value),
        _ => Some(format!("{element}: {value}")),
    }
}
