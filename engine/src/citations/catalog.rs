//! Decides which of the sources that a session met a written name stands for.

use std::cell::OnceCell;
use std::path::Path;

use percent_encoding::percent_decode_str;

use super::find::{FUNCTION_WORDS, Shape, Target};
use super::receipts::{Origin, Source};
use crate::web::Link;

/// The sources that a session had met by some time.
pub struct Catalog<'a> {
    sources: &'a [Source],
    before: i64,
    /// The key of every web address among their names, with the source's index.
    addresses: OnceCell<Vec<(String, usize)>>,
}

/// What a name stands for.
#[derive(Debug, Default)]
pub struct Named {
    /// Indexes of sources, newest first. A name may fit several, and each may have several versions.
    pub sources: Vec<usize>,
    /// The name as written, now that it is known where it starts and ends.
    pub name: String,
}

impl<'a> Catalog<'a> {
    pub fn new(sources: &'a [Source], before: i64) -> Self {
        Self { sources, before, addresses: OnceCell::new() }
    }

    /// The sources with their indexes, newest first.
    pub fn sources(&self) -> impl Iterator<Item = (usize, &'a Source)> {
        self.sources.iter().enumerate().rev().filter(|(_, source)| source.first_shown_at <= self.before)
    }

    pub fn resolve(&self, target: &Target) -> Named {
        let found = match target.shape {
            Shape::Url => self.by_address(target.name()),
            Shape::File => self.by_ending(target, |source, written| by_name(source, written, target.start)),
            Shape::Words => self.by_address(target.name()).or_else(|| {
                self.by_ending(target, |source, written| {
                    by_name(source, written, target.start).or_else(|| by_title(source, written))
                })
            }),
        };
        found.unwrap_or_else(|| Named { sources: Vec::new(), name: target.name().into() })
    }

    /// The sources whose names make up the longest end of what was written.
    fn by_ending(&self, target: &Target, fit: impl Fn(&Source, &str) -> Option<usize>) -> Option<Named> {
        let fits: Vec<_> =
            self.sources().filter_map(|(index, one)| Some((fit(one, &target.written)?, index))).collect();
        let Some(longest) = fits.iter().map(|(length, _)| *length).max() else { return self.by_address(target.name()) };
        let start = target.written.len() - longest;
        let is_in_path = target.written[..start].ends_with(['/', '\\']);
        Some(Named {
            sources: fits.iter().filter(|(length, _)| *length == longest).map(|(_, index)| *index).collect(),
            name: target.written[if is_in_path { start.min(target.start) } else { start }..].into(),
        })
    }

    fn by_address(&self, written: &str) -> Option<Named> {
        let addresses = self.addresses.get_or_init(|| {
            let of = |(index, source): (usize, &'a Source)| {
                names(source).filter(|name| name.contains("://")).map(move |name| (address_key(name), index))
            };
            self.sources().flat_map(of).collect()
        });
        if addresses.is_empty() || !written.contains('.') {
            return None;
        }
        // Chinese words may run on from an address that itself ends in Chinese.
        let cuts = written.char_indices().rev().take_while(|(_, c)| !c.is_ascii()).map(|(at, _)| at).take(40);
        [written.len()].into_iter().chain(cuts).find_map(|end| {
            let key = written_address_key(&written[..end]);
            let with = |is_same: &dyn Fn(&str) -> bool| {
                let sources: Vec<_> = addresses.iter().filter(|(known, _)| is_same(known)).map(|one| one.1).collect();
                (!sources.is_empty()).then(|| Named { sources, name: written[..end].into() })
            };
            with(&|known| known == key).or_else(|| with(&|known| known.split('?').next() == Some(&key)))
        })
    }
}

fn names(source: &Source) -> impl Iterator<Item = &str> {
    std::iter::once(&source.source).chain(&source.aliases).map(String::as_str)
}

/// The key of an address as a model wrote it, which may hold what the shown one was cleaned of.
pub fn written_address_key(written: &str) -> String {
    let written = written.strip_prefix("url:").unwrap_or(written);
    let link = Link::parse(written).or_else(|_| Link::parse(&format!("https://{written}")));
    address_key(link.as_ref().map_or(written, Link::shown))
}

