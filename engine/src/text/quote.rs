//! Finds a quotation or a literal phrase in a text.
