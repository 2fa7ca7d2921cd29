//! Finds links, web addresses and file names, and gives each the place that is written beside it.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::cues::{self, patterns};
use super::layout::{Layout, Link, covering, index_at};
use super::{Citation, MAX_CITATIONS, Place, Role, Shape, Target};

/// Extensions of files that are read as prose.
const DOCUMENTS: &str = "md mdx markdown txt rst adoc org tex pdf doc docx odt rtf ppt pptx xls xlsx csv epub html htm";
/// Other extensions that mark a file even without a folder before it.
const OTHER_FILES: &str = "c cc cfg cjs conf cpp cs css dart env ex go gradle h hpp ini ipynb java js json jsonl jsx kt \
    lock log lua mjs php properties proto ps1 py rb rs scala scss sh sql svelte swift tf toml ts tsv tsx vue xml yaml yml";

patterns! {
    URL = r#"(?:\burl:)?(?:\bhttps?://|\bwww\.)[^\s<>"`|\\\x{2014}\x{2018}-\x{201f}\x{2026}\x{3000}-\x{303f}\x{ff01}-\x{ff20}\x{ff3b}-\x{ff40}\x{ff5b}-\x{ff65}]+"#;
    /// A line suffix is taken off an address only where no port can be meant.
    URL_PLACE = r"//[^/]+/.*?(:[0-9]+(?:[-–][0-9]+)?|#L[0-9]+(?:-L?[0-9]+)?|#page=[0-9]+)$";
    /// The last characters of a name: an id, an extension, or whatever has a line number.
    NAME_END = r"(?<id>\b(?:attachment|session|experience):[0-9a-z_\-\x{3400}-\x{9fff}]{4,200})|(?:\.[a-z][a-z0-9]{0,10})+\b|[a-z](?<line>:[0-9]|#L[0-9])|》";
    BARE_FILE = r"(?:^|/)(?-i:[A-Z][a-z]+file|README|LICENSE|CHANGELOG|NOTICE|CODEOWNERS)$";
    NAME_THEN_PLACE = r#"^[`*_》”"」>]*[ ,，、:：|·]*[(（\[]?(?:文件|文档)?(?:的|中的?|里的?|at|on|in)? ?[`*]*$"#;
    PLACE_THEN_NAME = r#"^[`*]* (?:of|in|from) (?:the )?(?:file |attached )?[`*_"“]*$"#;
}

/// Every name in order, with its place. A place with no name beside it is a citation of its own.
pub fn find(layout: &Layout) -> Vec<Citation> {
    let mut found: Vec<Citation> = layout.links.iter().filter_map(|link| linked(layout, link)).collect();
    let is_free = |found: &[Citation], at| index_at(found, at, |citation| &citation.span).is_none();
    let urls = URL.find_iter(&layout.text).filter(|url| is_free(&found, url.start()));
    let urls: Vec<_> = urls.take(MAX_CITATIONS + 1).map(|url| bare_url(url.as_str(), url.start())).collect();
    merge(&mut found, urls);

    let mut files: Vec<Citation> = Vec::new();
    for end in NAME_END.captures_iter(&layout.text) {
        let whole = end.get_match();
        let floor = files.last().map_or(0, |last| last.span.end);
        if whole.start() >= floor && is_free(&found, whole.start()) && files.len() <= MAX_CITATIONS {
            let taken = found[..found.partition_point(|citation| citation.span.end <= whole.start())].last();
            let floor = floor.max(taken.map_or(0, |citation| citation.span.end));
            let name_end = end.name("line").map_or(whole.end(), |line| line.start());
            files.extend(named(layout, floor, end.name("id").map(|id| id.start()), name_end));
        }
    }
    merge(&mut found, files);
    let alone = attach_places(layout, &mut found);
    merge(&mut found, alone);
    found
}

/// Adds `more`, keeping all in order and dropping whatever overlaps the one before it.
pub fn merge(found: &mut Vec<Citation>, more: Vec<Citation>) {
    found.extend(more);
    found.sort_by_key(|citation| citation.span.start);
    found.dedup_by(|next, last| next.span.start < last.span.end && next.span != last.span);
}

