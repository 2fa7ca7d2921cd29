//! Exact answers from JSON feeds: the latest rows, the extreme rows, or the rows that match.
//!
//! One strict pass checks the whole document and indexes it. One walk over the rows serves all three tools,
//! and values are copied from the source as they were written.

mod answer;
mod date;
mod fault;
mod fetch;
mod number;
mod page;
mod pointer;
mod query;
mod request;
mod scanner;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub use answer::FeedAnswer;
pub use date::row_day;
pub use fetch::{FeedSource, FetchedFeed, query_url};
pub use pointer::Pointer;
pub use request::{FeedRequest, FeedTool};

use crate::text::sha256_hex;
use crate::{Cancel, Result};
use fault::{Fault, INPUT_TOO_LARGE, INVALID_UTF8};
use query::Query;
use tree::Tree;

/// The largest feed, in bytes.
pub const MAX_FEED_BYTES: usize = 64 << 20;
/// Below this many bytes, a second thread costs more than it saves.
const PARALLEL_FROM_BYTES: usize = 256 << 10;

/// Answers a request from the bytes of a feed, which are UTF-8. Error codes carry the tool's prefix.
pub fn query(tool: FeedTool, bytes: &[u8], request: FeedRequest, cancel: &Cancel) -> Result<FeedAnswer> {
    Query::new(tool, request).and_then(|query| run(query, bytes, cancel)).map_err(|fault| fault.of(tool))
}

fn run(query: Query, bytes: &[u8], cancel: &Cancel) -> Result<FeedAnswer, Fault> {
    if bytes.len() > MAX_FEED_BYTES {
        return Err(INPUT_TOO_LARGE.fault(format!("the feed has {} bytes, and the limit is 64 MiB.", bytes.len())));
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let fingerprint = || match encoding_rs::Encoding::utf8_valid_up_to(text) {
        valid if valid == text.len() => Ok(sha256_hex(text)),
        valid => Err(INVALID_UTF8.fault(format!("the feed is not UTF-8: byte {valid} is invalid."))),
    };
    let answer = || {
        let tree = Tree::new(text, query.depth())?;
        walk::answer(&tree, query, cancel)
    };
    let (sha256, answer) = if text.len() < PARALLEL_FROM_BYTES {
        (fingerprint(), answer())
    } else {
        std::thread::scope(|scope| {
            let hashing = scope.spawn(fingerprint);
            let answer = answer();
            (hashing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), answer)
        })
    };
    Ok(FeedAnswer { evidence_sha256: sha256?, ..answer? })
}
