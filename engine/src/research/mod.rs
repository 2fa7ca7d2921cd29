//! Checks claims against pages that we fetched.

pub mod dates;