/// Whether a file of this name is read as prose.
pub fn is_document(name: &str) -> bool {
    has_extension(name, DOCUMENTS)
}

fn has_extension(name: &str, among: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| among.split(' ').any(|one| one.eq_ignore_ascii_case(extension)))
}

fn shape_of(name: &str) -> Shape {
    let is_path = name.rsplit_once(['/', '\\']).is_some_and(|(_, last)| last.contains('.'));
    // `Node.js` and `Vue.js` are products.
    let is_product = name.ends_with(".js") && name.starts_with(char::is_uppercase);
    let is_file = is_document(name) || (has_extension(name, OTHER_FILES) && !is_product) || BARE_FILE.is_match(name);
    if is_path || is_file { Shape::File } else { Shape::Words }
}

fn linked(layout: &Layout, link: &Link) -> Option<Citation> {
    let text = &layout.text[link.text.clone()];
    let mut citation = if URL.find(&link.destination).is_some_and(|url| url.start() == 0) {
        with_url(link.span.clone(), &link.destination)
    } else {
        let path = percent_decode_str(link.destination.trim_start_matches("file://")).decode_utf8_lossy();
        let suffix = path.match_indices([':', '#']).find_map(|(at, _)| Some((at, Place::suffix(&path[at..])?.0)));
        let (end, place) = suffix.unwrap_or_else(|| (path.find('#').unwrap_or(path.len()), Place::default()));
        let name = Some(&path[..end]).filter(|name| !name.is_empty() && !name.starts_with("mailto:"))?;
        Citation { place, ..Citation::new(link.span.clone(), Target::whole(shape_of(name), name)) }
    };
    if citation.place.is_empty() && text.len() < 200 {
        let suffix = NAME_END.find_iter(text).find_map(|end| Place::suffix(&text[end.end()..]));
        let worded = || Place::worded(text).next().map(|(_, place)| place);
        citation.place = suffix.map(|(place, _)| place).or_else(worded).unwrap_or_default();
    }
    Some(citation)
}

fn with_url(span: Range<usize>, url: &str) -> Citation {
    let suffix = URL_PLACE.captures(url).and_then(|found| found.get(1));
    let place = suffix.and_then(|suffix| Place::suffix(suffix.as_str())).map(|(place, _)| place);
    let url = &url[..suffix.map_or(url.len(), |suffix| suffix.start())];
    Citation { place: place.unwrap_or_default(), ..Citation::new(span, Target::whole(Shape::Url, url)) }
}

/// An address in running text, less the punctuation and the Chinese words that follow it.
fn bare_url(run: &str, start: usize) -> Citation {
    let (mut depth, mut previous) = (0, '/');
    let mut is_in_words = false;
    let stop = run.char_indices().find(|&(at, c)| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        let starts_words = !c.is_ascii() && c != '–' && previous.is_ascii_alphanumeric() && !is_in_words;
        is_in_words |= !c.is_ascii();
        previous = c;
        let starts_note = c == '[' && run[at + 1..].starts_with(|c: char| c.is_ascii_digit() || c == '^');
        depth < 0 || starts_note || (starts_words && c.len_utf8() > 2 && !run[at..].contains(['/', '.']))
    });
    let url = run[..stop.map_or(run.len(), |(at, _)| at)].trim_end_matches(|c| ".,;:!?*_~'([".contains(c));
    with_url(start..start + url.len(), url)
}

