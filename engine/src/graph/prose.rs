//! Finds the text that a reader sees in a document, and how prominent each piece of it is.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

/// Where in a document a piece of text stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Place {
    Title,
    Heading,
    Body,
    Code,
}

impl Place {
    /// How many mentions in the body one mention here is worth.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Title => 8.0,
            Self::Heading => 2.5,
            Self::Body => 1.0,
            Self::Code => 0.2,
        }
    }
}

/// Comments, scripts, styles, tags and entities.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s-u)<!--(?u:.)*?-->|<script(?u:.)*?</script>|<style(?u:.)*?</style>|<(?u:[^<>])*>|&\w+;")
        .expect("the pattern is valid")
});

/// Visits `text` as Markdown, without its front matter, link targets, linked `@names`, images and markup.
///
/// Other text comes through as well: what is indented counts as code.
pub(super) fn visit(text: &str, mut piece: impl FnMut(&str, Place)) {
    let mut place = Place::Body;
    let mut hidden = 0usize;
    let mut html = String::new();
    for (event, range) in Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => place = Place::Heading,
            Event::Start(Tag::CodeBlock(_)) => place = Place::Code,
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock) => place = Place::Body,
            Event::Start(Tag::MetadataBlock(_) | Tag::Image { .. }) => hidden += 1,
            Event::End(TagEnd::MetadataBlock(_) | TagEnd::Image) => hidden -= 1,
            Event::Text(_) if text[..range.start].ends_with("@[") => {}
            Event::Text(text) | Event::Code(text) if hidden == 0 => piece(&text, place),
            Event::Html(line) => html.push_str(&line),
            Event::End(TagEnd::HtmlBlock) => {
                MARKUP.split(&html).for_each(|text| piece(text, place));
                html.clear();
            }
            _ => {}
        }
    }
}
