//! Bindings of `sourcebook_engine::knowledge`.
