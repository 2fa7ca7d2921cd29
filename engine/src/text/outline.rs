//! The headings of a Markdown text.

/// One `#` heading.
#[derive(Debug, Clone)]
struct Heading<'a> {
    /// The byte at which its line starts.
    start: usize,
    level: usize,
    text: &'a str,
    /// The heading that it falls under.
    parent: Option<usize>,
}

/// A text's headings in order. The default has none, which suits source code.
#[derive(Debug, Clone, Default)]
pub struct Outline<'a> {
    headings: Vec<Heading<'a>>,
}

/// Bytes. A longer line is a paragraph that happens to start with `#`.
const MAX_HEADING: usize = 400;

impl<'a> Outline<'a> {
    /// Finds the headings outside code fences.
    pub fn new(markdown: &'a str) -> Self {
        let mut headings: Vec<Heading> = Vec::new();
        let mut fence: Option<&str> = None;
        let mut start = 0;
        for line in markdown.split_inclusive('\n') {
            let trimmed = line.trim_ascii();
            let level = line.bytes().take_while(|&byte| byte == b'#').count();
            if let Some(opening) = fence {
                fence = fence.filter(|_| !(trimmed.starts_with(opening) && fence_of(trimmed) == Some(trimmed)));
            } else if (1..=6).contains(&level) && line[level..].starts_with([' ', '\t']) && line.len() <= MAX_HEADING {
                let mut ancestors = std::iter::successors(headings.len().checked_sub(1), |&at| headings[at].parent);
                let parent = ancestors.find(|&at| headings[at].level < level);
                headings.push(Heading { start, level, text: line[level..].trim(), parent });
            } else {
                fence = fence_of(trimmed).filter(|opening| !trimmed[opening.len()..].contains('`'));
            }
            start += line.len();
        }
        Self { headings }
    }

    /// The first top-level heading.
    pub fn title(&self) -> Option<&'a str> {
        self.headings.iter().find(|heading| heading.level == 1 && !heading.text.is_empty()).map(|heading| heading.text)
    }

    /// The headings that the byte at `offset` falls under, innermost first.
    pub fn above(&self, offset: usize) -> impl Iterator<Item = &'a str> {
        let innermost = self.headings.partition_point(|heading| heading.start <= offset).checked_sub(1);
        std::iter::successors(innermost, |&at| self.headings[at].parent).map(|at| self.headings[at].text)
    }

    /// The bytes at which the headings' lines start.
    pub(super) fn starts(&self) -> impl Iterator<Item = usize> {
        self.headings.iter().map(|heading| heading.start)
    }
}

/// The run of backticks or tildes that `line` starts with, if it is long enough for a fence.
fn fence_of(line: &str) -> Option<&str> {
    let sign = line.bytes().next().filter(|sign| matches!(sign, b'`' | b'~'))?;
    let length = line.bytes().take_while(|&byte| byte == sign).count();
    (length >= 3).then(|| &line[..length])
}
