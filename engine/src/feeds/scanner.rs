//! One strict RFC 8259 pass over a document, which also refuses repeated keys, lone surrogates and deep nesting.
//!
//! It reads bytes: whether they are UTF-8 is checked beside it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::fault::{DUPLICATE_KEY, Fault, INVALID_JSON, INVALID_UNICODE, Kind, PARSE_LIMIT_EXCEEDED, quoted};

const MAX_DEPTH: usize = 64;
/// Bounds the index at 256 MiB.
const MAX_NODES: usize = 16 << 20;
/// Up to this many keys, comparing every pair is quicker than sorting.
const FEW_KEYS: usize = 24;

/// Where a string's content lies in the document, between its quotes.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Quoted {
    start: u32,
    /// The length in bytes, shifted left by one. The lowest bit says whether there are escapes.
    packed: u32,
}

/// One value. The nodes are in document order, so a container's descendants follow it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    /// The member's key; empty in an array.
    pub key: Quoted,
    /// The offset of the value's first byte.
    pub start: u32,
    /// For a scalar, the offset after its last byte. For a container, the index after its last descendant.
    pub end: u32,
}

impl Quoted {
    #[inline(always)]
    fn hash(self, text: &[u8]) -> u32 {
        FxBuildHasher.hash_one(&*self.decode(text)) as u32
    }

    #[inline]
    pub fn decode(self, text: &[u8]) -> Cow<'_, [u8]> {
        let (start, length) = (self.start as usize, (self.packed >> 1) as usize);
        if self.packed & 1 == 0 {
            Cow::Borrowed(&text[start..start + length])
        } else {
            Cow::Owned(unescape(&text[start - 1..=start + length]))
        }
    }
}

/// The content of a string token that the scanner has accepted.
#[cold]
pub(super) fn unescape(token: &[u8]) -> Vec<u8> {
    // Only invalid UTF-8 can fail here, and that fails the whole call.
    serde_json::from_slice::<String>(token).unwrap_or_default().into_bytes()
}

/// Checks all of `text`, and indexes the values that lie within `depth` containers.
pub(super) fn scan(text: &[u8], depth: usize) -> Result<Vec<Node>, Fault> {
    let nodes = Vec::with_capacity(text.len() / 32);
    let mut scanner = Scanner { text, indexed_depth: depth, nodes, hashes: Vec::new(), keys: Vec::new() };
    let end = scanner.value(skip_space(text, 0), Quoted::default(), 0).map_err(|fault| *fault)?;
    match skip_space(text, end) {
        end if end == text.len() => Ok(scanner.nodes),
        end => Err(*unexpected(text, end, "the end of the document")),
    }
}

/// Boxed, to keep the success path in registers.
type Step<T = usize> = Result<T, Box<Fault>>;

/// Each method takes the offset at which its piece starts, and gives the offset after it.
struct Scanner<'a> {
    text: &'a [u8],
    indexed_depth: usize,
    nodes: Vec<Node>,
    /// The keys of every object that is still open, and their hashes.
    keys: Vec<Quoted>,
    hashes: Vec<u32>,
}

impl Scanner<'_> {
    #[inline(always)]
    fn value(&mut self, at: usize, key: Quoted, depth: usize) -> Step {
        let text = self.text;
        let end = match byte(text, at) {
            b'"' => string(text, at)?.0,
            b'-' | b'0'..=b'9' => number(text, at)?,
            b'{' | b'[' => return self.container(at, key, depth),
            b't' if text[at..].starts_with(b"true") => at + 4,
            b'f' if text[at..].starts_with(b"false") => at + 5,
            b'n' if text[at..].starts_with(b"null") => at + 4,
            _ => return Err(unexpected(text, at, "a value")),
        };
        if depth <= self.indexed_depth {
            self.index(Node { key, start: at as u32, end: end as u32 })?;
        }
        Ok(end)
    }

    #[inline(always)]
    fn index(&mut self, node: Node) -> Step<()> {
        if self.nodes.len() == MAX_NODES {
            return Err(fault(PARSE_LIMIT_EXCEEDED, node.start as usize, "the feed has over 16 million values"));
        }
        self.nodes.push(node);
        Ok(())
    }

    fn container(&mut self, at: usize, key: Quoted, depth: usize) -> Step {
        if depth == MAX_DEPTH {
            return Err(fault(PARSE_LIMIT_EXCEEDED, at, "the feed is nested more than 64 deep"));
        }
        let (own, is_indexed) = (self.nodes.len(), depth <= self.indexed_depth);
        if is_indexed {
            self.index(Node { key, start: at as u32, end: 0 })?;
        }
        let first = skip_space(self.text, at + 1);
        let end = match (self.text[at], byte(self.text, first)) {
            (b'{', b'}') | (b'[', b']') => first + 1,
            (b'{', _) => self.members(first, depth + 1)?,
            _ => self.elements(first, depth + 1)?,
        };
        if is_indexed {
            self.nodes[own].end = self.nodes.len() as u32;
        }
        Ok(end)
    }

    #[inline(always)]
    fn elements(&mut self, mut at: usize, depth: usize) -> Step {
        let text = self.text;
        loop {
            at = skip_space(text, self.value(at, Quoted::default(), depth)?);
            match byte(text, at) {
                b',' => at = skip_space(text, at + 1),
                b']' => return Ok(at + 1),
                _ => return Err(unexpected(text, at, "a comma or ]")),
            }
        }
    }

    #[inline(always)]
    fn members(&mut self, mut at: usize, depth: usize) -> Step {
        let (text, outer_keys) = (self.text, self.keys.len());
        loop {
            if byte(text, at) != b'"' {
                return Err(unexpected(text, at, "a key in double quotes"));
            }
            let (end, has_escapes) = string(text, at)?;
            let key = Quoted { start: at as u32 + 1, packed: ((end - at - 2) as u32) << 1 | u32::from(has_escapes) };
            self.hashes.push(key.hash(text));
            self.keys.push(key);
            at = skip_space(text, end);
            if byte(text, at) != b':' {
                return Err(unexpected(text, at, "a colon"));
            }
            at = skip_space(text, self.value(skip_space(text, at + 1), key, depth)?);
            match byte(text, at) {
                b',' => at = skip_space(text, at + 1),
                b'}' => break,
                _ => return Err(unexpected(text, at, "a comma or }")),
            }
        }
        if has_repeat(&mut self.hashes[outer_keys..]) {
            refuse_repeated_key(text, &self.keys[outer_keys..], &mut self.hashes[outer_keys..])?;
        }
        self.keys.truncate(outer_keys);
        self.hashes.truncate(outer_keys);
        Ok(at + 1)
    }
}

