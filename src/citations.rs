//! Bindings of `sourcebook_engine::citations`.
