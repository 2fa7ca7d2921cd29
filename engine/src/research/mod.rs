//! Checks claims against pages that we fetched.
