//! Bindings of `sourcebook_engine::web`.
