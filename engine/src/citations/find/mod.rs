//! Finds an answer's citations and quotations, and which may belong to which, from its text alone.
//!
//! Whether a name is cited or merely mentioned is often unclear until one knows what the session
//! read, so this stage grades what it finds and leaves the decision to the judge.

mod cues;
mod layout;
mod names;
mod notes;
mod pairing;
mod place;
mod quotes;
mod role;
mod sentences;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use cues::FUNCTION_WORDS;
pub use place::Place;

use self::layout::Layout;

/// The most citations that are taken from one answer, and the most quotations.
pub const MAX_CITATIONS: usize = 2000;

/// What was found in an answer. Ranges are in its bytes.
#[derive(Debug, Default)]
pub struct Findings {
    /// In the order in which they stand.
    pub citations: Vec<Citation>,
    /// In the order in which they stand.
    pub quotes: Vec<Quote>,
    /// Whether there were more than [`MAX_CITATIONS`].
    pub truncated: bool,
}

/// Something that names a source.
#[derive(Debug, Clone)]
pub struct Citation {
    /// Where it stands. For a numbered reference, that is its marker.
    pub span: Range<usize>,
    /// What it names.
    pub target: Target,
    /// For a bare place, such as `line 12`, the source that was named last.
    pub antecedent: Option<Target>,
    /// The lines or pages that it names.
    pub place: Place,
    /// How sure it is to be a citation.
    pub role: Role,
    /// Whether it borders on a quotation so closely that it may be the source's own link, copied with the words.
    pub may_be_quoted: bool,
    /// The sentence or block quote that it supports.
    pub supports: Range<usize>,
    /// The numbers that this sentence states outside quotations.
    pub figures: Vec<String>,
}

/// The name of a source, as written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    /// What the name looks like.
    pub shape: Shape,
    /// The name, after the words that lead up to it: a name may hold spaces, and Chinese has none around it.
    pub written: String,
    /// The byte of `written` at which the name most likely starts.
    pub start: usize,
}

/// What a name looks like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A web address.
    Url,
    /// A file's name or path, or an id such as `attachment:…`.
    File,
    /// Words that name a source only if the session read one of that name or title.
    Words,
}

/// How sure a name is to be a citation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It is something to open, edit or type. Only a quotation from it makes it a citation.
    Mention,
    /// It is a citation if the session read it, or if a quotation is attributed to it.
    Possible,
    /// It is a citation.
    Certain,
}

/// Words in quotation marks or in a block quote.
#[derive(Debug, Clone)]
pub struct Quote {
    /// Where it stands, with its marks.
    pub span: Range<usize>,
    /// The words alone.
    pub words: String,
    /// The words just before it.
    pub lead_in: Range<usize>,
    /// How sure it is to claim a source's exact words.
    pub claim: Claim,
    /// Whether it is introduced as what something says.
    pub is_reported: bool,
    /// The citations that it may belong to, likeliest first.
    pub candidates: Vec<Candidates>,
}

/// How sure a quotation is to claim a source's exact words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// It is a title, a suggestion or a translation: finding it counts, missing it does not.
    Aside,
    /// It may be a long term: missing it counts only if the source has something very like it.
    Tentative,
    /// It is part of the writer's own sentence: a quotation if a citation is attached, and otherwise tentative.
    Woven,
    /// It is a quotation.
    Firm,
}

/// Citations that are equally close to a quotation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidates {
    /// How close they are.
    pub tie: Tie,
    /// Indexes into [`Findings::citations`].
    pub citations: Vec<usize>,
}

/// How close a citation is to a quotation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// In a sentence nearby, or in the closing list of sources.
    Nearby,
    /// In the same sentence.
    Sentence,
    /// Its attribution.
    Attached,
}

impl Target {
    /// The name without the words before it.
    pub fn name(&self) -> &str {
        &self.written[self.start..]
    }

    fn whole(shape: Shape, name: &str) -> Self {
        Self { shape, written: name.into(), start: 0 }
    }
}

impl Citation {
    fn new(span: Range<usize>, target: Target) -> Self {
        Self {
            supports: span.clone(),
            span,
            target,
            antecedent: None,
            place: Place::default(),
            role: Role::Possible,
            may_be_quoted: false,
            figures: Vec::new(),
        }
    }
}

/// Finds the citations and quotations of an answer written in Markdown. Takes time linear in its length.
pub fn find_citations(answer: &str) -> Findings {
    let layout = Layout::new(answer);
    let mut citations = names::find(&layout);
    let mut truncated = citations.len() > MAX_CITATIONS;
    citations.truncate(MAX_CITATIONS);
    role::assign(&layout, &mut citations);
    let entries = notes::resolve(&layout, &mut citations);
    let mut quotes = quotes::find(&layout, &mut citations);
    truncated |= citations.len().max(quotes.len()) > MAX_CITATIONS;
    citations.truncate(MAX_CITATIONS);
    quotes.truncate(MAX_CITATIONS);
    pairing::pair(&layout, &entries, &mut citations, &mut quotes);
    Findings { citations, quotes, truncated }
}
