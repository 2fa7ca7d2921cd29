//! Bindings of `sourcebook_engine::extract`.
