//! When a page says that it was written.

use crate::extract::Document;
use crate::research::dates::{self, Date};

/// How many lines, from the top and from the main heading, may carry the page's date.
const HEAD_LINES: usize = 24;

pub struct Dateline {
    /// The dates in the address or, if it has none, those that the page's head gives. Each has a year.
    pub dates: Vec<Date>,
    /// The year of a date that the text gives without one.
    pub year: Option<u16>,
}

impl Dateline {
    pub fn new(document: &Document, url: &str) -> Self {
        let mut dates = dated(url);
        if dates.is_empty() {
            let text = &document.text;
            let main_heading = text.find("\n# ").map_or("", |at| &text[at..]);
            let head = [text, main_heading]
                .into_iter()
                .flat_map(|from| from.lines().filter(|line| !line.is_empty()).take(HEAD_LINES));
            let head = head.map(|line| &line[..line.floor_char_boundary(2000)]);
            dates = document.date.as_deref().into_iter().chain(head).flat_map(dated).collect();
        }
        // Eight digits may as well be an id, so they count only when nothing else dates the page.
        if dates.is_empty() {
            dates = url.split(|character: char| !character.is_ascii_digit()).filter_map(compact).collect();
        }
        Self { year: dates.first().and_then(|date| date.year), dates }
    }
}

fn dated(text: &str) -> Vec<Date> {
    dates::scan(text).into_iter().map(|span| span.date).filter(|date| date.year.is_some()).collect()
}

/// `20260305` or `202603`.
fn compact(digits: &str) -> Option<Date> {
    matches!(digits.len(), 6 | 8).then_some(())?;
    Date::new(digits[..4].parse().ok(), digits[4..6].parse().ok()?, digits[6..].parse().ok())
}
