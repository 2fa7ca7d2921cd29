//! An answer's Markdown structure, as ranges of its text. The text is scanned as written, because
//! rendering would mangle `__init__.py` and `C:\notes\_old`.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::cues;

/// How far, in bytes, the words around something are looked at.
const CONTEXT: usize = 160;
/// How many items back a list's introduction is looked for.
const LONGEST_LIST: usize = 20;

/// A Markdown link.
pub struct Link {
    pub span: Range<usize>,
    pub text: Range<usize>,
    pub destination: String,
}

/// Every list of ranges is in order, and its ranges do not overlap.
pub struct Layout {
    /// The answer, with code blocks, images and link definitions blanked out byte for byte.
    pub text: String,
    pub code_spans: Vec<Range<usize>>,
    pub links: Vec<Link>,
    /// The outermost ones.
    pub block_quotes: Vec<Range<usize>>,
    pub table_rows: Vec<Range<usize>>,
    /// What follows a label such as "Sources:".
    pub source_lists: Vec<Range<usize>>,
    /// Without their line feeds.
    pub lines: Vec<Range<usize>>,
}

impl Layout {
    pub fn new(answer: &str) -> Self {
        let parser = Parser::new_ext(answer, Options::ENABLE_TABLES);
        let definitions = parser.reference_definitions().iter().filter(|(label, _)| !is_note_label(label));
        let mut hidden: Vec<_> = definitions.map(|(_, definition)| definition.span.clone()).collect();
        let (mut code_spans, mut links, mut block_quotes, mut table_rows) = (vec![], vec![], vec![], vec![]);
        let mut depth = 0;
        for (event, span) in parser.into_offset_iter() {
            match event {
                // A code block in a block quote is part of the quotation.
                Event::Start(Tag::CodeBlock(kind)) if depth == 0 => {
                    let is_attribution = kind == CodeBlockKind::Indented && answer[span.clone()].starts_with('—');
                    hidden.extend((!is_attribution).then_some(span));
                }
                Event::Start(Tag::Image { .. }) => hidden.push(span),
                Event::Code(_) => code_spans.push(span),
                Event::Start(Tag::TableRow | Tag::TableHead) => table_rows.push(span),
                Event::Start(Tag::BlockQuote(_)) => {
                    block_quotes.extend((depth == 0).then_some(span));
                    depth += 1;
                }
                Event::End(TagEnd::BlockQuote(_)) => depth -= 1,
                Event::Start(Tag::Link { link_type, dest_url, id, .. })
                    if !matches!(link_type, LinkType::Autolink | LinkType::Email) && !is_note_label(&id) =>
                {
                    let written = &answer[span.clone()];
                    let length = written.rfind("](").or_else(|| written.find(']')).unwrap_or(1).max(1);
                    let text = span.start + 1..span.start + length;
                    links.push(Link { span, text, destination: dest_url.into_string() });
                }
                _ => {}
            }
        }
        let mut text = answer.to_owned();
        for span in hidden {
            let blank: String = answer[span.clone()].bytes().map(|b| if b == b'\n' { '\n' } else { ' ' }).collect();
            text.replace_range(span, &blank);
        }
        links.retain(|link| text.as_bytes()[link.span.start] == b'[');
        code_spans.retain(|span| text.as_bytes()[span.start] == b'`');
        let lines: Vec<_> = text.split('\n').map(|line| range_in(&text, line)).collect();
        let source_lists = source_lists(&text, &lines);
        Self { text, code_spans, links, block_quotes, table_rows, source_lists, lines }
    }

    /// The index of the line that holds byte `at`.
    pub fn line_index(&self, at: usize) -> usize {
        self.lines.partition_point(|line| line.end < at)
    }

    /// The range of the words just before `at` on its line.
    pub fn lead_in(&self, at: usize) -> Range<usize> {
        self.text.ceil_char_boundary(at.saturating_sub(CONTEXT).max(self.lines[self.line_index(at)].start))..at
    }

    /// The words just before `at` on its line.
    pub fn before(&self, at: usize) -> &str {
        &self.text[self.lead_in(at)]
    }

    /// The words just after `at` on its line.
    pub fn after(&self, at: usize) -> &str {
        &self.text[at..self.text.floor_char_boundary((at + CONTEXT).min(self.lines[self.line_index(at)].end))]
    }

    /// The range of the last words of the closest line above `at` that has any.
    pub fn line_above(&self, at: usize) -> Range<usize> {
        let above = self.lines[..self.line_index(at)].iter().rev().take(3);
        let mut ends = above.map(|line| line.start + self.text[line.clone()].trim_end().len());
        ends.find(|&end| !self.before(end).is_empty()).map_or(at..at, |end| self.lead_in(end))
    }

    /// The last words of the line that introduces the one at `at`, which may be any item of a list.
    pub fn introduction(&self, mut at: usize) -> &str {
        for _ in 0..LONGEST_LIST {
            let above = self.line_above(at);
            let line = &self.lines[self.line_index(above.end)];
            if above.is_empty() || !cues::ITEM.is_match(self.after(line.start).trim_start()) {
                return &self.text[above];
            }
            at = line.start;
        }
        ""
    }

    /// Whether a citation is only a note's marker, such as `[1]`, `[^guide]` or `¹`, linked or not.
    pub fn is_marker(&self, citation: &Range<usize>) -> bool {
        let written = self.text[citation.clone()].trim_start_matches('[');
        let label = written.split([']', '】', '］']).next().unwrap_or(written);
        let is_labelled = label.len() < written.len() && (label.starts_with('^') || label.ends_with(char::is_numeric));
        (is_labelled && label.len() <= 16) || written.starts_with("<sup>") || written.chars().all(char::is_numeric)
    }

    /// The text between two things, if they are near each other.
    pub fn gap(&self, from: usize, to: usize) -> Option<&str> {
        self.text.get(from..to).filter(|gap| gap.len() <= CONTEXT)
    }
}

/// Where `part`, a slice of `text`, lies in it.
pub fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The index of the item whose range holds byte `at`. The ranges are in order and do not overlap.
pub fn index_at<T>(items: &[T], at: usize, range: impl Fn(&T) -> &Range<usize>) -> Option<usize> {
    let index = items.partition_point(|item| range(item).end <= at);
    items.get(index).filter(|item| range(item).start <= at).map(|_| index)
}

/// The one of `ranges` that holds byte `at`.
pub fn covering(ranges: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    index_at(ranges, at, |range| range).map(|index| &ranges[index])
}

/// Markdown takes `[1]: …` for a link's definition and `[1][2]` for one link; here they are notes.
fn is_note_label(label: &str) -> bool {
    label.starts_with('^') || (!label.is_empty() && label.bytes().all(|byte| byte.is_ascii_digit()))
}

fn source_lists(text: &str, lines: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut lists: Vec<Range<usize>> = Vec::new();
    let (mut is_open, mut has_items, mut follows_blank) = (false, false, false);
    for line in lines {
        let words = text[line.clone()].trim();
        if let Some(label) = cues::SOURCES_LABEL.find(words) {
            lists.push(line.clone());
            (is_open, has_items) = (label.end() == words.len(), false);
        } else if is_open && !words.is_empty() {
            is_open = !words.starts_with('#') && (!follows_blank || !has_items || cues::ITEM.is_match(words));
            has_items = true;
            if let Some(list) = lists.last_mut().filter(|_| is_open) {
                list.end = line.end;
            }
        }
        follows_blank = words.is_empty();
    }
    lists
}
