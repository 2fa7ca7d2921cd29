//! PDF. A page is a list of glyphs at positions; the modules here, in this order, make text of it:
//! `glyphs`, `unicode` and `spacing` record it, `grid` takes out tables with borders, `pieces` joins glyphs,
//! `order` corrects their order, and `flow` makes paragraphs and the other tables.

mod flow;
mod glyphs;
mod grid;
mod hyphens;
mod order;
mod page;
mod pieces;
mod spacing;
mod unicode;

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use memchr::memmem;
use rayon::prelude::*;

use flow::Block;
use page::{Loss, PageReader, PageText};

use super::markdown::{Markdown, one_line};
use super::{Document, NO_TEXT_LAYER, PageUnit, failure};
use crate::Result;

/// The fewest pages worth a thread, which has to load the fonts again.
const PAGES_PER_THREAD: usize = 24;
const MOST_THREADS: usize = 4;

pub(super) fn read(bytes: Vec<u8>) -> Result<Document> {
    let is_cut = is_cut_short(&bytes);
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::InvalidEncryption) | LoadPdfError::Invalid => failure::corrupt("PDF"),
        LoadPdfError::Decryption(_) => failure::locked(),
    })?;
    let pages = read_pages(pdf.pages());

    let mut markdown = Markdown::default();
    for page in &pages {
        markdown.page(None);
        for block in &page.blocks {
            match block {
                Block::Heading(text) => markdown.heading(2, text),
                Block::Text(text) => markdown.block(text),
                Block::Table(rows) => markdown.table(rows),
            }
        }
    }
    let with = |loss| (1..).zip(&pages).filter(move |(_, page)| page.loss == Some(loss)).map(|(number, _)| number);
    if markdown.is_empty() {
        return Err(if is_cut || pages.is_empty() || with(Loss::Damaged).next().is_some() {
            failure::corrupt("PDF")
        } else if with(Loss::Garbled).next().is_some() {
            NO_TEXT_LAYER
                .error("the PDF's fonts do not say which characters they draw. Run OCR on it, and read the result.")
        } else {
            NO_TEXT_LAYER
                .error("the PDF has no text layer: it is a scan, or blank. Run OCR on it, and read the result.")
        });
    }

    let missing = pages.len() as u32 + 1..=stated_page_count(&pdf).min(1 << 20);
    let warnings = [
        is_cut.then(failure::cut_short),
        failure::on_pages("Damaged or missing", "page", with(Loss::Damaged).chain(missing)),
        failure::on_pages("No text layer, so OCR is needed", "page", with(Loss::Picture)),
        failure::on_pages(
            "Text left out because its font gives no characters, so OCR is needed",
            "page",
            with(Loss::Garbled),
        ),
    ];
    let document = markdown.finish("pdf", Some(PageUnit::Page));
    Ok(Document {
        title: pdf
            .metadata()
            .title
            .as_deref()
            .map(|title| one_line(&unicode::text_string(title)))
            .filter(|title| is_real_title(title)),
        text: hyphens::resolve(document.text),
        warnings: warnings.into_iter().flatten().collect(),
        ..document
    })
}

fn read_pages(pages: &[Page]) -> Vec<PageText> {
    fn in_turn(pages: &[Page]) -> Vec<PageText> {
        let mut reader = PageReader::default();
        pages
            .iter()
            .map(|page| catch_unwind(AssertUnwindSafe(|| reader.read(page))).unwrap_or(PageText::DAMAGED))
            .collect()
    }
    let threads = (pages.len() / PAGES_PER_THREAD).min(MOST_THREADS);
    if threads < 2 {
        in_turn(pages)
    } else {
        pages.par_chunks(pages.len().div_ceil(threads)).flat_map_iter(in_turn).collect()
    }
}

/// Whether the file stops inside an object. Some servers append a few kilobytes to a whole file.
fn is_cut_short(bytes: &[u8]) -> bool {
    memmem::rfind(bytes, b"%%EOF").is_none_or(|end| memmem::find(&bytes[end..], b" obj").is_some())
}

fn stated_page_count(pdf: &Pdf) -> u32 {
    let count = || pdf.xref().get::<Dict>(pdf.xref().root_id())?.get::<Dict>(b"Pages")?.get::<u32>(b"Count");
    count().unwrap_or(0)
}

/// Printer drivers fill the title in with the name of the file that was printed.
fn is_real_title(title: &str) -> bool {
    let extension = title.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_file_name = (3..=4).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_default = ["", "untitled", "(anonymous)", "about:blank"].contains(&title.to_lowercase().as_str());
    !(is_file_name || is_default || title.starts_with("Microsoft Word - ") || title.contains(unicode::UNKNOWN))
}
