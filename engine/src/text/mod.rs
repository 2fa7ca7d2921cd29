//! Pure functions over text. They keep offsets into the original, so a passage is always a slice of it.
//!
//! A text is cut into overlapping [`Chunk`]s, which [`analyse`] turns into terms. A [`Query`] weighs its own
//! terms, BM25 scores the chunks, and the best of them become [`Passage`]s. The knowledge base takes the terms'
//! counts from its index, and [`Ranker`] counts them in a text at hand; all else is shared.

mod analyser;
mod chunk;
mod filler;
mod fold;
mod hash;
mod lines;
mod outline;
mod query;
pub mod quote;
pub(crate) mod rank;
mod ranker;
#[cfg(test)]
mod tests;
mod word;

pub use analyser::{TermId, Token, TokenKind, analyse};
pub use chunk::{Chunk, Chunking};
pub use filler::is_stop_word;
pub use fold::{fold, fold_char, unified_ideograph};
pub use hash::sha256_hex;
pub use lines::{Lines, count_breaks, utf16_ranges};
pub use outline::Outline;
pub use query::Query;
pub use rank::{Passage, Ranking};
pub use ranker::{Ranker, Tally, rank_pooled};
pub use word::stem;
