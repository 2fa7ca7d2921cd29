//! Finds quotations, in marks or in block quotes, and grades how surely each claims a source's words.

use std::ops::Range;

use super::cues::{self, patterns};
use super::layout::{Layout, covering, index_at, range_in};
use super::{Citation, Claim, MAX_CITATIONS, Quote, Role, Shape};

/// The longest that a quotation in marks may be, in bytes.
const LONGEST: usize = 6000;
/// Lengths are in half words: a Chinese character is one, and a word or a number two.
const SHORTEST_REPORTED: usize = 5;
const SHORTEST: usize = 8;
const SHORTEST_FIRM: usize = 10;

patterns! {
    /// Before a citation inside a quotation: where its attribution starts.
    ATTRIBUTION = r"(?:[(（\[【]|[—–―]+|\s--?|<sup>)[ *_]*(?:[^ (（\[【—–―]{1,12}[:：]|see|from|[见見]|详见|参见|来自|出自|引自|摘自)?[ *_`<]*$",
        r"|\b(?:sources?|ref):[ *_`<]*$|(?:来源|出处)[:：][ *_`<]*$";
    /// A line of a block quote that says where the rest is from.
    SIGNATURE = r"^[*_ ]*(?:[—–―]|--|[(（](?:摘自|引自|出自|来源|from |source))";
}

/// Every quotation in order. Names that are part of a quotation's words are taken out of `citations`.
pub fn find(layout: &Layout, citations: &mut Vec<Citation>) -> Vec<Quote> {
    let marked = marked(layout);
    let mut blocks = Vec::new();
    for block in &layout.block_quotes {
        blocks.extend(in_block(layout, citations, block).into_iter().filter(|span| !is_framing(layout, &marked, span)));
    }
    let inline = marked.iter().filter(|span| covering(&blocks, span.start).is_none());
    let mut spans: Vec<_> = inline.map(|span| (span.clone(), false)).collect();
    spans.extend(blocks.iter().map(|span| (span.clone(), true)));
    spans.sort_by_key(|(span, _)| span.start);
    spans.dedup_by(|(next, _), (last, _)| next.start < last.end);

    let mut quotes: Vec<Quote> = Vec::new();
    for (span, is_block) in spans {
        if quotes.len() <= MAX_CITATIONS {
            let follows = quotes.last().and_then(|last| layout.gap(last.span.end, span.start));
            let is_gloss = follows.is_some_and(|gap| matches!(gap.trim(), "(" | "（" | "to" | "with" | "→"));
            let quote = if is_block { block_quote(layout, span) } else { inline_quote(layout, citations, span) };
            quotes.extend(quote.map(|quote| if is_gloss { Quote { claim: Claim::Aside, ..quote } } else { quote }));
        }
    }
    citations.retain(|citation| index_at(&quotes, citation.span.start, |quote| &quote.span).is_none());
    for citation in citations {
        let start = citation.span.start;
        let is_in_block = covering(&layout.block_quotes, start).is_some();
        citation.may_be_quoted = is_in_block || covering(&marked, start).is_some();
    }
    quotes
}

/// The outermost pairs of quotation marks, with the marks.
fn marked(layout: &Layout) -> Vec<Range<usize>> {
    let text = &layout.text;
    let (mut open, mut pairs) = (Vec::<(char, usize)>::new(), Vec::<Range<usize>>::new());
    for (at, mark) in text.match_indices(|c| "\"'“”‘’「」『』«»＂\n".contains(c)) {
        let c = mark.chars().next().unwrap_or_default();
        let end = at + mark.len();
        if c == '\n' {
            // Only marks that have a direction may span paragraphs.
            let ends_paragraph = layout.after(end).trim().is_empty();
            open.retain(|&(c, start)| at - start < LONGEST && !(c == '\'' || (c == '"' && ends_paragraph)));
            continue;
        }
        if covering(&layout.code_spans, at).is_some() || text[..at].ends_with('\\') {
            continue;
        }
        let (before, after) =
            (text[..at].chars().next_back().unwrap_or(' '), text[end..].chars().next().unwrap_or(' '));
        let opener = match c {
            '”' => '“',
            '’' => '‘',
            '」' => '「',
            '』' => '『',
            '»' => '«',
            other => other,
        };
        let is_straight = matches!(c, '"' | '\'' | '＂');
        let follows_space = before.is_whitespace() || "([:（：".contains(before);
        let is_apostrophe = matches!(c, '\'' | '’') && before.is_alphanumeric() && after.is_ascii_alphanumeric();
        let can_close = (opener != c || (is_straight && !(follows_space && after.is_alphanumeric()))) && !is_apostrophe;
        let can_open = if c == '\'' { follows_space } else { !is_straight || !before.is_ascii_digit() };
        match open.iter().rposition(|&(open, _)| open == opener).filter(|_| can_close) {
            Some(depth) if c == '”' && open[depth].1 + '“'.len_utf8() == at => {}
            Some(depth) => {
                let start = open[depth].1;
                open.truncate(depth);
                pairs.truncate(pairs.partition_point(|inner| inner.start < start));
                pairs.extend((end - start <= LONGEST).then_some(start..end));
            }
            None if opener == c && can_open && !(is_straight && after.is_whitespace()) && open.len() < 8 => {
                open.push((c, at));
            }
            None => {}
        }
    }
    pairs
}