/// An address without what does not tell two pages apart: scheme, `www.`, fragment, escapes, a last slash.
fn address_key(url: &str) -> String {
    let url = url.split_once("://").map_or(url, |(_, rest)| rest);
    let url = url.strip_prefix("www.").unwrap_or(url).split('#').next().unwrap_or_default();
    percent_decode_str(url).decode_utf8_lossy().trim_end_matches('/').replacen("/?", "?", 1)
}

/// How many of the last bytes of `written` are one of the source's names.
fn by_name(source: &Source, written: &str, start: usize) -> Option<usize> {
    let name = &written[start..];
    let is_anchored = name.starts_with(['/', '\\', '.', '~']) || name.get(1..2) == Some(":");
    let may_add_folders = is_anchored || source.origin == Origin::Attachment;
    let whole = |known: &str| {
        let known = if known.contains("://") { known.split(['?', '#']).next()? } else { known };
        shared_endings(written, known).find(|&length| {
            let (before, rest) = (&written[..written.len() - length], &known[..known.len() - length]);
            if before.ends_with(['/', '\\']) {
                let is_dotted = before.trim_end_matches(['/', '\\']).ends_with(['.', '…', '~']);
                (rest.is_empty() && may_add_folders) || (is_dotted && starts_segment(rest))
            } else {
                starts_segment(rest) && starts_name(before, start)
            }
        })
    };
    // Long ids are often cut short.
    let abbreviated =
        || (name.len() >= 16 && name.contains(':') && source.source.starts_with(name)).then_some(name.len());
    names(source).filter_map(whole).max().or_else(abbreviated)
}

fn by_title(source: &Source, written: &str) -> Option<usize> {
    let stem = |name: &'_ str| Some(name.rsplit(['/', '\\']).next()?.rsplit_once('.')?.0.len());
    if let Some(title) = written.strip_prefix('《').and_then(|rest| rest.strip_suffix('》')) {
        let is_file = |name: &str| {
            let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
            file == title || stem(name).is_some_and(|length| &file[..length] == title)
        };
        return (source.title.as_deref() == Some(title) || names(source).any(is_file)).then_some(written.len());
    }
    let title = source.title.as_deref().filter(|title| title.len() >= 8)?;
    let is_whole = |&length: &usize| length == title.len() && is_word_start(&written[..written.len() - length]);
    shared_endings(written, title).find(is_whole)
}

/// The lengths of the endings that two names share, longest first, ignoring ASCII case and the kind of slash.
pub fn shared_endings(a: &str, b: &str) -> impl Iterator<Item = usize> {
    let fold = |byte: u8| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
    let shared = a.bytes().rev().zip(b.bytes().rev()).take_while(|&(a, b)| fold(a) == fold(b)).count();
    (1..=shared).rev().filter(|length| a.is_char_boundary(a.len() - length))
}

/// Whether a path's segment starts after `before`.
pub fn starts_segment(before: &str) -> bool {
    before.is_empty() || before.ends_with(['/', '\\'])
}

/// Whether a name may start after `before` in text that is not known to be a path.
pub fn is_word_start(before: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_-./\\".contains(c))
}

/// Whether a name may start after `before`, when it seemed to start at byte `start`. What is left over must be
/// words that lead up to it, and not the first half of another name, as `新` is in `新部署手册.md`.
pub fn starts_name(before: &str, start: usize) -> bool {
    let left_over = before.get(start..).unwrap_or_default();
    let is_words = left_over.ends_with(|c| FUNCTION_WORDS.contains(c)) || left_over.chars().count() >= 4;
    let is_emphasis = !left_over.is_empty() && left_over.bytes().all(|byte| byte == b'_');
    is_emphasis || (is_word_start(before) && (is_words || !left_over.ends_with(char::is_alphabetic)))
}

/// The name by which people know a source.
pub fn display_name(source: &Source, workspace: Option<&Path>) -> String {
    let is_id = |name: &&String| name.bytes().all(|byte| byte.is_ascii_hexdigit());
    if source.origin == Origin::Attachment
        && let Some(name) = source.aliases.iter().find(|name| !is_id(name))
    {
        return name.clone();
    }
    match workspace.and_then(|workspace| Path::new(&source.source).strip_prefix(workspace).ok()) {
        Some(inside) => inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        None => source.source.strip_prefix("url:").unwrap_or(&source.source).into(),
    }
}
