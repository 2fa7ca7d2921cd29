//! EPUB: the chapters, in the order of the book's spine.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::decode::decode;
use super::markdown::Markdown;
use super::package::Package;
use super::{Document, ENCRYPTED, HtmlRendering, ReadHints, failure, html, xml};
use crate::Result;

pub(super) fn read(mut package: Package) -> Result<Document> {
    let container = package.xml("META-INF/container.xml")?;
    let index_path = xml::tags(&container, "rootfile").find_map(|tag| tag.attribute("full-path")).unwrap_or_default();
    let index = package.xml(&index_path)?;
    let paths: FxHashMap<String, String> = xml::tags(&index, "item")
        .filter(|item| item.attribute("media-type").is_none_or(|kind| !kind.starts_with("image/")))
        .filter_map(|item| Some((item.attribute("id")?, resolve(&index_path, &item.attribute("href")?))))
        .collect();
    let chapters: Vec<&String> =
        xml::tags(&index, "itemref").filter_map(|item| paths.get(&item.attribute("idref")?)).collect();

    // Free books encrypt their fonts too, so only an encrypted chapter counts.
    let encryption = package.xml("META-INF/encryption.xml")?;
    let mut encrypted = xml::tags(&encryption, "CipherReference").filter_map(|tag| tag.attribute("URI"));
    if encrypted.any(|path| chapters.contains(&&resolve("", &path))) {
        return Err(ENCRYPTED.error("the book is locked with DRM. Use a copy without it."));
    }

    let mut markdown = Markdown::default();
    let mut lost = Vec::new();
    for (number, path) in (1..).zip(&chapters) {
        let bytes = package.part(path)?;
        match bytes
            .as_deref()
            .and_then(|bytes| decode(bytes, &ReadHints::default(), html::declared_encoding(bytes)).ok())
        {
            Some(chapter) => {
                markdown.block(&html::fragment_text(&html::from_xhtml(&chapter.text), HtmlRendering::Whole))
            }
            None => lost.push(number),
        }
    }
    if markdown.is_empty() {
        return Err(if index.is_empty() || !lost.is_empty() {
            failure::corrupt("EPUB book")
        } else {
            failure::without_text()
        });
    }
    Ok(Document {
        title: xml::first_text(&index, "title"),
        date: xml::first_text(&index, "date"),
        warnings: failure::on_pages("Damaged or missing", "chapter", lost.into_iter()).into_iter().collect(),
        ..markdown.finish("epub", None)
    })
}

/// The name in the archive of what the part `base` links to.
fn resolve(base: &str, link: &str) -> String {
    let link = percent_decode_str(link.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    let mut path: Vec<&str> = base.split('/').collect();
    path.pop();
    for segment in link.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(segment),
        }
    }
    path.join("/")
}