/// The stretches of a block quote that are quoted words, and not its attributions.
fn in_block(layout: &Layout, citations: &[Citation], block: &Range<usize>) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for line in layout.text[block.clone()].lines() {
        let is_lazy = !line.trim_start().starts_with('>');
        let words = line.trim_start_matches([' ', '\t', '>']).trim_end();
        if words.is_empty() {
            continue;
        }
        let line = range_in(&layout.text, words);
        let is_signature = SIGNATURE.is_match(words) || cues::SOURCES_LABEL.is_match(words);
        let quoted = if is_signature || is_lazy { line.start..line.start } else { unsigned(layout, citations, &line) };
        match stretches.last_mut().filter(|_| is_open && quoted.start == line.start) {
            _ if quoted.is_empty() => {}
            Some(last) => last.end = quoted.end,
            None => stretches.push(quoted.clone()),
        }
        is_open = quoted.end == line.end;
    }
    stretches
}

/// `words` without a citation that introduces them, or the citations that close them.
fn unsigned(layout: &Layout, citations: &[Citation], words: &Range<usize>) -> Range<usize> {
    let position = |at| citations.partition_point(|citation| citation.span.start < at);
    let inside = &citations[position(words.start)..position(words.end)];
    let has_words = |from: usize, to: usize| from < to && layout.text[from..to].contains(char::is_alphanumeric);
    // Words that the line above has already placed may well start with a link of the source's own.
    let above = layout.line_above(words.start);
    let is_placed = layout.text[above.clone()].ends_with([':', '：'])
        && citations[position(above.start)..position(above.end)].iter().any(|citation| !citation.place.is_empty());
    let mut words = words.clone();
    if let Some(first) = inside.first().filter(|first| first.role == Role::Certain && first.span.end <= words.end)
        && !(is_placed && first.place.is_empty())
        && layout.gap(words.start, first.span.start).is_some_and(|lead| length(lead) <= 4)
    {
        let rest = &layout.text[first.span.end..words.end];
        let colon =
            rest.char_indices().find(|&(_, c)| c == ':' || c == '：').filter(|&(at, _)| length(&rest[..at]) <= 4);
        match colon {
            Some((at, colon)) => words.start = first.span.end + at + colon.len_utf8(),
            None if !has_words(first.span.end, words.end) && !has_words(words.start, first.span.start) => {
                return words.start..words.start;
            }
            None => {}
        }
    }
    let start = words.start;
    for citation in inside.iter().rev().take_while(|citation| citation.span.start >= start) {
        let before = layout.before(citation.span.start);
        let is_marker = layout.is_marker(&citation.span);
        let has_place = citation.target.shape != Shape::Words && !citation.place.is_empty();
        let opening = ATTRIBUTION.find(before).map(|found| range_in(&layout.text, found.as_str()).start);
        let follows_stop = before.trim_end().ends_with(['.', '。', '!', '！', '"', '”']);
        let is_attribution =
            is_marker || has_place || opening.is_some() || (follows_stop && citation.role == Role::Certain);
        if has_words(citation.span.end, words.end) || !is_attribution {
            break;
        }
        words.end = opening.unwrap_or(citation.span.start).max(words.start);
    }
    words
}

