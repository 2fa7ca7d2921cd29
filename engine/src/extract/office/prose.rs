//! Word documents and presentations, from the library's common model of both.

use office_oxide::format::DocumentFormat;
use office_oxide::ir::{
    DocumentIR, Element, Image, InlineContent, List, ListStyle, Note, Section, Table, VerticalAlign,
};
use office_oxide::pptx::layout::MASTER_TEXT_SECTION_TITLE;

use crate::Result;
use crate::extract::markdown::{Markdown, needs_caret, one_line};
use crate::extract::table::Grid;
use crate::extract::{Document, PageUnit, failure};

/// `unreadable` says of each slide whether it is damaged.
pub fn convert(content: &DocumentIR, unreadable: Vec<bool>) -> Result<Document> {
    let is_deck = matches!(content.metadata.format, DocumentFormat::Pptx | DocumentFormat::Ppt);
    let mut writer = Writer::default();
    let mut warnings = Vec::new();
    if is_deck {
        warnings.extend(writer.slides(&content.sections, &unreadable));
    } else {
        content.sections.iter().for_each(|section| writer.elements(&section.elements));
        writer.margins(&content.sections);
    }
    let problems = if content.metadata.text_truncated { &content.metadata.warnings[..] } else { &[] };
    if writer.blocks == 0 {
        return Err(super::unreadable(problems));
    }
    if content.metadata.text_truncated {
        let cause = problems.first().map_or("it is damaged", |problem| problem.trim_matches(['[', ']']));
        warnings.push(format!("Part of the file could not be read: {cause}."));
    }
    let title = content
        .metadata
        .title
        .as_deref()
        .map(|title| one_line(&redecoded(title)))
        .filter(|title| !title.is_empty() && !is_default_title(title));
    Ok(Document { title, warnings, ..writer.markdown.finish("", is_deck.then_some(PageUnit::Slide)) })
}

/// The library reads the title of an old file as Latin-1 even when it is stored as UTF-8.
fn redecoded(title: &str) -> String {
    let bytes: Option<Vec<u8>> = title.chars().map(|character| u8::try_from(character).ok()).collect();
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| title.into())
}

fn is_default_title(title: &str) -> bool {
    matches!(title, "PowerPoint Presentation" | "PowerPoint 演示文稿" | "Word Document" | "Slide 1" | "幻灯片 1")
}

#[derive(Default)]
struct Writer {
    markdown: Markdown,
    /// How many blocks of text, and how many pictures, were met.
    blocks: usize,
    pictures: usize,
}

impl Writer {
    /// Gives the warnings.
    fn slides(&mut self, sections: &[Section], unreadable: &[bool]) -> impl Iterator<Item = String> + use<> {
        // The library appends the text of the slide master as if it were a slide.
        let is_master = |last: &&Section| {
            last.title.as_deref() == Some(MASTER_TEXT_SECTION_TITLE) && unreadable.len() != sections.len()
        };
        let slides = &sections[..sections.len() - usize::from(sections.last().filter(is_master).is_some())];
        let (mut damaged, mut only_pictures) = (Vec::new(), Vec::new());
        for (number, slide) in (1..).zip(slides) {
            self.markdown.page(None);
            if unreadable.get(number as usize - 1) == Some(&true) {
                damaged.push(number);
                continue;
            }
            let (blocks, pictures) = (self.blocks, self.pictures);
            self.elements(&slide.elements);
            if self.blocks == blocks && self.pictures > pictures {
                only_pictures.push(number);
            }
            self.labelled("Notes:", slide.speaker_notes.as_deref().unwrap_or_default());
        }
        let damaged = failure::on_pages("Damaged or missing", "slide", damaged.into_iter());
        damaged.into_iter().chain(failure::on_pages(
            "Only pictures, which need OCR",
            "slide",
            only_pictures.into_iter(),
        ))
    }

    /// Each distinct header and footer that says more than a page number, once.
    fn margins(&mut self, sections: &[Section]) {
        let mut seen = Vec::new();
        for section in sections {
            let Section {
                header,
                first_page_header,
                even_page_header,
                footer,
                first_page_footer,
                even_page_footer,
                ..
            } = section;
            for margin in [header, first_page_header, even_page_header, footer, first_page_footer, even_page_footer] {
                let text = margin.as_ref().map(|margin| run_together(&margin.content)).unwrap_or_default();
                if text.contains(char::is_alphabetic) && !seen.contains(&text) {
                    self.markdown.block(&text);
                    seen.push(text);
                }
            }
        }
    }

    fn elements(&mut self, elements: &[Element]) {
        for element in elements {
            match element {
                Element::Heading(heading) => {
                    let text = self.counted(inline(&heading.content));
                    self.markdown.heading(heading.level.into(), &text);
                }
                Element::Paragraph(paragraph) => {
                    let text = self.counted(inline(&paragraph.content));
                    self.markdown.block(&text);
                }
                Element::CodeBlock(code) => {
                    self.blocks += 1;
                    self.markdown.code(code.language.as_deref().unwrap_or_default(), &code.content);
                }
                Element::Table(table) => self.table(table),
                Element::List(list) => self.list(list, &mut Vec::new()),
                Element::TextBox(frame) => self.elements(&frame.content),
                Element::Footnote(note) => self.labelled(&note_label(note, ""), &note.content),
                Element::Endnote(note) => self.labelled(&note_label(note, "e"), &note.content),
                Element::Image(image) => {
                    self.pictures += 1;
                    self.markdown.block(&description(image));
                }
                _ => {}
            }
        }
    }

    fn counted(&mut self, text: String) -> String {
        self.blocks += usize::from(!text.trim().is_empty());
        text
    }

