//! HTML: its main content or its whole body as Markdown, or all its visible text as plain lines.

mod article;
mod clean;
mod clutter;
mod code;
mod dom;
mod lighten;
mod metadata;
mod render;
mod styles;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::LazyLock;

use dom_query::Document as Dom;
use regex::Regex;

use clean::{Furniture, clean};
use lighten::lighten;
use metadata::Metadata;
pub(super) use metadata::declared_encoding;
use render::{Style, render};
use styles::Styles;

use super::decode::decode;
use super::{Document, HtmlRendering, NO_TEXT_LAYER, ReadHints};
use crate::Result;

/// A page that shows less text than this, in bytes, is a shell that scripts fill: its JSON-LD data is read too.
const SHELL_BYTES: usize = 600;

/// Reads a page in the rendering that `hints` asks for.
pub(super) fn read(bytes: &[u8], hints: &ReadHints) -> Result<Document> {
    if bytes.is_empty() {
        return Err(NO_TEXT_LAYER.error("the file is empty. Download or save it again."));
    }
    let decoded = decode(bytes, hints, declared_encoding(bytes))?;
    let is_xhtml =
        decoded.text.starts_with("<?xml") || hints.content_type.as_deref().is_some_and(|kind| kind.contains("xhtml"));
    let dom = Dom::from(if is_xhtml { lighten(&from_xhtml(&decoded.text)) } else { lighten(&decoded.text) });
    let metadata = Metadata::read(&dom);
    let mut text = body_text(dom, hints.html);
    if text.is_empty() || (hints.html == HtmlRendering::Visible && text.len() < SHELL_BYTES) {
        text = [text]
            .into_iter()
            .filter(|text| !text.is_empty())
            .chain(metadata.data_lines())
            .collect::<Vec<_>>()
            .join("\n");
    }
    if text.is_empty() {
        return Err(NO_TEXT_LAYER.error(
            "the page shows no text without running its scripts. Save it from a browser, or use another source.",
        ));
    }
    if hints.html != HtmlRendering::Visible {
        text.push('\n');
    }
    Ok(Document { text, title: metadata.best_title(), date: metadata.date, ..decoded.document("html") })
}

/// The text of a page or a fragment that is part of another document.
pub(super) fn fragment_text(html: &str, rendering: HtmlRendering) -> String {
    body_text(Dom::from(html), rendering)
}

/// Closes the elements that XHTML writes as `<title/>`, which in HTML would swallow what follows.
pub(super) fn from_xhtml(xhtml: &str) -> Cow<'_, str> {
    static EMPTY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"<(title|script|style|textarea|iframe|a|span|div|p|td|i|b|em|h[1-6])((?-u:\s)[^<>]*)?/>")
            .expect("a valid pattern")
    });
    EMPTY.replace_all(xhtml, "<$1$2></$1>")
}

fn body_text(dom: Dom, rendering: HtmlRendering) -> String {
    let Some(body) = dom.body() else { return String::new() };
    clean(body, &Styles::of(&dom), if rendering == HtmlRendering::Whole { Furniture::Keep } else { Furniture::Drop });
    match rendering {
        HtmlRendering::Main => article::main_content(dom),
        HtmlRendering::Visible => render(body, Style::Lines),
        HtmlRendering::Whole | HtmlRendering::Source => render(body, Style::Markdown),
    }
}