/// Whether a stretch of a block quote only frames quotations in marks, which then speak for themselves.
fn is_framing(layout: &Layout, marked: &[Range<usize>], span: &Range<usize>) -> bool {
    let first = marked.partition_point(|pair| pair.start < span.start);
    let inside = marked[first..].iter().take_while(|pair| pair.start < span.end);
    let quoted: usize = inside.map(|pair| length(&layout.text[pair.clone()])).sum();
    let lead = marked.get(first).and_then(|pair| layout.gap(span.start, pair.start));
    let is_led_up_to = lead.is_some_and(|lead| length(lead) == 0 || cues::REPORTS.is_match(lead));
    quoted > 0 && is_led_up_to && length(&layout.text[span.clone()]).saturating_sub(quoted) * 4 <= quoted
}

fn block_quote(layout: &Layout, span: Range<usize>) -> Option<Quote> {
    let lines = layout.text[span.clone()].lines().map(|line| line.trim_start_matches([' ', '\t', '>']));
    let words = lines.collect::<Vec<_>>().join("\n").trim().to_owned();
    let lead_in = layout.line_above(span.start);
    let introduction = &layout.text[lead_in.clone()];
    let claim = match length(&words) {
        0..SHORTEST_REPORTED => return None,
        _ if is_disowned(introduction) && introduction.ends_with([':', '：']) => Claim::Aside,
        _ if cues::DRAFTS.is_match(introduction) && !cues::REPORTS.is_match(introduction) => Claim::Tentative,
        _ if cues::CALLOUT.is_match(&words) => Claim::Tentative,
        _ => Claim::Firm,
    };
    let is_reported = cues::REPORTS.is_match(cues::clause(introduction));
    Some(Quote { span, words, lead_in, claim, is_reported, candidates: Vec::new() })
}

fn inline_quote(layout: &Layout, citations: &[Citation], mut span: Range<usize>) -> Option<Quote> {
    let text = &layout.text;
    let inside = text.ceil_char_boundary(span.start + 1)..text.floor_char_boundary(span.end - 1);
    let kept = unsigned(layout, citations, &inside);
    let words = text[inside.start..kept.end.max(inside.start)].trim();
    let lead_in = layout.lead_in(span.start);
    let (before, after) = (&text[lead_in.clone()], layout.after(span.end));
    let is_set_apart = !before.trim_end_matches([' ', '*', '_']).ends_with(char::is_alphanumeric);
    let is_reported = cues::REPORTS.is_match(cues::clause(before.trim_end_matches([' ', ',', '，'])));
    let is_sentence = words.ends_with(['.', '。', '!', '！']) || words.contains(['，', '；']);
    let has_figure = words.contains(|c: char| c.is_ascii_digit());
    let is_one_name = index_at(citations, inside.start, |citation| &citation.span)
        .is_some_and(|index| citations[index].span.start >= inside.start && citations[index].span.end >= inside.end);
    let claim = match length(words) {
        _ if is_one_name => return None,
        0..SHORTEST_REPORTED => return None,
        SHORTEST_REPORTED..SHORTEST if !(is_sentence || (is_reported && (has_figure || !words.is_ascii()))) => {
            return None;
        }
        _ if is_disowned(before) || cues::LABELS.is_match(after) => Claim::Aside,
        _ if is_title_case(words) || (!is_reported && cues::DESCRIBES.is_match(after)) => Claim::Tentative,
        SHORTEST_FIRM.. if is_set_apart => Claim::Firm,
        SHORTEST.. if is_reported || is_sentence => Claim::Firm,
        _ if is_reported && before.trim_end().ends_with([':', '：']) => Claim::Firm,
        SHORTEST_FIRM.. => Claim::Woven,
        _ => Claim::Tentative,
    };
    if kept.end < inside.end {
        span.end = kept.end;
    }
    Some(Quote { span, words: words.into(), lead_in, claim, is_reported, candidates: Vec::new() })
}

fn is_disowned(lead_in: &str) -> bool {
    cues::DISOWNS.is_match(lead_in) && !cues::OWNS.is_match(lead_in)
}

fn is_title_case(words: &str) -> bool {
    words.is_ascii()
        && words.split(' ').all(|word| word.len() <= 4 || !word.starts_with(char::is_lowercase))
        && words.starts_with(char::is_uppercase)
        && !words.ends_with('.')
}

/// The length of `text` in half words.
pub fn length(text: &str) -> usize {
    let is_dense = |c: char| c >= '\u{2e80}';
    let words =
        text.split(|c: char| c.is_whitespace() || is_dense(c)).filter(|word| word.contains(char::is_alphanumeric));
    2 * words.count() + text.chars().filter(|&c| is_dense(c) && c.is_alphanumeric()).count()
}
