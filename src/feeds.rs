//! Bindings of `sourcebook_engine::feeds`.