    fn labelled(&mut self, label: &str, elements: &[Element]) {
        let text = self.counted(lines(elements));
        if !text.trim().is_empty() {
            self.markdown.block(&format!("{label} {}", text.trim()));
        }
    }

    /// `numbers` holds the current number of each list around this one.
    fn list(&mut self, list: &List, numbers: &mut Vec<String>) {
        for (number, item) in (list.start_number.unwrap_or(1)..u32::MAX).zip(&list.items) {
            numbers.push(numeral(number, list.style.as_ref()));
            let marker = match &list.marker_pattern {
                _ if !list.ordered => "-".into(),
                Some(pattern) => fill_pattern(pattern, numbers),
                None => format!("{}.", numbers[numbers.len() - 1]),
            };
            let text = self.counted(run_together(&item.content));
            self.markdown.item(numbers.len() - 1, &marker, &text);
            item.nested.iter().for_each(|nested| self.list(nested, numbers));
            numbers.pop();
        }
    }

    fn table(&mut self, table: &Table) {
        self.markdown.block(table.caption.as_deref().unwrap_or_default());
        // A table of one column is a frame.
        if table.rows.iter().all(|row| row.cells.len() < 2) {
            return table.rows.iter().flat_map(|row| &row.cells).for_each(|cell| self.elements(&cell.content));
        }
        let mut grid = Grid::default();
        let mut rows = Vec::new();
        for row in &table.rows {
            for cell in &row.cells {
                grid.add_cell(
                    self.counted(run_together(&cell.content)),
                    cell.col_span as usize,
                    cell.row_span as usize,
                );
            }
            rows.push(grid.end_row());
        }
        self.markdown.table(&rows);
    }
}

/// Elements as Markdown of their own.
fn lines(elements: &[Element]) -> String {
    let mut writer = Writer::default();
    writer.elements(elements);
    writer.markdown.finish("", None).text
}

/// Elements on one line, for a cell or a list item.
fn run_together(elements: &[Element]) -> String {
    let text = |element: &Element| match element {
        Element::Paragraph(paragraph) => inline(&paragraph.content),
        Element::Heading(heading) => inline(&heading.content),
        Element::Table(table) => {
            let cells = table.rows.iter().flat_map(|row| &row.cells);
            cells.map(|cell| run_together(&cell.content)).collect::<Vec<_>>().join(" ")
        }
        other => lines(std::slice::from_ref(other)),
    };
    one_line(&elements.iter().map(text).collect::<Vec<_>>().join(" "))
}

fn inline(content: &[InlineContent]) -> String {
    let mut text = String::new();
    let mut was_raised = false;
    for part in content {
        match part {
            InlineContent::Text(span) => {
                let is_raised = matches!(span.vertical_align, Some(VerticalAlign::Superscript));
                if is_raised && !was_raised && text.ends_with(|c: char| c.is_ascii_digit()) && needs_caret(&span.text) {
                    text.push('^');
                }
                was_raised = is_raised;
                if span.strikethrough && !span.text.trim().is_empty() {
                    text.push_str(&format!("~~{}~~", span.text));
                } else {
                    text.push_str(&span.text);
                }
            }
            InlineContent::LineBreak => text.push('\n'),
            InlineContent::FootnoteRef(note) => text.push_str(&format!("[^{}]", note.note_id)),
            InlineContent::EndnoteRef(note) => text.push_str(&format!("[^e{}]", note.note_id)),
            _ => {}
        }
    }
    // Word splits a struck phrase into many runs.
    if text.contains("~~~~") { text.replace("~~~~", "") } else { text }
}

/// The library gives a comment as a note that has an author.
fn note_label(note: &Note, series: &str) -> String {
    note.author.as_ref().map_or_else(|| format!("[^{series}{}]:", note.id), |author| format!("Comment by {author}:"))
}

/// A picture's alternative text, unless that is only the name of its file.
fn description(image: &Image) -> String {
    let is_file_name = |text: &str| {
        text.contains('\\')
            || (text.is_ascii() && !text.contains(' '))
            || [".png", ".jpg", ".jpeg", ".gif"].iter().any(|end| text.to_lowercase().ends_with(end))
    };
    let text = image.alt_text.as_deref().map(one_line).filter(|text| !text.is_empty() && !is_file_name(text));
    text.map(|text| format!("[Picture: {text}]")).unwrap_or_default()
}

fn numeral(number: u32, style: Option<&ListStyle>) -> String {
    const ROMAN: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let text = match style {
        Some(ListStyle::LowerAlpha | ListStyle::UpperAlpha) if (1..=26).contains(&number) => {
            char::from(b'a' - 1 + number as u8).into()
        }
        Some(ListStyle::LowerRoman | ListStyle::UpperRoman) if (1..40).contains(&number) => {
            "x".repeat(number as usize / 10) + ROMAN[number as usize % 10]
        }
        _ => number.to_string(),
    };
    if matches!(style, Some(ListStyle::UpperAlpha | ListStyle::UpperRoman)) { text.to_uppercase() } else { text }
}

/// Fills a marker such as `%1.%2`, whose last counter is the item's own.
fn fill_pattern(pattern: &str, numbers: &[String]) -> String {
    let mut parts = pattern.split('%');
    let mut marker = parts.next().unwrap_or_default().to_string();
    let counters = parts.clone().count();
    for (index, part) in parts.enumerate() {
        marker.push_str((numbers.len() + index).checked_sub(counters).map_or("1", |level| &numbers[level]));
        marker.push_str(part.get(1..).unwrap_or_default());
    }
    marker
}
