//! Finds a page's main content.

use dom_query::Document as Dom;
use dom_smoothie::{Config, Readability};

use super::render::{Style, render};

/// The main content of a cleaned page as Markdown, if it can be told from the rest.
pub fn main_content(dom: Dom) -> Option<String> {
    let config = Config { keep_classes: true, disable_json_ld: true, ..Config::default() };
    let mut finder = Readability::with_document(dom, None, Some(config)).ok()?;
    finder.parse().ok()?;
    let content = finder.doc.select_single("#readability-page-1");
    Some(render(*content.nodes().first()?, Style::Markdown))
}
