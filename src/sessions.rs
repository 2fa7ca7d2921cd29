//! Bindings of `sourcebook_engine::sessions`.
