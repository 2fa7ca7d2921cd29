//! Finds the headings, table rows, paragraphs and sentences of a document's text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// The longest statement, in bytes. One always fits an excerpt, with room for what it refers to.
const MAX_STATEMENT_BYTES: usize = 1500;

/// A line this long, in bytes, was wrapped; so was one half as long if the next starts in lower case.
const WRAPPED_LINE_BYTES: usize = 70;

const ABBREVIATIONS: &str = "Mr Mrs Ms Dr Prof St Lt Gen Col Sgt Sen Rep Gov Rev Inc Corp Co Ltd Jr Sr No vs approx Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Line {
    /// With its level.
    Heading(usize),
    Row,
    /// The dashes under a table's header.
    Rule,
    Text,
}

/// The lines that hold text. With `unwrap`, as for a PDF or plain text, a wrapped paragraph is one line.
pub fn split(text: &str, unwrap: bool) -> Vec<(Line, Range<usize>)> {
    let mut lines: Vec<(Line, Range<usize>)> = Vec::new();
    let (mut at, mut in_code, mut last_length) = (0, false, 0);
    for raw in text.split('\n') {
        let line = raw.trim();
        let start = at + raw.len() - raw.trim_start().len();
        let bytes = start..start + line.len();
        at += raw.len() + 1;
        let level = line.bytes().take_while(|byte| *byte == b'#').count();
        let kind = if line.is_empty() || (unwrap && line.starts_with("```")) {
            in_code ^= !line.is_empty();
            last_length = 0;
            continue;
        } else if in_code {
            Line::Text
        } else if (1..=6).contains(&level) && line[level..].starts_with(' ') {
            Line::Heading(level)
        } else if !line.starts_with('|') {
            Line::Text
        } else if line.contains('-') && line.bytes().all(|byte| b"|-: ".contains(&byte)) {
            Line::Rule
        } else {
            Line::Row
        };
        let starts_anew = is_item(line) || line.starts_with('>');
        let is_labelled = line.split_once(": ").is_some_and(|(label, _)| label.split(' ').count() <= 3);
        let goes_on = last_length * (1 + usize::from(line.starts_with(char::is_lowercase))) >= WRAPPED_LINE_BYTES;
        match lines.last_mut() {
            Some((_, last)) if goes_on && kind == Line::Text && !starts_anew && !is_labelled => last.end = bytes.end,
            _ => lines.push((kind, bytes)),
        }
        last_length = if unwrap && !in_code && kind == Line::Text { line.len() } else { 0 };
    }
    lines
}

/// Whether a line is an item of a list.
pub fn is_item(line: &str) -> bool {
    line.starts_with(['-', '*', '+', '•']) || line.trim_start_matches(char::is_numeric).starts_with(". ")
}

/// Cuts a line into sentences, or without `by_sentence` only into pieces of a bearable length.
pub fn statements(text: &str, line: Range<usize>, by_sentence: bool) -> impl Iterator<Item = Range<usize>> {
    let mut rest = &text[line.clone()];
    std::iter::from_fn(move || {
        let window = &rest[..rest.floor_char_boundary(MAX_STATEMENT_BYTES)];
        let length = by_sentence.then(|| sentence_length(window)).flatten().unwrap_or_else(|| {
            let last_gap = window.rfind([' ', '，']).filter(|gap| window.len() < rest.len() && *gap > window.len() / 2);
            last_gap.unwrap_or(window.len())
        });
        let start = line.end - rest.len();
        rest = rest[length..].trim_start();
        (length > 0).then_some(start..start + length)
    })
}

fn sentence_length(text: &str) -> Option<usize> {
    text.match_indices(['.', '!', '?', '。', '！', '？']).find_map(|(at, mark)| {
        let after = text[at + mark.len()..].trim_start_matches(['"', '”', '’', '\'', ')', '）', '」', '*']);
        let end = text.len() - after.len();
        if !mark.is_ascii() {
            return Some(end);
        }
        let next = after.strip_prefix(char::is_whitespace)?.trim_start();
        let word = text[..at].rsplit(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
        let is_initial = word.len() == 1 && !word.starts_with(char::is_numeric);
        let is_abbreviation = mark == "."
            && (is_initial
                || text[..at].ends_with('.')
                || word.len() == at && at < 3
                || ABBREVIATIONS.split(' ').any(|one| one == word));
        // `iPhone` and `max_size` may open a sentence.
        let is_coined = |word: &str| word.contains(|character: char| character.is_uppercase() || character == '_');
        let goes_on =
            next.split(' ').next().is_some_and(|next| next.starts_with(char::is_lowercase) && !is_coined(next));
        (!is_abbreviation && !goes_on).then_some(end)
    })
}

/// The spans of a line that are struck out.
pub fn struck(text: &str, line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut marks = memchr::memmem::find_iter(text[line.clone()].as_bytes(), "~~").map(move |at| line.start + at);
    std::iter::from_fn(move || Some(marks.next()?..marks.next()? + 2))
}

/// Whether a line is a search page's repetition of the query.
pub fn is_echo(line: &str) -> bool {
    static ECHO: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"(?i-u:^[# *]*(?:sorry,? |your |showing |found |about |no |search |all |[0-9,]+ )*(?:results?|matches) (?:found |were found )?(?:for|matching) ",
            r"|search results|you searched for|did you mean|nothing (?:was )?found for|no (?:results|matches)(?: were)? (?:found )?for",
            r"|your search (?:for|-)|^[# *]*(?:search|related searches) ?:|(?:n't|not) find any(?:thing| results| matches))",
            r"|的搜索结果|搜索结果[:：]|相关的?(?:搜索)?结果|[您你]是不是要找|相关搜索|検索結果",
            r#"|(?:没有?找到|未找到|找不到|搜索)(?:与|和|关于|有关)?[:： ]?["“「]"#,
        ))
        .expect("the pattern is valid")
    });
    const LONGEST_ECHO_BYTES: usize = 300;
    line.len() <= LONGEST_ECHO_BYTES && ECHO.is_match(line)
}
