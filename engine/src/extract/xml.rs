//! XML as a stream of tags and text, forgiving what feeds and books get wrong.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

/// An element's opening tag.
pub struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    /// The name without its namespace prefix.
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// Each attribute's name, without its prefix, and value.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.attributes().flatten().filter(|attribute| attribute.key.as_namespace_binding().is_none()).map(
            |attribute| {
                let value = unescape(&attribute.value).unwrap_or(Cow::Borrowed(&attribute.value)).into_owned();
                (attribute.key.local_name().into_inner(), value)
            },
        )
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        self.attributes().find_map(|(key, value)| (key == name).then_some(value))
    }
}

pub enum Token<'a> {
    Open(Tag<'a>),
    /// An element's text may come in several parts.
    Text(Cow<'a, str>),
    Close,
}

/// Stops at the first thing that is not XML. Entities that a document declares are not expanded.
pub fn tokens(xml: &str) -> impl Iterator<Item = Token<'_>> {
    let mut reader = Reader::from_str(xml);
    let config = reader.config_mut();
    (config.expand_empty_elements, config.check_end_names, config.allow_dangling_amp) = (true, false, true);
    std::iter::from_fn(move || {
        loop {
            return Some(match reader.read_event().ok()? {
                Event::Start(tag) => Token::Open(Tag(tag)),
                Event::End(_) => Token::Close,
                Event::Text(text) => Token::Text(text.into_inner()),
                Event::CData(text) => Token::Text(text.into_inner()),
                Event::GeneralRef(entity) => Token::Text(match entity.resolve_char_ref() {
                    Ok(Some(character)) => character.to_string().into(),
                    _ => resolve_xml_entity(&entity).map_or_else(|| format!("&{};", &*entity).into(), Cow::Borrowed),
                }),
                Event::Eof => return None,
                _ => continue,
            });
        }
    })
}

/// Every opening tag called `name`.
pub fn tags<'a>(xml: &'a str, name: &'a str) -> impl Iterator<Item = Tag<'a>> {
    tokens(xml).filter_map(move |token| match token {
        Token::Open(tag) if tag.name() == name => Some(tag),
        _ => None,
    })
}

/// The text that opens the first element called `name`, if it has any.
pub fn first_text(xml: &str, name: &str) -> Option<String> {
    let inside = tokens(xml).skip_while(|token| !matches!(token, Token::Open(tag) if tag.name() == name)).skip(1);
    let text: String =
        inside.map_while(|token| if let Token::Text(text) = token { Some(text) } else { None }).collect();
    Some(super::markdown::one_line(&text)).filter(|text| !text.is_empty())
}
