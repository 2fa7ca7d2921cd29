//! The errors and warnings that several formats share.

use super::{DAMAGED, ENCRYPTED, NO_TEXT_LAYER};
use crate::{Code, Error};

/// A warning lists this many runs of pages at most.
const MOST_RUNS: usize = 40;

pub fn locked() -> Error {
    ENCRYPTED.error("the file is encrypted. Open it with its password, and save a copy without one.")
}

/// `kind` is a name such as `PDF`.
pub fn corrupt(kind: &str) -> Error {
    DAMAGED.error(format!("the {kind} is cut short or corrupt. Download or save it again."))
}

pub fn without_text() -> Error {
    NO_TEXT_LAYER.error("the file holds no text: it is empty, or only pictures. Pictures of text need OCR.")
}

pub fn inflates() -> Error {
    Code::TOO_LARGE.error("the file unpacks to more than can be read. Split it, or export it as text or CSV.")
}

pub fn cut_short() -> String {
    "The file is cut short, so its text may be partial.".into()
}

/// A warning such as `Damaged: pages 2, 5-7.`, if there are any `numbers`. They must ascend.
pub fn on_pages(what: &str, unit: &str, numbers: impl Iterator<Item = u32>) -> Option<String> {
    let numbers: Vec<u32> = numbers.collect();
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let mut runs: Vec<String> = runs.take(MOST_RUNS + 1).collect();
    if let Some(excess) = runs.get_mut(MOST_RUNS) {
        *excess = format!("and more, {} in all", numbers.len());
    }
    let plural = if numbers.len() > 1 { "s" } else { "" };
    (!numbers.is_empty()).then(|| format!("{what}: {unit}{plural} {}.", runs.join(", ")))
}