/// The name that ends at `end` and starts no earlier than `floor`. An id's start is known.
fn named(layout: &Layout, floor: usize, id: Option<usize>, end: usize) -> Option<Citation> {
    let text = &layout.text;
    if text[end..].starts_with(['/', '\\', '_']) && !text[end + 1..].starts_with([' ', '_', '\n']) {
        return None;
    }
    let (place, length) = Place::suffix(layout.after(end)).unwrap_or_default();
    let lead = layout.lead_in(end).start.max(floor);
    let (start, target) = if let Some(start) = id {
        (start, Target::whole(Shape::File, &text[start..end]))
    } else if let Some(title) = text[lead..end].strip_suffix('》') {
        let start = title.rfind('《')?;
        (lead + start, Target::whole(Shape::Words, &text[lead + start..end]))
    } else {
        let code = covering(&layout.code_spans, end - 1).map(|span| &text[span.start.max(lead)..end]);
        let written = code.map_or(&text[lead..end], |code| code.trim_start_matches('`'));
        let is_only_name = |_: &&str| text[end + length..].starts_with('`') && !place.is_empty();
        let start = code.filter(is_only_name).map_or_else(|| token_start(written), |_| 0);
        let name = Some(&written[start..]).filter(|name| !name.is_empty())?;
        (end - name.len(), Target { shape: shape_of(name), written: written.into(), start })
    };
    let is_worth_a_look = target.shape == Shape::File || !place.is_empty() || !target.name().is_ascii();
    is_worth_a_look.then(|| Citation { place, ..Citation::new(start..end + length, target) })
}

/// Where the name that `written` ends in most likely starts.
fn token_start(written: &str) -> usize {
    let is_name = |c: char| c.is_alphanumeric() || "_-./\\~@+%$".contains(c);
    let mut head = written.trim_end_matches(is_name);
    // As in `报告(终稿).pdf` and `app/[id]/page.tsx`.
    if head.ends_with([')', '）', ']']) && written[head.len()..].starts_with(['.', '/']) {
        head = head.rfind(['(', '（', '[']).map_or(head, |open| head[..open].trim_end_matches(is_name));
    }
    let token = &written[head.len()..];
    if let Some(drive) = head.strip_suffix(':').filter(|_| token.starts_with(['\\', '/'])) {
        let letters = drive.len() - drive.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        return if letters == 1 { drive.len() - 1 } else { head.len() };
    }
    let start = head.len() + cues::opening_words(token);
    // Chinese words that run into an English name end where it starts.
    let name = &written[start..];
    let latin = name.trim_end_matches(|c: char| c.is_ascii()).len();
    let follows_words = name[..latin].ends_with(|c| cues::FUNCTION_WORDS.contains(c))
        && name[latin..].starts_with(|c: char| c.is_ascii_alphabetic());
    start + if follows_words { latin } else { name.len() - name.trim_start_matches('-').len() }
}

/// Gives each worded place to the name beside it, and returns those that have none.
fn attach_places(layout: &Layout, found: &mut [Citation]) -> Vec<Citation> {
    let mut alone: Vec<Citation> = Vec::new();
    for (span, place) in Place::worded(&layout.text) {
        let next = found.partition_point(|citation| citation.span.end <= span.start);
        let (earlier, later) = found.split_at_mut(next);
        if later.first().is_some_and(|name| name.span.start < span.end) {
            continue;
        }
        let joins = |pattern: &regex::Regex, from, to| layout.gap(from, to).is_some_and(|gap| pattern.is_match(gap));
        if let Some(name) = later.first_mut().filter(|name| joins(&PLACE_THEN_NAME, span.end, name.span.start)) {
            name.span.start = span.start;
            name.place.extend(place);
        } else if let Some(name) = earlier.last_mut().filter(|name| joins(&NAME_THEN_PLACE, name.span.end, span.start))
        {
            let is_bracketed = layout.text[name.span.end..span.start].contains(['(', '（', '[']);
            let closer = layout.text[span.end..].chars().next().filter(|c| is_bracketed && ")）]".contains(*c));
            name.span.end = span.end + closer.map_or(0, char::len_utf8);
            name.place.extend(place);
        } else if alone.len() <= MAX_CITATIONS {
            let words = layout.before(span.start).trim_end_matches(|c| " ,，(（的中*_`\"”".contains(c));
            let target = Target { shape: Shape::Words, written: words.into(), start: words.len() };
            let last = earlier.iter().rev().take(8).find(|name| name.target.shape != Shape::Words);
            let antecedent = last.map(|name| name.target.clone());
            alone.push(Citation { place, antecedent, role: Role::Possible, ..Citation::new(span, target) });
        }
    }
    alone
}
