//! Pure functions over text. They keep offsets into the original, so a passage is always a slice of it.

mod hash;
pub mod quote;

pub use hash::sha256_hex;