#[inline]
fn has_repeat(hashes: &mut [u32]) -> bool {
    if hashes.len() <= FEW_KEYS {
        return (1..hashes.len()).any(|index| hashes[..index].iter().any(|&earlier| earlier == hashes[index]));
    }
    hashes.sort_unstable();
    hashes.windows(2).any(|pair| pair[0] == pair[1])
}

/// Equal hashes only raise the suspicion; this settles it, with a hasher that a feed cannot aim at.
#[cold]
fn refuse_repeated_key(text: &[u8], keys: &[Quoted], hashes: &mut [u32]) -> Step<()> {
    hashes.sort_unstable();
    let shared: Vec<u32> = hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    let mut suspects = keys.iter().filter(|key| shared.binary_search(&key.hash(text)).is_ok());
    let mut seen = HashSet::new();
    match suspects.find(|key| !seen.insert(key.decode(text))) {
        Some(key) => {
            let what = format!("an object has the key {} twice, so its value is ambiguous", quoted(&key.decode(text)));
            Err(fault(DUPLICATE_KEY, key.start as usize - 1, &what))
        }
        None => Ok(()),
    }
}

/// Zero past the end, which no rule accepts.
#[inline(always)]
fn byte(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

#[inline(always)]
fn skip_space(text: &[u8], mut at: usize) -> usize {
    while matches!(byte(text, at), b' ' | b'\n' | b'\r' | b'\t') {
        at += 1;
    }
    at
}

/// Also says whether the string has escapes.
#[inline(always)]
fn string(text: &[u8], start: usize) -> Step<(usize, bool)> {
    let (mut at, mut has_escapes) = (start + 1, false);
    loop {
        at = skip_plain(text, at);
        match byte(text, at) {
            b'"' => return Ok((at + 1, has_escapes)),
            b'\\' => (at, has_escapes) = (escape(text, at)?, true),
            _ => return Err(unexpected(text, at, "the rest of a string, with control characters escaped")),
        }
    }
}

/// The offset of the next quote, backslash or control character, found eight bytes at a time.
#[inline(always)]
fn skip_plain(text: &[u8], mut at: usize) -> usize {
    const EACH: u64 = u64::MAX / 255;
    while let Some(&word) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(word);
        // A subtraction borrows, and so sets a byte's top bit, where that byte is below what is subtracted.
        // Flipping bit 1 moves the quote (0x22) next to the control characters, so one test finds both.
        let quote_or_control = (word ^ (EACH * 0x02)).wrapping_sub(EACH * 0x21);
        let backslash = (word ^ (EACH * u64::from(b'\\'))).wrapping_sub(EACH);
        let found = (quote_or_control | backslash) & !word & (EACH * 0x80);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while !matches!(byte(text, at), b'"' | b'\\' | ..b' ') {
        at += 1;
    }
    at
}

#[inline]
fn escape(text: &[u8], at: usize) -> Step {
    if matches!(byte(text, at + 1), b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') {
        return Ok(at + 2);
    }
    let code_unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))
    };
    match code_unit(at) {
        None => Err(unexpected(text, at, "a valid escape")),
        Some(0xD800..0xDC00) if matches!(code_unit(at + 6), Some(0xDC00..0xE000)) => Ok(at + 12),
        Some(0xD800..0xE000) => Err(fault(INVALID_UNICODE, at, "a string holds half a surrogate pair")),
        Some(_) => Ok(at + 6),
    }
}

#[inline(always)]
fn number(text: &[u8], mut at: usize) -> Step {
    let digits = |start: usize| {
        let mut end = start;
        while byte(text, end).is_ascii_digit() {
            end += 1;
        }
        if end > start { Ok(end) } else { Err(unexpected(text, start, "a digit")) }
    };
    at += usize::from(byte(text, at) == b'-');
    at = if byte(text, at) == b'0' { at + 1 } else { digits(at)? };
    if byte(text, at) == b'.' {
        at = digits(at + 1)?;
    }
    if matches!(byte(text, at), b'e' | b'E') {
        at = digits(at + 1 + usize::from(matches!(byte(text, at + 1), b'+' | b'-')))?;
    }
    Ok(at)
}

#[cold]
fn unexpected(text: &[u8], at: usize, expected: &str) -> Box<Fault> {
    // What was found is not repeated: a reply that is not the feed may hold anything.
    let found = if at < text.len() { "something else" } else { "the end of the feed" };
    fault(INVALID_JSON, at, &format!("the feed is not valid JSON: expected {expected} and found {found}"))
}

#[cold]
fn fault(kind: Kind, at: usize, what: &str) -> Box<Fault> {
    Box::new(kind.fault(format!("{what}, at byte {at}.")))
}
