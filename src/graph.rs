//! Bindings of `sourcebook_engine::graph`.
