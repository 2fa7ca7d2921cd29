//! Cuts an answer into sentences. A citation after a full stop stays with the sentence that it closes.

use std::ops::Range;

use super::cues::{self, patterns};
use super::layout::{Layout, covering, index_at, range_in};
use super::quotes::length;
use super::{Citation, Quote};

patterns! {
    ABBREVIATION = r"(?:\b(?:e\.g|i\.e|cf|vs|etc|al|pp?|no|fig|sec|mr|mrs|ms|dr|st|approx)|^\s*[0-9]{1,3})$";
    /// After a full stop and before a citation: the citation closes the sentence before it.
    TRAILS = r"^[ *_]*(?:(?:[(（\[【]|[—–―]+|--)[^)）\]】。]{0,30}|(?:sources?|来源|出处)[:：][ `]*)$";
}

/// A sentence, a table row or a block quote.
pub struct Sentence {
    pub span: Range<usize>,
    /// Indexes of the citations in it.
    pub citations: Range<usize>,
    /// Its words outside citations and quotations.
    pub own_words: String,
    pub has_quote: bool,
}

impl Sentence {
    /// Whether it holds citations and little else.
    pub fn only_cites(&self) -> bool {
        let is_signature = self.own_words.trim_start_matches([' ', '>', '*', '_']).starts_with(['—', '–', '―']);
        !self.citations.is_empty() && !self.has_quote && (is_signature || length(&self.own_words) <= 4)
    }

    /// Whether it leads up to what follows.
    pub fn introduces(&self) -> bool {
        self.own_words.trim_end_matches([' ', '*', '_', '\r']).ends_with([':', '：']) && !self.is_labelled()
            || self.own_words.starts_with('#')
    }

    /// Whether it is an attribution of what came before: after a dash or "Source:", or in brackets.
    pub fn signs(&self) -> bool {
        let opening = self.own_words.trim_start_matches([' ', '>', '*', '_']);
        self.is_labelled() || opening.starts_with(['—', '–', '―', '(', '（']) || opening.starts_with("--")
    }

    fn is_labelled(&self) -> bool {
        cues::SOURCES_LABEL.is_match(&self.own_words)
    }
}

/// The sentences in order. Those with no words and no citation are left out.
pub fn split(layout: &Layout, citations: &[Citation], quotes: &[Quote]) -> Vec<Sentence> {
    let text = &layout.text;
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, stop) in text.match_indices(|c| ".!?。！？\n\"”".contains(c)) {
        let end = at + stop.len();
        if at >= start && ends_sentence(layout, citations, quotes, at..end) {
            let end = if stop == "\n" { end } else { past_trailing_citations(layout, citations, end) };
            sentences.extend(sentence(layout, citations, quotes, start..end));
            start = end;
        }
    }
    sentences.extend(sentence(layout, citations, quotes, start..text.len()));
    sentences
}

fn ends_sentence(layout: &Layout, citations: &[Citation], quotes: &[Quote], stop: Range<usize>) -> bool {
    let (text, after) = (&layout.text, layout.after(stop.end));
    let quote = index_at(quotes, stop.start, |quote| &quote.span).map(|index| &quotes[index]);
    if quote.is_some_and(|quote| quote.span.end > stop.end)
        || index_at(citations, stop.start, |citation| &citation.span).is_some()
        || covering(&layout.code_spans, stop.start).is_some()
    {
        return false;
    }
    let starts_anew = !after.trim_start().starts_with(char::is_lowercase);
    let is_stop = match &text[stop.clone()] {
        // A line that was wrapped by hand goes on.
        "\n" => {
            let is_cut = text[..stop.start].trim_end_matches([' ', '\r']).ends_with(|c: char| c.is_ascii_alphabetic());
            return !is_cut || starts_anew || after.starts_with("http");
        }
        "\"" | "”" => {
            let is_full = text[..stop.start].ends_with(['。', '！', '？'])
                || text[..stop.start].ends_with('.') && after.starts_with(' ');
            quote.is_some() && is_full && starts_anew
        }
        "." | "!" | "?" => after.starts_with(' ') && starts_anew && !ABBREVIATION.is_match(layout.before(stop.start)),
        _ => true,
    };
    is_stop && covering(&layout.table_rows, stop.start).is_none()
}

/// Where a sentence whose full stop ends at `end` really ends: after the citations that follow the stop.
fn past_trailing_citations(layout: &Layout, citations: &[Citation], mut end: usize) -> usize {
    let stop = end;
    for next in &citations[citations.partition_point(|citation| citation.span.start < end)..] {
        if next.span.start < end {
            continue;
        }
        let Some(gap) = layout.gap(end, next.span.start).filter(|gap| !gap.contains('\n')) else { break };
        let is_last = !layout.after(next.span.end).contains(char::is_alphanumeric);
        let is_bare = !gap.contains(char::is_alphanumeric) && (is_last || layout.is_marker(&next.span));
        if !(is_bare || TRAILS.is_match(gap) || (end > stop && cues::JOINS.is_match(gap))) {
            break;
        }
        end = next.span.end;
    }
    let after = layout.after(end);
    end + after.len() - after.trim_start_matches(|c| ")）]】`*_.。".contains(c)).len()
}

fn sentence(layout: &Layout, citations: &[Citation], quotes: &[Quote], span: Range<usize>) -> Option<Sentence> {
    let span = range_in(&layout.text, layout.text[span].trim());
    let position = |at| citations.partition_point(|citation| citation.span.start < at);
    let inside = position(span.start)..position(span.end);
    let first_quote = quotes.partition_point(|quote| quote.span.start < span.start);
    let quoted = quotes[first_quote..].iter().map(|quote| &quote.span).take_while(|quote| quote.start < span.end);
    let mut holes: Vec<_> = quoted.collect();
    let has_quote = !holes.is_empty();
    holes.extend(citations[inside.clone()].iter().map(|citation| &citation.span));
    holes.sort_by_key(|hole| hole.start);
    let (mut own_words, mut from) = (String::new(), span.start);
    for hole in holes {
        own_words.extend([layout.text.get(from..hole.start).unwrap_or_default(), " "]);
        from = from.max(hole.end);
    }
    own_words += layout.text.get(from..span.end).unwrap_or_default();
    let is_empty = !has_quote && inside.is_empty() && !own_words.contains(char::is_alphanumeric);
    (!is_empty).then_some(Sentence { span, citations: inside, own_words, has_quote })
}
