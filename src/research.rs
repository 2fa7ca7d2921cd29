//! Bindings of `sourcebook_engine::research`.
